//! Lines that an edit lost, and with them one bracket of a pair.

use pagegate_syntax::scan::{Bracket, Kind, indent_at};

use super::habits::Habits;
use crate::broken_script::BrokenScript;
use crate::patched::Patched;
use crate::reading::{EditKind, LineDamage, Reading};

pub(super) fn against(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<(LineDamage, usize)> {
    let habits = Habits::of(patched);
    match (reading.kind, reading.bracket) {
        (EditKind::AddCloser, Some(bracket)) => may_have_lost_end(patched, &habits, bracket)
            .then_some((LineDamage::LostEnd, reading.offset())),
        (EditKind::RemoveCloser, Some(bracket)) => {
            lost_opening(broken, reading, patched, &habits, bracket)
                .map(|at| (LineDamage::LostOpening, at))
        }
        (EditKind::Separator, _) => {
            may_go_on(patched).then_some((LineDamage::LostEnd, reading.offset()))
        }
        _ => None,
    }
}

/// Whether the inserted closer stands where lines could have stood, with more than it in them.
fn may_have_lost_end(patched: &Patched, habits: &Habits, bracket: Bracket) -> bool {
    let closer = patched.edited;
    let Some(opener) = patched.brackets.partner(closer) else { return true };
    if !patched.ends_line(closer) {
        // The rest of its line is still there, unless such a line is whole without it.
        let is_whole = |at: usize| {
            patched.tokens[at].leads_line && patched.text(at) == patched.text(closer + 1)
        };
        return patched.tokens[closer].leads_line
            && patched.tokens[closer + 1].kind == Kind::Word
            && (0..patched.tokens.len()).any(is_whole);
    }
    if patched.tokens[closer].leads_line {
        return !left_its_line(patched, closer);
    }
    let lacks_semicolon = bracket != Bracket::Curly
        && habits.has_semicolons
        && !patched.follows_closers(closer)
        && patched
            .tokens
            .get(closer + 1)
            .is_none_or(|next| next.kind == Kind::Word || next.kind == Kind::Close(Bracket::Curly))
        && patched.brackets.open_before(opener).is_none_or(|outer| patched.text(outer) == "{");
    let spans_lines = patched.line_leader(closer) > opener;
    let is_hugging = patched.follows_closers(closer) && !patched.ends_line(opener);
    lacks_semicolon
        || if spans_lines {
            !is_hugging
        } else {
            habits.hangs(bracket) || patched.ends_line(opener)
        }
}

/// Whether the blank line that `closer` was put on is what is left of its own: the script has no
/// other gap like this one. Where a closer has gone with its line, so may the lines beside it.
fn left_its_line(patched: &Patched, closer: usize) -> bool {
    /// Whether the first blank line of a gap is indented, whether another follows, and whether a
    /// closer follows them.
    fn shape(patched: &Patched, gap: &str, next: usize) -> Option<(bool, bool, bool)> {
        let mut lines = gap.lines().skip(1).take(gap.matches('\n').count().checked_sub(1)?);
        let first = lines.next().filter(|line| line.trim().is_empty())?;
        let is_closer =
            patched.tokens.get(next).is_some_and(|it| matches!(it.kind, Kind::Close(_)));
        Some((
            !first.is_empty(),
            lines.next().is_some_and(|line| line.trim().is_empty()),
            is_closer,
        ))
    }
    let gap = [patched.gap_before(closer), patched.gap_before(closer + 1)].concat();
    let own = shape(patched, &gap, closer + 1).filter(|&own| own != (false, false, false));
    let mut others = (1..patched.tokens.len())
        .filter(|&at| patched.tokens[at].leads_line && at != closer && at != closer + 1);
    own.is_some() && !others.any(|at| shape(patched, patched.gap_before(at), at) == own)
}

/// The start of a line before which the removed closer's opener may have stood.
fn lost_opening(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
    habits: &Habits,
    bracket: Bracket,
) -> Option<usize> {
    let closer = broken.token_at(reading.offset());
    let leader = broken.line_leader(closer);
    let is_closer = |at: usize| matches!(broken.kind(at), Some(Kind::Close(_)));
    let ends_lines = (leader..closer).all(is_closer);
    let has_twin = (leader..)
        .take_while(|&at| is_closer(at) && (at == leader || !broken.tokens[at].leads_line))
        .any(|at| at != closer && broken.kind(at) == Some(Kind::Close(bracket)));
    let depth = |token: usize| indent_at(broken.code, broken.tokens[token].start);

    if ends_lines && !has_twin && (closer == leader || bracket == Bracket::Curly) {
        // It has a line to itself, as the end of a block has, and what it ended is gone or above it.
        let is_body = |&at: &usize| !broken.tokens[at].leads_line || depth(at) > depth(leader);
        let first =
            (0..leader).rev().take_while(is_body).filter(|&at| broken.tokens[at].leads_line).last();
        return Some(broken.tokens[first.unwrap_or(leader)].start);
    }
    // Otherwise the statement that it ends may be only the last lines of one.
    let mut first = patched.line_leader(patched.edited);
    while let Some(opener) = outermost_closed_on_line(patched, first) {
        first = patched.line_leader(opener);
    }
    let may_be_level = habits.trails(bracket) && !patched.is_consistent();
    (first > 0 && (may_be_level || steps_in(patched, habits, first)))
        .then(|| broken.tokens[first].start)
}

/// The earliest opener on another line that a closer of `leader`'s line, up to the edit, pairs with.
fn outermost_closed_on_line(patched: &Patched, leader: usize) -> Option<usize> {
    let line =
        (leader..=patched.edited).take_while(|&at| at == leader || !patched.tokens[at].leads_line);
    line.filter_map(|at| patched.brackets.partner(at)).filter(|&partner| partner < leader).min()
}

/// Whether the line that `leader` starts is deeper than the code before it accounts for.
fn steps_in(patched: &Patched, habits: &Habits, leader: usize) -> bool {
    let mut before = patched.line_leader(leader - 1);
    while let Some(opener) = outermost_closed_on_line(patched, before) {
        before = patched.line_leader(opener);
    }
    let is_inside = patched.brackets.open_before(leader).is_some_and(|opener| opener >= before);
    patched.indent(leader) > patched.indent(before) + if is_inside { habits.step } else { 0 }
}

/// Whether the item before the inserted comma may have gone on in a line that is lost.
fn may_go_on(patched: &Patched) -> bool {
    let is_in_list = |at: usize| {
        patched.brackets.open_before(at) == patched.brackets.open_before(patched.edited)
    };
    let continues = |at: usize| {
        patched.tokens[at].leads_line
            && patched.tokens[at].kind == Kind::Punctuation
            && patched.text(at) != "..."
    };
    patched.ends_line(patched.edited)
        && (0..patched.tokens.len()).any(|at| continues(at) && is_in_list(at))
}
