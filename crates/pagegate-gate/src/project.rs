//! Where a candidate's files come from, and the rule that none comes from outside the root.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// A folder, files in memory, or files in memory in front of a folder.
#[derive(Debug, Clone, Default)]
pub(crate) struct Project {
    root: Option<PathBuf>,
    held: HashMap<PathBuf, Vec<u8>>,
}

/// A regular file inside the project.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    /// From the root, with no link in it, so that two names of one file are equal here.
    pub(crate) real: PathBuf,
    pub(crate) size: u64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum FindError {
    #[error("it lies outside the project root")]
    Outside,
    #[error("it is not a regular file")]
    NotRegular,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Project {
    pub(crate) fn on_disk(root: PathBuf) -> Self {
        Self { root: Some(root), held: HashMap::new() }
    }

    pub(crate) fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub(crate) fn hold(&mut self, path: &Path, bytes: Vec<u8>) {
        if let Some(inside) = self.inside(path) {
            self.held.insert(inside, bytes);
        }
    }

    pub(crate) fn holds(&self, real: &Path) -> bool {
        self.held.contains_key(real)
    }

    /// `path` as plain names from the root; `None` if it leaves the root.
    pub(crate) fn inside(&self, path: &Path) -> Option<PathBuf> {
        let is_plain = path.components().all(|it| matches!(it, Component::Normal(_)));
        match &self.root {
            Some(root) if !is_plain => {
                let root = root.canonicalize().ok()?;
                normalize(with_real_folder(&root.join(path)).strip_prefix(&root).ok()?)
            }
            _ => normalize(path),
        }
    }

    /// What reports call the file at `path`: the same on every system.
    pub(crate) fn name(&self, path: &Path) -> String {
        let inside = self.inside(path);
        inside.as_deref().unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub(crate) fn find(&self, path: &Path) -> Result<Found, FindError> {
        let inside = self.inside(path).ok_or(FindError::Outside)?;
        if let Some(bytes) = self.held.get(&inside) {
            return Ok(Found { real: inside, size: bytes.len() as u64 });
        }
        let root = self.root().ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let (real, metadata) = follow_links(root, inside)?;
        // Opening a pipe may wait for ever, and opening a device may have effects.
        if !metadata.is_file() {
            return Err(FindError::NotRegular);
        }
        Ok(Found { real, size: metadata.len() })
    }

    /// The file's bytes, but no more than `most + 1`, since it may have grown since it was found.
    pub(crate) fn read(&self, found: &Found, most: u64) -> Result<Vec<u8>, FindError> {
        if let Some(bytes) = self.held.get(&found.real) {
            return Ok(bytes.clone());
        }
        let mut bytes = Vec::with_capacity(found.size.min(most) as usize + 1);
        self.open(found)?.take(most.saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Opens a file on disk for reading, unless a link or a pipe has taken its place.
    pub(crate) fn open(&self, found: &Found) -> Result<File, FindError> {
        let mut options = File::options();
        #[cfg(unix)]
        {
            use rustix::fs::OFlags;
            let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
            std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags.bits() as i32);
        }
        let file = options.read(true).open(self.path_of(&found.real))?;
        if file.metadata()?.is_file() { Ok(file) } else { Err(FindError::NotRegular) }
    }

    pub(crate) fn path_of(&self, real: &Path) -> PathBuf {
        // The dot keeps a parent on the path when the root is empty.
        Path::new(".").join(self.root().unwrap_or(Path::new(""))).join(real)
    }
}

/// Resolves the links in `inside`. Most paths have none, and cost one call for each name.
fn follow_links(root: &Path, inside: PathBuf) -> Result<(PathBuf, Metadata), FindError> {
    let mut path = root.to_owned();
    let mut last = None;
    for name in &inside {
        path.push(name);
        let metadata = fs::symlink_metadata(&path)?;
        if metadata.is_symlink() {
            let target = root.join(&inside).canonicalize()?;
            let real = target.strip_prefix(root.canonicalize()?).map_err(|_| FindError::Outside)?;
            return Ok((real.to_owned(), fs::symlink_metadata(&target)?));
        }
        last = Some(metadata);
    }
    Ok((inside, last.ok_or(FindError::NotRegular)?))
}

/// Resolves `.` and `..` by name alone, as a URL does; `None` if the path climbs above its start.
pub(crate) fn normalize(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir if !plain.pop() => return None,
            Component::Prefix(_) => return None,
            Component::ParentDir | Component::CurDir | Component::RootDir => {}
        }
    }
    Some(plain)
}

/// `path` with the links in its folder resolved. The file itself may be a link, or be missing.
pub(crate) fn with_real_folder(path: &Path) -> PathBuf {
    let real = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| path.to_owned())
}
