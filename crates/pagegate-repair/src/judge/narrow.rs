//! Compares the readings of a fault in the code with each other.

use pagegate_syntax::scan::Bracket;
use pagegate_syntax::{Edit, ParseErrorKind, check_code};

use super::field::Field;
use crate::broken_script::BrokenScript;
use crate::evidence::of_indentation;
use crate::finding::{Finding, Objection};
use crate::proposal::Fate;
use crate::reading::{EditKind, Reading};
use crate::trial::{Exhausted, TrialResult, Trials, Viable};

/// With this many readings that clear the whole script, the rest are not looked at.
const ENOUGH_RIVALS: usize = 4;

/// Leaves one reading standing for each distinct program that is still possible.
pub(super) fn to_programs(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    field: &mut Field,
) -> Result<(), Exhausted> {
    let regroups = field.standing.iter().any(|viable| viable.reading.regroups());
    if regroups {
        by_indentation(broken, trials, field)?;
    }
    merge(trials, field)?;
    if regroups || field.standing.len() > 1 {
        by_reach(broken, trials, field)?;
    }
    Ok(())
}

/// In a consistently indented script, drops the readings that contradict the indentation.
fn by_indentation(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    field: &mut Field,
) -> Result<(), Exhausted> {
    // Round and square brackets within one line cannot change what indentation says.
    let is_within_line = |reading: &Reading| {
        reading.bracket != Some(Bracket::Curly)
            && !broken.code[reading.anchor..reading.end().max(broken.error)].contains(['\n', '\r'])
    };
    if field.standing.iter().all(|viable| is_within_line(&viable.reading)) {
        return Ok(());
    }
    let mut measures = Vec::new();
    for viable in &mut field.standing {
        let patched = trials.patched(broken, &viable.reading)?;
        viable.finding = viable.finding.or_worse(of_indentation(broken, &viable.reading, &patched));
        measures.push((patched.layout.flaws.len(), patched.is_consistent()));
    }
    if let Some(&(fewest, true)) = measures.iter().min_by_key(|(flaws, _)| flaws) {
        let mut measures = measures.into_iter();
        field.rule_out(|_| (measures.next()?.0 > fewest).then_some(Objection::AgainstIndentation));
    }
    Ok(())
}

/// Gives each program one reading and one verdict. The reading is the one that a rule owns,
/// written most plainly. Evidence looks only near an edit, so what it found against the program's
/// tree from another place counts too.
fn merge(trials: &Trials<'_, '_>, field: &mut Field) -> Result<(), Exhausted> {
    let mut spellings = std::mem::take(&mut field.standing);
    let tree_of = |viable: &Viable| match viable.result {
        TrialResult::Parsed { tree, .. } => Some(tree),
        TrialResult::Stopped(_) => None,
    };
    let is_same =
        |one: &Viable, other: &Viable| tree_of(one).is_some() && tree_of(one) == tree_of(other);
    for viable in &mut spellings {
        let ruled_out = field.fallen.iter().filter(|(other, _)| is_same(viable, other));
        for objection in
            ruled_out.filter_map(|(other, _)| other.finding.ruling()).collect::<Vec<_>>()
        {
            viable.finding = viable.finding.or_worse(Finding::Doubts(objection));
        }
    }

    // Trees can only be compared in one window.
    let start = spellings.iter().map(|viable| viable.start).min().unwrap_or(0);
    let end = spellings.iter().filter_map(|viable| viable.result.end()).max().unwrap_or(0);
    for viable in &mut spellings {
        if viable.result.end().is_some_and(|own_end| (viable.start, own_end) != (start, end))
            && let Some(wider) = trials.run_over(&viable.reading, start + 1..end)?
            && wider.result.end().is_some()
        {
            viable.result = wider.result;
        }
    }
    spellings.sort_by_key(|Viable { reading, result, finding, .. }| {
        let clutter = if let TrialResult::Parsed { clutter, .. } = result { *clutter } else { 0 };
        (
            reading.kind != EditKind::CutShort,
            reading.rule.is_none(),
            clutter,
            *finding != Finding::None,
        )
    });
    for viable in spellings {
        if field.standing.iter().any(|known| is_same(known, &viable)) {
            field.fallen.push((viable, Fate::Merged));
        } else {
            field.standing.push(viable);
        }
    }
    Ok(())
}

/// Drops the readings that need a further fault where another reading needs none.
fn by_reach(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    field: &mut Field,
) -> Result<(), Exhausted> {
    let last_stop = field.standing.iter().map(|viable| viable.result.reach()).max().unwrap_or(0);
    let parsed = field.standing.iter().filter_map(|viable| viable.result.end()).count();
    let mut reaches = Vec::new();
    for viable in &mut field.standing {
        if reaches.iter().filter(|&&reach| reach == usize::MAX).count() == ENOUGH_RIVALS {
            break;
        }
        let regroups = viable.reading.regroups();
        let (reach, is_still_broken) = match viable.result {
            TrialResult::Stopped(stop) => (stop, !viable.reading.kind.keeps_shape()),
            TrialResult::Parsed { end, .. } if parsed == 1 && !regroups && end == last_stop => {
                (usize::MAX, false)
            }
            TrialResult::Parsed { end, .. } => {
                let reach = reach_in_script(broken, trials, &viable.reading)?;
                (reach, regroups && reach < end)
            }
        };
        viable.finding =
            viable.finding.or_worse(Finding::doubts_if(is_still_broken, Objection::StillBroken));
        reaches.push(reach);
    }
    let farthest = reaches.iter().copied().max().unwrap_or(0);
    let mut reaches = reaches.into_iter();
    field.rule_out(|_| (reaches.next()? < farthest).then_some(Objection::FurtherFault));
    Ok(())
}

/// The offset of the next error in the whole script once `reading` is applied.
fn reach_in_script(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    reading: &Reading,
) -> Result<usize, Exhausted> {
    trials.spend(broken.code.len())?;
    Ok(match check_code(&Edit::apply_all(broken.code, &reading.edits), broken.grammar) {
        // Moving a brace can hide a name declared twice, which must not count in its favour.
        Err(error) if error.kind != ParseErrorKind::Redeclared => {
            reading.before_edits(error.offset)
        }
        _ => usize::MAX,
    })
}
