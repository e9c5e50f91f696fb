//! A way past a fault, so that the next one can be found. Its edits are never written.

mod habits;
mod jsx;
mod probe;
mod set_aside;

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::scan::Bracket;
use pagegate_syntax::{Edit, Fault};

use self::probe::Probe;
use crate::reading::insert;
use crate::{Considered, Context, Proposal, propose_supposing};

#[derive(Debug, Clone)]
pub struct Recovery {
    /// The likeliest first.
    pub hints: Vec<Hint>,
    /// In the file. Empty if there is no way on.
    pub edits: Vec<Edit>,
    pub trust: Trust,
    /// The bytes that were scanned and parsed for it, and for its proposal.
    pub work: usize,
}

/// A reading that a reader should hear of.
#[derive(Debug, Clone)]
pub struct Hint {
    /// In the file, as are the edits.
    pub offset: usize,
    pub description: String,
    /// Empty where it takes more than an edit.
    pub edits: Vec<Edit>,
}

/// How far the edited code is the author's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The edits are a safe patch.
    Exact,
    /// One statement may mean something else.
    Guessed,
    /// A block may end elsewhere.
    Regrouped,
    /// Code that does nothing known stands for a statement, or for more.
    SetAside,
}

/// `proposal` is the judge's answer to `fault`.
pub fn recover(
    file_text: &str,
    fault: &Fault,
    proposal: Proposal,
    context: &dyn Context,
) -> Recovery {
    let work = proposal.work;
    if let Ok(patch) = proposal.decision {
        let own = proposal
            .readings
            .into_iter()
            .filter(|it| it.rule == Some(patch.rule) && it.edits == patch.edits);
        return Recovery {
            hints: own.map(Hint::from).collect(),
            edits: patch.edits,
            trust: Trust::Exact,
            work,
        };
    }
    let Some(probe) = Probe::of(file_text, fault) else { return without_code(fault, proposal) };
    let mut recovery = by_habit(&probe).unwrap_or_else(|| {
        let mut counts = proposal.other_counts.iter().copied();
        let mut hints = verified(&probe, &proposal.readings);
        while hints.is_empty()
            && let Some(count) = counts.next()
        {
            let mut other = propose_supposing(file_text, fault, context, Some(count));
            probe.work.set(probe.work.get() + other.work + probe.code.len());
            other.readings.retain(|it| !it.edits.is_empty());
            hints = verified(&probe, &other.readings);
        }
        let (edits, trust) = way_on(&probe, fault, &hints, &proposal.readings);
        Recovery { hints: hints.into_iter().map(Hint::from).collect(), edits, trust, work: 0 }
    });
    recovery.work = work + probe.work.get();
    recovery
}

/// For a fault of the markup or of an import map, or a clash between scripts.
fn without_code(fault: &Fault, proposal: Proposal) -> Recovery {
    let hints: Vec<_> =
        proposal.readings.into_iter().filter(|it| it.is_hint).map(Hint::from).collect();
    let edits = renaming(fault).or_else(|| Some(hints.first()?.edits.clone())).unwrap_or_default();
    Recovery { hints, edits, trust: Trust::Guessed, work: proposal.work }
}

fn renaming(fault: &Fault) -> Option<Vec<Edit>> {
    (fault.code == DiagnosticCode::JsRedeclared)
        .then(|| vec![insert(fault.span.end, &format!("_{}", fault.span.start))])
}

fn by_habit(probe: &Probe<'_>) -> Option<Recovery> {
    let habit = habits::find(probe)?;
    let edits = probe.to_file(vec![habit.edit]);
    let fix = if habit.is_fix { edits.clone() } else { Vec::new() };
    let hint = Hint { offset: edits[0].range.start, description: habit.advice, edits: fix };
    Some(Recovery { hints: vec![hint], edits, trust: Trust::Guessed, work: 0 })
}

/// The hints among `readings` that clear the fault. One that only moves it would lead a reader astray.
fn verified(probe: &Probe<'_>, readings: &[Considered]) -> Vec<Considered> {
    let clears =
        |reading: &&Considered| match probe.in_code(&reading.edits).filter(|it| !it.is_empty()) {
            // A rule's quote may have a second fault on its line.
            Some(edits) if reading.rule.is_some() && reading.bracket.is_none() => {
                probe.clears_place(&edits)
            }
            Some(edits) => reading.mends_statement && probe.clears_line(&edits),
            None => true,
        };
    readings.iter().filter(|it| it.is_hint).filter(clears).cloned().collect()
}

/// The smallest change that lets the parser go on.
fn way_on(
    probe: &Probe<'_>,
    fault: &Fault,
    hints: &[Considered],
    readings: &[Considered],
) -> (Vec<Edit>, Trust) {
    const MOST_TRIED: usize = 3;
    let has_edits = |it: &&Considered| !it.edits.is_empty();
    let clears =
        |it: &&Considered| probe.in_code(&it.edits).is_some_and(|edits| probe.clears_line(&edits));
    let unhinted = || {
        readings
            .iter()
            .filter(has_edits)
            .filter(|it| it.mends_statement)
            .take(MOST_TRIED)
            .find(clears)
    };
    if let Some(reading) = hints.iter().find(has_edits).or_else(unhinted) {
        let trust =
            if reading.bracket == Some(Bracket::Curly) { Trust::Regrouped } else { Trust::Guessed };
        return (reading.edits.clone(), trust);
    }
    match renaming(fault).or_else(|| Some(probe.to_file(vec![set_aside::tokens(probe)?]))) {
        Some(edits) => (edits, Trust::Guessed),
        None => (probe.to_file(vec![set_aside::statement(probe)]), Trust::SetAside),
    }
}

impl From<Considered> for Hint {
    fn from(Considered { offset, description, edits, .. }: Considered) -> Self {
        Self { offset, description, edits }
    }
}
