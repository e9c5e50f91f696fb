//! Which page a Run delivers: the canonical entry and the touched files, from two snapshots.

use std::{
    collections::HashMap,
    ffi::{OsStr, OsString},
    fs,
    os::unix::fs::MetadataExt,
    path::{Component, Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_contract::api::DeliverableValidation;
use pagegate_gate::{Candidate, is_code_file, is_page_file};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// What an agent left to be judged. Paths are relative to the project, and are `OsString`
/// because a `PathBuf` that is not UTF-8 cannot be serialized.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Deliverable {
    pub(crate) validation: DeliverableValidation,
    pub(crate) entry: Option<OsString>,
    /// The touched code files, in path order.
    pub(crate) related: Vec<OsString>,
}

impl Deliverable {
    pub(crate) fn candidate(&self, root: &Path) -> Option<Candidate> {
        let candidate = Candidate::on_disk(root, self.entry.as_ref()?);
        Some(candidate.with_related(&self.related).related_only())
    }
}

/// A declared entry in the form that snapshots use, or `None` if it names no file in the project.
pub fn entry_path(declared: &Path) -> Option<PathBuf> {
    let parts = declared.components().filter(|part| *part != Component::CurDir);
    let path: PathBuf = parts.clone().collect();
    let is_inside = parts.into_iter().all(|part| matches!(part, Component::Normal(_)));
    (is_inside && path.file_name().is_some()).then_some(path)
}

/// The state of a project's pages and code files. No other file can be part of a candidate.
#[derive(Debug)]
pub(crate) struct Snapshot {
    root: PathBuf,
    declared_entry: Option<PathBuf>,
    files: HashMap<OsString, Stamp>,
    /// False if a folder could not be read, so that touched paths are not known.
    complete: bool,
}

/// A program can put back a file's size and modification time, but not its change time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    size: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Snapshot {
    pub(crate) fn take(root: &Path, declared_entry: Option<&Path>) -> Self {
        let mut snapshot = Self {
            root: root.to_owned(),
            declared_entry: declared_entry.map(Path::to_owned),
            files: HashMap::new(),
            complete: true,
        };
        let walk = WalkDir::new(root).into_iter().filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped(entry.file_name())
        });
        for entry in walk {
            match entry {
                Ok(entry) if entry.depth() > 0 && is_web_file(entry.file_name()) => {
                    snapshot.add(entry.path().strip_prefix(root).unwrap_or(entry.path()));
                }
                Ok(_) => {}
                Err(_) => snapshot.complete = false,
            }
        }
        // The declared entry may be of any kind and lie where the walk does not go.
        if let Some(entry) = declared_entry {
            snapshot.add(entry);
        }
        snapshot
    }

    fn add(&mut self, path: &Path) {
        match fs::metadata(self.root.join(path)) {
            Ok(file) if file.is_file() => {
                let stamp = Stamp {
                    inode: file.ino(),
                    size: file.size(),
                    modified: (file.mtime(), file.mtime_nsec()),
                    changed: (file.ctime(), file.ctime_nsec()),
                };
                self.files.insert(path.into(), stamp);
            }
            _ => {}
        }
    }

    /// How long to wait until any write is sure to change a stamp. File times move in ticks, and
    /// a write in the tick of the one before it would leave the stamp as it is.
    pub(crate) fn time_until_distinct(&self) -> Duration {
        let Some((seconds, nanoseconds)) = self.files.values().map(|stamp| stamp.changed).max()
        else {
            return Duration::ZERO;
        };
        let whole_seconds = self.files.values().all(|stamp| stamp.changed.1 == 0);
        let tick = Duration::from_millis(if whole_seconds { 2000 } else { 20 });
        let changed = Duration::new(seconds.max(0) as u64, nanoseconds as u32);
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        tick.saturating_sub(now.saturating_sub(changed))
    }

    /// Compares this snapshot with the project as it is now.
    pub(crate) fn deliverable(&self) -> Deliverable {
        let now = Self::take(&self.root, self.declared_entry.as_deref());
        let is_touched = |path: &OsStr| self.files.get(path) != now.files.get(path);
        let entry = now.canonical_entry();
        let validation = match entry {
            None => DeliverableValidation::EntryMissing,
            Some(entry) if self.complete && now.complete && !is_touched(entry) => {
                DeliverableValidation::EntryNotTouched
            }
            Some(_) => DeliverableValidation::Valid,
        };
        let mut related: Vec<_> = (now.files.keys())
            .filter(|path| is_code_file(&path.to_string_lossy()) && is_touched(path))
            .cloned()
            .collect();
        related.sort();
        Deliverable { validation, entry: entry.map(OsStr::to_owned), related }
    }

    fn canonical_entry(&self) -> Option<&OsStr> {
        let existing = |path: &OsStr| self.files.get_key_value(path).map(|(path, _)| &**path);
        if let Some(declared) = &self.declared_entry {
            return existing(declared.as_os_str());
        }
        let pages = || self.files.keys().filter(|path| is_page_file(&path.to_string_lossy()));
        existing("index.html".as_ref())
            .or_else(|| only(pages().filter(|path| Path::new(path).components().count() == 1)))
            .or_else(|| only(pages()))
    }
}

