//! What tools leave in the text around a fault that they caused, where it breaks nothing.

use std::ops::{Range, RangeInclusive};

use pagegate_syntax::scan::{Bracket, Kind, Token, line_end, line_start};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::layer::{Layer, is_doubled_class};
use crate::reading::{EditKind, Reading};

/// How far around the edits to look.
const NEAR_LINES: usize = 12;
const NEAR_BYTES: usize = 4000;

pub(crate) fn unexplained(broken: &BrokenScript<'_>, reading: &Reading) -> Option<Objection> {
    let lines = lines_around(broken.code, reading.offset()..reading.end());
    let tokens = &broken.tokens[broken.token_at(lines.start)..broken.token_at(lines.end)];
    let near = Near { code: broken.code, reading, lines, tokens };
    Some(if near.has_lost_characters() {
        Objection::LostCharacters
    } else if near.is_wrapped() {
        Objection::WrappedLine
    } else if near.has_too_many_backslashes() {
        Objection::Leftovers(Layer::Backslashes)
    } else if near.has_too_few_backslashes() {
        Objection::Leftovers(Layer::Expanded)
    } else if reading.bracket == Some(Bracket::Curly)
        && has_doubled_neighbour(broken.code, reading.offset())
    {
        Objection::Leftovers(Layer::FormatString)
    } else {
        return None;
    })
}

/// The lines around a reading's edits.
struct Near<'a> {
    code: &'a str,
    reading: &'a Reading,
    lines: Range<usize>,
    tokens: &'a [Token],
}

impl Near<'_> {
    fn has_lost_characters(&self) -> bool {
        // A `\b` or an `\f` that a tool expanded, or a character that it could not decode.
        let is_damaged = |it: char| {
            (it.is_control() && !it.is_ascii_whitespace()) || matches!(it, '\u{c}' | '\u{fffd}')
        };
        let has_expanded_tab =
            |token: &Token| token.kind == Kind::Regex && token.text(self.code).contains('\t');
        // What is left of `/* note */` where its stars were taken for emphasis.
        let is_bare_regex = |three: &[Token]| {
            matches!(three[0].text(self.code), ";" | "{" | "}")
                && three[1].kind == Kind::Regex
                && three[2].leads_line
                && three[2].kind != Kind::Punctuation
        };
        self.code[self.lines.clone()].contains(is_damaged)
            || self.tokens.iter().any(has_expanded_tab)
            || self.tokens.windows(3).any(is_bare_regex)
    }

    fn is_wrapped(&self) -> bool {
        let is_torn_declaration = |two: &[Token]| {
            matches!(two[0].text(self.code), "const" | "let" | "function")
                && two[1].leads_line
                && two[1].kind == Kind::Word
        };
        let first = &self.reading.edits[0].range;
        self.code[first.clone()].contains('\n')
            && (is_wrap(self.code, first) || self.tokens.windows(2).any(is_torn_declaration))
    }

    fn has_too_many_backslashes(&self) -> bool {
        let is_needless = |at: usize| {
            is_doubled_class(self.code, at)
                || (self.reading.kind == EditKind::Layer && self.code[at + 1..].starts_with('"'))
        };
        let is_edited = |at: usize| self.reading.edits.iter().any(|edit| edit.range.contains(&at));
        self.backslashes_in(Kind::Regex).any(|at| is_needless(at) && !is_edited(at))
    }

    fn has_too_few_backslashes(&self) -> bool {
        let Self { code, reading, .. } = *self;
        // The line after a break in a literal is scanned as if it were code, so it is read as text.
        let rest_of_line = &code[reading.end()..line_end(code, reading.end())];
        reading.kind == EditKind::Escape
            && (rest_of_line.ends_with('\\')
                || self.backslashes_in(Kind::String).any(|at| was_doubled(code, reading, at)))
    }

    fn backslashes_in(&self, kind: Kind) -> impl Iterator<Item = usize> {
        let literals = self.tokens.iter().filter(move |it| it.kind == kind && !it.unterminated);
        literals.flat_map(|it| escapes(it.text(self.code)).map(|at| it.start + at))
    }
}

/// Whether the line break may be a space at which a tool wrapped the script: it stands between two
/// words, the second would have made the line longer than any other, and several are nearly full.
fn is_wrap(code: &str, line_break: &Range<usize>) -> bool {
    const WIDTHS: RangeInclusive<usize> = 50..=132;
    const FULL_LINES: usize = 3;
    let line = &code[line_start(code, line_break.start)..line_break.start];
    let word = code[line_break.end..].split(char::is_whitespace).next().unwrap_or_default();
    // A line of one word stays whole at any width.
    let lengths = || code.lines().filter(|it| it.trim().contains(' ')).map(|it| it.chars().count());
    let longest = lengths().max().unwrap_or(0);
    !word.is_empty()
        && WIDTHS.contains(&longest)
        && line.chars().count() + 1 + word.chars().count() > longest
        && lengths().filter(|length| length * 5 >= longest * 4).count() >= FULL_LINES
}

/// The offsets of the backslashes that escape something.
fn escapes(text: &str) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        is_escaped = !is_escaped && byte == b'\\';
        is_escaped.then_some(at)
    })
}

/// Whether the escape at `at` in a string is what a tool leaves of a doubled backslash: it escapes
/// nothing, or it is a `\n` that the tool would have expanded along with the one just before it.
fn was_doubled(code: &str, reading: &Reading, at: usize) -> bool {
    const LINES_AFTER: usize = 2;
    let escaped = code[at + 1..].chars().next().unwrap_or_default();
    let has_survived = || {
        let between = code.get(reading.end()..at).filter(|it| it.contains(['"', '\'']));
        reading.edits[0].text == "\\n"
            && between.is_some_and(|it| it.lines().count() <= LINES_AFTER)
    };
    !"nrtbfv0xu\\'\"`/".contains(escaped) || (escaped == 'n' && has_survived())
}

/// Whether the brace at `place` is one of two, and so is the nearest other brace on either side.
fn has_doubled_neighbour(code: &str, place: usize) -> bool {
    const BRACES: [char; 2] = ['{', '}'];
    let (before, after) =
        (code[..place].trim_end_matches('}'), code[place..].trim_start_matches('}'));
    let is_doubled = |text: &str| text.starts_with("{{") || text.starts_with("}}");
    let next = after.find(BRACES).map(|at| &after[at..]);
    let previous = before.rfind(BRACES).and_then(|at| before.get(at.checked_sub(1)?..));
    code.len() - before.len() - after.len() > 1 && next.into_iter().chain(previous).any(is_doubled)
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
