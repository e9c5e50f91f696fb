use std::ops::Range;

use pagegate_contract::{Diagnostic, DiagnosticCode, DiagnosticSource, Label};

use crate::{ParseError, Script, SourceFile};

/// Why a candidate is broken, or why a part of it could not be judged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// An index into the checked files.
    pub file: usize,
    pub code: DiagnosticCode,
    pub span: Range<usize>,
    pub message: String,
    pub labels: Vec<FaultLabel>,
    pub hints: Vec<String>,
    /// The script that is at fault, or that the page ends in.
    pub script: Option<Script>,
    /// What [`check_code`](crate::check_code) says of that script, where it is broken on its own.
    pub error: Option<ParseError>,
}

/// A further place that explains a fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FaultLabel {
    pub file: usize,
    pub span: Range<usize>,
    pub message: String,
}

impl Fault {
    /// A fault with no labels, hints or script.
    pub fn new(
        file: usize,
        code: DiagnosticCode,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        let message = message.into();
        Self {
            file,
            code,
            span,
            message,
            labels: Vec::new(),
            hints: Vec::new(),
            script: None,
            error: None,
        }
    }

    /// The fault of one script, as it stands in a candidate where its file has this index.
    #[must_use]
    pub fn in_file(&self, file: usize) -> Self {
        let labels = self.labels.iter().map(|label| FaultLabel { file, ..label.clone() });
        Self { file, labels: labels.collect(), ..self.clone() }
    }

    /// Adds a label in the fault's own file.
    #[must_use]
    pub fn label(self, span: Range<usize>, message: impl Into<String>) -> Self {
        let file = self.file;
        self.label_in(file, span, message)
    }

    #[must_use]
    pub fn label_in(mut self, file: usize, span: Range<usize>, message: impl Into<String>) -> Self {
        self.labels.push(FaultLabel { file, span, message: message.into() });
        self
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// The fault as it goes on the wire. `files` are the ones that were checked.
    pub fn to_diagnostic(&self, files: &[SourceFile]) -> Diagnostic {
        let locate = |file: usize, span: &Range<usize>, message: &str| {
            let file = &files[file];
            let (line, column) = file.text().position(span.start);
            let (end_line, end_column) = file.text().position(span.end);
            let (file, message) = (file.name().to_owned(), message.to_owned());
            Label { file, line, column, end_line, end_column, message }
        };
        let Label { file, line, column, end_line, end_column, message } =
            locate(self.file, &self.span, &self.message);
        let source = match files[self.file].markup() {
            None => DiagnosticSource::File,
            Some(_) if self.code.is_html() => DiagnosticSource::Html,
            Some(_) => DiagnosticSource::InlineScript,
        };
        Diagnostic {
            code: self.code.to_string(),
            file,
            line,
            column,
            end_line,
            end_column,
            message,
            source,
            labels: self.labels.iter().map(|it| locate(it.file, &it.span, &it.message)).collect(),
            hints: self.hints.clone(),
        }
    }
}
