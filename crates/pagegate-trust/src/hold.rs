//! A config that an agent changed, and that nobody has accepted.

use std::{
    ffi::OsString,
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use pagegate_gate::FileStamp;
use serde::{Deserialize, Serialize};

use crate::store::{self, Shelf};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Hold {
    path: OsString,
    /// The text that stays in force; `None` if there was no file.
    pub(crate) before: Option<String>,
    /// Knows the agent's file again after its folder has been renamed.
    identity: Option<Identity>,
    /// A folder that is made anew in the same place is another project.
    folder_created: Option<SystemTime>,
    #[serde(skip)]
    stored_at: PathBuf,
}

/// Inode, size and modification time.
type Identity = (u64, u64, SystemTime);

impl Hold {
    pub(crate) fn all() -> Vec<Self> {
        let read = |file: PathBuf| Some(Self { stored_at: file.clone(), ..store::read(&file)? });
        Shelf::Holds.files().filter_map(read).collect()
    }

    pub(crate) fn place(path: &Path, before: Option<String>) -> io::Result<()> {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(path);
        let hold = Self {
            path: path.into(),
            before,
            identity: identity(path),
            folder_created: folder_created(path),
            stored_at: Shelf::Holds.file(&format!("{name:016x}"))?,
        };
        let write = || store::write_private(&hold.stored_at, &serde_json::to_vec(&hold)?);
        // The end of a watch may take an empty folder away just then.
        write().or_else(|_| write())?.sync_all()
    }

    pub(crate) fn is_on(&self, path: &Path) -> bool {
        (self.path == path && self.folder_created == folder_created(path))
            || (self.identity.is_some() && self.identity == identity(path))
    }

    /// After a rename only the file's identity ties it to this hold, and an edit would change that.
    pub(crate) fn follow(&self, path: &Path) -> io::Result<()> {
        if self.path == path { Ok(()) } else { Self::place(path, self.before.clone()) }
    }

    pub(crate) fn lift(&self) -> io::Result<()> {
        fs::remove_file(&self.stored_at)
    }
}

fn identity(path: &Path) -> Option<Identity> {
    FileStamp::of(path).map(|it| (it.inode, it.size, it.modified))
}

fn folder_created(path: &Path) -> Option<SystemTime> {
    path.parent()?.metadata().ok()?.created().ok()
}
