//! Takes out the code of a fault that no reading mends: a few tokens, or else its statement. That
//! statement's brackets cannot be trusted, so indentation says where it starts and ends.

use std::ops::Range;

use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Kind, Scanner, indent_at, line_end, line_start};

use super::probe::Probe;
use crate::reading::{remove, replace};

/// For a statement, an element, a property and a class member. After an `eval`, no check of what
/// the code does claims anything.
const STAND_INS: [&str; 4] = ["eval(0);", "eval(0),", "...eval(0),", "static { eval(0); }"];
const MOST_LEVELS: usize = 4;
const MOST_TOKENS: usize = 4;

/// The run of tokens, from the error's or the one after it, without which the parser gets furthest.
pub(super) fn tokens(probe: &Probe<'_>) -> Option<Edit> {
    let rest = &probe.code[probe.error..line_end(probe.code, probe.error)];
    let is_plain =
        |kind| matches!(kind, Kind::Word | Kind::Number | Kind::Punctuation | Kind::Stray);
    let scanned =
        Scanner::new(rest, false).take(MOST_TOKENS + 1).take_while(|it| is_plain(it.kind));
    let places: Vec<_> = scanned.map(|it| probe.error + it.start..probe.error + it.end).collect();
    let runs = (0..places.len().min(2))
        .flat_map(|first| places[first..].iter().map(move |last| (first, last.end)));
    let mut best: Option<(usize, Edit)> = None;
    for edit in runs.map(|(first, end)| remove(places[first].start..end)) {
        let reach = probe.reach(std::slice::from_ref(&edit));
        // The next two tokens parse by luck as often as not.
        let next = Scanner::new(&probe.code[edit.range.end..], false)
            .take(2)
            .last()
            .map_or(0, |it| it.start);
        let least = best.as_ref().map_or(0, |it| it.0).max(edit.range.end + next);
        if reach > least {
            best = Some((reach, edit));
        }
        if reach == usize::MAX {
            break;
        }
    }
    best.map(|(_, edit)| edit)
}

/// The smallest statement around the error that something else can stand for, or else the script.
pub(super) fn statement(probe: &Probe<'_>) -> Edit {
    let Probe { code, error, .. } = *probe;
    // Among JSX children, anything is text.
    let is_code = |start: &usize| {
        !probe.grammar.has_jsx() || code[*start..].trim_start().starts_with(char::is_alphabetic)
    };
    let starts = starts_around(code, error).filter(is_code).take(MOST_LEVELS);
    let statements = starts.map(|start| start..end_of_statement(code, start, error));
    let mut candidates =
        statements.flat_map(|range| STAND_INS.map(|text| replace(range.clone(), text)));
    // An error where the next line starts is of the stand-in's making.
    let fits = |edit: &Edit| {
        let next = code.len() - code[edit.range.end..].trim_start().len();
        probe.reach(std::slice::from_ref(edit)) > next
    };
    candidates.find(fits).unwrap_or_else(|| replace(0..code.len(), STAND_INS[0]))
}

/// The start of the error's line, of the line before it, and of each line that those are under.
fn starts_around(code: &str, error: usize) -> impl Iterator<Item = usize> {
    let own = line_start(code, error.min(code.trim_end().len()));
    let lines_before = std::iter::successors(Some(own), |&start| {
        let before = code[..start].trim_end();
        (!before.is_empty()).then(|| line_start(code, before.len()))
    });
    let mut deepest = usize::MAX;
    let outwards = lines_before.enumerate().filter(move |&(index, start)| {
        let (indent, line) = (indent_at(code, start), &code[start..line_end(code, start)]);
        let is_start = indent < deepest && !continues(line);
        deepest = deepest.min(indent.saturating_add(usize::from(index == 0 || !is_start)));
        is_start
    });
    outwards.map(|(_, start)| start)
}

/// The end of the last line that belongs to the statement, and at least of the error's.
fn end_of_statement(code: &str, start: usize, error: usize) -> usize {
    let (indent, mut end) = (indent_at(code, start), line_end(code, start));
    while let Some(line) = next_line(code, end) {
        let (own_indent, text) = (indent_at(code, line.start), &code[line.clone()]);
        let holds_error = line.start <= error && own_indent >= indent;
        if !(holds_error || own_indent > indent || own_indent == indent && continues(text)) {
            break;
        }
        end = line.end;
    }
    end
}

/// The next line after `offset` that is not blank.
fn next_line(code: &str, offset: usize) -> Option<Range<usize>> {
    let rest = code[line_end(code, offset)..].trim_start();
    let first = code.len() - rest.len();
    (!rest.is_empty()).then(|| line_start(code, first)..line_end(code, first))
}

fn continues(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with(['}', ')', ']', '{', '.', '?', ':', '`'])
        || ["else", "catch", "finally"].iter().any(|it| line.starts_with(it))
}
