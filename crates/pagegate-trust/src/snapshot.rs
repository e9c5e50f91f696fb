//! The config and ignore files around a project, at one moment.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_gate::FileStamp;
use serde::{Deserialize, Serialize};

use crate::{
    CONFIG_NAME,
    ignores::{Ignores, quick_walk},
};

/// The coarsest file systems round times to two seconds.
const CLOCK_STEP: Duration = Duration::from_secs(2);

/// Where an agent works. All paths are free of symbolic links, but for a file's own name.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// The project's folders.
    pub tops: &'a [PathBuf],
    /// The folders that a walk found under them.
    pub inner: &'a [PathBuf],
    /// A config that was named, and so may be anywhere.
    pub named: Option<&'a Path>,
}

/// Paths are `OsString`s, because a `PathBuf` that is not UTF-8 cannot be serialized.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) taken_at: SystemTime,
    tops: BTreeSet<OsString>,
    named: Option<OsString>,
    /// What was in force, which may not be what was on disk.
    configs: Vec<(OsString, Option<String>)>,
    pub(crate) ignores: Ignores,
}

impl Scope<'_> {
    /// The `inner` folders, for a caller that makes no walk of its own.
    pub fn folders_under(tops: &[PathBuf]) -> Vec<PathBuf> {
        quick_walk().run_in_each(tops, |_| None::<()>).folders
    }

    /// Every folder whose files bear on the project.
    pub(crate) fn folders(&self) -> BTreeSet<&Path> {
        let above = self.tops.iter().flat_map(|top| top.ancestors());
        above.chain(self.inner.iter().map(PathBuf::as_path)).collect()
    }

    /// Every place where a config could be.
    pub(crate) fn configs(&self) -> impl Iterator<Item = PathBuf> {
        let found = self.folders().into_iter().map(|folder| folder.join(CONFIG_NAME));
        found.chain(self.named.map(Path::to_owned))
    }
}

impl Snapshot {
    pub(crate) fn take(scope: Scope<'_>, in_force: impl Fn(&Path) -> Option<String>) -> Self {
        let note = |path: PathBuf| {
            let text = in_force(&path);
            (text.is_some() || path.exists()).then(|| (path.into(), text))
        };
        Self {
            taken_at: SystemTime::now(),
            tops: scope.tops.iter().map(Into::into).collect(),
            named: scope.named.map(Into::into),
            configs: scope.configs().filter_map(note).collect(),
            ignores: Ignores::read(scope),
        }
    }

    pub(crate) fn tops(&self) -> Vec<PathBuf> {
        self.tops.iter().map(Into::into).collect()
    }

    pub(crate) fn named(&self) -> Option<&Path> {
        self.named.as_deref().map(Path::new)
    }

    pub(crate) fn config_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.configs.iter().map(|(path, _)| path.into())
    }

    /// Says whether any of `tops` is new.
    pub(crate) fn extend_to(&mut self, tops: &[PathBuf]) -> bool {
        let count = self.tops.len();
        self.tops.extend(tops.iter().map(Into::into));
        self.tops.len() > count
    }

    pub(crate) fn covers(&self, config: &Path) -> bool {
        let folder = config.parent().filter(|_| config.ends_with(CONFIG_NAME));
        let bears_on = |top: &OsString| {
            folder.is_some_and(|it| it.starts_with(top) || Path::new(top).starts_with(it))
        };
        self.named() == Some(config) || self.tops.iter().any(bears_on)
    }

    /// Makes `text` what was in force.
    pub(crate) fn set(&mut self, config: &Path, text: Option<String>) {
        self.configs.retain(|(path, _)| path != config);
        self.configs.push((config.into(), text));
    }

    /// The text that was in force, if the config is now another and was changed by `until`.
    pub(crate) fn undo(&self, config: &Path, until: SystemTime) -> Option<Option<String>> {
        let noted = self.configs.iter().find(|(path, _)| path == config).map(|(_, text)| text);
        let (now, changed) = (text_of(config), changed_at(config)?);
        let is_same = match noted {
            Some(before) => *before == now,
            None => now.is_none() || self.predates(config) || self.is_checked_out(config, &now),
        };
        (!is_same && changed <= until).then(|| noted.cloned().flatten())
    }

    /// A walk passes over some folders, so a file that was not noted may have been there.
    pub(crate) fn predates(&self, file: &Path) -> bool {
        changed_at(file).is_some_and(|changed| changed < self.taken_at - CLOCK_STEP)
    }

    /// A new git worktree comes with its copy of the project's config.
    fn is_checked_out(&self, config: &Path, text: &Option<String>) -> bool {
        let worktree = config.ancestors().find(|folder| folder.join(".git").is_file());
        let Some(inside) = worktree.and_then(|top| config.strip_prefix(top).ok()) else {
            return false;
        };
        self.configs.iter().any(|(path, was)| was == text && Path::new(path).ends_with(inside))
    }
}

/// `None` unless there is a regular file that can be read.
pub(crate) fn text_of(file: &Path) -> Option<String> {
    let bytes = file.is_file().then(|| fs::read(file).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// When a file or the link to it last changed. For one that is gone, its folder tells.
fn changed_at(file: &Path) -> Option<SystemTime> {
    let times = [file.symlink_metadata(), file.metadata()].into_iter().flatten();
    let latest = times.map(|it| FileStamp::from(&it).changed).max();
    latest.or_else(|| file.parent()?.metadata().ok()?.modified().ok())
}
