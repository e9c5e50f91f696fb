//! A task is a case, or a Run that has none. What became of it follows from the order of its Runs.

use pagegate_contract::DiagnosticCode;
use pagegate_core::DeliveryClass;
use serde::Serialize;

use crate::evidence::{Observation, Set};
use crate::tally::Run;

/// How some tasks ended.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tasks {
    /// `clean`, `broke_later`, `unchecked` and `arrived_broken` together.
    pub total: u64,
    pub clean: u64,
    /// The first attempt was clean, and the last was broken.
    pub broke_later: u64,
    /// The first check was incomplete.
    pub unchecked: u64,
    /// The five counts below together.
    pub arrived_broken: u64,
    /// The first attempt was repaired, and the last was delivered.
    pub repaired: u64,
    /// The first attempt was blocked, and the last was delivered.
    pub saved_by_retry: u64,
    /// The last attempt was only checked, and has a safe repair.
    pub fixable: u64,
    /// No attempt gave a working page.
    pub never_worked: u64,
    /// Such as a page that worked for a while, or a repair in a case that failed.
    pub ended_otherwise: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Clean,
    BrokeLater,
    Unchecked,
    Repaired,
    SavedByRetry,
    Fixable,
    NeverWorked,
    Otherwise,
}

/// A task has the time, the labels and the gate of its first Run.
pub(crate) struct Task<'a> {
    pub(crate) first: &'a Run,
    /// Of the first attempt.
    pub(crate) observation: Observation,
    pub(crate) end: End,
    pub(crate) has_mixed_labels: bool,
}

impl<'a> Task<'a> {
    /// `runs` are in order. `None` if the gate judged a page in none of them.
    pub(crate) fn of(runs: &'a [Run]) -> Option<Self> {
        let first = runs.iter().find(|run| run.observation().is_some())?;
        let attempts = runs.chunk_by(|a, b| a.attempt.is_some() && a.attempt == b.attempt);
        let mut attempts =
            attempts.filter_map(|pages| pages.iter().filter_map(Run::observation).reduce(together));
        let observation = attempts.next()?;
        let (last, ever_worked) = attempts
            .fold((observation, observation.is_delivered), |(_, worked), it| {
                (it, worked || it.is_delivered)
            });
        let end = match observation.outcome {
            DeliveryClass::Clean if last.is_initially_broken() && !last.is_delivered => {
                End::BrokeLater
            }
            DeliveryClass::Clean => End::Clean,
            DeliveryClass::Incomplete => End::Unchecked,
            DeliveryClass::Blocked if last.is_delivered => End::SavedByRetry,
            DeliveryClass::Recovered | DeliveryClass::CaseUnknown if last.is_delivered => {
                End::Repaired
            }
            _ if ever_worked => End::Otherwise,
            _ if last.is_fixable => End::Fixable,
            _ => End::NeverWorked,
        };
        let has_mixed_labels = runs.iter().any(|run| run.labels != first.labels);
        Some(Self { first, observation, end, has_mixed_labels })
    }

    /// The codes that it arrived with.
    pub(crate) fn causes(&self) -> Set<DiagnosticCode> {
        if self.observation.is_initially_broken() { self.observation.codes } else { Set::EMPTY }
    }
}

/// An attempt with several pages is as bad as the worst of them.
fn together(a: Observation, b: Observation) -> Observation {
    let rank = |it: &Observation| (it.outcome == DeliveryClass::Clean, it.outcome);
    let mut worst = std::cmp::min_by_key(a, b, rank);
    worst.codes = a.codes.union(b.codes);
    worst.is_delivered = a.is_delivered && b.is_delivered;
    worst.is_fixable =
        !worst.is_delivered && [a, b].iter().all(|it| it.is_delivered || it.is_fixable);
    worst
}

impl Tasks {
    pub(crate) fn count(&mut self, end: End) {
        self.total += 1;
        self.arrived_broken +=
            u64::from(!matches!(end, End::Clean | End::BrokeLater | End::Unchecked));
        *match end {
            End::Clean => &mut self.clean,
            End::BrokeLater => &mut self.broke_later,
            End::Unchecked => &mut self.unchecked,
            End::Repaired => &mut self.repaired,
            End::SavedByRetry => &mut self.saved_by_retry,
            End::Fixable => &mut self.fixable,
            End::NeverWorked => &mut self.never_worked,
            End::Otherwise => &mut self.ended_otherwise,
        } += 1;
    }
}
