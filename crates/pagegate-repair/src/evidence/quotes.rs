//! What the text of its strings says about a reading.

use std::ops::Range;

use pagegate_syntax::scan::{Bracket, Kind, Token};

use super::text_brackets::{self, surplus};
use crate::broken_script::BrokenScript;
use crate::finding::{Finding, Objection};
use crate::reading::{EditKind, Reading};
use crate::window::Excerpt;

pub(crate) fn of_text(broken: &BrokenScript<'_>, reading: &Reading, excerpt: &Excerpt) -> Finding {
    if let Some(bracket) = reading.bracket {
        return text_brackets::of_reading(reading, excerpt, bracket);
    }
    let edited = excerpt.edited(reading);
    let mut finding = Finding::None;
    for (at, token) in excerpt.tokens.iter().enumerate() {
        let is_edited = |edit: &Range<usize>| token.start <= edit.end && edit.start <= token.end;
        if token.kind == Kind::String && !token.unterminated && edited.iter().any(is_edited) {
            finding = finding.or_worse(of_string(broken, reading, excerpt, at));
        }
    }
    finding
}

fn of_string(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    excerpt: &Excerpt,
    at: usize,
) -> Finding {
    let literal = excerpt.tokens[at].text(&excerpt.text);
    let text = content(literal);
    let other = if literal.starts_with('"') { '\'' } else { '"' };
    let joined: Vec<&str> = concatenation(excerpt, at)
        .map(|token| content(token.text(&excerpt.text)))
        // A later fault has put code into such a string, so its quotes say nothing.
        .filter(|other| *other == text || !holds_concatenation(other))
        .collect();
    let is_unpaired =
        |quote: char| joined.iter().map(|text| count_quotes(text, quote)).sum::<usize>() % 2 == 1;

    let mut finding = Finding::None;
    if count_quotes(text, other) > 0 && is_unpaired(other) {
        // Markup is often built over several statements, and code that escapes text names quotes.
        // Labels such as `A'` come in sets.
        let is_primed = |text: &str| {
            let stem = text.trim_end().strip_suffix(other);
            stem.is_some_and(|it| !it.contains(other) && it.ends_with(char::is_alphanumeric))
        };
        let has_primed = |tokens: &[Token], code: &str| {
            let mut closed = tokens.iter().filter(|it| it.kind == Kind::String && !it.unterminated);
            closed.any(|it| is_primed(content(it.text(code))))
        };
        let is_plausible = is_half_of_attribute(text, other)
            || (is_primed(text)
                && (has_primed(&excerpt.tokens[at + 1..], &excerpt.text)
                    || has_primed(&broken.tokens, broken.code)))
            || (text.trim_matches([other, '\\']).is_empty() && handles_quotes(broken));
        finding = if is_plausible {
            Finding::Doubts(Objection::UnpairedQuote)
        } else {
            Finding::RulesOut(Objection::UnpairedQuote)
        };
    }
    let is_curly_unpaired = text.matches('“').count() != text.matches('”').count()
        || text
            .match_indices('’')
            .any(|(at, quote)| !text[at + quote.len()..].starts_with(char::is_alphabetic))
            && !text.contains('‘');
    finding = finding
        .or_worse(Finding::rules_out_if(
            is_curly_unpaired && !reading.kind.keeps_shape(),
            Objection::UnpairedQuote,
        ))
        .or_worse(Finding::rules_out_if(has_placeholder(text), Objection::DeadPlaceholder))
        .or_worse(Finding::doubts_if(holds_concatenation(text), Objection::ConcatenationAsText));

    let is_appended = at > 0 && matches!(excerpt.tokens[at - 1].text(&excerpt.text), "+" | "+=");
    finding.or_worse(match reading.kind {
        EditKind::Delimiter => Finding::doubts_if(
            ends_before_attribute_value(&joined, text),
            Objection::OpensAttribute,
        )
        .or_worse(Finding::doubts_if(text.is_empty() && is_appended, Objection::EmptyAppend))
        .or_worse(Finding::doubts_if(is_unpaired(other), Objection::UnpairedQuote)),
        // Attributes quote their values in pairs, and hold calls and lists of their own.
        EditKind::Escape if other == '\'' && holds_attribute(text) => Finding::doubts_if(
            is_unpaired('"') && !is_half_of_attribute(&text.replace('\\', ""), '"'),
            Objection::UnpairedQuote,
        ),
        EditKind::Escape
            if text.contains(&format!("\\{}", &literal[..1])) && !holds_attribute(text) =>
        {
            let ends_call = surplus(text, Bracket::Round).is_none()
                && ["),", ");", ")."].iter().any(|end| text.contains(end));
            Finding::doubts_if(
                holds_list(text) || ends_call || surplus(text, Bracket::Square).is_none(),
                Objection::ListAsText,
            )
        }
        _ => Finding::None,
    })
}

/// Whether `text` has an escaped quote that opens or closes an attribute's value.
fn holds_attribute(text: &str) -> bool {
    ["=\\\"", "\\\">", "=\\'", "\\'>"].iter().any(|sign| text.contains(sign))
}

