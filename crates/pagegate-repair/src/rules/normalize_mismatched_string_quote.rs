use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Kind;

use super::{Proposer, Rule, RuleDoc, quote_of, unescaped};
use crate::reading::{Reading, replace};
use crate::rivals::reads_as_code;
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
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
        ],
        refuses: &[
            (r#"const value = 'a" + "b";"#, "this is one string or two"),
            (
                r#"html += ' class="wide";"#,
                "the quote belongs to the text, and the closing one is lost",
            ),
            (r#"link = '<a href=" + url + '">';"#, "the quote opens an attribute's value"),
        ],
    },
};

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let mut readings = Vec::new();
    for string in scene.strings_before_error() {
        let token = scene.tokens[string];
        let quote = quote_of(scene, string);
        // A string that is followed by sound code has not opened with the wrong quote.
        let looks_broken = token.unterminated
            || scene.tokens.get(string + 1).is_some_and(|next| {
                matches!(next.kind, Kind::Word | Kind::Number | Kind::String | Kind::Stray)
            });
        let mut other_openers: Vec<&str> = Vec::new();
        for at in unescaped(scene, token.start + 1, |character| {
            matches!(character, '\'' | '"' | '`') && character != quote
        }) {
            // A quote that is the script's very last character may be where the output stopped.
            if scene.code[at + 1..].trim_start().is_empty()
                || !reads_as_code(scene, &scene.code[at + 1..scene.line.end])
            {
                continue;
            }
            let closer = &scene.code[at..=at];
            let is_in_pair =
                closer == "`" && scene.code[token.start..at].matches('`').count() % 2 == 1;
            if at < token.end && !is_in_pair {
                readings.push(
                    Reading::of(replace(at..at + 1, &quote.to_string())).anchored_at(token.start),
                );
            }
            let needs_template = scene.code[token.start..at].contains("${");
            if looks_broken && (closer == "`") == needs_template && !other_openers.contains(&closer)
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
