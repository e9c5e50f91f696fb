//! Replaces one file with its verified repair, or leaves it as it is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use pagegate_contract::FinalizationReason;

use crate::check::Verified;
use crate::project::{FindError, Found, Project};

const TEMPORARY_PREFIX: &str = ".pagegate-";
const TEMPORARY_SUFFIX: &str = ".tmp";

#[derive(Debug, thiserror::Error)]
pub(crate) enum CommitError {
    #[error("the file changed while it was being repaired")]
    Conflict,
    #[error("{step}: {source}")]
    Failed { step: &'static str, source: io::Error },
}

impl CommitError {
    pub(crate) fn reason(&self) -> FinalizationReason {
        match self {
            Self::Conflict => FinalizationReason::CommitConflict,
            Self::Failed { .. } => FinalizationReason::CommitFailed,
        }
    }
}

/// What the file on disk holds.
enum State {
    Original(Found),
    /// Pages that share a broken script arrive at the same repair, and one of them is first.
    AlreadyRepaired,
}

/// Puts `verified` in the place of a file that must still hold `original`.
pub(crate) fn commit(
    project: &Project,
    original: &[u8],
    verified: &Verified<'_>,
) -> Result<(), CommitError> {
    let State::Original(found) = compare(project, original, verified)? else { return Ok(()) };
    let path = project.path_of(verified.real());
    let folder = path.parent().expect("a file's path has a folder");
    let current = project.open(&found).map_err(|_| CommitError::Conflict)?;
    // A rename needs no right to the file, but a file is made read-only to stay as it is.
    #[cfg(unix)]
    rustix::fs::access(&path, rustix::fs::Access::WRITE_OK)
        .map_err(|errno| failed("the file is not writable")(errno.into()))?;

    let mut temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .tempfile_in(folder)
        .map_err(failed("cannot create a temporary file beside it"))?;
    let file = temporary.as_file_mut();
    // The lock only tells `remove_stale_temporaries` that this one is in use.
    file.try_lock().ok();
    file.write_all(verified.bytes()).map_err(failed("cannot write the temporary file"))?;
    copy_access(&current, file).map_err(failed("cannot keep its owner and permissions"))?;
    file.sync_all().map_err(failed("cannot sync the temporary file"))?;
    drop(current);

    if let State::Original(_) = compare(project, original, verified)? {
        temporary.persist(&path).map_err(|error| failed("cannot replace it")(error.error))?;
        // The repair is in place, so this cannot fail the commit. Not every system syncs folders.
        File::open(folder).and_then(|folder| folder.sync_all()).ok();
    }
    Ok(())
}

fn compare(
    project: &Project,
    original: &[u8],
    verified: &Verified<'_>,
) -> Result<State, CommitError> {
    let lost = |error| match error {
        FindError::Io(error) if error.kind() != io::ErrorKind::NotFound => {
            failed("cannot read it again")(error)
        }
        _ => CommitError::Conflict,
    };
    let found = project.find(verified.real()).map_err(lost)?;
    if found.real != verified.real() {
        return Err(CommitError::Conflict);
    }
    let most = original.len().max(verified.bytes().len()) as u64;
    match project.read(&found, most).map_err(lost)? {
        bytes if bytes == original => Ok(State::Original(found)),
        bytes if bytes == verified.bytes() => Ok(State::AlreadyRepaired),
        _ => Err(CommitError::Conflict),
    }
}

fn failed(step: &'static str) -> impl Fn(io::Error) -> CommitError {
    move |source| CommitError::Failed { step, source }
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

/// Removes the temporary files that killed commits left in `folder` and below it, and passes over
/// what it cannot remove. Files of commits under way stay, as do dot-folders and `node_modules`.
pub fn remove_stale_temporaries(folder: impl AsRef<Path>) {
    let mut folders = vec![folder.as_ref().to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let name = name.to_string_lossy();
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() && !name.starts_with('.') && name != "node_modules" {
                folders.push(path);
            } else if kind.is_file()
                && name.starts_with(TEMPORARY_PREFIX)
                && name.ends_with(TEMPORARY_SUFFIX)
                && File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
            {
                fs::remove_file(path).ok();
            }
        }
    }
}
