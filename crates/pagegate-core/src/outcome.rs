//! What became of a page. Every interface shows this one value; Open Design's names for it are
//! made in `wire`.

use pagegate_contract::RepairRule;

/// What became of a page.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// It has no error.
    Clean,
    /// It had errors, and their repair is committed.
    Repaired(Repair),
    /// It has errors with a safe repair, which was only asked for.
    Fixable(Repair),
    /// It has errors, or not all of it could be checked.
    Blocked(Obstacle),
    /// It was not judged.
    Skipped(SkipReason),
}

impl Outcome {
    /// Whether the page, as it now is, has nothing against it.
    pub fn is_sound(&self) -> bool {
        matches!(self, Self::Clean | Self::Repaired(_) | Self::Skipped(_))
    }
}

/// Why a page stays blocked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    /// It is broken, and no repair was asked for.
    NotAttempted,
    /// Part of the candidate was never checked.
    Incomplete,
    /// No patch is certain to be the right one for a fault in the code.
    NoSafePatch,
    /// The same, for a fault in the markup.
    NoSafeMarkupPatch,
    /// It passes the static checks, with its repair if it has one, and fails in the browser.
    FailsInBrowser,
    /// A repair changes one file, and several are broken.
    MultipleFiles,
    /// The broken file is not one that may be changed.
    Untouched,
    /// It is broken, and another of its files cannot be read.
    FileUnreadable,
    /// It is broken, and another of its files lies outside the project.
    PathOutsideProject,
    /// It needs more patches than the budget has.
    TooManyPatches,
    /// It needs more characters or time than the budget has.
    OverBudget,
    /// A patch led back to bytes that had been checked.
    NoProgress,
    /// The check of the patched candidate was incomplete.
    VerificationFailed,
    /// Another program changed the file.
    CommitConflict,
    /// The file could not be replaced.
    CommitFailed,
    /// pagegate panicked.
    InternalError,
}

/// Why an entry is not judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipReason {
    /// It is neither a page nor a script.
    NotWeb,
    /// A server has yet to fill it in.
    Template,
}

/// A change to one file after which the whole candidate passes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repair {
    /// The file's name, from the project root.
    pub file: String,
    /// The file as it was first read.
    pub before: Vec<u8>,
    /// The repaired file, in the same encoding.
    pub after: Vec<u8>,
    /// In the order in which they were staged.
    pub patches: Vec<AppliedPatch>,
    /// All patches together, as changes to the original: sorted and disjoint.
    pub replacements: Vec<Replacement>,
}

/// One rule applied to one fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AppliedPatch {
    /// The rule that made it.
    pub rule: RepairRule,
    /// The line of its first edit in the original, from 1.
    pub line: u32,
    /// The column of its first edit in the original, from 1, in UTF-16 units.
    pub column: u32,
    /// The characters that it inserts, deletes or replaces.
    pub characters: usize,
}

/// New text for a range of the original. Positions count as in a diagnostic.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    /// The line and column at which the range starts.
    pub start: (u32, u32),
    /// The line and column after the range.
    pub end: (u32, u32),
    /// What takes its place.
    pub text: String,
}
