//! Lines that an edit wrote twice.

use std::ops::Range;

use pagegate_syntax::scan::{line_end, line_start};

use crate::broken_script::BrokenScript;
use crate::reading::{LineDamage, Reading};

/// The longest run of lines that is looked for.
const LONGEST: usize = 12;

pub(super) fn against(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    opener: usize,
) -> Option<(LineDamage, usize)> {
    [reading.offset(), opener]
        .into_iter()
        .find_map(|place| repeated_near(broken.code, place))
        .map(|at| (LineDamage::Repeated, at))
}

/// The start of a run of lines that repeats the run before it, where one of them holds `place` or
/// borders on it. Lines of closers alone say nothing.
pub(crate) fn repeated_near(text: &str, place: usize) -> Option<usize> {
    let (lines, middle) = lines_around(text, place);
    let text_of = |line: &Range<usize>| text[line.clone()].trim_end();
    let runs = (1..=LONGEST).flat_map(|length| {
        (middle.saturating_sub(2 * length)..=middle + 1).map(move |first| (first, length))
    });
    runs.filter_map(|(first, length)| Some(lines.get(first..first + 2 * length)?.split_at(length)))
        .find(|(run, again)| {
            run.iter().map(text_of).eq(again.iter().map(text_of))
                && run.iter().any(|line| text_of(line).contains(char::is_alphanumeric))
        })
        .map(|(_, again)| again[0].end - text[again[0].clone()].trim_start().len())
}

/// The lines around `place` that are not blank, and the index of the one that holds or follows it.
fn lines_around(text: &str, place: usize) -> (Vec<Range<usize>>, usize) {
    let line_at = |at: usize| line_start(text, at)..line_end(text, at);
    let has_text = |line: &Range<usize>| !text[line.clone()].trim().is_empty();
    let before = |line: &Range<usize>| line.start.checked_sub(1).map(line_at);
    let after = |line: &Range<usize>| (line.end < text.len()).then(|| line_at(line.end + 1));
    let own = line_at(place);
    let mut lines: Vec<_> =
        std::iter::successors(before(&own), before).filter(has_text).take(2 * LONGEST).collect();
    lines.reverse();
    let middle = lines.len();
    lines.extend(std::iter::successors(Some(own), after).filter(has_text).take(2 * LONGEST + 1));
    (lines, middle)
}
