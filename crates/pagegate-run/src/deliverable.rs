//! Which page a Run delivers: the canonical entry and the touched files, from two snapshots.

use std::{
    collections::{BTreeSet, HashMap},
    ffi::{OsStr, OsString},
    path::{Component, Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_contract::api::DeliverableValidation;
use pagegate_gate::{
    Candidate, FileStamp, Gate, Walk, canonical_entry, is_code_file, is_page_file,
};
use serde::{Deserialize, Serialize};

/// What an agent left to be judged. Paths are relative to the project, and are `OsString`
/// because a `PathBuf` that is not UTF-8 cannot be serialized.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Deliverable {
    pub(crate) entry: Option<OsString>,
    /// The pages and scripts that were written or deleted, also under their names without links.
    touched: BTreeSet<OsString>,
    /// Those of them that are scripts in the entry's own folder, and are still there.
    beside_entry: Vec<OsString>,
    /// False if a folder could not be read, so that more may have been touched.
    is_complete: bool,
}

impl Deliverable {
    /// What `check` would judge, and the touched scripts beside the entry.
    pub(crate) fn candidate(&self, root: &Path) -> Option<Candidate> {
        let candidate = Candidate::on_disk(root, self.entry.as_ref()?);
        Some(candidate.with_related(&self.beside_entry).repairing_only(&self.touched))
    }

    /// Whether it is known that no page and no script was written or deleted.
    pub(crate) fn is_untouched(&self) -> bool {
        self.is_complete && self.touched.is_empty()
    }

    /// Whether there is an entry to judge. Without a `gate`, its scripts are not looked for.
    pub(crate) fn validation(&self, root: &Path, gate: Option<&Gate>) -> DeliverableValidation {
        let Some(entry) = &self.entry else { return DeliverableValidation::EntryMissing };
        let has_touched_part = |gate: &Gate| {
            let is_touched = |part: &Path| self.touched.contains(part.as_os_str());
            let candidate = Candidate::on_disk(root, entry);
            gate.outline(&candidate, |it| it.may_have(is_touched)).unwrap_or(true)
        };
        let is_touched = self.touched.contains(entry)
            || (!self.touched.is_empty() && gate.is_some_and(has_touched_part));
        if is_touched || !self.is_complete {
            DeliverableValidation::Valid
        } else {
            DeliverableValidation::EntryNotTouched
        }
    }
}

/// A declared entry in the form that snapshots use, or `None` if it names no file in the project.
pub fn entry_path(declared: &Path) -> Option<PathBuf> {
    let parts = declared.components().filter(|part| *part != Component::CurDir);
    let path: PathBuf = parts.clone().collect();
    let is_inside = parts.into_iter().all(|part| matches!(part, Component::Normal(_)));
    (is_inside && path.file_name().is_some()).then_some(path)
}

/// The state of a project's pages and code files.
#[derive(Debug)]
pub(crate) struct Snapshot {
    root: PathBuf,
    declared_entry: Option<PathBuf>,
    files: HashMap<OsString, FileStamp>,
    is_complete: bool,
}

impl Snapshot {
    pub(crate) fn take(root: &Path, declared_entry: Option<&Path>) -> Self {
        let stamped =
            |path: &Path| Some((path.strip_prefix(root).ok()?.into(), FileStamp::of(path)?));
        let web_file = |path: &Path| is_web_file(path.file_name()?).then(|| stamped(path))?;
        let walked = Walk::default().run(root, web_file);
        let mut files: HashMap<OsString, _> = walked.files.into_iter().collect();
        // The declared entry may be of any kind and lie where the walk does not go.
        if let Some(entry) = declared_entry.filter(|it| !files.contains_key(it.as_os_str())) {
            if let Some(folder) = entry.parent().filter(|it| *it != Path::new("")) {
                files.extend(Walk::default().run(&root.join(folder), web_file).files);
            }
            files.extend(stamped(&root.join(entry)));
        }
        let (root, declared_entry) = (root.to_owned(), declared_entry.map(Path::to_owned));
        Self { root, declared_entry, files, is_complete: walked.failures.is_empty() }
    }

    /// How long to wait until any write is sure to change a stamp. File times move in ticks, and
    /// a write in the tick of the one before it would leave the stamp as it is.
    pub(crate) fn time_until_distinct(&self) -> Duration {
        let since_epoch =
            |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let changes = || self.files.values().map(|stamp| since_epoch(stamp.changed));
        let Some(latest) = changes().max() else { return Duration::ZERO };
        let whole_seconds = changes().all(|time| time.subsec_nanos() == 0);
        let tick = Duration::from_millis(if whole_seconds { 2000 } else { 20 });
        tick.saturating_sub(since_epoch(SystemTime::now()).saturating_sub(latest))
    }

    /// Compares this snapshot with the project as it is now.
    pub(crate) fn deliverable(&self) -> Deliverable {
        let now = Self::take(&self.root, self.declared_entry.as_deref());
        let entry = now.canonical_entry();
        let paths = self.files.keys().chain(now.files.keys());
        let mut touched: BTreeSet<_> =
            paths.filter(|path| self.files.get(*path) != now.files.get(*path)).cloned().collect();
        let is_beside_entry = |path: &&OsString| {
            is_code_file(&path.to_string_lossy())
                && now.files.contains_key(*path)
                && Path::new(path).parent() == entry.and_then(|it| Path::new(it).parent())
        };
        let beside_entry = touched.iter().filter(is_beside_entry).cloned().collect();
        let targets: Vec<_> = touched.iter().filter_map(|path| self.target_of_link(path)).collect();
        touched.extend(targets);
        let is_complete = self.is_complete && now.is_complete;
        Deliverable { entry: entry.map(OsStr::to_owned), touched, beside_entry, is_complete }
    }

    fn target_of_link(&self, path: &OsStr) -> Option<OsString> {
        let target =
            Some(self.root.join(path)).filter(|it| it.is_symlink())?.canonicalize().ok()?;
        Some(target.strip_prefix(&self.root).ok()?.into())
    }

    fn canonical_entry(&self) -> Option<&OsStr> {
        let entry = match &self.declared_entry {
            Some(declared) => self.files.get_key_value(declared.as_os_str()).map(|(path, _)| path),
            None => canonical_entry(self.files.keys()),
        };
        entry.map(OsString::as_os_str)
    }
}

fn is_web_file(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    is_page_file(&name) || is_code_file(&name)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use DeliverableValidation::{EntryMissing, EntryNotTouched, Valid};

    use super::*;

    fn write(root: &Path, paths: &[&str]) {
        for path in paths.iter().map(|path| root.join(path)) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "same").unwrap();
        }
    }

    fn run(
        before: &[&str],
        written: &[&str],
        declared: Option<&str>,
    ) -> (Deliverable, DeliverableValidation) {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), before);
        let snapshot = Snapshot::take(root.path(), declared.map(Path::new));
        std::thread::sleep(snapshot.time_until_distinct());
        write(root.path(), written);
        let found = snapshot.deliverable();
        let validation = found.validation(root.path(), Some(&Gate::default()));
        (found, validation)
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
            let (found, validation) = run(&[], written, declared);
            assert_eq!(found.entry.as_deref(), entry.map(OsStr::new), "{written:?}");
            assert_eq!(validation, if entry.is_some() { Valid } else { EntryMissing });
        }
    }

    #[test]
    fn only_touched_scripts_beside_the_entry_are_related() {
        let written = ["z.ts", "lib/a.js", "style.css", "node_modules/b.js", ".cache/c.js"];
        let (found, validation) = run(&["index.html", "old.js", "z.ts"], &written, None);
        assert_eq!(found.beside_entry, ["z.ts"]);
        assert_eq!(validation, EntryNotTouched);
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
        assert_eq!(snapshot.deliverable().validation(root.path(), None), Valid);
    }

    #[test]
    fn an_entry_is_checked_when_touched_paths_are_not_known() {
        let root = tempfile::tempdir().unwrap();
        write(root.path(), &["index.html"]);
        let snapshot = Snapshot { is_complete: false, ..Snapshot::take(root.path(), None) };
        assert_eq!(snapshot.deliverable().validation(root.path(), None), Valid);
    }
}
