//! Code that oxc rejects and its real reader accepts.
//!
//! oxc stops at such a place, so the rest of the script would go unchecked. Each is therefore
//! overwritten, in a copy, with something of the same length that oxc accepts.

use super::Complaint;
use super::Rejection;
use super::dialect::{Dialect, Purpose, Reader};
use crate::Edit;
use crate::scan::{Bracket, Brackets, Kind, is_reserved_word, is_word_character, tokens};

/// How far before an error to look for the `let` that caused it.
const REACH: usize = 200;

/// The edit that lets the parser get past `rejection`, if that is no real error.
pub(super) fn mask(
    code: &str,
    rejection: &Rejection,
    dialect: Dialect,
    purpose: Purpose,
) -> Option<Edit> {
    let complaint = rejection.complaint();
    if complaint == Complaint::FlowPragma {
        flow_pragma(code, rejection)
    } else if complaint == Complaint::LooseJsxText {
        jsx_text(code, rejection)
    } else if purpose == Purpose::Tree || dialect.source_type.is_typescript() {
        None
    } else if complaint == Complaint::BadAssignmentTarget {
        let v8_reads_it = dialect.reader == Reader::V8 || dialect.source_type.is_commonjs();
        call_as_target(code, rejection).filter(|_| v8_reads_it)
    } else if !dialect.source_type.is_module() {
        let_as_name(code, rejection)
    } else {
        None
    }
}

/// With `@flow` in the first comment, oxc reports that in place of the script's real error.
fn flow_pragma(code: &str, rejection: &Rejection) -> Option<Edit> {
    let range = rejection.span.clone();
    let comment = &code[range.clone()];
    comment.contains("@flow").then(|| Edit { text: comment.replace("@flow", " flow"), range })
}

/// Babel 7 takes `>` and `}` as JSX text.
fn jsx_text(code: &str, rejection: &Rejection) -> Option<Edit> {
    let start = rejection.span.start;
    let text = code[start..].split(['<', '{']).next().filter(|it| it.starts_with(['>', '}']))?;
    // Control characters keep different texts different, for those who compare trees.
    let masked = text.replace('>', "\u{1}").replace('}', "\u{2}");
    Some(Edit { range: start..start + text.len(), text: masked })
}

/// The first place in JSX text that `jsx_text` has overwritten.
pub(super) fn masked_jsx_text(text: &str) -> Option<usize> {
    memchr::memchr2(1, 2, text.as_bytes())
}

/// For V8, `f() = 1`, `f()++` and `for (f() in a)` fail only if they are run.
fn call_as_target(code: &str, rejection: &Rejection) -> Option<Edit> {
    let span = rejection.span.clone();
    let is_padding = |it: char| it.is_whitespace() || it == '(' || it == ')';
    let before = code[..span.start].trim_end_matches(is_padding);
    let after = code[span.end..].trim_start_matches(is_padding);
    let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '<', '>', '^']);
    let is_assigned = operator.starts_with('=')
        || ["++", "--", "&=", "|=", "in", "of"].iter().any(|it| after.starts_with(it))
        || ["++", "--"].iter().any(|it| before.ends_with(it));

    let call = &code[span.clone()];
    let tokens = tokens(call, false);
    let last = tokens.len().checked_sub(1)?;
    let opener = Brackets::of(&tokens).partner(last)?;
    let callee = tokens[opener.checked_sub(1)?];
    let is_property = opener > 1 && tokens[opener - 2].text(call) == ".";
    let is_call = tokens[last].kind == Kind::Close(Bracket::Round)
        && callee.kind != Kind::Punctuation
        && (is_property || !is_reserved_word(callee.text(call)));

    let range = span.start + tokens[opener].start..span.end;
    let text = ".a".to_owned() + &" ".repeat(range.len().saturating_sub(2));
    (is_assigned && is_call).then_some(Edit { range, text })
}

/// Outside strict mode, a `let` that no name or pattern follows is a variable. To mask one in a
/// string or a comment does no harm.
fn let_as_name(code: &str, rejection: &Rejection) -> Option<Edit> {
    let end = rejection.span.start;
    let start = code.ceil_char_boundary(end.saturating_sub(REACH));
    let stands_alone = |&at: &usize| {
        let after = &code[at + "let".len()..];
        let next = after.trim_start();
        let word = next.split(|it| !is_word_character(it)).next().unwrap_or_default();
        let starts_line = after[..after.len() - next.len()].contains(['\n', '\r']);
        let binds = match word {
            "" => {
                next.starts_with(['[', '{', '\\', '\''])
                    || next.starts_with("//")
                    || next.starts_with("/*")
            }
            "let" | "yield" | "await" => true,
            _ => !(starts_line && is_reserved_word(word)),
        };
        !binds && !code[..at].ends_with(is_word_character)
    };
    let mut lets = code[start..end].rmatch_indices("let").map(|(at, _)| start + at);
    let at = lets.find(stands_alone).filter(|&at| !code[..at].contains("use strict"))?;
    Some(Edit { range: at..at + "let".len(), text: "l_t".into() })
}
