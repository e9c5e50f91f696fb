//! The core's side of a commit: it hands over a verified file, and writes nothing itself.

use std::path::Path;

/// Where repairs go.
pub trait Destination {
    /// Whether the file with this real path may be changed.
    fn may_change(&self, real: &Path) -> bool;

    /// Puts a repair in place, or leaves the file as it is.
    fn commit(&self, verified: &Verified<'_>) -> Result<(), CommitError>;
}

/// A repaired file with which the whole candidate passed a check. Nothing else can make one.
#[derive(Debug)]
pub struct Verified<'a> {
    pub(crate) real: &'a Path,
    pub(crate) original: &'a [u8],
    pub(crate) repaired: &'a [u8],
}

impl Verified<'_> {
    /// The file's path without links.
    pub fn real(&self) -> &Path {
        self.real
    }

    /// What the file held when it was read, and must still hold.
    pub fn original(&self) -> &[u8] {
        self.original
    }

    /// What it is to hold.
    pub fn repaired(&self) -> &[u8] {
        self.repaired
    }
}

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum CommitError {
    /// It no longer holds what was read.
    #[error("the file changed while it was being repaired")]
    Conflict,
    /// With the step that failed, and its cause.
    #[error("{0}")]
    Failed(String),
}

/// Files in memory are committed by being handed back.
pub(crate) struct InMemory;

impl Destination for InMemory {
    fn may_change(&self, _: &Path) -> bool {
        true
    }

    fn commit(&self, _: &Verified<'_>) -> Result<(), CommitError> {
        Ok(())
    }
}
