//! Decides a fault from all its readings. Each step only removes readings, and a patch needs
//! exactly one program to be left.

use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Bracket;
use pagegate_syntax::{Edit, ParseErrorKind, check_code};

use crate::broken_script::BrokenScript;
use crate::evidence::Indentation;
use crate::finding::Finding;
use crate::reading::{Reading, ReadingKind};
use crate::rivals;
use crate::rule::Proposer;
use crate::rules;
use crate::trial::{Exhausted, TrialResult, Trials, Viable};

/// A reading with more edits is far past any budget, and is not worth the work of a trial.
const MOST_EDITS: usize = 256;
/// The most readings that a refusal shows.
const MOST_HINTS: usize = 4;

pub(crate) enum Decision {
    Repair(RepairRule, Reading),
    /// The readings that stood, the likeliest first.
    Refuse(Vec<Reading>),
}

pub(crate) fn decide(broken: &BrokenScript<'_>, out_of_time: &dyn Fn() -> bool) -> Decision {
    weigh(broken, &Trials::new(broken, out_of_time)).unwrap_or(Decision::Refuse(Vec::new()))
}

fn weigh(broken: &BrokenScript<'_>, trials: &Trials<'_, '_>) -> Result<Decision, Exhausted> {
    if broken.tokens.is_empty() {
        return Ok(Decision::Refuse(Vec::new()));
    }
    let mut standing = Vec::new();
    for reading in readings(broken) {
        standing.extend(trials.run(&reading)?);
    }

    let (mut standing, ruled_out): (Vec<_>, Vec<_>) =
        standing.into_iter().partition(|viable| !matches!(viable.finding, Finding::RulesOut(_)));

    let pairs_brackets = standing.iter().any(|viable| viable.reading.kind != ReadingKind::Token);
    if pairs_brackets {
        weigh_indentation(broken, trials, &mut standing)?;
    }
    let mut programs = merge(trials, standing)?;
    if pairs_brackets || programs.len() > 1 {
        keep_farthest(broken, trials, &mut programs)?;
    }

    if let [only] = programs.as_slice()
        && let (Some(rule), Finding::None) = (only.reading.rule, only.finding)
        // Two places in a run of closers give one program, and the evidence may see only one.
        && !ruled_out.iter().any(|other| is_same_program(only, other))
        && !shares_an_oddity(trials, only, &ruled_out)?
    {
        return Ok(Decision::Repair(rule, only.reading.clone()));
    }
    // A reading that only moves the error a little is no help to anyone.
    programs.retain(|viable| viable.result.end().is_some() || viable.reading.rule.is_some());
    programs.sort_by_key(|viable| {
        (
            viable.reading.kind != ReadingKind::CutShort,
            viable.finding != Finding::None,
            viable.reading.rule.is_none(),
        )
    });
    Ok(Decision::Refuse(
        programs.into_iter().take(MOST_HINTS).map(|viable| viable.reading).collect(),
    ))
}

/// A reading that only mends a literal is not held to the shape of the author's code around it.
/// But if that shape is what ruled a rival out, it was no evidence against the rival.
fn shares_an_oddity(
    trials: &Trials<'_, '_>,
    winner: &Viable,
    ruled_out: &[Viable],
) -> Result<bool, Exhausted> {
    if !winner.reading.mends_literal()
        || !ruled_out.iter().any(|rival| rival.finding.is_about_shape())
    {
        return Ok(false);
    }
    let as_rival = trials.run(&Reading { rule: None, ..winner.reading.clone() })?;
    Ok(as_rival.is_some_and(|winner| ruled_out.iter().any(|rival| rival.finding == winner.finding)))
}

fn readings(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut readings = Vec::new();
    for rule in rules::ALL {
        if let Proposer::Code(propose) = rule.proposer {
            readings.extend(
                propose(broken)
                    .into_iter()
                    .map(|reading| Reading { rule: Some(rule.doc.rule), ..reading }),
            );
        }
    }
    readings.extend(rivals::of(broken));
    readings.retain(|reading| reading.edits.len() <= MOST_EDITS);
    readings
}

fn patched(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    reading: &Reading,
) -> Result<String, Exhausted> {
    trials.spend(broken.code.len())?;
    Ok(Edit::apply_all(broken.code, &reading.edits))
}

