use pagegate_contract::RepairRule;

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rivals::reads_as_code;
use crate::rule::{Rule, RuleDoc, quote_of, unescaped};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Escape,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::EscapeQuoteInsideString,
        summary: "An apostrophe or a quoted word ends a string early.",
        details: "Escapes the inner quotes, in scripts and in event handlers. Each must stand as it does\n\
                  in prose: an apostrophe against a letter, a pair tight around its words.",
        repairs: &[
            ("say('This plan doesn't export.');", r"say('This plan doesn\'t export.');"),
            ("tip = 'Press 'Start' to begin';", r"tip = 'Press \'Start\' to begin';"),
            (
                r#"<a onclick="say('We'll call')">Call</a>"#,
                r#"<a onclick="say('We\'ll call')">Call</a>"#,
            ),
            (
                r#"row = '<a onclick="pick('' + id + '')">';"#,
                r#"row = '<a onclick="pick(\'' + id + '\')">';"#,
            ),
        ],
        refuses: &[
            (
                "let user = load();\nsay('Hello 'user'!');",
                "`user` is a variable, so two `+` may be lost",
                Refusal::SeveralReadings,
            ),
            ("pick(['red' 'green']);", "a comma or a `+` is lost", Refusal::SeveralReadings),
            ("say('one, 'two');", "the first string has lost its closing quote", Refusal::NoRule),
        ],
    },
};

/// The most inner quotes of one string.
const MOST_QUOTES: usize = 16;

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut readings = Vec::new();
    for string in broken.strings_before_error() {
        let start = broken.tokens[string].start;
        let quote = quote_of(broken, string);
        let quotes: Vec<usize> = unescaped(broken, start + 1, |character| character == quote)
            .take(MOST_QUOTES)
            .collect();
        let escape = |inner: &[usize]| {
            Reading::new(inner.iter().map(|&at| insert(at, "\\")).collect()).anchored_at(start)
        };
        for (count, &end) in quotes.iter().enumerate().skip(1) {
            if reads_as_code(broken, &broken.code[end + 1..broken.line.end])
                && is_prose(&broken.code[..end], start + 1, &quotes[..count])
            {
                readings.push(escape(&quotes[..count]));
            }
        }
        readings.extend(
            around_joined_argument(broken.code, start, &quotes).map(|inner| escape(&inner)),
        );
    }
    readings
}

/// Whether the quotes at `inner` stand as prose has them, in the text from `start` to the end of `code`.
fn is_prose(code: &str, start: usize, inner: &[usize]) -> bool {
    let mut is_pair_open = false;
    for (index, &at) in inner.iter().enumerate() {
        let (before, after) = (&code[start..at], &code[at + 1..]);
        // After `\\`, it is the backslash that is one too many.
        if before.ends_with('\\') {
            return false;
        }
        let is_last = index + 1 == inner.len();
        let is_single = code.as_bytes()[at] == b'\'';
        let is_within_word = is_single
            && before.ends_with(char::is_alphanumeric)
            && after.starts_with(char::is_alphabetic);
        if is_within_word && !(is_pair_open && is_last) {
            continue;
        }
        if is_pair_open && !before.ends_with([' ', '+']) {
            is_pair_open = false;
        } else if !is_pair_open && !is_last && opens_pair(before, after) {
            is_pair_open = true;
        } else if is_pair_open || !is_lone_mark(before, after, is_single) {
            return false;
        }
    }
    !is_pair_open
}

fn opens_pair(before: &str, after: &str) -> bool {
    let is_wide = |character: char| !character.is_ascii();
    let has_room = before.is_empty()
        || before.ends_with([' ', '(', '[', '>', ':'])
        || before.ends_with(is_wide)
        || before.ends_with("\\n");
    has_room && !after.starts_with([' ', '+', ',', ';', ')', ']', '}', ':', '\'', '"'])
}

/// An apostrophe at the edge of a word (`the players' turn`, `the '90s`), or a mark for inches.
fn is_lone_mark(before: &str, after: &str, is_single: bool) -> bool {
    let word_follows =
        after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_alphanumeric));
    if !is_single {
        return before.ends_with(|last: char| last.is_ascii_digit()) && word_follows;
    }
    let is_possessive =
        after.strip_prefix('s').is_some_and(|after| !after.starts_with(char::is_alphanumeric));
    let follows_word = before.trim_end_matches(' ').ends_with(char::is_alphanumeric);
    is_possessive
        || (follows_word
            && if before.ends_with(' ') {
                after.starts_with(char::is_alphanumeric)
            } else {
                word_follows
            })
}

/// `onclick="pick('' + id + '')"`: the quotes of a handler's argument, whose value is joined in.
fn around_joined_argument(code: &str, start: usize, quotes: &[usize]) -> Option<[usize; 2]> {
    let [open, end, restart, close, ..] = *quotes else { return None };
    let joined = code[end + 1..restart].trim();
    let is_in_handler =
        code[start..open].contains("=\"") && code[..open].trim_end().ends_with(['(', ',']);
    let is_doubled =
        end == open + 1 && close == restart + 1 && code[close + 1..].starts_with([')', ',']);
    (is_in_handler && is_doubled && joined.starts_with('+') && joined.ends_with('+'))
        .then_some([open, close])
}
