//! The data folder: its layout, its lock and its token.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use crate::{Error, token::Token};

pub(crate) const DATABASE: &str = "runs.sqlite";

/// A data folder that this process alone uses. The system drops the lock with the process, however
/// that ends, and no worker inherits it.
pub(crate) struct DataDir {
    path: PathBuf,
    _lock: File,
}

impl DataDir {
    pub(crate) fn lock(path: &Path) -> Result<Self, Error> {
        let mut private = DirBuilder::new();
        private.recursive(true).mode(0o700);
        private.create(path.join("projects")).map_err(Error::at(path))?;
        let path = path.canonicalize().map_err(Error::at(path))?;
        let lock_path = path.join("lock");
        let lock = private_file().open(&lock_path).map_err(Error::at(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path)),
            Err(TryLockError::Error(source)) => Err(Error::File { path: lock_path, source }),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn project(&self, id: &str) -> PathBuf {
        self.path.join("projects").join(id)
    }

    /// Holds the folders of projects while they are being deleted.
    pub(crate) fn trash(&self) -> PathBuf {
        self.path.join("trash")
    }

    pub(crate) fn token_file(&self) -> PathBuf {
        self.path.join("token")
    }

    /// The token outlives a restart, unless others could have read it.
    pub(crate) fn token(&self) -> Result<Token, Error> {
        let path = self.token_file();
        let is_private = fs::symlink_metadata(&path)
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o077 == 0);
        let kept = is_private.then(|| fs::read_to_string(&path).ok()).flatten();
        if let Some(token) = kept.and_then(|text| Token::parse(text.trim())) {
            return Ok(token);
        }
        let token = Token::generate();
        let _ = fs::remove_file(&path);
        let write = || -> io::Result<()> {
            private_file().create_new(true).open(&path)?.write_all(token.expose().as_bytes())
        };
        write().map_err(Error::at(&path))?;
        Ok(token)
    }
}

/// Opens a file for writing, and makes it for its owner alone if it is not there.
pub(crate) fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).create(true).mode(0o600);
    options
}
