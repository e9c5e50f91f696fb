//! The places where a bracket may have been lost or added. Rules and rivals draw on the same
//! places, so that a rule never sees a reading whose rival was left out.

use std::collections::HashSet;
use std::ops::Range;

use pagegate_syntax::Edit;
use pagegate_syntax::scan::{self, Bracket, FlawKind, Kind};

use crate::evidence::platform;
use crate::reading::Reading;
use crate::scene::Scene;

/// Tokens after the error, on its line, that may still hold the cause. The parser reports a bad
/// assignment target or parameter list at its start.
const SLACK: usize = 24;
/// With at most this many places for a brace, all are tried. With more, indentation picks some.
const FEW_BRACE_SITES: usize = 48;
/// With more places than this a fault has rival readings anyway, so none is tried.
const MOST_SITES: usize = 400;

/// One past the last token that may hold the cause.
fn horizon(scene: &Scene<'_>) -> usize {
    let ends_statement =
        |at: usize| matches!(scene.text(at), ";" | "{" | "}" | "") || scene.tokens[at].leads_line;
    if ends_statement(scene.error_token) && scene.kind(scene.error_token) != Some(Kind::Word) {
        return (scene.error_token + 1).min(scene.tokens.len());
    }
    let slack = (scene.error_token + 1..).take(SLACK).take_while(|&at| !ends_statement(at)).count();
    (scene.error_token + 2 + slack).min(scene.tokens.len())
}

/// The tokens of `range`, leaving out the insides of the closed groups that `skips` names by their opener.
fn walk<'s>(
    scene: &'s Scene<'_>,
    range: Range<usize>,
    skips: impl Fn(usize) -> bool + 's,
) -> impl Iterator<Item = usize> + 's {
    let end = range.end;
    std::iter::successors(range.into_iter().next(), move |&at| {
        let is_skipped = |&closer: &usize| closer > at && closer < scene.error_token && skips(at);
        let next = scene.brackets.partner(at).filter(is_skipped).unwrap_or(at + 1);
        (next < end).then_some(next)
    })
}

/// The tokens of `range` that have only brackets of one kind open around them. A bracket lost or
/// added inside another kind would have stopped the parser there.
fn level_tokens(scene: &Scene<'_>, range: Range<usize>, bracket: Bracket) -> Vec<usize> {
    let is_foreign = move |opener: usize| scene.bracket(opener) != Some(bracket);
    walk(scene, range, is_foreign)
        .filter(|&at| !(matches!(scene.tokens[at].kind, Kind::Open(_)) && is_foreign(at)))
        .collect()
}

/// The bracket that is open at the error, and the tokens after which its closer may be missing.
pub(crate) fn lost_closer(scene: &Scene<'_>) -> Option<(usize, Vec<usize>)> {
    let opener = scene.brackets.open_before(scene.error_token)?;
    let bracket = scene.bracket(opener)?;
    if scene.unclosed(bracket) <= 0 {
        return None;
    }
    let mut sites = level_tokens(scene, opener..horizon(scene), bracket);
    if bracket == Bracket::Curly && sites.len() > FEW_BRACE_SITES {
        let suspects = suspect_stretches(scene, opener);
        let settled = |opener: usize| is_settled(scene, opener);
        let picked: HashSet<usize> =
            suspects.into_iter().flat_map(|stretch| walk(scene, stretch, settled)).collect();
        sites.retain(|site| picked.contains(site));
    }
    (sites.len() <= MOST_SITES).then_some((opener, sites))
}

/// Whether there were too many places for a brace to try them all.
pub(crate) fn relies_on_indentation(scene: &Scene<'_>) -> bool {
    let start = scene
        .brackets
        .open_before(scene.error_token)
        .filter(|_| scene.unclosed(Bracket::Curly) > 0);
    level_tokens(scene, start.unwrap_or(0)..horizon(scene), Bracket::Curly).len() > FEW_BRACE_SITES
}

/// For each block inside `outer` that indentation says has ended, and for `outer` at the error,
/// the tokens among which it really ends.
fn suspect_stretches(scene: &Scene<'_>, outer: usize) -> Vec<Range<usize>> {
    const MOST_BLOCKS: usize = 24;
    let mut ends: Vec<(usize, usize)> = Vec::new();
    for flaw in scene
        .layout()
        .flaws
        .iter()
        .filter(|flaw| flaw.kind == FlawKind::Outdented && flaw.token <= scene.error_token)
    {
        if let Some(opener) = flaw
            .opener
            .filter(|&opener| opener >= outer && scene.bracket(opener) == Some(Bracket::Curly))
            && ends.iter().all(|&(known, _)| known != opener)
        {
            ends.push((opener, flaw.token));
        }
        if ends.len() > MOST_BLOCKS {
            return Vec::new();
        }
    }
    ends.push((outer, scene.error_token));
    let stretch = |(opener, end): (usize, usize)| {
        // A block whose `{` ends a line is closed after its last line; any other, anywhere.
        let mut first = scene.line_leader(end - 1);
        while let Some(inner) = scene.brackets.open_before(first).filter(|&inner| inner > opener) {
            first = scene.line_leader(inner);
        }
        let ends_line = scene.tokens.get(opener + 1).is_some_and(|token| token.leads_line);
        if ends_line { first.max(opener)..end } else { opener..end }
    };
    ends.into_iter().map(stretch).collect()
}

