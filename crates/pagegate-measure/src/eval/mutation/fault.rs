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
    pub(super) inject: fn(&Subject, &mut Rng) -> Option<Mutation>,
}

pub(super) const fn kind(
    name: &'static str,
    goal: Option<u32>,
    inject: fn(&Subject, &mut Rng) -> Option<Mutation>,
) -> FaultKind {
    FaultKind { name, goal, inject }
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
