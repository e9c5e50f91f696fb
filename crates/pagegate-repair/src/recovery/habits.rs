//! Readings for what other languages, and tools, leave in a script. No rule commits them, and the
//! judge would take each for a lost operator.

use pagegate_syntax::Edit;
use pagegate_syntax::scan::{self, Kind, Token, line_end, line_start};

use super::jsx;
use super::probe::Probe;
use crate::reading::{insert, remove, replace};

/// Python's words, and what JavaScript has for each.
const WORDS: [(&str, &str); 3] = [("not", "!"), ("def", "function"), ("elif", "else if")];

pub(super) struct Habit {
    pub(super) edit: Edit,
    pub(super) advice: String,
    /// The edit is the whole fix, not only a way past the fault.
    pub(super) is_fix: bool,
}

/// The first whose edit gets the parser past the fault.
pub(super) fn find(probe: &Probe<'_>) -> Option<Habit> {
    let code = probe.code;
    let up_to = code.ceil_char_boundary(line_end(code, probe.error).min(probe.error + 200));
    let tokens = scan::tokens(&code[..up_to], probe.grammar.has_jsx());
    let at = tokens.partition_point(|it| it.end <= probe.error);
    let of_line = tokens[..at]
        .iter()
        .rev()
        .take(40)
        .take_while(|it| it.start >= line_start(code, probe.error));
    let words = of_line.filter_map(|token| {
        let (word, meant) = WORDS.iter().find(|(word, _)| *word == token.text(code))?;
        Some(fix(replace(token.range(), meant), format!("write `{meant}` for Python's `{word}`")))
    });
    let mut habits: Vec<_> = words.collect();
    habits.extend(format_string(code, &tokens, at));
    habits.extend(diff_mark(code, probe.error));
    habits.extend(lost_backtick(code, &tokens[..tokens.len().min(at + 1)]));
    habits.extend(lost_comment_mark(code, probe.error));
    let found = habits.into_iter().find(|it| {
        let edits = std::slice::from_ref(&it.edit);
        if it.is_fix { probe.clears_line(edits) } else { probe.clears_place(edits) }
    });
    found.or_else(|| probe.grammar.has_jsx().then(|| jsx::find(probe, &tokens))?)
}

pub(super) fn fix(edit: Edit, advice: String) -> Habit {
    Habit { edit, advice, is_fix: true }
}

fn format_string(code: &str, tokens: &[Token], at: usize) -> Option<Habit> {
    let (prefix, string) = (tokens.get(at.checked_sub(1)?)?, tokens.get(at)?);
    let advice =
        "write a template such as `Total ${n}`, in backticks, for Python's f-string".to_owned();
    let is_one =
        prefix.text(code) == "f" && string.kind == Kind::String && prefix.end == string.start;
    is_one.then(|| Habit { edit: remove(prefix.range()), advice, is_fix: false })
}

fn diff_mark(code: &str, error: usize) -> Option<Habit> {
    let start = line_start(code, error);
    let advice =
        "this line is from a diff; delete each `-` line, and the `+` before each other".to_owned();
    let is_marked = ["+ ", "- ", "+\t", "-\t"].iter().any(|it| code[start..].starts_with(it));
    is_marked.then(|| Habit { edit: remove(start..start + 1), advice, is_fix: false })
}

/// A template whose first line ends as a statement does, in a script that is a backtick short.
fn lost_backtick(code: &str, tokens: &[Token]) -> Vec<Habit> {
    let is_one_short = (code.matches('`').count() - code.matches("\\`").count()) % 2 == 1;
    let starts =
        tokens.iter().rev().filter(|it| is_one_short && it.kind == Kind::TemplateStart).take(2);
    let closers = starts.flat_map(|start| {
        let rest = code[start.end..line_end(code, start.start)].trim_end();
        let texts = ["));", ");", ";", ","].into_iter().filter_map(|end| rest.strip_suffix(end));
        texts.filter(|text| !text.contains('`')).map(|text| start.end + text.len())
    });
    closers
        .map(|end| fix(insert(end, "`"), "end the template here with a backtick".to_owned()))
        .collect()
}

/// A line of words that is no code.
fn lost_comment_mark(code: &str, error: usize) -> Option<Habit> {
    let line = code[line_start(code, error)..line_end(code, error)].trim_start();
    let mut words = line.split(' ');
    let is_prose = words.next()?.starts_with(char::is_uppercase)
        && words.next().is_some()
        && !line.contains(['=', ';', '{', '}']);
    let start = line_end(code, error) - line.len();
    is_prose.then(|| {
        fix(insert(start, "// "), "if this line is a comment, start it with `//`".to_owned())
    })
}
