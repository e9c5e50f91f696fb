//! Takes out the statement of a fault that no reading mends. Its brackets cannot be trusted, so
//! indentation says where it starts and ends.

use std::ops::Range;

use pagegate_syntax::scan::{indent_at, line_end, line_start};
use pagegate_syntax::{Edit, Fault, Grammar, ParseErrorKind, check_code};

use crate::reading::replace;

/// For a statement, an element, a property and a class member. After an `eval`, no check of what
/// the code does claims anything.
const STAND_INS: [&str; 4] = ["eval(0);", "eval(0),", "...eval(0),", "static { eval(0); }"];
const MOST_LEVELS: usize = 4;

pub(super) fn edit(file_text: &str, fault: &Fault, work: &mut usize) -> Option<Edit> {
    let script = fault
        .script
        .as_ref()
        .filter(|it| it.grammar != Grammar::ImportMap && !fault.code.is_html())?;
    let mapping = script.code(file_text);
    let (code, error) = (mapping.as_str(), fault.error?.offset);
    let mut is_past = |edit: &Edit| {
        *work += code.len();
        match check_code(&Edit::apply_all(code, std::slice::from_ref(edit)), script.grammar) {
            // An error on the next line is one of the stand-in's making.
            Err(next) if next.kind == ParseErrorKind::Syntax => {
                let next = (next.offset + edit.range.len()).saturating_sub(edit.text.len());
                next > next_line(code, edit.range.end).map_or(code.len(), |line| line.end)
            }
            Err(next) => {
                next.kind != ParseErrorKind::Limit
                    && !(edit.range.start..edit.range.start + edit.text.len())
                        .contains(&next.offset)
            }
            Ok(()) => true,
        }
    };
    let statements =
        starts_around(code, error).map(|start| start..end_of_statement(code, start, error));
    let mut candidates =
        statements.flat_map(|range| STAND_INS.map(|text| replace(range.clone(), text)));
    let Edit { range, text } =
        candidates.find(&mut is_past).unwrap_or_else(|| replace(0..code.len(), STAND_INS[0]));
    Some(Edit { range: mapping.range_to_file(range), text })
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
    outwards.map(|(_, start)| start).take(MOST_LEVELS)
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
