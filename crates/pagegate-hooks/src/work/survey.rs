//! Lists a project's pages and scripts.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use pagegate_gate::{FileStamp, Walk, is_code_file, is_page_file};

use super::digest;

/// An agent may be started in a home folder, and must not wait for all of it.
const MAX_WALK_TIME: Duration = Duration::from_secs(2);

/// The pages and scripts under some folders, but for those that are hidden or ignored.
#[derive(Debug)]
pub(crate) struct Survey {
    pub(crate) files: Vec<FileState>,
}

/// A file at one moment.
#[derive(Debug)]
pub(crate) struct FileState {
    pub(crate) path: PathBuf,
    /// Stays the same when the file is only renamed.
    pub(crate) identity: u64,
    /// Differs after any write, even one that restores the modification time.
    pub(crate) stamp: u64,
    pub(crate) modified: SystemTime,
    /// When it was last written, renamed or copied here.
    pub(crate) changed: SystemTime,
}

impl Survey {
    pub(crate) fn of(folders: &[PathBuf]) -> Self {
        let walk = Walk::default().reading_ignore_files(true).until(Instant::now() + MAX_WALK_TIME);
        let is_hidden = |path: &Path| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        let visible = |path: &Path| FileState::of(path).filter(|_| !is_hidden(path));
        Self { files: walk.run_in_each(folders, visible).files }
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path()).filter(|path| is_page(path))
    }
}

impl FileState {
    /// `None` unless `path` is a page or a script.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        if !is_page_file(&name) && !is_code_file(&name) {
            return None;
        }
        let FileStamp { inode, size, modified, changed } = FileStamp::of(path)?;
        let identity = digest((inode, size, modified));
        let stamp = digest((path, identity, changed));
        Some(Self { path: path.to_owned(), identity, stamp, modified, changed })
    }
}

pub(crate) fn is_page(path: &Path) -> bool {
    is_page_file(&path.to_string_lossy())
}
