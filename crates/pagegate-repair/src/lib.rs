//! Turns a syntax fault into its one safe patch, or a refusal. There is no I/O here.
//!
//! That a patched script parses proves little: most faults can be made to parse in several ways,
//! and only one is what the author meant. So a fault is judged by all its *readings*:
//!
//! 1. The `rules` propose the edits that they would commit, and `rivals` adds edits that no rule
//!    would, such as a lost `(`, `+` or quote.
//! 2. A `trial` keeps those that parse past the fault.
//! 3. `evidence` drops readings that nobody would have written, and casts doubt on odd ones.
//! 4. The `judge` gives a patch only if one program is left, a rule owns it and nothing doubts it.

mod evidence;
mod judge;
mod names;
mod page;
mod reading;
mod rivals;
mod rules;
mod scene;
mod sites;
mod trial;

use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::{Edit, Fault, ServerTag};

pub use rules::{Example, RuleDoc, rules};

/// One rule applied to one fault.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub rule: RepairRule,
    /// Sorted and disjoint, in the file's decoded text.
    pub edits: Vec<Edit>,
    characters: usize,
}

impl Patch {
    fn new(rule: RepairRule, edits: Vec<Edit>, file_text: &str) -> Self {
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

/// Judges `fault`, the first of the file whose decoded text is `file_text`.
///
/// The work is bounded by size, so the answer does not depend on the machine, except that it is a
/// refusal once `out_of_time` returns true.
pub fn propose(file_text: &str, fault: &Fault, out_of_time: &dyn Fn() -> bool) -> Proposal {
    let refusal = Proposal::Refused { readings: Vec::new() };
    let Some(script) = &fault.script else { return refusal };
    // A server replaces its tags before a browser reads the code. What looks like a fault inside
    // one is none, and an edit there changes the server's program.
    let tags = ServerTag::all_in(file_text, script.grammar.has_jsx());
    let is_in_tag = |range: &Range<usize>| tags.iter().any(|tag| tag.is_changed_by(range));
    let error = fault.error.map(|error| script.code(file_text).to_file(error.offset));
    if error.is_some_and(|error| is_in_tag(&(error..error + 1))) {
        return refusal;
    }
    match page::propose(file_text, script, fault.error, out_of_time) {
        Proposal::Patch(patch) if patch.edits.iter().any(|edit| is_in_tag(&edit.range)) => refusal,
        proposal => proposal,
    }
}
