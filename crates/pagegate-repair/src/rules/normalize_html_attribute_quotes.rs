use pagegate_contract::RepairRule;
use pagegate_syntax::scan::is_word_character;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc, quote_of, unescaped};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Escape,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::NormalizeHtmlAttributeQuotes,
        summary: "Markup in a string quotes its attributes with the string's own quote.",
        details: "Escapes the inner quotes. A value may be joined in from outside the string, and stays\n\
                  live; the quotes around it are then one patch.",
        repairs: &[
            (
                r#"tag = "<b class="new">" + name + "</b>";"#,
                r#"tag = "<b class=\"new\">" + name + "</b>";"#,
            ),
            (
                r#"link = "<a href="" + url + "">Open</a>";"#,
                r#"link = "<a href=\"" + url + "\">Open</a>";"#,
            ),
            (r#"find("input[type="text"]");"#, r#"find("input[type=\"text\"]");"#),
        ],
        refuses: &[
            (
                r#"tag = "<i data-n="' + count() + '">n</i>";"#,
                "escaping would turn a call into text",
                Refusal::Doubted(Objection::ConcatenationAsText),
            ),
            (
                r#"row = (item) => "<img src="item.url">";"#,
                "`item.url` is data, and two `+` are lost",
                Refusal::Doubted(Objection::DataAsText),
            ),
            (
                r#"tag = "<i class="new title="wide">n</i>";"#,
                "the quotes do not pair up",
                Refusal::NoReading,
            ),
            (
                r#"tag = "<a href="${url}">Open</a>";"#,
                "the placeholder was meant to be live",
                Refusal::SeveralReadings,
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    for string in broken.strings_before_error() {
        // The string may start inside a value that an earlier one opened.
        let is_joined = matches!(broken.text_before(string), "+" | "+=");
        for starts_in_value in [false].into_iter().chain(is_joined.then_some(true)) {
            let Some(inner) = inner_quotes(broken, string, starts_in_value) else { continue };
            let is_live = inner.windows(2).any(|pair| is_live_value(broken, pair[0], pair[1]));
            let reading = Reading::new(inner.into_iter().map(|at| insert(at, "\\")).collect())
                .doubted_if(is_live, Objection::DataAsText);
            if readings.iter().all(|known| known.edits != reading.edits) {
                readings.push(reading.anchored_at(broken.tokens[string].start));
            }
        }
    }
    readings
}

/// Walks the string that starts at token `string` as markup, and on through the strings joined to
/// it while a value is open. Gives the quotes that belong to attributes.
fn inner_quotes(
    broken: &BrokenScript<'_>,
    string: usize,
    mut in_value: bool,
) -> Option<Vec<usize>> {
    let quote = quote_of(broken, string);
    let mut inner = Vec::new();
    let mut text_start = Some(broken.tokens[string].start + 1);
    for at in unescaped(broken, broken.tokens[string].start + 1, |character| character == quote) {
        let Some(start) = text_start else {
            // Between two strings of a concatenation, only the next string's quote is expected.
            if !broken.code[..at].trim_end().ends_with('+') {
                break;
            }
            text_start = Some(at + 1);
            continue;
        };
        let (before, after) = (&broken.code[start..at], &broken.code[at + 1..broken.line.end]);
        let is_joined =
            after.trim_start().starts_with('+') && !after.starts_with(&format!("+{quote}"));
        let is_inner = !is_joined
            && if in_value {
                can_close_value(after, quote, !inner.is_empty())
            } else {
                ends_with_attribute_name(before)
            };
        if is_inner {
            inner.push(at);
            in_value = !in_value;
        } else if in_value && is_joined {
            text_start = None;
        } else {
            break;
        }
    }
    (!inner.is_empty()).then_some(inner)
}

/// Whether the text between two quotes is an attribute's value that reads the script's data. A bare
/// name counts only where a word would be no value, since classes and variables share names.
fn is_live_value(broken: &BrokenScript<'_>, open: usize, close: usize) -> bool {
    let Some(before) = broken.code[..open].strip_suffix('=') else { return false };
    let attribute = &before[before.trim_end_matches(is_name_character).len()..];
    let value = &broken.code[open + 1..close];
    let (root, rest) = value
        .split_at(value.find(|character| !is_word_character(character)).unwrap_or(value.len()));
    let is_expression = match rest {
        "" => matches!(
            attribute,
            "href" | "src" | "style" | "width" | "height" | "colspan" | "rowspan"
        ),
        _ => {
            rest.starts_with(['.', '[', '('])
                && !rest.contains(['/', ' '])
                && !attribute.starts_with("on")
        }
    };
    is_expression && !root.is_empty() && broken.names().is_live(root, rest.starts_with('.'))
}

/// `<a href=`, ` data-id=` or `[type=`.
fn ends_with_attribute_name(text: &str) -> bool {
    let Some(text) = text.trim_end_matches(' ').strip_suffix('=') else { return false };
    let text = text.trim_end_matches([' ', '^', '$', '*', '~']);
    let stem = text.trim_end_matches(is_name_character);
    stem.len() < text.len()
        && (stem.is_empty() || stem.ends_with([' ', '\t', '[', '"', '\'', '\\']))
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | ':' | '@' | '.')
}

/// Whether markup goes on after a quote as it does after an attribute's value. It must do so
/// more plainly where the value's opening quote was not seen.
fn can_close_value(after: &str, quote: char, has_opened: bool) -> bool {
    let rest = after.trim_start_matches([' ', '\t']);
    let after_name = rest.trim_start_matches(is_name_character);
    let ends_name = after_name.starts_with(['=', '>', '/'])
        || (rest.len() < after.len() && has_opened && after_name.starts_with([' ', quote]));
    let starts_attribute =
        (after_name.len() < rest.len() && ends_name) || (has_opened && rest.starts_with('\\'));
    starts_attribute
        || rest.starts_with(['>', ']', quote])
        || rest.starts_with("/>")
        || rest.starts_with("?>")
}
