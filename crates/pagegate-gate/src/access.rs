//! Who may read and write a file.

use std::fs::File;
use std::io;
use std::path::Path;

/// Gives one open file the owner, permissions and access control list of another. On Windows it
/// keeps the list that it has from its folder.
pub fn copy_access(from: (&Path, &File), to: (&Path, &File)) -> io::Result<()> {
    let metadata = from.1.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        // First, because a change of owner clears the set-id bits.
        let created = to.1.metadata()?;
        if (created.uid(), created.gid()) != (metadata.uid(), metadata.gid()) {
            fchown(to.1, Some(metadata.uid()), Some(metadata.gid()))?;
        }
        copy_attributes(from.1, to.1);
    }
    // macOS keeps the list apart from the attributes. Not each of its file systems has lists.
    #[cfg(target_os = "macos")]
    if let Ok(list) = exacl::getfacl(from.0, None)
        && exacl::getfacl(to.0, None).is_ok_and(|inherited| inherited != list)
    {
        exacl::setfacl(&[to.0], &list, None)?;
    }
    to.1.set_permissions(metadata.permissions())
}

/// On Linux the list is among these, and the folder may have passed one on. The system reserves
/// some others for itself, so a failure is no reason to give up.
#[cfg(unix)]
fn copy_attributes(from: &File, to: &File) {
    use xattr::FileExt;

    for name in to.list_xattr().into_iter().flatten() {
        to.remove_xattr(name).ok();
    }
    for name in from.list_xattr().into_iter().flatten() {
        if let Ok(Some(value)) = from.get_xattr(&name) {
            to.set_xattr(name, &value).ok();
        }
    }
}

/// A rename needs no right to the file, but a file is made read-only to stay as it is.
pub(crate) fn ensure_writable(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?);
    #[cfg(not(unix))]
    File::options().write(true).open(path).map(drop)
}
