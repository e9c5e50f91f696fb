//! The places where a bracket may have been lost or added. Rules and rivals draw on the same
//! places, so that a rule never sees a reading whose rival was left out.

use std::collections::HashSet;
use std::ops::Range;

use pagegate_syntax::Edit;
use pagegate_syntax::scan::{self, Bracket, FlawKind, Kind};

use crate::broken_script::BrokenScript;
use crate::platform;
use crate::reading::Reading;

/// Tokens after the error, on its line, that may still hold the cause. The parser reports a bad
/// assignment target or parameter list at its start.
const SLACK: usize = 24;
/// With at most this many places for a brace, all are tried. With more, indentation picks some.
const FEW_BRACE_SITES: usize = 48;
/// With more places than this a fault has rival readings anyway, so none is tried.
const MOST_SITES: usize = 400;

/// One past the last token that may hold the cause.
fn horizon(broken: &BrokenScript<'_>) -> usize {
    let ends_statement =
        |at: usize| matches!(broken.text(at), ";" | "{" | "}" | "") || broken.tokens[at].leads_line;
    if ends_statement(broken.error_token) && broken.kind(broken.error_token) != Some(Kind::Word) {
        return (broken.error_token + 1).min(broken.tokens.len());
    }
    let slack =
        (broken.error_token + 1..).take(SLACK).take_while(|&at| !ends_statement(at)).count();
    (broken.error_token + 2 + slack).min(broken.tokens.len())
}

/// The tokens of `range`, leaving out the insides of the closed groups that `skips` names by their opener.
fn walk<'s>(
    broken: &'s BrokenScript<'_>,
    range: Range<usize>,
    skips: impl Fn(usize) -> bool + 's,
) -> impl Iterator<Item = usize> + 's {
    let end = range.end;
    std::iter::successors(range.into_iter().next(), move |&at| {
        let is_skipped = |&closer: &usize| closer > at && closer < broken.error_token && skips(at);
        let next = broken.brackets.partner(at).filter(is_skipped).unwrap_or(at + 1);
        (next < end).then_some(next)
    })
}

/// The tokens of `range` that have only brackets of one kind open around them. A bracket lost or
/// added inside another kind would have stopped the parser there.
fn level_tokens(broken: &BrokenScript<'_>, range: Range<usize>, bracket: Bracket) -> Vec<usize> {
    let is_foreign = move |opener: usize| broken.bracket(opener) != Some(bracket);
    walk(broken, range, is_foreign)
        .filter(|&at| !(matches!(broken.tokens[at].kind, Kind::Open(_)) && is_foreign(at)))
        .collect()
}

/// The bracket that is open at the error, and the tokens after which its closer may be missing.
pub(crate) fn lost_closer(broken: &BrokenScript<'_>) -> Option<(usize, Vec<usize>)> {
    let opener = broken.brackets.open_before(broken.error_token)?;
    let bracket = broken.bracket(opener)?;
    if broken.unclosed(bracket) <= 0 {
        return None;
    }
    let mut sites = level_tokens(broken, opener..horizon(broken), bracket);
    if bracket == Bracket::Curly && sites.len() > FEW_BRACE_SITES {
        let suspects = suspect_stretches(broken, opener);
        let settled = |opener: usize| is_settled(broken, opener);
        let picked: HashSet<usize> =
            suspects.into_iter().flat_map(|stretch| walk(broken, stretch, settled)).collect();
        sites.retain(|site| picked.contains(site));
    }
    (sites.len() <= MOST_SITES).then_some((opener, sites))
}

/// Whether there were too many places for a brace to try them all.
pub(crate) fn relies_on_indentation(broken: &BrokenScript<'_>) -> bool {
    let start = broken
        .brackets
        .open_before(broken.error_token)
        .filter(|_| broken.unclosed(Bracket::Curly) > 0);
    level_tokens(broken, start.unwrap_or(0)..horizon(broken), Bracket::Curly).len()
        > FEW_BRACE_SITES
}

