//! What CDNs have answered, kept on disk for all of the user's projects.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// An address with no version means another file after a release.
const FRESH_FOR: Duration = Duration::from_secs(24 * 3600);
/// Past this, the oldest files go.
const MOST_BYTES: u64 = 512 << 20;

/// What a CDN has at an address.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    File {
        content_type: String,
        #[serde(skip)]
        body: Vec<u8>,
    },
    /// The `Location` as it was sent.
    Moved(String),
    Gone,
}

/// The entry, and whether it is still fresh.
pub(super) fn read(url: &str) -> Option<(Entry, bool)> {
    let path = path_of(url)?;
    let age = fs::metadata(&path).ok()?.modified().ok()?.elapsed().unwrap_or_default();
    let mut bytes = fs::read(path).ok()?;
    let head = bytes.iter().position(|byte| *byte == b'\n')?;
    let mut entry = serde_json::from_slice(&bytes[..head]).ok()?;
    if let Entry::File { body, .. } = &mut entry {
        bytes.drain(..=head);
        *body = bytes;
    }
    Some((entry, age < FRESH_FOR))
}

/// A file is a line of JSON and then the body. It is there whole, or not at all.
pub(super) fn write(url: &str, entry: &Entry) -> io::Result<()> {
    let path = path_of(url).ok_or(io::ErrorKind::NotFound)?;
    let folder = path.parent().expect("it is in the cache");
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(file, "{}", serde_json::to_string(entry)?)?;
    if let Entry::File { body, .. } = entry {
        file.write_all(body)?;
    }
    file.as_file().sync_data()?;
    file.persist(&path)?;

    let describe = |it: fs::DirEntry| {
        let metadata = it.metadata().ok()?;
        Some((metadata.modified().ok()?, metadata.len().next_multiple_of(4096), it.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.flatten().filter_map(describe).collect();
    files.sort();
    let mut kept = 0;
    for (_, size, path) in files.into_iter().rev() {
        kept += size;
        if kept > MOST_BYTES {
            fs::remove_file(path).ok();
        }
    }
    Ok(())
}

fn path_of(url: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("pagegate/libraries").join(hex::encode(Sha256::digest(url))))
}
