//! A Run's message, while the Run is queued. It never enters the store, where a deleted text
//! lingers in free pages and in the log.

use std::{
    io::{self, Seek, Write},
    path::Path,
};

use tempfile::SpooledTempFile;

/// A full queue of longer ones would take gigabytes, so those wait in a file that has no name.
const MOST_IN_MEMORY: usize = 32 << 10;

pub(crate) struct Prompt(SpooledTempFile);

impl Prompt {
    pub(crate) fn keep(text: &str, folder: &Path) -> io::Result<Self> {
        let mut file = SpooledTempFile::new_in(MOST_IN_MEMORY, folder);
        file.write_all(text.as_bytes())?;
        Ok(Self(file))
    }

    pub(crate) fn take(mut self) -> io::Result<String> {
        self.0.rewind()?;
        io::read_to_string(self.0)
    }
}