/// For each block inside `outer` that indentation says has ended, and for `outer` at the error,
/// the tokens among which it really ends.
fn suspect_stretches(broken: &BrokenScript<'_>, outer: usize) -> Vec<Range<usize>> {
    const MOST_BLOCKS: usize = 24;
    let mut ends: Vec<(usize, usize)> = Vec::new();
    for flaw in broken
        .layout()
        .flaws
        .iter()
        .filter(|flaw| flaw.kind == FlawKind::Outdented && flaw.token <= broken.error_token)
    {
        if let Some(opener) = flaw
            .opener
            .filter(|&opener| opener >= outer && broken.bracket(opener) == Some(Bracket::Curly))
            && ends.iter().all(|&(known, _)| known != opener)
        {
            ends.push((opener, flaw.token));
        }
        if ends.len() > MOST_BLOCKS {
            return Vec::new();
        }
    }
    ends.push((outer, broken.error_token));
    let stretch = |(opener, end): (usize, usize)| {
        // A block whose `{` ends a line is closed after its last line; any other, anywhere.
        let mut first = broken.line_leader(end - 1);
        while let Some(inner) = broken.brackets.open_before(first).filter(|&inner| inner > opener) {
            first = broken.line_leader(inner);
        }
        let ends_line = broken.tokens.get(opener + 1).is_some_and(|token| token.leads_line);
        if ends_line { first.max(opener)..end } else { opener..end }
    };
    ends.into_iter().map(stretch).collect()
}

/// Whether the group that `opener` opens spans lines and is closed in line with its start.
fn is_settled(broken: &BrokenScript<'_>, opener: usize) -> bool {
    broken.brackets.partner(opener).is_some_and(|closer| {
        broken.tokens[opener + 1].leads_line
            && broken.tokens[closer].leads_line
            && !broken.layout().has_flaw_at(closer)
    })
}

/// Where a closer is one too many: either one of `closers` is extra, or an opener was lost before
/// one of `opener_sites`.
pub(crate) struct Surplus {
    pub(crate) bracket: Bracket,
    pub(crate) closers: Vec<usize>,
    pub(crate) opener_sites: Vec<usize>,
}

impl Surplus {
    /// The reading that `edit` makes. Readings of one expression share its start, so that the same
    /// evidence is held against each.
    pub(crate) fn reading(&self, broken: &BrokenScript<'_>, edit: Edit) -> Reading {
        let first = self.opener_sites.first().filter(|_| self.bracket != Bracket::Curly);
        Reading::of(edit)
            .anchored_at(first.map_or(usize::MAX, |&first| broken.tokens[first].start))
            .pairing(self.bracket)
    }
}

pub(crate) fn surplus(broken: &BrokenScript<'_>) -> Option<Surplus> {
    let unmatched =
        broken.brackets.first_unmatched_closer().and_then(|closer| broken.bracket(closer));
    let bracket =
        unmatched.into_iter().chain(Bracket::ALL).find(|&bracket| broken.unclosed(bracket) < 0)?;
    let opener_sites = if bracket == Bracket::Curly {
        brace_lines(broken)
    } else {
        level_tokens(broken, expression_start(broken, bracket)..horizon(broken), bracket)
    };
    let closers = opener_sites
        .iter()
        .copied()
        .filter(|&at| broken.tokens[at].kind == Kind::Close(bracket))
        .collect();
    // A lost opener may also have stood just before a group of another kind.
    let group_starts = opener_sites
        .iter()
        .filter(|&&at| matches!(broken.tokens[at].kind, Kind::Close(other) if other != bracket));
    let mut opener_sites: Vec<usize> = group_starts
        .filter_map(|&at| broken.brackets.partner(at))
        .chain(opener_sites.iter().copied())
        .collect();
    opener_sites.extend(
        (broken.error_token..horizon(broken))
            .filter(|&at| matches!(broken.tokens[at].kind, Kind::Open(_))),
    );
    opener_sites.sort_unstable();
    opener_sites.dedup();
    (opener_sites.len() <= MOST_SITES).then_some(Surplus { bracket, closers, opener_sites })
}

/// The first token of the statement at the error, or of the group of another kind that holds it.
fn expression_start(broken: &BrokenScript<'_>, bracket: Bracket) -> usize {
    let mut at = broken.error_token;
    while at > 0 {
        let previous = at - 1;
        let is_outside_for =
            broken.brackets.open_before(previous).is_none_or(|opener| broken.text(opener) != "(");
        let ends_statement = (broken.text(previous) == ";" && is_outside_for)
            || (broken.text(previous) == "}"
                && broken.kind(at) == Some(Kind::Word)
                && broken.tokens[at].leads_line);
        match broken.tokens[previous].kind {
            _ if ends_statement
                && at < broken.error_token
                && !follows_for_header(broken, previous) =>
            {
                break;
            }
            Kind::Open(other) if other != bracket => break,
            Kind::Close(_) => at = broken.brackets.partner(previous).unwrap_or(previous),
            _ => at = previous,
        }
    }
    at
}

