//! What comes of a fault: a patch or a refusal, and what became of each reading.

use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::Bracket;

use crate::finding::Objection;
use crate::judge::Verdict;
use crate::reading::{EditKind, Reading, characters};
use crate::scene::Scene;

/// The most readings that are described. There can be hundreds.
const MOST_DESCRIBED: usize = 24;
/// The most that a refusal offers as hints.
const MOST_HINTS: usize = 4;

/// The answer to a fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Proposal {
    pub decision: Result<Patch, Refusal>,
    /// The readings that parse: those that stood, the likeliest first, and then those that fell.
    pub readings: Vec<Considered>,
    /// The further readings that fell, most because they do not parse.
    pub undescribed: usize,
    /// The bytes that were scanned and parsed for it.
    pub work: usize,
    /// What the script's count of brackets may be without its later faults.
    pub(crate) other_counts: Vec<(Bracket, isize)>,
}

/// One rule applied to one fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub rule: RepairRule,
    /// Sorted and disjoint, in the file's decoded text.
    pub edits: Vec<Edit>,
    /// The characters inserted, deleted or replaced, each counted once.
    pub characters: usize,
}

/// Why a fault has no safe patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Refusal {
    #[strum(to_string = "no reading explains the fault")]
    NoReading,
    #[strum(to_string = "several readings explain the fault")]
    SeveralReadings,
    #[strum(to_string = "no rule repairs the one reading that is left")]
    NoRule,
    #[strum(to_string = "the one reading that is left is in doubt: {0}")]
    Doubted(Objection),
    #[strum(to_string = "whole lines may be lost, repeated or commented out")]
    DamagedLines,
    #[strum(to_string = "the fault may lie in a server's tag")]
    ServerTag,
    #[strum(to_string = "the patch cannot be written inside this markup")]
    Unwritable,
    #[strum(to_string = "there are too many readings to try")]
    Exhausted,
}

/// A reading in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Considered {
    /// A byte offset into the file's decoded text.
    pub offset: usize,
    pub description: String,
    /// The rule that would commit it; `None` for a rival.
    pub rule: Option<RepairRule>,
    pub fate: Fate,
    /// Whether it would help whoever fixes the page.
    pub is_hint: bool,
    /// In the file. Empty where it only marks a place, as for lines that are lost.
    pub edits: Vec<Edit>,
    pub(crate) mends_statement: bool,
    /// The kind of bracket that it makes pair up differently.
    pub(crate) bracket: Option<Bracket>,
}

/// What became of a reading that parses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Fate {
    #[strum(to_string = "chosen")]
    Chosen,
    #[strum(to_string = "stands")]
    Stands,
    #[strum(to_string = "in doubt: {0}")]
    Doubted(Objection),
    #[strum(to_string = "ruled out: {0}")]
    RuledOut(Objection),
    #[strum(to_string = "the same program as another reading")]
    Merged,
}

impl Proposal {
    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self {
            decision: Err(refusal),
            readings: Vec::new(),
            undescribed: 0,
            work: 0,
            other_counts: Vec::new(),
        }
    }

    pub(crate) fn of(scene: &Scene<'_>, verdict: Verdict) -> Self {
        let decision = verdict.decision.and_then(|(rule, reading)| patch(scene, rule, &reading));
        let mut hints = 0..MOST_HINTS;
        let described = verdict.fates.iter().take(MOST_DESCRIBED).map(|judged| {
            let reading = &judged.reading;
            let is_helpful = judged.is_helpful && (reading.kind.edits_file() || !scene.was_ended());
            let is_an_edit = !matches!(reading.kind, EditKind::Lines(_) | EditKind::CutShort);
            Considered {
                offset: scene.place_of(reading),
                description: reading.describe(scene.text_of(reading)),
                rule: reading.rule,
                fate: match judged.fate {
                    Fate::Stands if decision.is_ok() => Fate::Chosen,
                    fate => fate,
                },
                is_hint: is_helpful && hints.next().is_some(),
                edits: scene.edits_of(reading).filter(|_| is_an_edit).unwrap_or_default(),
                mends_statement: judged.mends_statement,
                bracket: reading.bracket,
            }
        });
        let readings: Vec<_> = described.collect();
        Self {
            decision,
            undescribed: verdict.count - readings.len(),
            readings,
            work: verdict.work,
            other_counts: scene.broken.map(|it| it.other_counts()).unwrap_or_default(),
        }
    }
}

fn patch(scene: &Scene<'_>, rule: RepairRule, reading: &Reading) -> Result<Patch, Refusal> {
    let edits = scene.edits_of(reading).ok_or(Refusal::Unwritable)?;
    if edits.iter().any(|edit| scene.is_in_server_tag(&edit.range)) {
        return Err(Refusal::ServerTag);
    }
    Ok(Patch { rule, characters: characters(&edits, scene.file), edits })
}
