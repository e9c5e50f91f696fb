//! The identity of a source tree: enough to tell whether two receipts are about the same code.

use std::{
    ffi::OsStr,
    fs, io,
    os::unix::{ffi::OsStrExt, fs::PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use xshell::{Shell, cmd};

use crate::files;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Identity {
    /// Covers each source file's path, executable bit and bytes. A checkout and an archive of the
    /// same files agree on it.
    pub(crate) tree_sha256: String,
    pub(crate) file_count: usize,
    pub(crate) cargo_lock_sha256: String,
    /// This and what follows is null in a source archive.
    pub(crate) commit: Option<String>,
    /// Also null on a detached head.
    pub(crate) branch: Option<String>,
    pub(crate) dirty: Option<bool>,
    pub(crate) diff_sha256: Option<String>,
    pub(crate) untracked_sha256: Option<String>,
}

impl Identity {
    /// `outputs` are absolute paths that the caller writes itself, and that are not source.
    pub(crate) fn take(root: &Path, outputs: &[PathBuf]) -> Result<Self> {
        let is_source =
            |path: &PathBuf| !outputs.iter().any(|out| root.join(path).starts_with(out));
        let sources: Vec<_> = list(root)?.into_iter().filter(is_source).collect();
        let (tree_sha256, file_count) = hash_files(root, &sources)?;
        let mut identity = Self {
            tree_sha256,
            file_count,
            cargo_lock_sha256: files::sha256(&files::read(&root.join("Cargo.lock"))?),
            commit: None,
            branch: None,
            dirty: None,
            diff_sha256: None,
            untracked_sha256: None,
        };
        if let Some(git) = Checkout::open(root) {
            let diff = git.output("diff HEAD --binary --no-color --no-ext-diff --no-textconv")?;
            let mut untracked = git.files("--others")?;
            untracked.retain(is_source);
            identity.dirty = Some(!diff.is_empty() || !untracked.is_empty());
            identity.diff_sha256 = Some(files::sha256(&diff));
            identity.untracked_sha256 = Some(hash_files(root, &untracked)?.0);
            identity.branch = git.line("symbolic-ref --quiet --short HEAD");
            identity.commit = Some(git.commit);
        }
        Ok(identity)
    }

    pub(crate) fn describe(&self) -> String {
        let tree = format!("tree {:.12}", self.tree_sha256);
        let Some(commit) = &self.commit else { return format!("{tree}, no git") };
        let branch = self.branch.as_deref().unwrap_or("a detached head");
        let changes = if self.dirty == Some(true) { " with uncommitted changes" } else { "" };
        format!("{commit:.12} on {branch}{changes}, {tree}")
    }
}

/// A git checkout with a commit, whose top is the workspace's root.
pub(crate) struct Checkout {
    shell: Shell,
    pub(crate) commit: String,
}

impl Checkout {
    /// An archive unpacked inside some other repository does not take that one's identity.
    pub(crate) fn open(root: &Path) -> Option<Self> {
        if !root.join(".git").exists() {
            return None;
        }
        let shell = Shell::new().ok()?;
        shell.change_dir(root);
        let checkout = Self { shell, commit: String::new() };
        Some(Self { commit: checkout.line("rev-parse --verify HEAD")?, ..checkout })
    }

    fn output(&self, arguments: &str) -> Result<Vec<u8>> {
        let arguments = arguments.split(' ');
        Ok(cmd!(self.shell, "git --no-optional-locks {arguments...}").output()?.stdout)
    }

    fn line(&self, arguments: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.output(arguments).ok()?).trim().to_owned())
    }

    fn files(&self, which: &str) -> Result<Vec<PathBuf>> {
        let names = self.output(&format!("ls-files -z --exclude-standard {which}"))?;
        let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        Ok(names.map(|name| OsStr::from_bytes(name).into()).collect())
    }
}

/// Copies the source files, and nothing that was built from them.
pub(crate) fn copy(root: &Path, destination: &Path) -> Result<()> {
    for name in list(root)? {
        let (from, to) = (root.join(&name), destination.join(&name));
        if from.is_file() {
            fs::create_dir_all(to.parent().unwrap_or(destination))?;
            fs::copy(&from, to).with_context(|| format!("cannot copy {}", from.display()))?;
        }
    }
    Ok(())
}

/// The files that are, or would be, under version control, relative to `root`.
fn list(root: &Path) -> Result<Vec<PathBuf>> {
    if let Some(git) = Checkout::open(root) {
        return git.files("--cached --others");
    }
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).git_ignore(true).require_git(false);
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").build();
    entries.map(|entry| Ok(entry?.path().strip_prefix(root)?.to_path_buf())).collect()
}

/// Gives one hash for the files among `paths`, and their number.
fn hash_files(root: &Path, paths: &[PathBuf]) -> Result<(String, usize)> {
    let mut paths = paths.to_vec();
    paths.sort();
    paths.dedup();
    let (mut hash, mut count) = (Sha256::new(), 0);
    for path in paths {
        let entry = read_entry(&root.join(&path));
        let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
        if let Some((kind, content)) = entry {
            hash.update(path.as_os_str().as_bytes());
            hash.update(format!("\0{kind}\0{}\0", content.len()));
            hash.update(content);
            count += 1;
        }
    }
    Ok((hex::encode(hash.finalize()), count))
}

/// What git would store for `path`: nothing for a folder or a deleted file.
fn read_entry(path: &Path) -> io::Result<Option<(&'static str, Vec<u8>)>> {
    let metadata = match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        metadata => metadata?,
    };
    Ok(if metadata.is_symlink() {
        Some(("link", fs::read_link(path)?.as_os_str().as_bytes().to_vec()))
    } else if metadata.is_file() {
        let executable = metadata.permissions().mode() & 0o100 != 0;
        Some((if executable { "program" } else { "file" }, fs::read(path)?))
    } else {
        None
    })
}