/// A `)` too early in a `for` header leaves its semicolons looking like ends of statements.
fn follows_for_header(broken: &BrokenScript<'_>, semicolon: usize) -> bool {
    (broken.line_leader(semicolon)..semicolon)
        .rev()
        .take(SLACK * 2)
        .any(|at| broken.text(at) == "for")
}

/// The tokens of the lines where indentation suggests a `}` too many or a lost `{`.
fn brace_lines(broken: &BrokenScript<'_>) -> Vec<usize> {
    let end = horizon(broken);
    if !relies_on_indentation(broken) {
        return (0..end).collect();
    }
    let is_suspect = |kind: FlawKind| {
        matches!(kind, FlawKind::DeepCloser | FlawKind::Uneven | FlawKind::BuriedCloser)
    };
    let flaws =
        broken.layout().flaws.iter().filter(|flaw| flaw.token < end && is_suspect(flaw.kind));
    let mut tokens = Vec::new();
    for suspect in flaws.map(|flaw| flaw.token).chain([broken.error_token.min(end - 1)]) {
        let leader = broken.line_leader(suspect);
        let indent = scan::indent_at(broken.code, broken.tokens[leader].start);
        let is_no_deeper = |at: usize| {
            broken.tokens[at].leads_line
                && scan::indent_at(broken.code, broken.tokens[at].start) <= indent
        };
        let header = (0..leader).rev().find(|&at| is_no_deeper(at)).unwrap_or(0);
        // A header's condition may span lines, and then its `{` follows the last.
        let condition = (header..leader)
            .find(|&at| broken.text(at) == "(")
            .and_then(|opener| broken.brackets.partner(opener));
        let header_end = condition.map_or(header, |closer| broken.line_leader(closer.min(leader)));
        for line in [header, header_end, broken.line_leader(leader.saturating_sub(1)), leader] {
            // Up to the next line's first token, since a lost `{` may have ended this one.
            let rest = (line + 1..end).take_while(|&at| !broken.tokens[at].leads_line).count();
            tokens.extend(line..end.min(line + rest + 2));
        }
        if tokens.len() > MOST_SITES * 4 {
            return Vec::new();
        }
    }
    tokens.sort_unstable();
    tokens.dedup();
    tokens
}

/// The offsets inside a token at which it may be two tokens that a lost bracket once kept apart,
/// as `floorMath` is in `Math.floorMath.random())`.
pub(crate) fn seams(broken: &BrokenScript<'_>, token: usize) -> Vec<usize> {
    const LONGEST_WORD: usize = 80;
    let (start, word) = (broken.tokens[token].start, broken.text(token));
    let names = broken.names();
    let is_known =
        |part: &str| names.knows(part) || part.starts_with(|first: char| first.is_ascii_digit());
    let is_seam = |at: usize| match broken.tokens[token].kind {
        Kind::Word if !names.is_attested(word) => {
            is_known(&word[at..])
                || (at > 2 && is_known(&word[..at]) && word[at..].starts_with(char::is_uppercase))
        }
        // `p1` may be a name of the script and still, here, be `p[1]`.
        Kind::Word => {
            names.variable(&word[..at]).is_some()
                && (names.variable(&word[at..]).is_some() || word[at..].parse::<u32>().is_ok())
                && !platform::knows(word)
        }
        Kind::Number => {
            word.parse::<f64>().is_err() && !word.starts_with("0x")
                || word.ends_with('.') && at + 1 == word.len()
        }
        Kind::Punctuation => {
            matches!(word, "--" | "++" | "**" | "!=" | "==" | "===" | "+=" | "-=" | ">=" | "<=")
        }
        _ => false,
    };
    if word.len() > LONGEST_WORD {
        return Vec::new();
    }
    word.char_indices()
        .skip(1)
        .map(|(at, _)| at)
        .filter(|&at| is_seam(at))
        .map(|at| start + at)
        .collect()
}
