//! How the judge came to each patch or refusal.

use pagegate_contract::RepairRule;
use pagegate_repair::{Fate, Proposal, Refusal};

/// The readings of one fault, and the decision between them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Deliberation {
    /// The file's name, from the project root.
    pub file: String,
    /// Where the fault is, as a byte offset into [`Report::source`](crate::Report::source).
    pub offset: usize,
    /// The rule whose patch was chosen, or why there is none.
    pub decision: Result<RepairRule, Refusal>,
    /// Those that parse: the ones that stood, and then the ones that fell.
    pub readings: Vec<WeighedReading>,
    /// How many more there were. Most do not parse.
    pub further_readings: usize,
}

/// One explanation of a fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WeighedReading {
    /// Where it would edit, counted like the fault's offset.
    pub offset: usize,
    /// Its edit, in words.
    pub description: String,
    /// The rule that would commit it, if any would.
    pub rule: Option<RepairRule>,
    /// What became of it.
    pub fate: Fate,
}

impl Deliberation {
    /// `to_original` moves an offset from the text that was judged to the file as it was read.
    pub(crate) fn of(
        file: &str,
        offset: usize,
        proposal: &Proposal,
        to_original: impl Fn(usize) -> usize,
    ) -> Self {
        let readings = proposal.readings.iter().map(|it| WeighedReading {
            offset: to_original(it.offset),
            description: it.description.clone(),
            rule: it.rule,
            fate: it.fate,
        });
        Self {
            file: file.to_owned(),
            offset: to_original(offset),
            decision: proposal.decision.as_ref().map(|patch| patch.rule).map_err(|it| *it),
            readings: readings.collect(),
            further_readings: proposal.undescribed,
        }
    }
}
