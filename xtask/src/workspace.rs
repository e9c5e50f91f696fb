//! The source tree that a task works on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::Shell;

/// The nearest folder, from the current one upwards, that has a `Cargo.lock`.
pub(crate) fn root() -> Result<PathBuf> {
    let current = std::env::current_dir().context("cannot read the current folder")?;
    let root = current.ancestors().find(|folder| folder.join("Cargo.lock").is_file());
    root.map(Path::to_path_buf)
        .with_context(|| format!("{} is not inside a Cargo workspace", current.display()))
}

/// A shell whose commands start in the workspace's root.
pub(crate) fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(root()?);
    Ok(shell)
}
