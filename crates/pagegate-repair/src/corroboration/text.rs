//! What tools leave in the text around a fault that they caused, where it breaks nothing.

use std::ops::Range;

use pagegate_syntax::scan::{Kind, line_end, line_start};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::layer::{Layer, is_doubled_class};
use crate::reading::Reading;

/// How far around the edits to look.
const NEAR_LINES: usize = 12;
const NEAR_BYTES: usize = 4000;

pub(crate) fn unexplained(broken: &BrokenScript<'_>, reading: &Reading) -> Option<Objection> {
    let near = lines_around(broken.code, reading.offset()..reading.end());
    let is_edited = |at: usize| reading.edits.iter().any(|edit| edit.range.contains(&at));
    // A `\b` or an `\f` that a tool expanded, or a character that it could not decode.
    let is_damaged = |it: char| {
        (it.is_control() && !it.is_ascii_whitespace()) || matches!(it, '\u{c}' | '\u{fffd}')
    };
    if broken.code[near.clone()].contains(is_damaged) {
        return Some(Objection::LostCharacters);
    }
    let tokens = &broken.tokens[broken.token_at(near.start)..broken.token_at(near.end)];
    let mut in_regexes =
        tokens.iter().filter(|token| token.kind == Kind::Regex).flat_map(|regex| {
            regex.text(broken.code).match_indices("\\\\").map(|(at, _)| regex.start + at)
        });
    in_regexes
        .any(|at| is_doubled_class(broken.code, at) && !is_edited(at))
        .then_some(Objection::Leftovers(Layer::Backslashes))
}

fn lines_around(code: &str, edits: Range<usize>) -> Range<usize> {
    let first = code.floor_char_boundary(edits.start.saturating_sub(NEAR_BYTES));
    let near = &code[first..code.ceil_char_boundary(edits.end + NEAR_BYTES)];
    let (mut start, mut end) = (edits.start - first, edits.end - first);
    for _ in 0..=NEAR_LINES {
        start = line_start(near, near[..start].trim_end().len());
        end = line_end(near, near.len() - near[end..].trim_start().len());
    }
    first + start..first + end
}
