use std::borrow::Cow;
use std::ops::Range;

use oxc_diagnostics::OxcDiagnostic;
use oxc_span::{LabeledSpan, Span};

use super::Complaint;
use crate::scan::{Kind, Scanner};

/// Where and how a script is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParseError {
    /// The earliest place at which the code stops being valid.
    pub offset: usize,
    pub kind: ParseErrorKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseErrorKind {
    Syntax,
    Redeclared,
    /// Any other rule that well-formed code breaks, those of regular expressions included.
    Early,
    /// The code was not judged.
    Limit,
}

/// A [`ParseError`] with all that the parser said about it. Spans are in the script's code.
#[derive(Debug)]
pub(crate) struct Rejection {
    pub(crate) cause: Cause,
    pub(crate) span: Range<usize>,
    pub(crate) message: Cow<'static, str>,
    /// The parser's own report, where it made one.
    pub(crate) report: Option<OxcDiagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Syntax,
    /// Syntax that the parser knows and the browser does not.
    Unsupported,
    Fence,
    ImportMap,
    Redeclared,
    Regex,
    Early,
    Limit,
    Crash,
}

pub(super) fn range_of(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

pub(super) fn range_of_label(label: &LabeledSpan) -> Range<usize> {
    label.offset() as usize..(label.offset() + label.len()) as usize
}

impl Rejection {
    pub(crate) fn new(
        cause: Cause,
        span: Range<usize>,
        message: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { cause, span, message: message.into(), report: None }
    }

    /// The first of oxc's errors, which come in no order.
    pub(super) fn earliest<'a>(
        errors: impl Iterator<Item = &'a OxcDiagnostic>,
        cause: Cause,
        code: &str,
    ) -> Option<Self> {
        // An error's other labels point back at what it conflicts with.
        let place = |error: &OxcDiagnostic| {
            let last = error.labels.iter().map(range_of_label).max_by_key(|span| span.start);
            last.unwrap_or(code.len()..code.len())
        };
        let error = errors.min_by_key(|error| place(error).start)?;
        let mut span = place(error);
        span = code.floor_char_boundary(span.start)..code.ceil_char_boundary(span.end);
        let complaint = Complaint::of(&error.message);
        if complaint == Complaint::MissingSemicolon {
            // oxc points at the gap, but the code is valid until the token after it.
            let next = Scanner::new(&code[span.start..], false).find(|it| it.kind != Kind::Comment);
            span = next.map_or(span.clone(), |it| span.start + it.start..span.start + it.end);
        }
        let cause = if complaint == Complaint::Redeclared { Cause::Redeclared } else { cause };
        Some(Self { cause, span, message: error.message.clone(), report: Some(error.clone()) })
    }

    pub(crate) fn complaint(&self) -> Complaint {
        if self.report.is_some() { Complaint::of(&self.message) } else { Complaint::Other }
    }

    /// The places that the parser named besides the error's own, with what it said of each.
    pub(crate) fn related(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let labels = self.report.iter().flat_map(|report| &report.labels);
        let labels = labels.filter_map(|label| Some((range_of_label(label), label.label()?)));
        labels.filter(|(span, _)| span.start < self.span.start)
    }
}

impl From<&Rejection> for ParseError {
    fn from(rejection: &Rejection) -> Self {
        let kind = match rejection.cause {
            Cause::Syntax | Cause::Unsupported | Cause::Fence | Cause::ImportMap => {
                ParseErrorKind::Syntax
            }
            Cause::Redeclared => ParseErrorKind::Redeclared,
            Cause::Regex | Cause::Early => ParseErrorKind::Early,
            Cause::Limit | Cause::Crash => ParseErrorKind::Limit,
        };
        Self { offset: rejection.span.start, kind }
    }
}
