use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, indent_at, is_reserved_word, line_end};

use super::{Proposer, Rule, RuleDoc, quote_of};
use crate::reading::{Reading, replace};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::EscapeRawNewlineInString,
        summary: "A string runs over a line break, often because a tool expanded its `\\n`.",
        details: "Writes each line break as `\\n`, up to the string's closing quote. All other text, the\n\
                  next line's indentation included, stays in the string.",
        repairs: &[
            ("text = lines.join('\n');", r"text = lines.join('\n');"),
            ("note = \"Saved.\n\nClose this tab.\";", r#"note = "Saved.\n\nClose this tab.";"#),
        ],
        refuses: &[
            ("first = 'one;\nsecond = 'two';", "the first string has lost its closing quote"),
            ("card = '<b>\n${title}</b>';", "the placeholder shows that a template was meant"),
        ],
    },
};

/// More line breaks than this cost more characters than a delivery has.
const MOST_BREAKS: usize = 16;

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let open =
        scene.strings_before_error().into_iter().find(|&string| scene.tokens[string].unterminated);
    open.and_then(|string| join_lines(scene, string)).into_iter().collect()
}

fn join_lines(scene: &Scene<'_>, string: usize) -> Option<Reading> {
    let (code, token) = (scene.code, scene.tokens[string]);
    let quote = quote_of(scene, string);
    let mut edits = Vec::new();
    let mut line = token.start + 1..token.end;
    while line.end < code.len()
        && edits.len() < MOST_BREAKS
        && !ends_like_statement(&code[line.clone()], edits.is_empty())
    {
        let next = line.end + if code[line.end..].starts_with("\r\n") { 2 } else { 1 };
        edits.push(replace(line.end..next, "\\n"));
        line = next..line_end(code, next);
        // Lines of code are in line with each other; text that runs on starts at the margin or deeper.
        let indent = indent_at(code, next);
        let is_in_line = indent > 0 && indent == indent_at(code, token.start);
        if code[..next].trim_end().ends_with([';', ','])
            && (is_in_line || starts_like_statement(&code[line.clone()]))
        {
            return None;
        }
        let continued = format!("{quote}{}", &code[line.clone()]);
        if Scanner::new(&continued, false)
            .next()
            .is_some_and(|token| token.kind == Kind::String && !token.unterminated)
        {
            return Some(Reading::new(edits).anchored_at(token.start));
        }
    }
    None
}

/// Whether a line of the would-be text ends as code does, which points to a lost or mismatched
/// quote on it. A first line that merely ends with `;` may be CSS.
fn ends_like_statement(line: &str, is_first: bool) -> bool {
    let tail = line.trim_end();
    let before_tail = tail.trim_end_matches([' ', ';', ')', ']', '+']);
    let ends_with_odd_quote = ['"', '\'']
        .into_iter()
        .any(|quote| before_tail.ends_with(quote) && line.matches(quote).count() % 2 == 1);
    let closes_outer_bracket =
        [('(', ')'), ('[', ']'), ('{', '}')].into_iter().any(|(opener, closer)| {
            tail.trim_end_matches([';', ',']).ends_with(closer) && !line.contains(opener)
        });
    tail.ends_with(" +")
        || (is_first && closes_outer_bracket)
        || (is_first && before_tail.len() < tail.len() && ends_with_odd_quote)
}

fn starts_like_statement(line: &str) -> bool {
    let first_word = line.trim_start().split([' ', '(']).next().unwrap_or_default();
    is_reserved_word(first_word) || line.contains(" = ")
}
