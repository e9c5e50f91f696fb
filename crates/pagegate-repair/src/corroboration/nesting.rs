//! Brackets and indentation that are still wrong around a reading.

use pagegate_syntax::scan::{Bracket, Flaw, FlawKind, Kind};

use crate::finding::Objection;
use crate::patched::Patched;
use crate::reading::Reading;

/// Bracket faults within this many lines of each other more likely come from one lost line.
const NEAR_LINES: usize = 12;

pub(crate) fn unexplained(reading: &Reading, patched: &Patched) -> Option<Objection> {
    let leader = patched.line_leader(patched.edited);
    let is_within_line = reading.bracket != Some(Bracket::Curly)
        && patched.tokens[leader].start <= reading.anchor
        && !patched.ends_line(patched.edited);
    let lines_between = |other: usize| {
        let between = &patched.tokens[other.min(patched.edited)..other.max(patched.edited)];
        between.iter().filter(|token| token.leads_line).count()
    };
    let unpaired = patched.brackets.first_unmatched_closer();
    let unpaired = unpaired.or(patched.brackets.open_before(patched.tokens.len()));
    if unpaired.is_some_and(|other| !is_within_line || lines_between(other) <= NEAR_LINES) {
        return Some(Objection::MoreBrackets);
    }

    // Indentation has nothing to say about a group that lies within its line.
    let start = patched.token_at(reading.anchor);
    let next_line =
        (patched.edited + 1..patched.tokens.len()).find(|&at| patched.tokens[at].leads_line);
    let group = patched.closed_opener(reading);
    // Lines that start with an operator are often level with each other, however their brackets nest.
    let is_out_of_place =
        |at: usize| patched.layout.has_flaw_at(at) && patched.tokens[at].kind != Kind::Punctuation;
    let borders = [Some(patched.line_leader(start.min(leader))), Some(leader), next_line];
    // A closer that is too shallow, or a block that is not indented, shows an earlier place for it.
    let ends_group_early = |flaw: &Flaw| {
        let is_inside = group.is_some_and(|opener| (opener..patched.edited).contains(&flaw.token));
        let is_closer = matches!(patched.tokens[flaw.token].kind, Kind::Close(_));
        is_inside
            && (flaw.kind == FlawKind::Flat
                || (flaw.kind == FlawKind::Outdented && (flaw.opener == group || is_closer)))
    };
    let is_flawed = borders.into_iter().flatten().any(is_out_of_place)
        || patched.layout.flaws.iter().any(ends_group_early);
    (is_flawed && !is_within_line && patched.layout.indented_blocks > 0)
        .then_some(Objection::AgainstIndentation)
}
