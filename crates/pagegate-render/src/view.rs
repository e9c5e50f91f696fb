//! A report, as every format looks at it.

use std::path::Path;

use pagegate_contract::{CheckReason, Diagnostic};
use pagegate_core::{Outcome, Repair, Report, Told, feedback, name_of};

use crate::terminal::{harmless, starts_like_a_command};

/// A report, and the folder to put before the file names in it.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) report: &'a Report,
    pub(crate) root: &'a Path,
    /// The folder from which `root` starts.
    pub(crate) base: &'a Path,
}

/// An error or a warning.
#[derive(Clone, Copy)]
pub(crate) struct Finding<'a> {
    pub(crate) diagnostic: &'a Diagnostic,
    /// False for a warning, and where the user chose to have broken pages delivered.
    pub(crate) blocks: bool,
}

impl<'a> View<'a> {
    pub(crate) fn path(self, file: &str) -> String {
        let path = name_of(&self.root.join(file));
        if starts_like_a_command(&path) { format!("./{path}") } else { path }
    }

    /// The file that a symbolic link stands for, as long as that is under the base.
    pub(crate) fn path_without_links(self, file: &str) -> String {
        let real = || {
            let (real, here) = (
                self.base.join(self.root).join(file).canonicalize().ok()?,
                self.base.canonicalize().ok()?,
            );
            Some(name_of(real.strip_prefix(here).ok()?))
        };
        real().unwrap_or_else(|| self.path(file))
    }

    /// The errors, and then the warnings.
    pub(crate) fn findings(self) -> impl Iterator<Item = Finding<'a>> {
        self.errors().chain(self.warnings())
    }

    pub(crate) fn errors(self) -> impl Iterator<Item = Finding<'a>> {
        let blocks = !self.report.is_waived();
        self.report.diagnostics().iter().map(move |diagnostic| Finding { diagnostic, blocks })
    }

    pub(crate) fn warnings(self) -> impl Iterator<Item = Finding<'a>> {
        self.report.warnings().iter().map(|diagnostic| Finding { diagnostic, blocks: false })
    }

    /// The report's own names its files from the project's root. This names them as the user does.
    pub(crate) fn feedback(self) -> Option<String> {
        let told =
            |diagnostic| Told { diagnostic, report: self.report, root: self.root, base: self.base };
        feedback(self.report.diagnostics().iter().map(told))
    }

    /// The repair that was written.
    pub(crate) fn committed(self) -> Option<&'a Repair> {
        if let Outcome::Repaired(repair) = self.report.outcome() { Some(repair) } else { None }
    }

    /// The repair that `fix` would write.
    pub(crate) fn offered(self) -> Option<&'a Repair> {
        if let Outcome::Fixable(repair) = self.report.outcome() { Some(repair) } else { None }
    }

    /// The message with its hints, for formats that have one field for them.
    pub(crate) fn advice(self, Finding { diagnostic, blocks }: Finding<'_>) -> String {
        let offer =
            self.offered().filter(|_| blocks).map(|_| "`pagegate fix` can repair this page");
        let hints = diagnostic.hints.iter().map(String::as_str).chain(offer);
        let hints = hints.map(|hint| format!("\nhelp: {}", harmless(hint)));
        harmless(&diagnostic.message).into_owned() + &hints.collect::<String>()
    }
}

impl Finding<'_> {
    /// As GitHub and SARIF call it.
    pub(crate) fn severity(self) -> &'static str {
        if self.blocks { "error" } else { "warning" }
    }
}

/// Why a script was not inspected.
pub(crate) fn absence(reason: CheckReason) -> &'static str {
    match reason {
        CheckReason::PathOutsideProject => "it is outside the project root",
        CheckReason::Template => "it is a server's template",
        CheckReason::NonWebDeliverable => "it holds no code",
        _ => "there is no such file",
    }
}

/// `1 page`, `2 pages`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
