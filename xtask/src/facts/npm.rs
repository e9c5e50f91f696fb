//! Fetches and unpacks packages. None of their install scripts run.

use std::{collections::BTreeSet, fs, panic::resume_unwind, path::Path, thread};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;
use xshell::{Shell, cmd};

use super::version::Version;
use crate::files;

const PARALLEL_DOWNLOADS: usize = 4;

/// The name that npm gives a package's archives, and we its table.
pub(super) fn file_stem(package: &str) -> String {
    package.trim_start_matches('@').replace('/', "-")
}

/// Ascending.
pub(super) fn stable_versions(package: &str) -> Result<Vec<Version>> {
    let shell = Shell::new()?;
    let listed = cmd!(shell, "npm view {package} versions --json").read()?;
    let listed: Vec<String> = serde_json::from_str(&listed)
        .with_context(|| format!("npm gave no list of the versions of {package}"))?;
    let versions: BTreeSet<_> = listed.iter().filter_map(|it| Version::parse(it)).collect();
    Ok(versions.into_iter().collect())
}

fn archive_name(package: &str, version: Version) -> String {
    format!("{}-{version}.tgz", file_stem(package))
}

/// Puts the archives that `cache` lacks there.
pub(super) fn download(cache: &Path, package: &str, versions: &[Version]) -> Result<()> {
    let is_missing = |it: &Version| !cache.join(archive_name(package, *it)).exists();
    let missing: Vec<_> = versions.iter().copied().filter(is_missing).collect();
    fs::create_dir_all(cache)?;
    thread::scope(|scope| {
        let shares = missing.chunks(missing.len().div_ceil(PARALLEL_DOWNLOADS).max(1));
        let threads: Vec<_> = shares.map(|it| scope.spawn(|| pack(cache, package, it))).collect();
        threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|it| resume_unwind(it)))
    })
}

fn pack(cache: &Path, package: &str, versions: &[Version]) -> Result<()> {
    // An interrupted download must not leave half an archive in the cache.
    let incoming = TempDir::new_in(cache)?;
    let shell = Shell::new()?;
    shell.change_dir(incoming.path());
    let specs = versions.iter().map(|version| format!("{package}@{version}"));
    cmd!(shell, "npm pack --loglevel=error --ignore-scripts {specs...}").read()?;
    for name in versions.iter().map(|version| archive_name(package, *version)) {
        fs::rename(incoming.path().join(&name), cache.join(&name))?;
    }
    Ok(())
}

/// One version of a package, unpacked until this is dropped: all of them would take many gigabytes.
pub(super) struct Package {
    pub(super) version: Version,
    pub(super) manifest: Value,
    /// Of every file, from the package's root.
    pub(super) paths: BTreeSet<String>,
    folder: TempDir,
}

impl Package {
    pub(super) fn unpack(cache: &Path, package: &str, version: Version) -> Result<Self> {
        download(cache, package, &[version])?;
        let archive = cache.join(archive_name(package, version));
        let folder = tempfile::Builder::new().prefix("unpacked-").tempdir_in(cache)?;
        let (shell, root) = (Shell::new()?, folder.path());
        // GNU tar warns at length of the headers that an old npm wrote.
        cmd!(shell, "tar -xzf {archive} --strip-components=1 -C {root}").ignore_stderr().read()?;

        let mut paths = BTreeSet::new();
        for entry in ignore::WalkBuilder::new(root).standard_filters(false).build() {
            let path = entry?.into_path();
            if path.is_file() {
                paths.insert(path.strip_prefix(root)?.to_string_lossy().into_owned());
            }
        }
        let manifest = files::read_json(&root.join("package.json"))?;
        Ok(Self { version, manifest, paths, folder })
    }

    /// The .js and .mjs files whose path starts with `prefix`.
    pub(super) fn code_in(&self, prefix: &str) -> Vec<&str> {
        let is_code = |path: &&str| path.ends_with(".js") || path.ends_with(".mjs");
        let paths = self.paths.iter().map(String::as_str);
        paths.filter(|path| path.starts_with(prefix)).filter(is_code).collect()
    }

    pub(super) fn read(&self, path: &str) -> Result<String> {
        Ok(String::from_utf8_lossy(&files::read(&self.folder.path().join(path))?).into_owned())
    }

    /// Where Chromium finds a file, if the cache is served.
    pub(super) fn url(&self, path: &str) -> String {
        let folder = self.folder.path().file_name().unwrap_or_default();
        format!("/files/{}/{path}", folder.display())
    }
}
