//! The files in which commits are prepared, and those that killed commits have left.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use crate::Walk;

const PREFIX: &str = ".pagegate-";
const SUFFIX: &str = ".tmp";
const ENTRIES_IN_PASSING: usize = 2_000;
const FOLDERS_REMEMBERED: usize = 256;

/// A new one. It is locked while it lives, which is how a stale one is told from it.
pub(crate) fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        let file = tempfile::Builder::new().prefix(PREFIX).suffix(SUFFIX).tempfile_in(folder)?;
        file.as_file().lock().ok();
        // Another process may have taken it for stale just before the lock.
        if file.path().exists() {
            return Ok(file);
        }
    }
}

/// Removes the temporary files that killed commits left in `folder` and below it, as far as a
/// [`Walk`] goes, and passes over what it cannot remove. Files of commits under way stay.
pub fn remove_stale_temporaries(folder: impl AsRef<Path>) {
    Walk::default().run(folder.as_ref(), remove_if_stale);
}

/// The same for `folder` alone.
pub fn sweep_temporaries(folder: &Path) {
    sweep_first(usize::MAX, folder);
}

/// What every fix does on its way. A folder of many pages is read once and not once for each, and
/// a huge one only in part.
pub(crate) fn sweep_in_passing(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut swept = SWEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if swept.len() >= FOLDERS_REMEMBERED {
        swept.clear();
    }
    if swept.insert(folder.to_owned()) {
        drop(swept);
        sweep_first(ENTRIES_IN_PASSING, folder);
    }
}

fn sweep_first(count: usize, folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(count) {
        remove_if_stale(&entry.path());
    }
}

fn remove_if_stale(path: &Path) -> Option<()> {
    let is_one =
        is_temporary(path.file_name()?.to_str()?) && path.symlink_metadata().ok()?.is_file();
    let file = is_one.then(|| File::open(path).ok())??;
    file.try_lock().ok()?;
    fs::remove_file(path).ok()
}

fn is_temporary(name: &str) -> bool {
    name.starts_with(PREFIX) && name.ends_with(SUFFIX)
}
