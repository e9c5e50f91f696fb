use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, Token, line_end};
use pagegate_syntax::{Edit, Host};

use crate::reading::{insert, remove, replace};
use crate::rule::{Proposer, Rule, RuleDoc};
use crate::script_in_file::{ScriptInFile, find_tag};

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Extent(propose),
    doc: RuleDoc {
        rule: RepairRule::RestoreScriptEndTag,
        summary: "The script's own end tag is escaped, mistyped or misplaced.",
        details: "Corrects or moves the tag, where the code before it is a whole script and only markup\n\
                  follows. An end tag is never added where there is no trace of one.",
        repairs: &[
            ("<script>start();<\\/script>\n</body>", "<script>start();</script>\n</body>"),
            ("<script>start();\n</section>\n</body>", "<script>start();\n</script>\n</body>"),
            ("<script>start();\n</body></script>", "<script>start();\n</script></body>"),
            (
                "<script>if (ready) {\n  start();\n</script>\n}\n</script>",
                "<script>if (ready) {\n  start();\n\n}\n</script>",
            ),
        ],
        refuses: &[
            (
                "<script>start();\n</body>",
                "`</body>` is the page's own tag, and the end of the script may be lost",
            ),
            ("<script>if (ready) {\n<\\/script>\n</body>", "the code before the tag is not whole"),
            (
                "<script>app.ini\n</body></script>",
                "the code stops at a word, which may be half of one",
            ),
        ],
    },
};

const END_TAG: &str = "</script>";

fn propose(placed: &ScriptInFile<'_>) -> Option<Vec<Edit>> {
    let Host::Element { end_tag, .. } = &placed.script.host else { return None };
    let start = placed.script.range.start;
    let in_script = || {
        let tag = tags_near_error(placed)
            .into_iter()
            .find(|tag| is_whole_script(placed, &placed.file[start..tag.start]))?;
        let rest = &placed.file[tag.end..placed.script.range.end];
        match end_tag {
            Some(end_tag) if find_tag(rest, 0, "<script").is_none() => {
                move_end_tag(placed.file, tag, end_tag.clone())
            }
            _ => correct_tag(placed, tag),
        }
    };
    in_script().or_else(|| remove_early_end_tag(placed, end_tag.clone()?))
}

/// Text that looks like a tag, on the line of the error or the one before it.
fn tags_near_error(placed: &ScriptInFile<'_>) -> Vec<Range<usize>> {
    const LONGEST_TAG: usize = 20;
    const NEAR: usize = 200;
    let (file, script) = (placed.file, &placed.script.range);
    // Without an error there is no code to go by, as in a script that has a `src`.
    let error = script.start + placed.broken.map_or(0, |broken| broken.error);
    let from = file.floor_char_boundary(error.saturating_sub(NEAR)).max(script.start);
    let to = line_end(file, error).min(script.end).min(file.floor_char_boundary(error + NEAR));
    let tag_at = |at: usize| {
        let length = file.as_bytes()[at..script.end]
            .iter()
            .take(LONGEST_TAG)
            .position(|&byte| byte == b'>')?;
        let inside = file[at + 1..at + length].trim_matches([' ', '\\', '/']);
        let is_name = inside.len() > 1 && inside.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_name
            && (file[at..at + length].contains(['/', '\\'])
                || inside.eq_ignore_ascii_case("script")))
        .then_some(at..at + length + 1)
    };
    let near = &file[from..to];
    let tags = near.match_indices('<').filter_map(|(at, _)| tag_at(from + at));
    let unbracketed =
        ["&lt;/script&gt;", "/script>"].into_iter().flat_map(|damaged| near.match_indices(damaged));
    tags.chain(unbracketed.map(|(at, text)| from + at..from + at + text.len())).collect()
}

