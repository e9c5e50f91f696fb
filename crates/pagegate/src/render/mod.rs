//! Turns reports into what people and programs read.

mod diff;
mod excerpt;
mod github;
mod json;
mod lines;
mod printer;
mod sarif;
mod summary;
mod terminal;
mod text;

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use pagegate_contract::{Action, Diagnostic};
use pagegate_gate::{Candidate, Report};

use self::diff::Diff;
pub(crate) use self::printer::Printer;
use self::summary::Verdict;
pub(crate) use self::terminal::{Pipe, harmless};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Each fault in its source line, with hints
    #[default]
    Text,
    /// One line for each fault: `file:line:column: CODE message`
    Concise,
    /// One line of JSON for each page
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, with fixes
    Sarif,
}

/// Renders pages, on any thread, for a [`Printer`] to put in order.
pub(crate) struct Renderer {
    format: Format,
    quiet: bool,
    with_diffs: bool,
    /// Files under this folder are named from it.
    base: PathBuf,
}

/// One page's part of the output.
pub(crate) struct Rendered {
    verdict: Verdict,
    text: String,
    sarif: Vec<serde_json::Value>,
    diff: Option<Diff>,
}

/// A report, and the folder to put before the file names in it.
#[derive(Clone, Copy)]
struct View<'a> {
    report: &'a Report,
    root: &'a Path,
}

/// One report as coloured text, with `root` before its file names.
pub(crate) fn page(report: &Report, root: &Path) -> String {
    text::render(View { report, root }, None, false)
}

impl Renderer {
    pub(crate) fn new(format: Format, quiet: bool, with_diffs: bool, current_dir: &Path) -> Self {
        // GitHub finds an annotation's file from the top of the checkout.
        let checkout = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
        let checkout = checkout.filter(|top| {
            matches!(format, Format::Github | Format::Sarif) && current_dir.starts_with(top)
        });
        Self { format, quiet, with_diffs, base: checkout.unwrap_or_else(|| current_dir.to_owned()) }
    }

    /// `given` is the page's path as the user wrote it.
    pub(crate) fn render(&self, given: &Path, candidate: &Candidate, report: &Report) -> Rendered {
        let root = candidate.root().unwrap_or(&self.base);
        let view = View { report, root: root.strip_prefix(&self.base).unwrap_or(root) };
        let mut diff = report.repair().filter(|_| self.with_diffs).map(|it| Diff::new(view, it));
        let text = match self.format {
            Format::Text => text::render(view, Some(&candidate.page_name()), self.quiet),
            Format::Concise => lines::render(view),
            Format::Json => json::render(given, report, diff.take().as_ref().map(Diff::text)),
            Format::Github => github::render(view),
            Format::Sarif => String::new(),
        };
        Rendered {
            verdict: Verdict::of(report),
            text,
            sarif: if self.format == Format::Sarif { sarif::results(view) } else { Vec::new() },
            diff,
        }
    }
}

impl<'a> View<'a> {
    fn path(self, file: &str) -> String {
        self.root.join(file).to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }

    fn action(self) -> Option<Action> {
        self.report.validation.finalization.as_ref().map(|it| it.action)
    }

    /// `warning` where the user chose to have broken pages delivered.
    fn severity(self) -> &'static str {
        if self.action() == Some(Action::Warn) { "warning" } else { "error" }
    }

    /// The repair that was written.
    fn committed(self) -> Option<&'a pagegate_gate::Repair> {
        self.report.repair().filter(|_| self.action().is_some())
    }

    /// The repair that `fix` would write.
    fn offered(self) -> Option<&'a pagegate_gate::Repair> {
        self.report.repair().filter(|_| self.action().is_none())
    }

    /// The message with its hints, for formats that have one field for them.
    fn advice(self, diagnostic: &Diagnostic) -> String {
        let offer = self.offered().map(|_| "`pagegate fix` can repair this page");
        let hints = diagnostic.hints.iter().map(String::as_str).chain(offer);
        let hints = hints.map(|hint| format!("\nhelp: {}", harmless(hint)));
        harmless(&diagnostic.message).into_owned() + &hints.collect::<String>()
    }
}

/// `1 page`, `2 pages`.
fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
