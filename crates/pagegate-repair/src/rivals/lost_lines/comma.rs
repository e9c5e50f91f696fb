//! What may be lost, or out of order, where a comma is missing.

use pagegate_syntax::scan::Kind;

use super::Trace;
use crate::patched::Patched;

pub(super) fn trace(patched: &Patched) -> Trace {
    Trace::unless(may_go_on(patched) || may_be_swapped(patched) || are_unlike_records(patched))
}

/// Whether lines of this list, or of one around or in it, start as if they went on with an item.
/// Either such a line is lost here, or they have lost their commas too, and still parse.
fn may_go_on(patched: &Patched) -> bool {
    let Patched { tokens, brackets, edited, .. } = patched;
    let around =
        std::iter::successors(brackets.open_before(*edited), |&at| brackets.open_before(at));
    let Some(list) = around.take_while(|&at| !patched.opens_block(at)).last() else { return true };
    let goes_on = |at: usize| {
        let is_own = brackets.open_before(at) == brackets.open_before(*edited);
        let follows_operand = !matches!(tokens[at - 1].kind, Kind::Punctuation | Kind::Open(_));
        tokens[at].leads_line
            && match patched.text(at) {
                "..." => patched.ends_line(at),
                "[" | "(" | "`" | "-" => follows_operand,
                _ => is_own && tokens[at].kind == Kind::Punctuation,
            }
    };
    (list + 1..brackets.partner(list).unwrap_or(tokens.len())).any(goes_on)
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
    is_last_line
        && patched.text(end - 1) == ","
        && (with_comma.len() < without.len()
            || (with_comma.is_empty() && patched.text(patched.edited + 1) != "{"))
}

/// Records that start with different keys may belong to two lists, whose border is lost.
fn are_unlike_records(patched: &Patched) -> bool {
    let (before, after) = (patched.brackets.partner(patched.edited - 1), patched.edited + 1);
    before.is_some_and(|before| {
        patched.text(before) == "{"
            && patched.text(after) == "{"
            && patched.text(before + 1) != patched.text(after + 1)
    })
}
