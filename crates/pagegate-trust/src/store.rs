//! The ledger's files: one JSON value each, in the user's state folder, where no sandboxed agent
//! writes. A config may hold keys, so only the user can read them.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shelf {
    Holds,
    /// The watches of agents that are at work, or were when they were last heard of.
    Working,
    /// The watches of agents that wait for a prompt. Only their own hooks read these.
    Resting,
}

impl Shelf {
    pub(crate) fn folder(self) -> io::Result<PathBuf> {
        let state = dirs::state_dir().or_else(dirs::data_local_dir);
        let state = state.ok_or_else(|| io::Error::other("HOME is not set"))?;
        let name = match self {
            Self::Holds => "holds",
            Self::Working => "working",
            Self::Resting => "resting",
        };
        Ok(state.join("pagegate").join("trust").join(name))
    }

    pub(crate) fn file(self, name: &str) -> io::Result<PathBuf> {
        Ok(self.folder()?.join(format!("{name}.json")))
    }

    pub(crate) fn files(self) -> impl Iterator<Item = PathBuf> {
        let entries = self.folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|it| it.extension() == Some("json".as_ref()))
    }
}

/// A file that is damaged is as none.
pub(crate) fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

/// Makes a folder, and those above it, for the user alone.
pub fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// Replaces `file` atomically with one that only the user can read.
pub fn write_private(file: &Path, bytes: &[u8]) -> io::Result<File> {
    let folder = file.parent().expect("a file has a folder");
    make_private_folder(folder)?;
    let mut copy = NamedTempFile::new_in(folder)?;
    copy.write_all(bytes)?;
    Ok(copy.persist(file)?)
}