fn is_whole_script(placed: &ScriptInFile<'_>, code: &str) -> bool {
    // Most text that looks like a tag is markup in a string, and the tokens show that at no cost.
    let is_inside_something = placed.broken.is_some_and(|broken| {
        let next = broken.token_at(code.len());
        broken.brackets.open_before(next).is_some()
            || broken.tokens.get(next).is_some_and(|token| token.start < code.len())
    });
    // A last word may be half of one, and a line comment would swallow the tag's place.
    let ends_openly = || {
        let tokens: Vec<Token> = Scanner::new(code, placed.script.grammar.has_jsx()).collect();
        let last_code = tokens.iter().rfind(|token| token.kind != Kind::Comment);
        let ends_in_comment = tokens.last().is_some_and(|last| {
            last.kind == Kind::Comment && last.end == code.len() && !code.ends_with("*/")
        });
        ends_in_comment
            || last_code.is_some_and(|last| matches!(last.kind, Kind::Word | Kind::Number))
    };
    !is_inside_something && placed.parses(code) && !ends_openly()
}

fn name_of(tag: &str) -> String {
    tag.trim_start_matches("&lt;")
        .trim_end_matches("&gt;")
        .trim_matches(['<', '>', ' ', '\\', '/'])
        .to_ascii_lowercase()
}

/// The tag stands where the end tag belongs, and no other element needs it.
fn correct_tag(placed: &ScriptInFile<'_>, tag: Range<usize>) -> Option<Vec<Edit>> {
    let (file, text) = (placed.file, &placed.file[tag.clone()]);
    let (name, rest) = (name_of(text), file[tag.end..].trim_start());
    let count = |prefix: &str| {
        std::iter::successors(find_tag(file, 0, prefix), |&at| find_tag(file, at + 1, prefix))
            .filter(|at| !(placed.script.range.start..tag.start).contains(at))
            .count()
    };
    let is_needed = name != "script"
        && (matches!(name.as_str(), "body" | "html" | "head")
            || count(&format!("</{name}")) <= count(&format!("<{name}")));
    let markup_follows = rest.starts_with('<') || (rest.is_empty() && text.contains(['/', '\\']));
    if is_needed || !markup_follows {
        return None;
    }
    // Only what differs is edited, so that the patch counts as few characters as it changes.
    let (old, new) = (text.as_bytes(), END_TAG.as_bytes());
    let same = |(old, new): &(&u8, &u8)| old.eq_ignore_ascii_case(new);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    Some(vec![replace(tag.start + head..tag.end - tail, &END_TAG[head..END_TAG.len() - tail])])
}

/// Only the page's own end tags stand between the code and the script's end tag.
fn move_end_tag(file: &str, first: Range<usize>, end_tag: Range<usize>) -> Option<Vec<Edit>> {
    let between = &file[first.start..end_tag.start];
    let is_plain_end_tag = |tag: &str| {
        tag.trim()
            .strip_prefix("</")
            .is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let only_end_tags = between.trim_end().split_terminator('>').all(is_plain_end_tag)
        && between.trim_end().ends_with('>');
    only_end_tags.then(|| vec![insert(first.start, END_TAG), remove(end_tag)])
}

/// The end tag comes in the middle of the code, whose rest has an end tag of its own.
fn remove_early_end_tag(placed: &ScriptInFile<'_>, end_tag: Range<usize>) -> Option<Vec<Edit>> {
    let file = placed.file;
    let rest = &file[end_tag.end..find_tag(file, end_tag.end, "</script")?];
    let is_own_line = file[..end_tag.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
        && rest.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
    let ends_between_tokens = || {
        Scanner::new(placed.text(), placed.script.grammar.has_jsx())
            .last()
            .is_some_and(|token| !token.unterminated && token.kind != Kind::JsxText)
    };
    let is_rest_of_code = placed.broken.is_some()
        && is_own_line
        && find_tag(rest, 0, "<script").is_none()
        && ends_between_tokens();
    (is_rest_of_code && placed.parses(&format!("{}{rest}", placed.text())))
        .then(|| vec![remove(end_tag)])
}
