//! Decides a fault from all its readings. Each step only removes readings, and a patch needs
//! exactly one program to be left, with nothing against it.

mod field;
mod narrow;

use pagegate_contract::RepairRule;

use crate::broken_script::BrokenScript;
use crate::finding::{Finding, Objection};
use crate::proposal::{Fate, Refusal};
use crate::reading::{EditKind, Reading};
use crate::rule::Rule;
use crate::scene::Scene;
use crate::trial::{Exhausted, Trials};
use crate::{Context, corroboration, rivals, rules};
use field::Field;

/// A reading with more edits is far past any budget, and is not worth the work of a trial.
const MOST_EDITS: usize = 256;

/// The reading to commit, with its rule.
pub(crate) type Decision = Result<(RepairRule, Reading), Refusal>;

pub(crate) struct Verdict {
    pub(crate) decision: Decision,
    /// Those that stood, the likeliest first, and then those that parse and fell.
    pub(crate) fates: Vec<Judged>,
    /// All readings, those that do not parse included.
    pub(crate) count: usize,
    pub(crate) work: usize,
}

pub(crate) struct Judged {
    pub(crate) reading: Reading,
    pub(crate) fate: Fate,
    /// Whether it stood, and does more than move the error a little.
    pub(crate) is_helpful: bool,
    /// Whether its statement then parses to the end.
    pub(crate) mends_statement: bool,
}

pub(crate) fn decide(scene: &Scene<'_>, context: &dyn Context) -> Verdict {
    let (mut field, trials) = (Field::default(), Trials::new(scene, context));
    match weigh(scene, &trials, &mut field) {
        Ok(decision) => field.into_verdict(decision, trials.work()),
        Err(Exhausted) => Verdict {
            decision: Err(Refusal::Exhausted),
            fates: Vec::new(),
            count: 0,
            work: trials.work(),
        },
    }
}

fn weigh(
    scene: &Scene<'_>,
    trials: &Trials<'_, '_>,
    field: &mut Field,
) -> Result<Decision, Exhausted> {
    field.admit(trials, of_rules(scene, true))?;
    // Until the page gives the script its right text, that code is not the author's.
    let broken = scene.broken.filter(|_| field.standing.is_empty());
    if let Some(broken) = broken {
        let mut readings = of_rules(scene, false);
        // A layer that is too large to undo explains every fault within it.
        let is_large =
            |it: &Reading| matches!(it.finding, Finding::Doubts(Objection::LargeLayer(_)));
        if let Some(layer) = readings.iter().position(is_large) {
            return Ok(Err(field.refuse_for(readings.swap_remove(layer))));
        }
        readings.extend(scene.in_code(rivals::slips));
        readings.retain(|reading| reading.edits.len() <= MOST_EDITS);
        field.admit(trials, readings)?;
        narrow::to_programs(broken, trials, field)?;
    }

    let only = match field.standing.as_mut_slice() {
        [] => return Ok(Err(Refusal::NoReading)),
        [only] => only,
        _ => return Ok(Err(Refusal::SeveralReadings)),
    };
    let Some(rule) = only.reading.rule else { return Ok(Err(Refusal::NoRule)) };
    if let Some(broken) = broken {
        let (objection, rival) = corroborate(broken, trials, &only.reading)?;
        only.finding = only.finding.or_worse(objection.map_or(Finding::None, Finding::Doubts));
        if let Some(rival) = rival {
            return Ok(Err(field.refuse_for(rival)));
        }
    }
    Ok(match only.finding {
        Finding::None => Ok((rule, only.reading.clone())),
        Finding::Doubts(objection) | Finding::RulesOut(objection) => {
            Err(Refusal::Doubted(objection))
        }
    })
}

/// The readings of the rules that edit the file, or of those that edit the code.
fn of_rules(scene: &Scene<'_>, edits_file: bool) -> Vec<Reading> {
    let rules = rules::ALL.iter().filter(|rule| rule.kind.edits_file() == edits_file);
    let owned = |rule: &'static Rule| {
        let own = move |reading| Reading { rule: Some(rule.doc.rule), kind: rule.kind, ..reading };
        (rule.propose)(scene).into_iter().map(own)
    };
    rules.flat_map(owned).collect()
}

/// What the last reading leaves unexplained, and damage to lines that explains its fault too.
fn corroborate(
    broken: &BrokenScript<'_>,
    trials: &Trials<'_, '_>,
    reading: &Reading,
) -> Result<(Option<Objection>, Option<Reading>), Exhausted> {
    let in_text = corroboration::in_text(broken, reading);
    if reading.bracket.is_none() && reading.kind != EditKind::Separator {
        return Ok((in_text, None));
    }
    let patched = trials.patched(broken, reading)?;
    if patched.tokens.is_empty() {
        return Ok((Some(Objection::AbruptEnd), None));
    }
    let objection = in_text
        .or_else(|| corroboration::in_nesting(reading, &patched))
        .or_else(|| corroboration::in_scopes(broken, reading, &patched));
    Ok((objection, rivals::lines(broken, reading, &patched)))
}