fn only<'a>(mut paths: impl Iterator<Item = &'a OsString>) -> Option<&'a OsStr> {
    paths.next().filter(|_| paths.next().is_none()).map(OsString::as_os_str)
}

fn is_skipped(folder: &OsStr) -> bool {
    folder == "node_modules" || folder.as_encoded_bytes().starts_with(b".")
}

fn is_web_file(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    is_page_file(&name) || is_code_file(&name)
}

#[cfg(test)]
mod tests {
    use DeliverableValidation::{EntryMissing, EntryNotTouched, Valid};

    use super::*;

    fn write(root: &Path, paths: &[&str]) {
        for path in paths.iter().map(|path| root.join(path)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "same").unwrap();
        }
    }

    fn run(before: &[&str], written: &[&str], declared: Option<&str>) -> Deliverable {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), before);
        let snapshot = Snapshot::take(root.path(), declared.map(Path::new));
        std::thread::sleep(snapshot.time_until_distinct());
        write(root.path(), written);
        snapshot.deliverable()
    }

    #[test]
    fn the_canonical_entry() {
        for (written, declared, entry) in [
            (&["index.html", "app.html"][..], Some("app.html"), Some("app.html")),
            (&["index.html"], Some("app.html"), None),
            (&[".out/app.html"], Some(".out/app.html"), Some(".out/app.html")),
            (&["a.html", "index.html", "z.html"], None, Some("index.html")),
            (&["APP.HTM", "sub/index.html"], None, Some("APP.HTM")),
            (&["sub/a.html", ".git/b.html", "x/node_modules/c.html"], None, Some("sub/a.html")),
            (&["a.html", "b.html"], None, None),
            (&["x/a.html", "y/a.html"], None, None),
            (&["index.html/notes.txt"], None, None),
        ] {
            let found = run(&[], written, declared);
            assert_eq!(found.entry.as_deref(), entry.map(OsStr::new), "{written:?}");
            assert_eq!(found.validation, if entry.is_some() { Valid } else { EntryMissing });
        }
    }

    #[test]
    fn only_touched_code_files_are_related() {
        let written = ["z.ts", "lib/a.js", "style.css", "node_modules/b.js", ".cache/c.js"];
        let found = run(&["index.html", "old.js", "z.ts"], &written, None);
        assert_eq!(found.related, ["lib/a.js", "z.ts"]);
        assert_eq!(found.validation, EntryNotTouched);
    }

    #[test]
    fn a_write_that_keeps_size_and_modification_time_is_a_touch() {
        let root = tempfile::tempdir().unwrap();
        let page = root.path().join("index.html");
        fs::write(&page, "good").unwrap();
        let modified = fs::metadata(&page).unwrap().modified().unwrap();
        let snapshot = Snapshot::take(root.path(), None);
        std::thread::sleep(snapshot.time_until_distinct());
        fs::write(&page, "evil").unwrap();
        fs::File::options().write(true).open(&page).unwrap().set_modified(modified).unwrap();
        assert_eq!(snapshot.deliverable().validation, Valid);
    }

    #[test]
    fn an_entry_is_checked_when_touched_paths_are_not_known() {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), &["index.html"]);
        let snapshot = Snapshot { complete: false, ..Snapshot::take(root.path(), None) };
        assert_eq!(snapshot.deliverable().validation, Valid);
    }
}
