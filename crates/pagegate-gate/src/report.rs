use pagegate_contract::{
    Action, CheckStatus, Diagnostic, FinalizationReason, Refusal, RepairRule, Validation,
};
use pagegate_syntax::SourceFile;

/// What the gate found and did.
#[derive(Debug, Clone)]
pub struct Report {
    /// The result as it goes on the wire: `deliverableSyntaxValidation`.
    pub validation: Validation,
    pub(crate) repair: Option<Repair>,
    pub(crate) obstacle: Option<Obstacle>,
    /// The files as they were first read.
    pub(crate) sources: Vec<SourceFile>,
}

/// A change to one file after which the whole candidate passes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repair {
    /// The file's name, from the project root.
    pub file: String,
    /// The file as it was first read.
    pub before: Vec<u8>,
    /// The repaired file, in the same encoding.
    pub after: Vec<u8>,
    /// In the order in which they were staged.
    pub patches: Vec<AppliedPatch>,
    /// All patches together, as changes to the original: sorted and disjoint.
    pub replacements: Vec<Replacement>,
}

/// One rule applied to one fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AppliedPatch {
    /// The rule that made it.
    pub rule: RepairRule,
    /// The line of its first edit in the original, from 1.
    pub line: u32,
    /// The column of its first edit in the original, from 1, in UTF-16 units.
    pub column: u32,
    /// The characters that it inserts, deletes or replaces.
    pub characters: usize,
}

/// New text for a range of the original. Positions count as in a diagnostic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    /// The line and column at which the range starts.
    pub start: (u32, u32),
    /// The line and column after the range.
    pub end: (u32, u32),
    /// What takes its place.
    pub text: String,
}

/// Why a page is not allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Obstacle {
    /// The step at which the gate gave up.
    pub reason: FinalizationReason,
    /// Why there is no safe fix, where that is the reason.
    pub refusal: Option<Refusal>,
}

impl Report {
    /// Whether the page may go to the user as it now is. After a check or a preview that means
    /// that it passed or is no web page; after a fix, that the action is not `fail`.
    pub fn is_deliverable(&self) -> bool {
        match &self.validation.finalization {
            Some(finalization) => finalization.action != Action::Fail,
            None => {
                matches!(self.validation.result.status, CheckStatus::Pass | CheckStatus::Skipped)
            }
        }
    }

    /// The repair that a fix committed, or that a preview found.
    pub fn repair(&self) -> Option<&Repair> {
        self.repair.as_ref()
    }

    /// Why a fix did not allow the page, or why a preview found that it would not.
    pub fn obstacle(&self) -> Option<Obstacle> {
        self.obstacle
    }

    /// What is wrong, with positions in the files as they were read.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.validation.result.diagnostics
    }

    /// `file:line:column: message (reason)`, unless the page can be delivered.
    pub fn block_message(&self) -> Option<String> {
        let Diagnostic { file, line, column, message, .. } =
            self.diagnostics().first().filter(|_| !self.is_deliverable())?;
        let place = if file.is_empty() { "" } else { &format!("{file}:{line}:{column}: ") };
        let reason = self.obstacle.map(|it| format!(" ({})", it.reason)).unwrap_or_default();
        Some(format!("{place}{message}{reason}"))
    }

    /// The decoded text of a checked file, as it was before any repair.
    pub fn source(&self, file: &str) -> Option<&str> {
        self.sources.iter().find(|source| source.name() == file).map(|it| it.text().as_str())
    }
}

impl From<FinalizationReason> for Obstacle {
    fn from(reason: FinalizationReason) -> Self {
        Self { reason, refusal: None }
    }
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        Self { reason: FinalizationReason::NoSafeFix, refusal: Some(refusal) }
    }
}
