//! Reading and hashing files, with errors that name the file.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

/// A file's name and what it held.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileDigest {
    pub(crate) path: String,
    pub(crate) sha256: String,
    pub(crate) bytes: usize,
}

impl FileDigest {
    pub(crate) fn new(path: impl AsRef<Path>, content: &[u8]) -> Self {
        let path = path.as_ref().to_string_lossy().into_owned();
        Self { path, sha256: sha256(content), bytes: content.len() }
    }

    /// Names the file without its folder, which tells of the machine and not of the content.
    pub(crate) fn by_name(path: &Path, content: &[u8]) -> Self {
        Self::new(path.file_name().unwrap_or_default(), content)
    }

    /// Says how `content` differs from what was recorded, if it does.
    pub(crate) fn mismatch(&self, content: &[u8]) -> Option<String> {
        let Self { path, sha256: recorded, bytes } = self;
        let found = sha256(content);
        (!found.eq_ignore_ascii_case(recorded) || content.len() != *bytes).then(|| {
            let size = content.len();
            format!("{path} is {size} bytes, SHA-256 {found}; recorded: {bytes} bytes, {recorded}")
        })
    }
}

pub(crate) fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The text of the file at `path`, less the byte-order mark that some editors add.
pub(crate) fn text<'a>(path: &Path, content: &'a [u8]) -> Result<&'a str> {
    let text = str::from_utf8(content)
        .with_context(|| format!("{} is not UTF-8; save it as UTF-8", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

pub(crate) fn parse_json<T: DeserializeOwned>(path: &Path, content: &[u8]) -> Result<T> {
    serde_json::from_str(text(path, content)?)
        .with_context(|| format!("{} is malformed", path.display()))
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse_json(path, &read(path)?)
}

pub(crate) fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// Writes a file, and makes its folder if need be.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}