fn content(literal: &str) -> &str {
    &literal[1..literal.len() - 1]
}

/// The closed strings that are joined with the one at `at`, that one included, in order.
fn concatenation(excerpt: &Excerpt, at: usize) -> impl Iterator<Item = &Token> {
    let reach = |tokens: &mut dyn Iterator<Item = &Token>, inward: fn(Kind) -> bool| {
        let mut depth = 0usize;
        tokens
            .take_while(|token| {
                if matches!(token.kind, Kind::Open(_) | Kind::Close(_)) {
                    let was_inside = depth > 0;
                    depth = if inward(token.kind) { depth + 1 } else { depth.saturating_sub(1) };
                    return was_inside || depth > 0;
                }
                depth > 0
                    || token.kind != Kind::Punctuation
                    || matches!(token.text(&excerpt.text), "+" | "." | "?." | "*" | "/" | "-")
            })
            .count()
    };
    let before =
        reach(&mut excerpt.tokens[..at].iter().rev(), |kind| matches!(kind, Kind::Close(_)));
    let after = reach(&mut excerpt.tokens[at + 1..].iter(), |kind| matches!(kind, Kind::Open(_)));
    let mut depth = 0isize;
    excerpt.tokens[at - before..=at + after].iter().filter(move |token| {
        depth += isize::from(matches!(token.kind, Kind::Open(_)))
            - isize::from(matches!(token.kind, Kind::Close(_)));
        depth == 0 && token.kind == Kind::String && !token.unterminated
    })
}

/// Counts `quote` in a string's text. An apostrophe inside a word is no quote.
fn count_quotes(text: &str, quote: char) -> usize {
    let is_apostrophe = |at: usize| {
        quote == '\''
            && text[..at].trim_end_matches('\\').ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(quote).filter(|&(at, _)| !is_apostrophe(at)).count()
}

/// `<a href="` or `">`: text that opens or closes an attribute's value and leaves the rest to
/// another string.
fn is_half_of_attribute(text: &str, quote: char) -> bool {
    let opens = text
        .strip_suffix(quote)
        .is_some_and(|before| before.ends_with('=') && before.contains([' ', '<', '[']));
    let closes = text.strip_prefix(quote).is_some_and(|after| {
        after.trim_start_matches([' ', '/']).starts_with('>')
            || after.starts_with(' ') && after.contains('=')
    });
    opens || closes
}

/// Whether `text` ends with `name=` inside a tag, where a quote would have to come next.
fn ends_before_attribute_value(joined: &[&str], text: &str) -> bool {
    let Some(before) = text.strip_suffix('=') else { return false };
    let stem = before.trim_end_matches(|character: char| {
        character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | ':')
    });
    let is_markup =
        joined.iter().any(|text| text.contains(['<', '>', '['])) || stem.starts_with(' ');
    stem.len() < before.len() && stem.ends_with([' ', '[']) && is_markup
}

/// Whether the error's line, or another string of the script, treats a quote as data.
fn handles_quotes(broken: &BrokenScript<'_>) -> bool {
    let line = &broken.code[broken.line.clone()];
    ["'\"'", "\"'\"", "quot", "&#3", "&#03", "&#x2", "&apos", "\\\"", "\\'", "/\"", "/'"]
        .iter()
        .any(|sign| line.contains(sign))
        || broken.tokens.iter().enumerate().any(|(at, token)| {
            matches!(token.text(broken.code), "'\"'" | "\"'\"")
                && broken.text_before(at) != "{"
                && broken.text(at + 1) != ":"
        })
}

/// `\', \'` or `\', key:`: an escaped quote that is followed as a string in a list would be.
fn holds_list(text: &str) -> bool {
    text.match_indices("\\'").chain(text.match_indices("\\\"")).any(|(at, quote)| {
        let after = &text[at + quote.len()..];
        let item = after.trim_start_matches([',', ' ']);
        let after_key = item.trim_start_matches(|character: char| {
            character.is_ascii_alphanumeric() || character == '_'
        });
        let is_key = after_key.len() < item.len() && after_key.starts_with(':');
        item.len() < after.len() && (is_key || (after.starts_with(',') && item.starts_with(quote)))
    })
}

fn has_placeholder(text: &str) -> bool {
    text.split_once("${").is_some_and(|(_, after)| after.contains('}'))
}

/// `" + x + "`: a quote next to a `+`, on the side where code would be.
fn holds_concatenation(text: &str) -> bool {
    let is_quote = |character: char| matches!(character, '"' | '\'' | '`');
    text.match_indices('+').any(|(at, _)| {
        let before = text[..at].trim_end();
        let after = text[at + 1..].trim_start_matches([' ', '\\']);
        let is_quoted_sign =
            before.len() == at && before.ends_with(is_quote) && after.starts_with(is_quote);
        !is_quoted_sign
            && (before.ends_with(is_quote)
                || after.starts_with(is_quote)
                || (before.len() < at
                    && after.starts_with('n')
                    && text[at + 1..].trim_start().starts_with('\\')))
    })
}
