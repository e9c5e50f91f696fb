//! One page's part of the output, in any format.

use std::path::{Path, PathBuf};

use pagegate_contract::DiagnosticCode;
use pagegate_core::{Outcome, Report, SkipReason};

use crate::diff::Diff;
use crate::summary::Heading;
use crate::view::View;
use crate::{concise, explanation, github, harmless, json, sarif, text};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each fault in its source line, with hints
    #[default]
    Text,
    /// One line for each fault: `file:line:column: CODE message`
    Concise,
    /// One line of JSON for each page
    Json,
    /// Every fault in its context, as text to give a model
    Feedback,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, with fixes
    Sarif,
}

/// Renders pages, on any thread, for a [`Printer`](crate::Printer) to put in order.
pub struct Renderer {
    pub(crate) format: Format,
    pub(crate) quiet: bool,
    with_diffs: bool,
    explains: bool,
    /// Files under this folder are named from it.
    base: PathBuf,
}

/// The page that a report is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Its path as the user wrote it.
    pub given: &'a Path,
    /// The folder from which the report's file names start.
    pub root: Option<&'a Path>,
    /// Its name among those.
    pub name: &'a str,
    /// Where it is in a data set.
    pub row: Option<Row>,
    /// Its row in the closing table.
    pub group: Option<&'a str>,
}

/// Both count from 1. A blank line is no row.
#[derive(Debug, Clone, Copy)]
pub struct Row {
    pub number: u64,
    pub line: u64,
}

/// One page's part of the output.
pub struct Rendered {
    pub(crate) heading: Heading,
    pub(crate) group: Option<String>,
    pub(crate) causes: Vec<DiagnosticCode>,
    pub(crate) text: String,
    /// The readings of its faults, if they were asked for as text.
    pub(crate) explanation: String,
    pub(crate) sarif: Vec<serde_json::Value>,
    pub(crate) diff: Option<Diff>,
    /// For standard error, even with `--quiet`.
    pub(crate) notice: Option<String>,
}

/// One report as coloured text.
pub fn as_text(report: &Report) -> String {
    text::render(View { report, root: Path::new(""), base: Path::new(".") }, None, false)
}

impl Renderer {
    pub fn new(format: Format, quiet: bool, with_diffs: bool, current_dir: &Path) -> Self {
        // GitHub finds an annotation's file from the top of the checkout.
        let checkout = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
        let checkout = checkout.filter(|top| {
            matches!(format, Format::Github | Format::Sarif) && current_dir.starts_with(top)
        });
        Self {
            format,
            quiet,
            with_diffs,
            explains: false,
            base: checkout.unwrap_or_else(|| current_dir.to_owned()),
        }
    }

    /// Adds the readings of each fault to text and to JSON.
    #[must_use]
    pub fn explaining(self, explains: bool) -> Self {
        Self { explains, ..self }
    }

    pub fn render(&self, page: Subject<'_>, report: &Report) -> Rendered {
        let root = page.root.unwrap_or(&self.base);
        let view =
            View { report, root: root.strip_prefix(&self.base).unwrap_or(root), base: &self.base };
        let mut diff = report.repair().filter(|_| self.with_diffs).map(|it| Diff::new(view, it));
        let text = match self.format {
            Format::Text => text::render(view, Some(page.name), self.quiet),
            Format::Concise => concise::render(view),
            Format::Json => {
                json::render(page, report, diff.take().as_ref().map(Diff::text), self.explains)
            }
            Format::Feedback => view.feedback().map(|text| text + "\n").unwrap_or_default(),
            Format::Github => github::render(view),
            Format::Sarif => String::new(),
        };
        // Only a file that the user named can be of another kind. JSON says so in its line.
        let is_unchecked = *report.outcome() == Outcome::Skipped(SkipReason::NotWeb);
        let notice = (is_unchecked && self.format != Format::Json).then(|| {
            let path = view.path(page.name);
            format!(
                "pagegate: {} was skipped, not checked: it is neither a page nor a script. \
                 For a model's reply add --reply, and for a data set --field",
                harmless(&path)
            )
        });
        let sarif = if self.format == Format::Sarif { sarif::results(view) } else { Vec::new() };
        let explains = self.explains && self.format == Format::Text;
        let explanation = if explains { explanation::as_text(view) } else { String::new() };
        let (heading, group) = (Heading::of(report), page.group.map(str::to_owned));
        let causes = report.validation.metrics.fault_codes.clone().unwrap_or_default();
        Rendered { heading, group, causes, text, explanation, sarif, diff, notice }
    }

    /// A row of the data set `given` that has no page, because of `cause`.
    pub fn malformed(&self, given: &Path, row: Row, group: Option<&str>, cause: &str) -> Rendered {
        let notice = format!(
            "pagegate: {}:{}: row {} is not checked: {cause}",
            given.display(),
            row.line,
            row.number
        );
        let is_json = self.format == Format::Json;
        Rendered {
            heading: Heading::Malformed,
            group: group.map(str::to_owned),
            causes: Vec::new(),
            text: if is_json { json::malformed(given, row, group, cause) } else { String::new() },
            explanation: String::new(),
            sarif: Vec::new(),
            diff: None,
            notice: Some(harmless(&notice).into_owned()),
        }
    }
}
