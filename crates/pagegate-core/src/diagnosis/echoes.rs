//! The faults that a wrong guess at an earlier one could have brought about. They are not told.

use std::ops::Range;

use pagegate_contract::DiagnosticCode as Code;
use pagegate_repair::Trust;
use pagegate_syntax::Fault;
use pagegate_syntax::scan::{line_end, line_start};

use super::Trail;

/// Of a long line, so many bytes around a guess are in doubt.
const REACH_OF_DOUBT: usize = 200;

/// An edit that may not be what the author meant. Its places are in the file as it was read.
pub(super) struct Guess {
    lines: Range<usize>,
    script: Range<usize>,
    trust: Trust,
}

impl Guess {
    pub(super) fn new(text: &str, place: Range<usize>, script: Range<usize>, trust: Trust) -> Self {
        let (start, end) =
            (text.floor_char_boundary(place.start), text.ceil_char_boundary(place.end));
        let first = line_start(text, start)
            .max(text.floor_char_boundary(start.saturating_sub(REACH_OF_DOUBT)));
        let last = line_end(text, end).min(text.ceil_char_boundary(end + REACH_OF_DOUBT));
        Self { lines: first..last, script, trust }
    }
}

pub(super) fn is_near_a_guess(trails: &[Trail], fault: &Fault) -> bool {
    in_its_script(trails, fault).any(|it| holds(&it.lines, fault))
}

pub(super) fn may_be_echo(trails: &[Trail], fault: &Fault) -> bool {
    let follows = |trust| in_its_script(trails, fault).any(|it| it.trust == trust);
    let all = || {
        trails.iter().flat_map(|trail| {
            trail
                .guesses
                .iter()
                .map(|it| (&trail.original.text().as_str()[it.lines.clone()], it.trust))
        })
    };
    let subject =
        trails[fault.file].original.text().as_str().get(fault.span.clone()).unwrap_or_default();
    is_near_a_guess(trails, fault)
        || match fault.code {
            Code::JsUnbalancedBracket => {
                follows(Trust::SetAside) && fault.message.contains(['{', '}'])
            }
            Code::JsUnterminatedTemplate => all().any(|(lines, _)| lines.contains('`')),
            Code::JsRedeclared | Code::JsEarlyError | Code::JsModuleSyntax => {
                follows(Trust::Regrouped)
            }
            // A guess may hide a declaration, or put it in another scope.
            Code::LoadNotDefined
            | Code::LoadHandlerNotDefined
            | Code::LoadBeforeInitialization
            | Code::LoadConstantAssigned => all().any(|(lines, trust)| {
                lines.contains(subject) || trust == Trust::Regrouped && !fault.labels.is_empty()
            }),
            Code::LoadMissingExport => {
                all().any(|(lines, trust)| lines.contains("export") || trust == Trust::SetAside)
            }
            // These depend on values, and any guess may have changed one.
            Code::LoadMissingElement
            | Code::LoadNotAssigned
            | Code::LoadNotAFunction
            | Code::LoadLibraryMisuse => all().next().is_some(),
            _ => false,
        }
}

fn in_its_script<'a>(trails: &'a [Trail], fault: &'a Fault) -> impl Iterator<Item = &'a Guess> {
    trails[fault.file].guesses.iter().filter(|it| holds(&it.script, fault))
}

fn holds(range: &Range<usize>, fault: &Fault) -> bool {
    (range.start..=range.end).contains(&fault.span.start)
}
