use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{
    Kind, Scanner, indent_at, is_reserved_word, is_word_character, line_end,
};

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Escape,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::EscapeRawNewlineInString,
        summary: "A string or a regular expression runs over a line break, often because a tool expanded its `\\n`.",
        details: "Writes each line break as `\\n`, up to the string's closing quote. All other text, the\n\
                  next line's indentation included, stays in the string.",
        repairs: &[
            ("text = lines.join('\n');", r"text = lines.join('\n');"),
            ("html = text.replace(/\n/g, '<br>');", r"html = text.replace(/\n/g, '<br>');"),
            ("note = \"Saved.\n\nClose this tab.\";", r#"note = "Saved.\n\nClose this tab.";"#),
        ],
        refuses: &[
            (
                "first = 'one;\nsecond = 'two';",
                "the first string has lost its closing quote",
                Refusal::SeveralReadings,
            ),
            (
                "card = '<b>\n${title}</b>';",
                "the placeholder shows that a template was meant",
                Refusal::SeveralReadings,
            ),
        ],
    },
};

/// More line breaks than this cost more characters than a delivery has.
const MOST_BREAKS: usize = 16;

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    if let Some(reading) = in_regex(broken) {
        return vec![reading];
    }
    let open = broken
        .strings_before_error()
        .into_iter()
        .find(|&string| broken.tokens[string].unterminated);
    let Some(start) = open.map(|string| broken.tokens[string].start) else { return Vec::new() };
    // The line on which one string closes may leave another open: `'<b>\n' + name + '\n</b>'`.
    let mut edits = Vec::new();
    let mut next = Some(start);
    while let Some((breaks, end)) =
        next.and_then(|start| line_breaks(broken.code, start)).filter(|_| edits.len() < MOST_BREAKS)
    {
        edits.extend(breaks);
        let rest = Scanner::new(&broken.code[end..line_end(broken.code, end)], false);
        next = rest
            .last()
            .filter(|last| last.kind == Kind::String && last.unterminated)
            .map(|last| end + last.start);
    }
    if edits.is_empty() { Vec::new() } else { vec![Reading::new(edits).anchored_at(start)] }
}

/// The line break at `at`, as an escape. One of another kind than the script's own was written
/// as that kind.
fn escaped_break(code: &str, at: usize) -> Edit {
    let break_at = |at: usize| if code[at..].starts_with("\r\n") { "\r\n" } else { &code[at..=at] };
    let own = break_at(at);
    let is_usual = code
        .trim_end()
        .rfind(['\n', '\r'])
        .map(|last| last - usize::from(code[..=last].ends_with("\r\n")))
        .into_iter()
        .chain([line_end(code, 0)])
        .all(|other| break_at(other) == own);
    let escape = match own {
        "\r\n" if !is_usual => "\\r\\n",
        "\r" if !is_usual => "\\r",
        _ => "\\n",
    };
    replace(at..at + own.len(), escape)
}

/// A regular expression that its line ends, and that goes on at the very start of the next.
fn in_regex(broken: &BrokenScript<'_>) -> Option<Reading> {
    let code = broken.code;
    let is_open =
        |at: &usize| broken.tokens[*at].kind == Kind::Regex && broken.tokens[*at].unterminated;
    let regex = broken.tokens[broken.line_tokens().find(is_open)?];
    let (mut edits, mut text, mut end) = (Vec::new(), regex.text(code).to_owned(), regex.end);
    while end < code.len() && edits.len() < MOST_BREAKS {
        let edit = escaped_break(code, end);
        let line = &code[edit.range.end..line_end(code, edit.range.end)];
        // Its first `/` would be that of a comment; a break that may be absent was a `\r`.
        if line.starts_with([' ', '\t', '?'])
            || line.starts_with("//")
            || line.starts_with("/*")
            || (text.contains("\\n") && line.starts_with(']'))
            || text.ends_with([';', '{'])
            || starts_like_statement(line, false)
        {
            return None;
        }
        end = edit.range.end + line.len();
        text.extend([edit.text.as_str(), line]);
        edits.push(edit);
        if Scanner::new(&text, false)
            .next()
            .is_some_and(|it| it.kind == Kind::Regex && !it.unterminated)
        {
            return Some(Reading::new(edits).anchored_at(regex.start));
        }
    }
    None
}

/// The edits that keep the string at `start` open until its quote comes, and where it then ends.
fn line_breaks(code: &str, start: usize) -> Option<(Vec<Edit>, usize)> {
    let mut edits = Vec::new();
    let mut line = start + 1..start + Scanner::new(&code[start..], false).next()?.end;
    while line.end < code.len()
        && edits.len() < MOST_BREAKS
        && !ends_like_statement(&code[line.clone()], edits.is_empty())
    {
        let edit = escaped_break(code, line.end);
        let next = edit.range.end;
        edits.push(edit);
        line = next..line_end(code, next);
        // Lines of code are in line with each other; text that runs on starts at the margin or deeper.
        let indent = indent_at(code, next);
        let is_in_line = indent > 0 && indent == indent_at(code, start);
        let follows_separator = code[..next].trim_end().ends_with([';', ',']);
        if (follows_separator && is_in_line)
            || starts_like_statement(code[line.clone()].trim(), follows_separator)
        {
            return None;
        }
        let continued = format!("{}{}", &code[start..=start], &code[line.clone()]);
        if let Some(string) =
            Scanner::new(&continued, false).next().filter(|string| !string.unterminated)
        {
            return Some((edits, next + string.end - 1));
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

/// Whether `line` is a declaration or a call or, after a separator, has any look of code.
fn starts_like_statement(line: &str, follows_separator: bool) -> bool {
    let first_word = line.split([' ', '(']).next().unwrap_or_default();
    let declares = matches!(first_word, "const" | "let" | "var") && line.contains('=');
    let is_name = !first_word.is_empty()
        && first_word.chars().all(|character| is_word_character(character) || character == '.');
    let calls = is_name
        && line[first_word.len()..].starts_with('(')
        && line.ends_with(')')
        && !line.contains(['\'', '"']);
    declares
        || calls
        || (follows_separator && (is_reserved_word(first_word) || line.contains(" = ")))
}
