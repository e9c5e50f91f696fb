//! What indentation says about a reading that changes how braces pair up.

use pagegate_syntax::scan::{Bracket, Kind};

use crate::broken_script::BrokenScript;
use crate::finding::{Finding, Objection};
use crate::patched::Patched;
use crate::reading::Reading;
use crate::sites;

pub(crate) fn of_indentation(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Finding {
    if reading.bracket != Some(Bracket::Curly) || patched.tokens.is_empty() {
        return Finding::None;
    }
    let Patched { tokens, brackets, layout, .. } = patched;
    let edit = reading.after_edits(reading.end());
    let at = tokens.partition_point(|token| token.end < edit).min(tokens.len() - 1);
    let block =
        if matches!(tokens[at].kind, Kind::Open(_)) { Some(at) } else { brackets.open_before(at) };
    let is_near = |token: usize| {
        token.abs_diff(at) <= 1
            || (token > at && !tokens[at + 1..token].iter().any(|token| token.leads_line))
    };
    let contradicts = layout
        .flaws
        .iter()
        .any(|flaw| (flaw.opener == block && block.is_some()) || is_near(flaw.token));
    Finding::doubts_if(contradicts && layout.indented_blocks > 0, Objection::AgainstIndentation)
        .or_worse(Finding::doubts_if(
            !patched.is_consistent() && sites::relies_on_indentation(broken),
            Objection::NoIndentation,
        ))
}