/// In a consistently indented script, drops the readings that contradict the indentation.
fn weigh_indentation(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    standing: &mut Vec<Viable>,
) -> Result<(), Exhausted> {
    // Round and square brackets within one line cannot change what indentation says.
    let on_one_line = |reading: &Reading| {
        !broken.code[reading.anchor..reading.end().max(broken.error)].contains(['\n', '\r'])
    };
    if standing.iter().all(|viable| {
        viable.reading.kind != ReadingKind::Bracket(Bracket::Curly) && on_one_line(&viable.reading)
    }) {
        return Ok(());
    }
    let mut measured = Vec::new();
    for viable in standing.drain(..) {
        measured.push((
            Indentation::of(broken, &viable.reading, &patched(broken, trials, &viable.reading)?),
            viable,
        ));
    }
    let best = measured
        .iter()
        .map(|(indentation, _)| indentation)
        .min_by_key(|indentation| indentation.flaws);
    let fewest_flaws = best.filter(|best| best.is_consistent).map_or(usize::MAX, |best| best.flaws);
    for (indentation, mut viable) in measured {
        if indentation.flaws <= fewest_flaws {
            viable.finding = viable.finding.or_worse(indentation.finding);
            standing.push(viable);
        }
    }
    Ok(())
}

/// Keeps one reading for each distinct program: the one that a rule owns, written most plainly.
fn merge(trials: &Trials<'_, '_>, standing: Vec<Viable>) -> Result<Vec<Viable>, Exhausted> {
    // Trees can only be compared in one window.
    let start = standing.iter().map(|viable| viable.window.start).min().unwrap_or(0);
    let end = standing.iter().filter_map(|viable| viable.result.end()).max().unwrap_or(0);
    let mut aligned = Vec::new();
    for mut viable in standing {
        if viable.result.end().is_some_and(|own_end| (viable.window.start, own_end) != (start, end))
            && let Some(wider) = trials.run_over(&viable.reading, start + 1..end)?
            && wider.result.end().is_some()
        {
            viable.result = wider.result;
        }
        aligned.push(viable);
    }
    aligned.sort_by_key(|viable| {
        let clutter =
            if let TrialResult::Parsed { clutter, .. } = viable.result { clutter } else { 0 };
        (
            viable.reading.kind != ReadingKind::CutShort,
            viable.reading.rule.is_none(),
            clutter,
            viable.finding != Finding::None,
        )
    });
    let mut programs: Vec<Viable> = Vec::new();
    for viable in aligned {
        if !programs.iter().any(|known| is_same_program(known, &viable)) {
            programs.push(viable);
        }
    }
    Ok(programs)
}

fn is_same_program(one: &Viable, other: &Viable) -> bool {
    match (one.result, other.result) {
        (TrialResult::Parsed { tree: one, .. }, TrialResult::Parsed { tree: other, .. }) => {
            one == other
        }
        _ => false,
    }
}

/// Drops the readings that need a further fault where another reading needs none.
fn keep_farthest(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    programs: &mut Vec<Viable>,
) -> Result<(), Exhausted> {
    let last_stop = programs.iter().map(|viable| viable.result.reach()).max().unwrap_or(0);
    let parsed = programs.iter().filter_map(|viable| viable.result.end()).count();
    let mut reaches = Vec::new();
    for viable in programs.iter_mut() {
        // The fault is ambiguous, and there are hints enough.
        if reaches.iter().filter(|&&reach| reach == usize::MAX).count() == MOST_HINTS {
            break;
        }
        let is_bracket = viable.reading.kind != ReadingKind::Token;
        reaches.push(match viable.result {
            TrialResult::Stopped(stop) => {
                if !viable.reading.mends_literal() {
                    viable.finding = viable
                        .finding
                        .or_worse(Finding::Doubts("its statement still does not parse"));
                }
                stop
            }
            TrialResult::Parsed { end, .. } if parsed == 1 && !is_bracket && end == last_stop => {
                usize::MAX
            }
            TrialResult::Parsed { end, .. } => {
                let reach = reach_in_script(broken, trials, &viable.reading)?;
                if is_bracket && reach < end {
                    viable.finding = viable
                        .finding
                        .or_worse(Finding::Doubts("its statement is not valid where it stands"));
                }
                reach
            }
        });
    }
    let farthest = reaches.iter().copied().max().unwrap_or(0);
    let mut reaches = reaches.into_iter();
    programs.retain(|_| reaches.next() == Some(farthest));
    Ok(())
}

/// The offset of the next error in the whole script once `reading` is applied.
fn reach_in_script(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    reading: &Reading,
) -> Result<usize, Exhausted> {
    Ok(match check_code(&patched(broken, trials, reading)?, broken.grammar) {
        // Moving a brace can hide a name declared twice, which must not count in its favour.
        Err(error) if error.kind != ParseErrorKind::Redeclared => {
            reading.before_edits(error.offset)
        }
        _ => usize::MAX,
    })
}
