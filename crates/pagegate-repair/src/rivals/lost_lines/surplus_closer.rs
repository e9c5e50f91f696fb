//! Whether a closer that is one too many has lost the line that opened it.

use pagegate_syntax::scan::{Bracket, Kind, indent_at};

use super::Trace;
use crate::broken_script::BrokenScript;
use crate::patched::Patched;
use crate::reading::Reading;
use crate::rivals::habits::Habits;

/// Also gives the first token of the line before which the closer's opener may have stood.
pub(super) fn trace(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
    bracket: Bracket,
) -> (Trace, usize) {
    let closer = broken.token_at(reading.offset());
    let leader = broken.line_leader(closer);
    let is_closer = |at: usize| matches!(broken.kind(at), Some(Kind::Close(_)));
    let follows_closers = (leader..closer).all(is_closer);
    let has_twin = (leader..)
        .take_while(|&at| is_closer(at) && (at == leader || !broken.tokens[at].leads_line))
        .any(|at| at != closer && broken.kind(at) == Some(Kind::Close(bracket)));
    let depth = |token: usize| indent_at(broken.code, broken.tokens[token].start);

    if follows_closers && !has_twin && (closer == leader || bracket == Bracket::Curly) {
        // It has a line to itself, as the end of a block has. What it ended is above it, or gone.
        let is_body = |&at: &usize| !broken.tokens[at].leads_line || depth(at) > depth(leader);
        let body =
            (0..leader).rev().take_while(is_body).filter(|&at| broken.tokens[at].leads_line).last();
        let repeats_a_closer = leader > 0
            && broken.text(leader - 1) == bracket.closer()
            && broken.tokens[leader - 1].leads_line
            && depth(leader - 1) == depth(leader)
            && broken.comments_before(leader).next().is_none()
            && patched.is_consistent();
        return (
            if repeats_a_closer { Trace::OfMiscount } else { Trace::None },
            body.unwrap_or(leader),
        );
    }
    if follows_closers && !has_twin {
        let goes_on = matches!(broken.text(closer + 1), ";" | "," | ")" | "]" | ".");
        return (if goes_on { Trace::OfMiscount } else { Trace::None }, leader);
    }
    // After a statement on its line it ends a block too, whose header may have stood on any line.
    let ends_statement = matches!(broken.text_before(closer), ";" | "}" | ")" | "{")
        && !matches!(broken.text(closer + 1), ";" | "," | ")" | "]" | ".")
        || broken.text_before(closer) == ";";
    if bracket == Bracket::Curly && !follows_closers && ends_statement {
        return (Trace::None, leader);
    }
    // Otherwise the statement that it ends may be only the last lines of one.
    let first = statement_start(patched, patched.edited);
    // Only braces can stand around a statement.
    if bracket != Bracket::Curly
        && matches!(
            patched.text(first),
            "const" | "let" | "var" | "if" | "for" | "while" | "return"
        )
    {
        return (Trace::OfSlip, leader);
    }
    let habits = &Habits::of(patched);
    let may_be_level = habits.trails(bracket) && !patched.is_consistent();
    (
        Trace::unless(first > 0 && (may_be_level || steps_in(patched, habits, first))),
        first.min(leader),
    )
}

/// The earliest opener on another line that a closer of `leader`'s line, up to the edit, pairs with.
fn outermost_closed_on_line(patched: &Patched, leader: usize) -> Option<usize> {
    let line =
        (leader..=patched.edited).take_while(|&at| at == leader || !patched.tokens[at].leads_line);
    line.filter_map(|at| patched.brackets.partner(at)).filter(|&partner| partner < leader).min()
}

/// The first token of the statement whose last lines include that of `token`.
fn statement_start(patched: &Patched, token: usize) -> usize {
    let mut first = patched.line_leader(token);
    loop {
        // A line that starts with an operator goes on with the one before it.
        let goes_on = first > 0
            && patched.tokens[first].kind == Kind::Punctuation
            && patched.text(first - 1) != ";";
        match outermost_closed_on_line(patched, first).or_else(|| goes_on.then(|| first - 1)) {
            Some(earlier) => first = patched.line_leader(earlier),
            None => return first,
        }
    }
}

/// Whether the line that `leader` starts is deeper than the code before it accounts for.
fn steps_in(patched: &Patched, habits: &Habits, leader: usize) -> bool {
    let before = statement_start(patched, leader - 1);
    let is_inside = patched.brackets.open_before(leader).is_some_and(|opener| opener >= before);
    patched.indent(leader) > patched.indent(before) + if is_inside { habits.step } else { 0 }
}
