//! What comes of a fault: a patch, or a refusal.

use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;

/// One rule applied to one fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub rule: RepairRule,
    /// Sorted and disjoint, in the file's decoded text.
    pub edits: Vec<Edit>,
    characters: usize,
}

impl Patch {
    pub(crate) fn new(rule: RepairRule, edits: Vec<Edit>, file_text: &str) -> Self {
        let characters = edits
            .iter()
            .map(|edit| {
                file_text[edit.range.clone()].chars().count().max(edit.text.chars().count())
            })
            .sum();
        Self { rule, edits, characters }
    }

    /// The characters inserted, deleted or replaced, each counted once.
    pub fn characters(&self) -> usize {
        self.characters
    }
}

/// The answer to a fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Proposal {
    Patch(Patch),
    /// There is no one safe patch. The readings that stood, if any, help whoever fixes the page.
    Refused {
        readings: Vec<Hint>,
    },
}

/// A reading that was not committed, in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hint {
    /// A byte offset into the file's decoded text.
    pub offset: usize,
    pub description: String,
}
