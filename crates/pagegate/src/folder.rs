//! A folder that the user named for output.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub(crate) struct Folder(PathBuf);

impl Folder {
    pub(crate) fn make(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    /// Replaces `file` atomically.
    pub(crate) fn write(&self, file: &Path, bytes: &[u8]) -> Result<()> {
        self.replace(file, bytes)
            .with_context(|| format!("cannot write {}", self.0.join(file).display()))
    }

    /// A model chose the name, so no link on the way is followed.
    fn replace(&self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut folder = self.0.clone();
        for name in file.parent().into_iter().flatten() {
            folder.push(name);
            if folder.is_symlink() {
                return Err(io::Error::other(format!("{} is a symbolic link", folder.display())));
            }
        }
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut temporary = builder.prefix(".pagegate-out-").tempfile_in(&folder)?;
        temporary.write_all(bytes)?;
        let path = self.0.join(file);
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.persist(path).map(drop).map_err(|failure| failure.error)
    }
}
