//! Replaces one file with its verified repair, or leaves it as it is.

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use pagegate_core::{CommitError, Destination, FileError, Files, Found, Verified};

use crate::access::{copy_access, ensure_writable};
use crate::project::Project;
use crate::{Candidate, temporary};

impl Destination for Candidate {
    fn may_change(&self, real: &Path) -> bool {
        self.repairable.as_ref().is_none_or(|paths| paths.contains(real))
    }

    /// A file in memory is committed by being handed back in the report.
    fn commit(&self, verified: &Verified<'_>) -> Result<(), CommitError> {
        if self.project.holds(verified.real()) {
            Ok(())
        } else if self.project.holds(self.entry()) {
            Err(failed("nothing on disk may be changed")("the page was not read from disk"))
        } else {
            replace(&self.project, verified)
        }
    }
}

/// What the file on disk holds.
enum State {
    Original(Found),
    /// Pages that share a broken script arrive at the same repair, and one of them is first.
    AlreadyRepaired,
}

fn replace(project: &Project, verified: &Verified<'_>) -> Result<(), CommitError> {
    let State::Original(found) = compare(project, verified)? else { return Ok(()) };
    let path = project.path_of(verified.real());
    let folder = path.parent().expect("a file's path has a folder");
    let current = project.open(&found).map_err(|_| CommitError::Conflict)?;
    ensure_writable(&path).map_err(failed("the file is not writable"))?;

    temporary::sweep_in_passing(folder);
    let mut temporary =
        temporary::create_in(folder).map_err(failed("cannot create a temporary file beside it"))?;
    temporary
        .as_file_mut()
        .write_all(verified.repaired())
        .map_err(failed("cannot write the temporary file"))?;
    copy_access((&path, &current), (temporary.path(), temporary.as_file()))
        .map_err(failed("cannot keep its owner and permissions"))?;
    temporary.as_file().sync_all().map_err(failed("cannot sync the temporary file"))?;
    drop(current);

    if let State::Original(_) = compare(project, verified)? {
        temporary.persist(&path).map_err(|error| failed("cannot replace it")(error.error))?;
        // The repair is in place, so this cannot fail the commit. Not every system syncs folders.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
    }
    Ok(())
}

fn compare(project: &Project, verified: &Verified<'_>) -> Result<State, CommitError> {
    let original = verified.original();
    let lost = |error| match error {
        FileError::Unreadable(cause) => failed("cannot read it again")(cause),
        _ => CommitError::Conflict,
    };
    let found = project.find(verified.real()).map_err(lost)?;
    if found.real != verified.real() {
        return Err(CommitError::Conflict);
    }
    let most = original.len().max(verified.repaired().len()) as u64;
    match project.read(&found, most).map_err(lost)? {
        bytes if bytes == original => Ok(State::Original(found)),
        bytes if bytes == verified.repaired() => Ok(State::AlreadyRepaired),
        _ => Err(CommitError::Conflict),
    }
}

fn failed<E: Display>(step: &'static str) -> impl Fn(E) -> CommitError {
    move |cause| CommitError::Failed(format!("{step}: {cause}"))
}
