//! The one way in which the core reads.

use std::collections::BTreeMap;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use pagegate_contract::Content;

/// A project's files. A path starts at the project's root, and any `..` in it come first.
pub trait Files {
    /// The regular file at `path`.
    fn find(&self, path: &Path) -> Result<Found, FileError>;

    /// The file's bytes, but no more than `most + 1`, since it may have grown since it was found.
    fn read(&self, found: &Found, most: u64) -> Result<Vec<u8>, FileError>;

    /// Where the root lies, if anywhere. Only the names of its folders matter.
    fn root(&self) -> Option<&Path> {
        None
    }

    /// Whether these are all the project's files. If not, one that is missing may still exist.
    fn is_whole(&self) -> bool {
        true
    }

    /// Whether the file was given as text. It is then UTF-8, whatever it or its tag declares.
    fn is_text(&self, _: &Found) -> bool {
        false
    }

    /// Whether there is a file or a folder at `path`.
    fn has(&self, path: &Path) -> bool {
        matches!(self.find(path), Ok(_) | Err(FileError::NotRegular))
    }
}

/// A regular file inside the project.
#[derive(Debug, Clone)]
pub struct Found {
    /// With no link in it, so that two names of one file are equal here.
    pub real: PathBuf,
    pub size: u64,
    /// Equal, in any project, only for one file with the same bytes. It saves reading them again.
    pub version: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("it lies outside the project root")]
    Outside,
    #[error("there is no such file")]
    Missing,
    #[error("it is not a regular file")]
    NotRegular,
    #[error("{0}")]
    Unreadable(String),
}

/// Files that are held in memory.
#[derive(Debug, Clone, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Content>);

impl MemoryFiles {
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.hold(path, Content::Bytes(bytes.into().into()));
    }

    pub fn hold(&mut self, path: impl AsRef<Path>, content: Content) {
        self.0.insert(normalize(path.as_ref()), content);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }
}

impl Files for MemoryFiles {
    /// A page that is given alone says nothing of the files beside it.
    fn is_whole(&self) -> bool {
        self.0.len() > 1
    }

    fn is_text(&self, found: &Found) -> bool {
        self.0.get(&found.real).is_some_and(Content::is_text)
    }

    fn find(&self, path: &Path) -> Result<Found, FileError> {
        if path.starts_with("..") {
            return Err(FileError::Outside);
        }
        // What lies in a folder comes directly after the folder's own path.
        match self.0.range(path.to_owned()..).next() {
            Some((held, content)) if held == path => {
                Ok(Found { real: held.clone(), size: content.bytes().len() as u64, version: None })
            }
            Some((held, _)) if held.starts_with(path) => Err(FileError::NotRegular),
            _ => Err(FileError::Missing),
        }
    }

    fn read(&self, found: &Found, most: u64) -> Result<Vec<u8>, FileError> {
        let bytes = self.0.get(&found.real).ok_or(FileError::Missing)?.bytes();
        Ok(bytes[..(bytes.len() as u64).min(most.saturating_add(1)) as usize].to_vec())
    }
}

/// Resolves `.` and `..` by name alone, as a URL does. A path that climbs above its start keeps
/// its `..`, and one that starts with `/` starts at the project's root.
pub fn normalize(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::Normal(_) | Component::ParentDir => plain.push(component),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    plain
}

/// What reports call the file at `path`: the same on every system.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
