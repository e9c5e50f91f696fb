use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, is_reserved_word, line_end};

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rivals::reads_as_code;
use crate::rule::{Rule, RuleDoc, quote_of, unescaped};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Delimiter,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::NormalizeMismatchedStringQuote,
        summary: "A string opens with one kind of quote and closes with another.",
        details: "Replaces the closing quote. Where the text between allows only the closing kind, it\n\
                  replaces the opening one instead.",
        repairs: &[
            (r#"const state = 'ready";"#, "const state = 'ready';"),
            (
                r#"show('<b class="new">New</b>" + name, 'top');"#,
                r#"show('<b class="new">New</b>' + name, 'top');"#,
            ),
            (r#"tag = "<b class="new">New</b>';"#, r#"tag = '<b class="new">New</b>';"#),
            ("title = 'Level ${level}`;", "title = `Level ${level}`;"),
            ("title = `Level ${level}';", "title = `Level ${level}`;"),
        ],
        refuses: &[
            (r#"const value = 'a" + "b";"#, "this is one string or two", Refusal::SeveralReadings),
            (
                r#"html += ' class="wide";"#,
                "the quote belongs to the text, and the closing one is lost",
                Refusal::SeveralReadings,
            ),
            (
                r#"link = '<a href=" + url + '">';"#,
                "the quote opens an attribute's value",
                Refusal::SeveralReadings,
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut readings: Vec<Reading> = template_closed_by_quote(broken).into_iter().collect();
    for string in broken.strings_before_error() {
        let (token, quote) = (broken.tokens[string], quote_of(broken, string));
        let mut other_openers: Vec<&str> = Vec::new();
        for at in possible_closers(broken, string) {
            let (text, closer) = (&broken.code[token.start + 1..at], &broken.code[at..=at]);
            let closes_code_span = closer == "`" && text.matches('`').count() % 2 == 1;
            if at < token.end && !closes_code_span {
                readings.push(
                    Reading::of(replace(at..at + 1, &quote.to_string())).anchored_at(token.start),
                );
            }
            let needs_other_kind =
                if text.contains("${") { closer == "`" } else { closer != "`" && at >= token.end };
            let fits_closer = needs_other_kind && is_text(text, quote);
            if fits_closer
                && may_have_wrong_opener(broken, string)
                && !other_openers.contains(&closer)
            {
                other_openers.push(closer);
            }
        }
        readings.extend(
            other_openers
                .into_iter()
                .map(|opener| Reading::of(replace(token.start..token.start + 1, opener))),
        );
    }
    readings
}

/// A template that runs on to the error, though its first line has an unpaired quote that code
/// follows to the end of a statement.
fn template_closed_by_quote(broken: &BrokenScript<'_>) -> Option<Reading> {
    const NEAR: usize = 4;
    let is_template =
        |at: &usize| matches!(broken.kind(*at), Some(Kind::TemplateText | Kind::TemplateEnd));
    let near =
        (broken.error_token.saturating_sub(NEAR)..broken.error_token + NEAR).find(is_template)?;
    let start = broken.tokens[broken.template_start(near)?].start;
    let line = &broken.code[start + 1..line_end(broken.code, start)];
    let closer = line.trim_end().strip_suffix(';')?.rfind(['\'', '"'])?;
    let (before, quote, rest) = (&line[..closer], &line[closer..=closer], &line[closer + 1..]);
    let is_closer = before.matches(quote).count() % 2 == 0
        && rest.starts_with([';', ')', ','])
        && !line.contains('`')
        && !before.ends_with(['=', '\\'])
        && !before.is_empty();
    let at = start + 1 + closer;
    is_closer.then(|| Reading::of(replace(at..at + 1, "`")).anchored_at(start))
}

/// The quotes of another kind, after the start of `string`, that code can follow.
fn possible_closers<'s>(
    broken: &'s BrokenScript<'_>,
    string: usize,
) -> impl Iterator<Item = usize> + 's {
    let quote = quote_of(broken, string);
    let is_other_quote =
        move |character| matches!(character, '\'' | '"' | '`') && character != quote;
    unescaped(broken, broken.tokens[string].start + 1, is_other_quote).filter(|&at| {
        // The script's very last character may be where the output stopped.
        !broken.code[at + 1..].trim_start().is_empty()
            && reads_as_code(broken, &broken.code[at + 1..broken.line.end])
    })
}

/// A string that sound code follows opened rightly, and a quote after a name opens nothing.
fn may_have_wrong_opener(broken: &BrokenScript<'_>, string: usize) -> bool {
    let operand_follows = matches!(
        broken.kind(string + 1),
        Some(Kind::Word | Kind::Number | Kind::String | Kind::Stray)
    );
    let before = broken.text_before(string);
    let follows_name = broken.kind(string.wrapping_sub(1)) == Some(Kind::Word)
        && !is_reserved_word(before)
        && before != "from";
    (broken.tokens[string].unterminated || operand_follows) && !follows_name
}

/// Whether each `quote` in `text` belongs to an attribute or a word, and so ends no string.
fn is_text(text: &str, quote: char) -> bool {
    let pieces: Vec<&str> = text.split(quote).collect();
    let are_attributes =
        pieces.len() % 2 == 1 && pieces.as_chunks().0.iter().all(|[name, _]| name.ends_with('='));
    are_attributes
        || pieces.windows(2).all(|pair| {
            pair[0].ends_with(char::is_alphabetic) && pair[1].starts_with(char::is_alphabetic)
        })
}
