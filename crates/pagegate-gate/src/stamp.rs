use std::fs::{self, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// A file at one moment. It differs after any write: a program can put back a file's size and
/// modification time, but on Unix not its change time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileStamp {
    /// Its inode, where the system shows one.
    pub inode: u64,
    /// In bytes.
    pub size: u64,
    /// When its content is said to have been written.
    pub modified: SystemTime,
    /// When it was last written, renamed or copied here.
    pub changed: SystemTime,
}

impl FileStamp {
    /// `None` unless `path` leads to a regular file.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().filter(Metadata::is_file).map(|it| Self::from(&it))
    }
}

impl From<&Metadata> for FileStamp {
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            let (seconds, nanoseconds) = (metadata.ctime().max(0), metadata.ctime_nsec());
            let since_epoch = std::time::Duration::new(seconds as u64, nanoseconds as u32);
            (metadata.ino(), SystemTime::UNIX_EPOCH + since_epoch)
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, metadata.created().map_or(modified, |it| it.max(modified)));
        Self { inode, size: metadata.len(), modified, changed }
    }
}
