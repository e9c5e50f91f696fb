//! Lines that an edit lost, and with them one bracket of a pair.

use pagegate_syntax::scan::{Bracket, Kind, indent_at};

use super::habits::{Habits, hangs};
use crate::broken_script::BrokenScript;
use crate::corroboration::names_are_whole;
use crate::patched::Patched;
use crate::reading::{EditKind, LineDamage, Reading};

pub(super) fn against(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<(LineDamage, usize)> {
    let habits = Habits::of(patched);
    let lost_end = (LineDamage::LostEnd, reading.offset());
    let (trace, damage) = match (reading.kind, reading.bracket) {
        (EditKind::AddCloser, Some(bracket)) => (of_added(patched, &habits, bracket), lost_end),
        (EditKind::RemoveCloser, Some(bracket)) => {
            let (trace, at) = of_removed(broken, reading, patched, &habits, bracket);
            (trace, (LineDamage::LostOpening, broken.tokens[at].start))
        }
        (EditKind::Separator, _) => {
            (Trace::unless(may_go_on(patched) || may_be_swapped(patched)), lost_end)
        }
        _ => return None,
    };
    let stands = match trace {
        Trace::OfSlip => false,
        Trace::OfMiscount => !names_are_whole(broken, patched),
        Trace::None => true,
    };
    stands.then_some(damage)
}

/// What speaks against lost lines at the place of a bracket.
#[derive(Clone, Copy)]
enum Trace {
    /// The rest of the bracket's own line shows that only the bracket is wrong.
    OfSlip,
    /// It stands where authors miscount closers. That will do if no name misses a partner.
    OfMiscount,
    None,
}

impl Trace {
    fn unless(may_be_lost: bool) -> Self {
        if may_be_lost { Self::None } else { Self::OfSlip }
    }
}

fn of_added(patched: &Patched, habits: &Habits, bracket: Bracket) -> Trace {
    let closer = patched.added_closer();
    let Some(opener) = patched.brackets.partner(closer) else { return Trace::None };
    let has_own_lines =
        patched.ends_line(opener) || (opener + 1 == closer && patched.ends_line(closer));
    // A comma at the end of the line may belong inside the group.
    let is_last = patched.ends_line(closer)
        || (patched.text(closer + 1) == ","
            && patched.ends_line(closer + 1)
            && !patched.follows_closers(closer));

    if patched.follows_closers(closer) && !patched.tokens[closer].leads_line {
        let lacks_semicolon = is_last
            && bracket != Bracket::Curly
            && lacks_semicolon(patched, habits, opener, closer);
        return match (has_own_lines, is_last) {
            (true, true) => without_its_line(patched, habits, opener, closer),
            (true, false) => Trace::unless(patched.indent(closer) != patched.indent(opener)),
            // The header of another block ends its line, where that is not the custom.
            (false, _) if patched.opens_block(opener) && !hangs(patched, opener) => Trace::None,
            (false, _) if lacks_semicolon => Trace::OfMiscount,
            (false, _) => Trace::OfSlip,
        };
    }
    if patched.tokens[closer].leads_line {
        let starts_a_line = |at: usize| {
            patched.tokens[at].leads_line && patched.text(at) == patched.text(closer + 1)
        };
        let has_left_a_trace = match is_last {
            true => left_its_line(patched, closer),
            // The rest of its line is still there, unless such a line is whole without it.
            false => {
                patched.tokens[closer + 1].kind != Kind::Word
                    || !patched.gap_before(closer + 1).is_empty()
                    || !(0..patched.tokens.len()).any(starts_a_line)
            }
        };
        return if has_left_a_trace {
            Trace::OfSlip
        } else {
            without_its_line(patched, habits, opener, closer)
        };
    }
    if has_own_lines {
        return if is_last {
            without_its_line(patched, habits, opener, closer)
        } else {
            Trace::unless(!habits.trails(bracket))
        };
    }
    // Wherever on its line the closer goes, that line may have lost its end.
    let line_end =
        (closer..patched.tokens.len()).find(|&at| patched.ends_line(at)).unwrap_or(closer);
    let stops_short = bracket != Bracket::Curly
        && !matches!(patched.text(line_end), ";" | "," | "{" | "}" | "(" | "[" | "=>" | "else")
        && lacks_semicolon(patched, habits, opener, line_end)
        && patched.indent(line_end) >= patched.indent((line_end + 1).min(patched.tokens.len() - 1));
    if stops_short || patched.text(closer + 1).starts_with(['\n', '\r']) {
        return Trace::None;
    }
    let spans_lines = patched.line_leader(closer) > opener;
    Trace::unless(
        is_last && (spans_lines || hangs(patched, opener) || is_short_record(patched, closer)),
    )
}

/// Whether `closer` ends a statement with no `;`, in a script whose statements have one.
fn lacks_semicolon(patched: &Patched, habits: &Habits, opener: usize, closer: usize) -> bool {
    let next = patched.tokens.get(closer + 1).map(|token| token.kind);
    habits.has_semicolons
        && matches!(next, None | Some(Kind::Word | Kind::Close(Bracket::Curly)))
        && patched.brackets.open_before(opener).is_none_or(|outer| patched.text(outer) == "{")
}

/// A closer that went with its whole line may have taken more lines along. That is unlikely only
/// where its block ends in another block, or in a jump.
fn without_its_line(patched: &Patched, habits: &Habits, opener: usize, closer: usize) -> Trace {
    let last_line = patched.line_leader(closer - 1);
    let ends_in_block = patched.text(closer - 1) == "}" && last_line == closer - 1;
    let ends_in_jump = matches!(patched.text(last_line), "return" | "break" | "continue" | "throw")
        && patched.text(closer - 1) == ";";
    let is_miscount = patched.opens_block(opener)
        && last_line > opener
        && (ends_in_block || ends_in_jump)
        && !habits.trails(Bracket::Curly);
    if is_miscount { Trace::OfMiscount } else { Trace::None }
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

/// Also gives the first token of the line before which the closer's opener may have stood.
fn of_removed(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
    habits: &Habits,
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
    let mut first = patched.line_leader(patched.edited);
    while let Some(opener) = outermost_closed_on_line(patched, first) {
        first = patched.line_leader(opener);
    }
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

/// Whether the item after the inserted comma may have changed places with the list's last: it ends
/// the list with a comma, as most lists of the script do not.
fn may_be_swapped(patched: &Patched) -> bool {
    let list = patched.brackets.open_before(patched.edited);
    let Some(end) = list.and_then(|list| patched.brackets.partner(list)) else { return false };
    let ends_a_list = |&at: &usize| {
        at != end
            && patched.tokens[at].leads_line
            && matches!(patched.text(at), "]" | "}")
            && patched.brackets.partner(at).is_some_and(|opener| !patched.opens_block(opener))
    };
    let others = (1..patched.tokens.len()).filter(ends_a_list);
    let (with_comma, without): (Vec<_>, Vec<_>) =
        others.partition(|&at| patched.text(at - 1) == ",");
    let is_last_line = patched.line_leader(end - 1) == patched.edited + 1;
    is_last_line && patched.text(end - 1) == "," && with_comma.len() < without.len()
}

/// Whether the record that `closer` ends has fewer entries than each other one of its list.
fn is_short_record(patched: &Patched, closer: usize) -> bool {
    let Patched { tokens, brackets, .. } = patched;
    let is_short = || {
        let opener = brackets.partner(closer)?;
        let list = brackets.open_before(opener).filter(|&list| patched.text(list) == "[")?;
        let entries = |record: usize| {
            let is_key =
                |&at: &usize| patched.text(at) == ":" && brackets.open_before(at) == Some(record);
            Some((record..brackets.partner(record)?).filter(is_key).count())
        };
        let is_other = |&at: &usize| {
            at != opener
                && tokens[at].kind == tokens[opener].kind
                && brackets.open_before(at) == Some(list)
        };
        let fewest = (list..brackets.partner(list)?).filter(is_other).filter_map(entries).min()?;
        Some(entries(opener)? < fewest)
    };
    is_short() == Some(true)
}
