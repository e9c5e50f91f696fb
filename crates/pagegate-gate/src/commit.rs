//! Replaces one file with its verified repair, or leaves it as it is.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use pagegate_core::{CommitError, Destination, FileError, Files, Found, Verified};

use crate::project::Project;
use crate::{Candidate, Walk};

const TEMPORARY_PREFIX: &str = ".pagegate-";
const TEMPORARY_SUFFIX: &str = ".tmp";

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
    // A rename needs no right to the file, but a file is made read-only to stay as it is.
    #[cfg(unix)]
    rustix::fs::access(&path, rustix::fs::Access::WRITE_OK)
        .map_err(failed("the file is not writable"))?;

    let mut temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .tempfile_in(folder)
        .map_err(failed("cannot create a temporary file beside it"))?;
    let file = temporary.as_file_mut();
    // The lock only tells `remove_stale_temporaries` that this one is in use.
    file.try_lock().ok();
    file.write_all(verified.repaired()).map_err(failed("cannot write the temporary file"))?;
    copy_access(&current, file).map_err(failed("cannot keep its owner and permissions"))?;
    file.sync_all().map_err(failed("cannot sync the temporary file"))?;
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

fn copy_access(from: &File, to: &File) -> io::Result<()> {
    let metadata = from.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        use xattr::FileExt;

        // First, because a change of owner clears the set-id bits.
        let created = to.metadata()?;
        if (created.uid(), created.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(to, Some(metadata.uid()), Some(metadata.gid()))?;
        }
        // Access control lists are extended attributes, and the folder may have passed one on.
        // The system reserves some others for itself, so a failure is no reason to give up.
        for name in to.list_xattr().into_iter().flatten() {
            to.remove_xattr(name).ok();
        }
        for name in from.list_xattr().into_iter().flatten() {
            if let Ok(Some(value)) = from.get_xattr(&name) {
                to.set_xattr(name, &value).ok();
            }
        }
    }
    to.set_permissions(metadata.permissions())
}

/// Removes the temporary files that killed commits left in `folder` and below it, as far as a
/// [`Walk`] goes, and passes over what it cannot remove. Files of commits under way stay.
pub fn remove_stale_temporaries(folder: impl AsRef<Path>) {
    Walk::default().run(folder.as_ref(), remove_if_stale);
}

fn remove_if_stale(path: &Path) -> Option<()> {
    let name = path.file_name()?.to_str()?;
    let is_stale = name.starts_with(TEMPORARY_PREFIX)
        && name.ends_with(TEMPORARY_SUFFIX)
        && fs::symlink_metadata(path).ok()?.is_file()
        && File::open(path).ok()?.try_lock().is_ok();
    is_stale.then(|| fs::remove_file(path).ok())?
}
