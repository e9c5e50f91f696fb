//! Finds the marks that break the code. Each one that is undone changes how the rest is read, so
//! the script is scanned again after it.

use pagegate_contract::MAX_EDITED_CHARACTERS;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Kind, Scanner, Token, is_word_character, line_start};

use super::Mark;
use crate::broken_script::BrokenScript;

/// The bytes that may be scanned in all: about a tenth of a second's work.
const WORK_LIMIT: usize = 32 << 20;

pub(super) struct Sorted<'m> {
    /// In order.
    pub(super) loud: Vec<&'m Mark>,
    /// The others, each with the kind of literal or comment that it stands in.
    pub(super) silent: Vec<(&'m Mark, Kind)>,
    /// False if there are more loud marks than a repair could undo.
    pub(super) is_complete: bool,
}

pub(super) fn sort<'m>(broken: &BrokenScript<'_>, marks: &'m [Mark]) -> Sorted<'m> {
    let mut loud: Vec<&Mark> = Vec::new();
    let passes = (MAX_EDITED_CHARACTERS + 1).min(WORK_LIMIT / broken.code.len().max(1)).max(3);
    for _ in 0..passes {
        match next_loud(broken, marks, &loud) {
            Ok(mark) => {
                loud.insert(loud.partition_point(|it| it.range.start < mark.range.start), mark)
            }
            Err(silent) => return Sorted { loud, silent, is_complete: true },
        }
    }
    Sorted { loud, silent: Vec::new(), is_complete: false }
}

/// The first mark that is still loud once `undone` are, or else all that are silent.
fn next_loud<'m>(
    broken: &BrokenScript<'_>,
    marks: &'m [Mark],
    undone: &[&Mark],
) -> Result<&'m Mark, Vec<(&'m Mark, Kind)>> {
    let edits: Vec<Edit> = undone.iter().map(|mark| mark.undone(broken.code)).collect();
    let text = Edit::apply_all(broken.code, &edits);
    let moved = |offset: usize| {
        let earlier = edits.iter().take_while(|edit| edit.range.start < offset);
        earlier.fold(offset, |moved, edit| moved + edit.text.len() - edit.range.len())
    };
    let undone_at: Vec<usize> = undone.iter().map(|mark| moved(mark.range.start)).collect();
    let left = marks.iter().filter(|mark| !undone.contains(mark));
    let mut left = left.map(|mark| (mark, moved(mark.range.start))).peekable();

    let mut silent = Vec::new();
    // For each open template, whether its backtick was a mark.
    let mut templates = Vec::new();
    let mut scanner = Scanner::new(&text, broken.grammar.has_jsx());
    while left.peek().is_some()
        && let Some(token) = scanner.next()
    {
        match token.kind {
            Kind::TemplateStart => templates.push(undone_at.contains(&token.start)),
            Kind::TemplateEnd => _ = templates.pop(),
            _ => {}
        }
        while let Some((mark, at)) = left.next_if(|&(_, at)| at < token.end) {
            let is_loud = match token.kind {
                Kind::String if undone_at.contains(&token.start) => {
                    text[token.start..].starts_with(mark.plain) && !text[..at].ends_with('\\')
                }
                Kind::String => ends_string_early(&text, token, mark, at, &undone_at),
                Kind::TemplateText => {
                    let is_syntax = mark.plain == "`" || text[at..].starts_with("\\${");
                    templates.last() == Some(&true) && is_syntax && !text[..at].ends_with('\\')
                }
                Kind::Comment | Kind::Regex | Kind::JsxText => false,
                _ => true,
            };
            if is_loud {
                return Ok(mark);
            }
            silent.push((mark, token.kind));
        }
    }
    Err(silent)
}

/// `'Earth\\'s core'`: the backslash that escaped a quote was doubled, so the quote ends the
/// string. The first of a line shows in what follows it, and vouches for the others.
fn ends_string_early(
    text: &str,
    string: Token,
    mark: &Mark,
    at: usize,
    undone_at: &[usize],
) -> bool {
    let is_last = mark.plain == "\\" && !string.unterminated && at + 3 == string.end;
    let text_goes_on = || {
        text[string.end..].starts_with(|next| is_word_character(next) || matches!(next, '\'' | '"'))
            || undone_at.iter().any(|&other| other < at && line_start(text, at) <= other)
    };
    is_last && text_goes_on()
}
