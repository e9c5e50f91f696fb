//! A kind of fault, and one injection of it.

use std::ops::Range;

use fastrand::Rng;
use pagegate_syntax::Edit;

use super::subject::Subject;

/// One injected fault, as edits to a working script.
pub(super) struct Mutation {
    pub(super) broken: Vec<Edit>,
    /// What the author meant, where that is not the working script itself.
    pub(super) meant: Vec<Edit>,
}

pub(super) struct FaultKind {
    pub(super) name: &'static str,
    /// The least share of mutants, in percent, that must be restored in scripts as written.
    pub(super) goal: Option<u32>,
    /// Whether some of its mutants are, byte for byte, a slip in another sound script. No judge
    /// can tell those apart, so a few wrong repairs are counted and do not fail the score.
    pub(super) can_pass_for_slip: bool,
    pub(super) inject: fn(&Subject, &mut Rng) -> Option<Mutation>,
}

impl FaultKind {
    pub(super) const fn passing_for_slip(self) -> Self {
        Self { can_pass_for_slip: true, ..self }
    }
}

pub(super) const fn kind(
    name: &'static str,
    goal: Option<u32>,
    inject: fn(&Subject, &mut Rng) -> Option<Mutation>,
) -> FaultKind {
    FaultKind { name, goal, can_pass_for_slip: false, inject }
}

pub(super) fn edit(range: Range<usize>, text: &str) -> Edit {
    Edit { range, text: text.to_owned() }
}

pub(super) fn broken(edits: Vec<Edit>) -> Option<Mutation> {
    Some(Mutation { broken: edits, meant: Vec::new() })
}

/// The author meant `meant` at `range`, and wrote `written`.
pub(super) fn miswritten(range: Range<usize>, written: &str, meant: &str) -> Option<Mutation> {
    Some(Mutation { broken: vec![edit(range.clone(), written)], meant: vec![edit(range, meant)] })
}
