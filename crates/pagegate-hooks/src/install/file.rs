//! Changes a settings file and nothing else about it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use pagegate_gate::copy_access;

/// The file's text, which is empty if there is no file.
pub(super) fn read(path: &Path) -> io::Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        text => text,
    }
}

/// Replaces the file atomically, keeping its permissions, its owner and any link to it.
pub(super) fn write(path: &Path, text: &str) -> io::Result<()> {
    let target = link_target(&std::path::absolute(path)?);
    let folder = target.parent().expect("a file has a folder");
    fs::create_dir_all(folder)?;
    let before = match File::options().write(true).open(&target) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Settings may hold keys, so the copy is at no time easier to read than the original.
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    if before.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut copy = builder.tempfile_in(folder)?;
    if let Some(before) = before {
        copy_access((&target, &before), (copy.path(), copy.as_file()))?;
    }
    copy.write_all(text.as_bytes())?;
    copy.as_file().sync_all()?;
    copy.persist(target)?;
    Ok(())
}

/// Follows links, also to a file that does not exist yet. Reading has already refused a loop.
fn link_target(path: &Path) -> PathBuf {
    fs::read_link(path).map_or(path.to_owned(), |target| link_target(&path.with_file_name(target)))
}
