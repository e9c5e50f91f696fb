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
    /// Guesses from the text around it, for where the judge finds no reading.
    pub fallback: Advice,
    /// The script that is at fault, or that the page ends in.
    pub script: Option<Script>,
    /// What [`check_code`](crate::check_code) says of that script, where it is broken on its own.
    pub error: Option<ParseError>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Advice {
    labels: Vec<FaultLabel>,
    pub hints: Vec<String>,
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
            fallback: Advice::default(),
            script: None,
            error: None,
        }
    }

    /// The fault of one script, as it stands in a candidate where its file has this index.
    #[must_use]
    pub fn in_file(&self, file: usize) -> Self {
        self.moved(|_, span| (file, span))
    }

    /// The same fault with each of its places, a file and a span, put elsewhere.
    #[must_use]
    pub fn moved(&self, to: impl Fn(usize, Range<usize>) -> (usize, Range<usize>)) -> Self {
        let mut fault = self.clone();
        (fault.file, fault.span) = to(self.file, self.span.clone());
        for label in fault.labels.iter_mut().chain(&mut fault.fallback.labels) {
            (label.file, label.span) = to(label.file, label.span.clone());
        }
        fault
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

    #[must_use]
    pub(crate) fn or_label(mut self, span: Range<usize>, message: &str) -> Self {
        self.fallback.labels.push(FaultLabel { file: self.file, span, message: message.into() });
        self
    }

    #[must_use]
    pub(crate) fn or_hint(mut self, hint: impl Into<String>) -> Self {
        self.fallback.hints.push(hint.into());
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
            labels: self
                .labels
                .iter()
                .chain(&self.fallback.labels)
                .map(|it| locate(it.file, &it.span, &it.message))
                .collect(),
            hints: [&*self.hints, &self.fallback.hints].concat(),
        }
    }
}
