//! Lists a project's pages and scripts, and finds the pages that load a script.

use std::{
    collections::BTreeSet,
    fs::{self, Metadata},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::mpsc,
    time::{Duration, Instant, SystemTime},
};

use ignore::{WalkBuilder, WalkState};
use pagegate_gate::{Candidate, is_code_file, is_page_file};
use pagegate_syntax::SourceFile;
use rayon::prelude::*;

use super::digest;

/// An agent may be started in a home folder, and must not wait for all of it.
const MAX_WALK_TIME: Duration = Duration::from_secs(2);

/// The pages and scripts under some folders, but for those that are hidden or ignored.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub(crate) files: Vec<Sighting>,
}

/// A file at one moment.
#[derive(Debug)]
pub(crate) struct Sighting {
    pub(crate) path: PathBuf,
    /// Stays the same when the file is only renamed.
    pub(crate) identity: u64,
    /// Differs after any write, even one that restores the modification time.
    pub(crate) stamp: u64,
    pub(crate) modified: SystemTime,
    /// When it was last written, renamed or copied here.
    pub(crate) changed: SystemTime,
}

impl Survey {
    pub(crate) fn of(folders: &[PathBuf]) -> Self {
        let deadline = Instant::now() + MAX_WALK_TIME;
        let (sender, receiver) = mpsc::channel();
        for folder in folders {
            let mut walk = WalkBuilder::new(folder);
            // As in `pagegate check`: outside a repository, a .gitignore counts all the same.
            walk.require_git(folder.ancestors().any(|folder| folder.join(".git").exists()))
                .add_custom_ignore_filename(".pagegateignore")
                .filter_entry(|entry| entry.file_name() != "node_modules");
            walk.build_parallel().run(|| {
                Box::new(|entry| {
                    if let Some(file) = entry.ok().and_then(|it| Sighting::of(it.into_path())) {
                        sender.send(file).ok();
                    }
                    if Instant::now() < deadline { WalkState::Continue } else { WalkState::Quit }
                })
            });
        }
        Self { files: receiver.try_iter().collect() }
    }

    pub(crate) fn pages(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path()).filter(|path| is_page(path))
    }
}

impl Sighting {
    /// `None` unless `path` is a page or a script.
    pub(crate) fn of(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        if !is_page_file(&name) && !is_code_file(&name) {
            return None;
        }
        let metadata = fs::metadata(&path).ok().filter(Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        let changed = SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
        let identity = digest((metadata.ino(), metadata.len(), modified));
        Some(Self { stamp: digest((&path, identity, changed)), path, identity, modified, changed })
    }
}

pub(crate) fn is_page(path: &Path) -> bool {
    is_page_file(&path.to_string_lossy())
}

/// Those of `pages` with a tag that loads one of `scripts`. A page over `max_bytes` is not read.
pub(crate) fn pages_loading<'a>(
    scripts: &BTreeSet<&Path>,
    pages: &[&'a Path],
    max_bytes: u64,
    candidate: &(dyn Fn(&Path) -> Candidate + Sync),
) -> Vec<&'a Path> {
    let may_name_one = name_filter(scripts);
    let scripts: BTreeSet<_> = scripts.iter().filter_map(|it| it.canonicalize().ok()).collect();
    let loads_one = |page: &Path| {
        fs::metadata(page).ok().filter(|it| it.is_file() && it.len() <= max_bytes)?;
        let bytes = fs::read(page).ok().filter(|bytes| may_name_one(bytes))?;
        let file = SourceFile::page(page.to_string_lossy(), bytes);
        let address = |path: &str| match path.strip_prefix('/') {
            Some(from_root) => Some(candidate(page).root()?.join(from_root)),
            None => Some(page.with_file_name(path)),
        };
        let mut loaded =
            file.loads().iter().filter_map(|it| address(&it.path)?.canonicalize().ok());
        loaded.find(|script| scripts.contains(script))
    };
    pages.par_iter().copied().filter(|page| loads_one(page).is_some()).collect()
}

/// Spares parsing the pages that cannot name any of `scripts`. It passes all where the search would
/// cost more, or where a name might be spelt otherwise: with escapes, or in UTF-16.
fn name_filter(scripts: &BTreeSet<&Path>) -> impl Fn(&[u8]) -> bool + Sync {
    const MAX_NAMES: usize = 16;
    let is_plain =
        |name: &&[u8]| name.iter().all(|it| it.is_ascii_alphanumeric() || b"._-".contains(it));
    let names = scripts.iter().map(|it| Some(it.file_name()?.as_encoded_bytes()).filter(is_plain));
    let names = names.collect::<Option<Vec<_>>>().filter(|names| names.len() <= MAX_NAMES);
    move |page| {
        let is_named = |name: &&[u8]| memchr::memmem::find(page, name).is_some();
        names.as_ref().is_none_or(|names| names.iter().any(is_named) || page.contains(&0))
    }
}
