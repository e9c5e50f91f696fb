//! Disk space that is held back, so that Runs can still reach their terminal on a full disk.

use std::{
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::data_dir::private_file;

const RESERVE_BYTES: u64 = 1 << 20;

pub(super) struct Reserve {
    path: PathBuf,
    is_held: bool,
}

impl Reserve {
    pub(super) fn new(data_dir: &Path) -> Self {
        let path = data_dir.join("reserve");
        let is_held = fs::metadata(&path).is_ok_and(|file| file.len() == RESERVE_BYTES);
        Self { path, is_held }
    }

    /// Fails while the disk is full, which is when no new Run should be accepted.
    pub(super) fn hold(&mut self) -> io::Result<()> {
        if !self.is_held {
            let mut file = private_file().open(&self.path)?;
            let written = io::copy(&mut io::repeat(0xA5).take(RESERVE_BYTES), &mut file);
            written.inspect_err(|_| self.release())?;
            self.is_held = true;
        }
        Ok(())
    }

    pub(super) fn release(&mut self) {
        let _ = fs::remove_file(&self.path);
        self.is_held = false;
    }
}
