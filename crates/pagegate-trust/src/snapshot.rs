//! The config and ignore files around a project, at one moment.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_gate::FileStamp;
use serde::{Deserialize, Serialize};

use crate::{
    files::{CONFIG_NAME, folders_around, text_of},
    ignores::Ignores,
    notice::Hidden,
};

/// The coarsest file systems round times to two seconds.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// Where an agent works. All paths are free of symbolic links, but for a file's own name.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// The project's folders.
    pub tops: &'a [PathBuf],
    /// Further places where a config bears on the work, such as one that was named.
    pub configs: &'a [PathBuf],
}

/// Paths are `OsString`s, because a `PathBuf` that is not UTF-8 cannot be serialized.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) taken_at: SystemTime,
    tops: BTreeSet<OsString>,
    further: BTreeSet<OsString>,
    /// What was in force, which may not be what was on disk.
    configs: Vec<(OsString, Option<String>)>,
    ignores: Ignores,
}

impl Snapshot {
    pub(crate) fn take(scope: Scope<'_>, in_force: impl Fn(&Path) -> Option<String>) -> Self {
        let folders = folders_around(scope.tops);
        let mut snapshot = Self {
            taken_at: SystemTime::now(),
            tops: scope.tops.iter().map(Into::into).collect(),
            further: scope.configs.iter().map(Into::into).collect(),
            configs: Vec::new(),
            ignores: Ignores::read(scope.tops, &folders),
        };
        snapshot.note(snapshot.places(&folders), in_force);
        snapshot
    }

    /// Covers `scope` too, and says whether that is more. Of the configs there, those that have
    /// not changed since the work began are noted.
    pub(crate) fn extend_to(
        &mut self,
        scope: Scope<'_>,
        in_force: impl Fn(&Path) -> Option<String>,
    ) -> bool {
        let is_new = |top: &&PathBuf| !self.tops.iter().any(|known| top.starts_with(known));
        let tops: Vec<_> = scope.tops.iter().filter(is_new).cloned().collect();
        let further: Vec<_> = scope.configs.iter().filter(|it| !self.covers(it)).cloned().collect();
        let is_more = !tops.is_empty() || !further.is_empty();
        let found = folders_around(&tops).into_iter().map(|folder| folder.join(CONFIG_NAME));
        let old = found.chain(further.clone()).filter(|it| !self.covers(it) && self.predates(it));
        self.note(old.collect(), in_force);
        self.tops.extend(tops.into_iter().map(Into::into));
        self.further.extend(further.into_iter().map(Into::into));
        is_more
    }

    /// Every place where a config is or was, and the pages that ignore files have hidden since.
    pub(crate) fn look_again(&self) -> (BTreeSet<PathBuf>, Vec<Hidden>) {
        let tops: Vec<_> = self.tops.iter().map(PathBuf::from).collect();
        let folders = folders_around(&tops);
        let ignores = Ignores::read(&tops, &folders);
        (self.places(&folders), self.ignores.hidden_by(ignores, &tops, |file| self.predates(file)))
    }

    pub(crate) fn covers(&self, config: &Path) -> bool {
        let folder = config.parent().filter(|_| config.ends_with(CONFIG_NAME));
        let bears_on = |top: &OsString| {
            folder.is_some_and(|it| it.starts_with(top) || Path::new(top).starts_with(it))
        };
        self.further.contains(config.as_os_str()) || self.tops.iter().any(bears_on)
    }

    /// Makes `text` what was in force.
    pub(crate) fn set(&mut self, config: &Path, text: Option<String>) {
        self.configs.retain(|(path, _)| path != config);
        self.configs.push((config.into(), text));
    }

    /// The text that was in force, if the config is now another and may have changed by `until`.
    pub(crate) fn undo(&self, config: &Path, until: SystemTime) -> Option<Option<String>> {
        let noted = self.configs.iter().find(|(path, _)| path == config).map(|(_, text)| text);
        let now = text_of(config);
        let is_same = match noted {
            Some(before) => *before == now || !config.parent()?.exists(),
            None => now.is_none() || self.predates(config) || self.is_checked_out(config, &now),
        };
        // Nothing tells when a file was deleted.
        (!is_same && changed_at(config).is_none_or(|it| it <= until))
            .then(|| noted.cloned().flatten())
    }

    fn places(&self, folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let known =
            self.configs.iter().map(|(path, _)| path).chain(&self.further).map(PathBuf::from);
        folders.iter().map(|folder| folder.join(CONFIG_NAME)).chain(known).collect()
    }

    fn note(&mut self, configs: BTreeSet<PathBuf>, in_force: impl Fn(&Path) -> Option<String>) {
        let texts = configs.into_iter().map(|path| (in_force(&path), path));
        let present = texts.filter(|(text, path)| text.is_some() || path.exists());
        self.configs.extend(present.map(|(text, path)| (path.into(), text)));
    }

    /// A walk passes over some folders, so a file that was not noted may have been there.
    fn predates(&self, file: &Path) -> bool {
        changed_at(file).is_some_and(|changed| changed < self.taken_at - CLOCK_STEP)
    }

    /// A new git worktree comes with its copy of the project's config.
    fn is_checked_out(&self, config: &Path, text: &Option<String>) -> bool {
        let place = place_in_checkout(config).filter(|(top, _)| top.join(".git").is_file());
        place.is_some_and(|(_, inside)| {
            let is_twin =
                |path| place_in_checkout(Path::new(path)).is_some_and(|it| it.1 == inside);
            self.configs.iter().any(|(path, was)| was == text && is_twin(path))
        })
    }
}

/// The top of the git checkout that holds `file`, and the path from there.
fn place_in_checkout(file: &Path) -> Option<(&Path, &Path)> {
    let top = file.ancestors().find(|folder| folder.join(".git").exists())?;
    Some((top, file.strip_prefix(top).ok()?))
}

/// When a file, or the link to it, last changed.
fn changed_at(file: &Path) -> Option<SystemTime> {
    let times = [file.symlink_metadata(), file.metadata()].into_iter().flatten();
    times.map(|it| FileStamp::from(&it).changed).max()
}
