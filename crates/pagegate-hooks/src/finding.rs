//! A diagnostic, and what the hook makes of it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use pagegate_contract::{CheckStatus, Diagnostic, DiagnosticCode};
use pagegate_gate::{Repair, Report, with_real_folder};

use crate::work::digest;

/// The characters on each side of a fault by which it is known again.
const CONTEXT: usize = 24;

/// Everything that one call of the hook has to tell.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    /// Each with the folder from which its file's name starts.
    pub(crate) repairs: Vec<(PathBuf, Repair)>,
    /// Whether a page ends early, or lacks a file, while the agent may still be writing.
    pub(crate) is_unfinished: bool,
    /// By file, line and column.
    faults: BTreeMap<(PathBuf, u32, u32), Finding>,
}

#[derive(Debug)]
pub(crate) struct Finding {
    /// The folder from which the diagnostic's file names start.
    pub(crate) root: PathBuf,
    pub(crate) diagnostic: Diagnostic,
    /// It has the text of the diagnostic's files.
    pub(crate) report: Arc<Report>,
    pub(crate) standing: Standing,
    /// The user only wants a warning, or the page may still be written to.
    pub(crate) is_excused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// The agent made it, and can fix it.
    Fault,
    /// The rest of the page may be still to come.
    EndsEarly,
    /// It lacks a file or an export that may be written next.
    AwaitsFile,
    /// The page had it before the work began.
    Inherited,
    /// It may be no fault at all: a limit was reached.
    Unjudged,
    /// It blocks nothing.
    Warning,
}

impl Findings {
    /// Adds a finding once, however many pages load its script.
    pub(crate) fn add(&mut self, finding: Finding) {
        let Diagnostic { file, line, column, .. } = &finding.diagnostic;
        let place = (with_real_folder(&finding.root.join(file)), *line, *column);
        if self.faults.get(&place).is_none_or(|known| known.standing == Standing::Inherited) {
            self.faults.insert(place, finding);
        }
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.faults.values()
    }
}

impl Finding {
    /// Whether the agent may not stop while it stands.
    pub(crate) fn is_held(&self) -> bool {
        self.breaks_page() && !self.is_excused
    }

    pub(crate) fn breaks_page(&self) -> bool {
        matches!(self.standing, Standing::Fault | Standing::EndsEarly | Standing::AwaitsFile)
    }
}

impl Standing {
    pub(crate) fn of(diagnostic: &Diagnostic, report: &Report) -> Self {
        match diagnostic.code.parse::<DiagnosticCode>() {
            _ if report.validation.result.status == CheckStatus::Incomplete => Self::Unjudged,
            Ok(DiagnosticCode::BrowserUnavailable) => Self::Unjudged,
            Ok(code) if code.ends_early() => Self::EndsEarly,
            Ok(code) if code.awaits_a_file() => Self::AwaitsFile,
            _ => Self::Fault,
        }
    }
}

/// The files that a diagnostic points into.
pub(crate) fn files_of(diagnostic: &Diagnostic, root: &Path) -> impl Iterator<Item = PathBuf> {
    let labelled = diagnostic.labels.iter().map(|label| &label.file);
    labelled.chain([&diagnostic.file]).map(|file| with_real_folder(&root.join(file)))
}

/// Knows a fault again after edits elsewhere have moved it: by its code and the text around it.
pub(crate) fn fingerprint(diagnostic: &Diagnostic, report: &Report) -> u64 {
    let source = report.source(&diagnostic.file).unwrap_or_default();
    let line = source.lines().nth(diagnostic.line.saturating_sub(1) as usize).unwrap_or_default();
    let start = (diagnostic.column as usize).saturating_sub(CONTEXT);
    let around = line.encode_utf16().take(diagnostic.column as usize + CONTEXT).skip(start);
    let around: Vec<_> = around.filter(|unit| *unit > u16::from(b' ')).collect();
    digest((&diagnostic.code, around))
}