/// Whether the group that `opener` opens spans lines and is closed in line with its start.
fn is_settled(scene: &Scene<'_>, opener: usize) -> bool {
    scene.brackets.partner(opener).is_some_and(|closer| {
        scene.tokens[opener + 1].leads_line
            && scene.tokens[closer].leads_line
            && !scene.layout().has_flaw_at(closer)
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
    pub(crate) fn reading(&self, scene: &Scene<'_>, edit: Edit) -> Reading {
        let first = self.opener_sites.first().filter(|_| self.bracket != Bracket::Curly);
        Reading::of(edit)
            .anchored_at(first.map_or(usize::MAX, |&first| scene.tokens[first].start))
            .pairing(self.bracket)
    }
}

pub(crate) fn surplus(scene: &Scene<'_>) -> Option<Surplus> {
    let unmatched =
        scene.brackets.first_unmatched_closer().and_then(|closer| scene.bracket(closer));
    let bracket =
        unmatched.into_iter().chain(Bracket::ALL).find(|&bracket| scene.unclosed(bracket) < 0)?;
    let opener_sites = if bracket == Bracket::Curly {
        brace_lines(scene)
    } else {
        level_tokens(scene, expression_start(scene, bracket)..horizon(scene), bracket)
    };
    let closers = opener_sites
        .iter()
        .copied()
        .filter(|&at| scene.tokens[at].kind == Kind::Close(bracket))
        .collect();
    // A lost opener may also have stood just before a group of another kind.
    let group_starts = opener_sites
        .iter()
        .filter(|&&at| matches!(scene.tokens[at].kind, Kind::Close(other) if other != bracket));
    let mut opener_sites: Vec<usize> = group_starts
        .filter_map(|&at| scene.brackets.partner(at))
        .chain(opener_sites.iter().copied())
        .collect();
    opener_sites.extend(
        (scene.error_token..horizon(scene))
            .filter(|&at| matches!(scene.tokens[at].kind, Kind::Open(_))),
    );
    opener_sites.sort_unstable();
    opener_sites.dedup();
    (opener_sites.len() <= MOST_SITES).then_some(Surplus { bracket, closers, opener_sites })
}

/// The first token of the statement at the error, or of the group of another kind that holds it.
fn expression_start(scene: &Scene<'_>, bracket: Bracket) -> usize {
    let mut at = scene.error_token;
    while at > 0 {
        let previous = at - 1;
        let is_outside_for =
            scene.brackets.open_before(previous).is_none_or(|opener| scene.text(opener) != "(");
        let ends_statement = (scene.text(previous) == ";" && is_outside_for)
            || (scene.text(previous) == "}"
                && scene.kind(at) == Some(Kind::Word)
                && scene.tokens[at].leads_line);
        match scene.tokens[previous].kind {
            _ if ends_statement
                && at < scene.error_token
                && !follows_for_header(scene, previous) =>
            {
                break;
            }
            Kind::Open(other) if other != bracket => break,
            Kind::Close(_) => at = scene.brackets.partner(previous).unwrap_or(previous),
            _ => at = previous,
        }
    }
    at
}

/// A `)` too early in a `for` header leaves its semicolons looking like ends of statements.
fn follows_for_header(scene: &Scene<'_>, semicolon: usize) -> bool {
    (scene.line_leader(semicolon)..semicolon)
        .rev()
        .take(SLACK * 2)
        .any(|at| scene.text(at) == "for")
}

/// The tokens of the lines where indentation suggests a `}` too many or a lost `{`.
fn brace_lines(scene: &Scene<'_>) -> Vec<usize> {
    let end = horizon(scene);
    if !relies_on_indentation(scene) {
        return (0..end).collect();
    }
    let is_suspect = |kind: FlawKind| {
        matches!(kind, FlawKind::DeepCloser | FlawKind::Uneven | FlawKind::BuriedCloser)
    };
    let flaws =
        scene.layout().flaws.iter().filter(|flaw| flaw.token < end && is_suspect(flaw.kind));
    let mut tokens = Vec::new();
    for suspect in flaws.map(|flaw| flaw.token).chain([scene.error_token.min(end - 1)]) {
        let leader = scene.line_leader(suspect);
        let indent = scan::indent_at(scene.code, scene.tokens[leader].start);
        let is_no_deeper = |at: usize| {
            scene.tokens[at].leads_line
                && scan::indent_at(scene.code, scene.tokens[at].start) <= indent
        };
        let header = (0..leader).rev().find(|&at| is_no_deeper(at)).unwrap_or(0);
        // A header's condition may span lines, and then its `{` follows the last.
        let condition = (header..leader)
            .find(|&at| scene.text(at) == "(")
            .and_then(|opener| scene.brackets.partner(opener));
        let header_end = condition.map_or(header, |closer| scene.line_leader(closer.min(leader)));
        for line in [header, header_end, scene.line_leader(leader.saturating_sub(1)), leader] {
            // Up to the next line's first token, since a lost `{` may have ended this one.
            let rest = (line + 1..end).take_while(|&at| !scene.tokens[at].leads_line).count();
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
pub(crate) fn seams(scene: &Scene<'_>, token: usize) -> Vec<usize> {
    const LONGEST_WORD: usize = 80;
    let (start, word) = (scene.tokens[token].start, scene.text(token));
    let names = scene.names();
    let is_known = |part: &str| {
        names.count(part) > 0
            || scan::is_reserved_word(part)
            || platform::knows(part)
            || part.starts_with(|first: char| first.is_ascii_digit())
    };
    let is_seam = |at: usize| match scene.tokens[token].kind {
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
