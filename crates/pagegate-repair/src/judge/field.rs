//! The readings of one fault that still stand, and what became of the others.

use super::{Decision, Judged, Verdict};
use crate::finding::{Finding, Objection};
use crate::proposal::{Fate, Refusal};
use crate::reading::{EditKind, Reading};
use crate::trial::{Exhausted, Trials, Viable};

#[derive(Default)]
pub(super) struct Field {
    pub(super) standing: Vec<Viable>,
    pub(super) fallen: Vec<(Viable, Fate)>,
    /// A reading that cannot be tried, and that decides the fault.
    untried: Option<Reading>,
    count: usize,
}

impl Field {
    /// Tries `readings`, and keeps those that parse and that no evidence rules out.
    pub(super) fn admit(
        &mut self,
        trials: &Trials<'_, '_>,
        readings: Vec<Reading>,
    ) -> Result<(), Exhausted> {
        self.count += readings.len();
        for reading in readings {
            self.standing.extend(trials.run(&reading)?);
        }
        let excused = self.authors_oddities(trials)?;
        self.rule_out(|viable| {
            viable.finding.ruling().filter(|_| !excused.contains(&viable.finding))
        });
        Ok(())
    }

    /// What is odd about code whose shape a standing reading leaves as the author wrote it. The
    /// same oddity is no evidence against a rival.
    fn authors_oddities(&self, trials: &Trials<'_, '_>) -> Result<Vec<Finding>, Exhausted> {
        let is_of_shape =
            |finding: &Finding| finding.ruling().is_some_and(Objection::is_about_shape);
        let mut oddities = Vec::new();
        if self.standing.iter().any(|viable| is_of_shape(&viable.finding)) {
            for Viable { reading, finding, .. } in &self.standing {
                if reading.kind.keeps_shape() && finding.ruling().is_none() {
                    let as_code = trials.run(&reading.clone().of_kind(EditKind::Token))?;
                    oddities.extend(as_code.map(|viable| viable.finding).filter(is_of_shape));
                }
            }
        }
        Ok(oddities)
    }

    /// Drops the standing readings that `objection` has something against. It sees them in order.
    pub(super) fn rule_out(&mut self, mut objection: impl FnMut(&Viable) -> Option<Objection>) {
        for viable in std::mem::take(&mut self.standing) {
            match objection(&viable) {
                Some(objection) => self.fallen.push((viable, Fate::RuledOut(objection))),
                None => self.standing.push(viable),
            }
        }
    }

    pub(super) fn refuse_for(&mut self, untried: Reading) -> Refusal {
        let refusal = match untried.finding {
            Finding::Doubts(objection) => Refusal::Doubted(objection),
            _ => Refusal::DamagedLines,
        };
        self.count += 1;
        self.untried = Some(untried);
        refusal
    }

    pub(super) fn into_verdict(mut self, decision: Decision, work: usize) -> Verdict {
        let fate_of = |finding| match finding {
            Finding::None => Fate::Stands,
            Finding::Doubts(objection) | Finding::RulesOut(objection) => Fate::Doubted(objection),
        };
        self.standing.sort_by_key(|Viable { reading, finding, .. }| {
            (reading.kind != EditKind::CutShort, *finding != Finding::None, reading.rule.is_none())
        });
        self.fallen
            .sort_by_key(|(viable, fate)| (*fate == Fate::Merged, viable.reading.rule.is_none()));
        // Beside a lost opening line, advice to remove its closer would finish the damage.
        let misleads =
            |reading: &Reading| self.untried.is_some() && reading.kind == EditKind::RemoveCloser;
        let standing: Vec<_> = self
            .standing
            .into_iter()
            .map(|Viable { reading, result, finding, .. }| {
                let clears_fault = result.end().is_some() || reading.rule.is_some();
                Judged {
                    is_helpful: clears_fault && !misleads(&reading),
                    mends_statement: result.end().is_some(),
                    fate: fate_of(finding),
                    reading,
                }
            })
            .collect();
        let untried = self.untried.map(|reading| Judged {
            fate: fate_of(reading.finding),
            reading,
            is_helpful: true,
            mends_statement: false,
        });
        let fallen = self.fallen.into_iter().map(|(it, fate)| Judged {
            mends_statement: it.result.end().is_some(),
            reading: it.reading,
            fate,
            is_helpful: false,
        });
        Verdict {
            decision,
            fates: untried.into_iter().chain(standing).chain(fallen).collect(),
            count: self.count,
            work,
        }
    }
}
