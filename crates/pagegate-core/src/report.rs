use std::path::Path;

use pagegate_contract::{Action, Diagnostic, Validation};
use pagegate_syntax::SourceFile;

use crate::{Deliberation, Obstacle, Outcome, Repair, Told, feedback};

/// What the gate found and did.
#[derive(Debug, Clone)]
pub struct Report {
    /// The result as it goes on the wire: `deliverableSyntaxValidation`.
    pub validation: Validation,
    pub(crate) outcome: Outcome,
    /// The files as they were first read.
    pub(crate) sources: Vec<SourceFile>,
    pub(crate) deliberations: Vec<Deliberation>,
    /// The index of the first error that has no safe patch.
    pub(crate) blocking: usize,
    pub(crate) screenshot: Option<Vec<u8>>,
}

impl Report {
    /// What became of the page.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Whether the page may go to the user as it now is.
    pub fn is_deliverable(&self) -> bool {
        self.outcome.is_sound() || self.is_waived()
    }

    /// Whether a fix delivers the page although it is blocked, because `on_broken` says so.
    pub fn is_waived(&self) -> bool {
        self.validation.finalization.as_ref().is_some_and(|it| it.action == Action::Warn)
    }

    /// The repair that a fix committed, or that a preview found.
    pub fn repair(&self) -> Option<&Repair> {
        match &self.outcome {
            Outcome::Repaired(repair) | Outcome::Fixable(repair) => Some(repair),
            _ => None,
        }
    }

    /// Why the page is blocked, if it is.
    pub fn obstacle(&self) -> Option<Obstacle> {
        if let Outcome::Blocked(obstacle) = self.outcome { Some(obstacle) } else { None }
    }

    /// How each fault that a repair came to was judged, in order.
    pub fn deliberations(&self) -> &[Deliberation] {
        &self.deliberations
    }

    /// The line and column of a byte offset into [`Self::source`], as a diagnostic counts them.
    pub fn position(&self, file: &str, offset: usize) -> Option<(u32, u32)> {
        self.sources
            .iter()
            .find(|source| source.name() == file)
            .map(|it| it.text().position(offset))
    }

    /// Every error, with positions in the files as they were read.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.validation.result.diagnostics
    }

    /// The findings that block nothing.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.validation.result.warnings.as_deref().unwrap_or_default()
    }

    /// `file:line:column: message (reason)`, unless the page can be delivered.
    pub fn block_message(&self) -> Option<String> {
        let Diagnostic { file, line, column, message, .. } =
            self.diagnostics().get(self.blocking).filter(|_| !self.is_deliverable())?;
        let place = if file.is_empty() { "" } else { &format!("{file}:{line}:{column}: ") };
        let reason = self
            .obstacle()
            .and_then(Obstacle::reason)
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        Some(format!("{place}{message}{reason}"))
    }

    /// Every fault in its context, as plain text to give a model. `None` if the page is sound.
    pub fn feedback(&self) -> Option<&str> {
        self.validation.result.feedback.as_deref()
    }

    pub(crate) fn with_feedback(mut self) -> Self {
        let faults = self.diagnostics().iter().map(|diagnostic| Told {
            diagnostic,
            report: &self,
            root: Path::new(""),
            base: Path::new(""),
        });
        self.validation.result.feedback = feedback(faults);
        self
    }

    /// What the browser saw, as a PNG image, if the settings asked for it and the page got that far.
    pub fn screenshot(&self) -> Option<&[u8]> {
        self.screenshot.as_deref()
    }

    /// The decoded text of a checked file, as it was before any repair.
    pub fn source(&self, file: &str) -> Option<&str> {
        self.sources.iter().find(|source| source.name() == file).map(|it| it.text().as_str())
    }
}
