//! The project as it was when the work began.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{FileState, Survey, digest, is_page};

/// The coarsest file systems round times to two seconds.
const CLOCK_STEP: Duration = Duration::from_secs(2);
/// How far back the work is taken to reach when nothing tells its start.
const RECENT: Duration = Duration::from_secs(10 * 60);
/// How long a prompt may wait for pages to be checked. The rest are checked at the next one.
const MAX_CHECK_TIME: Duration = Duration::from_secs(1);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// A file that has not changed since is untouched, whether or not it was seen.
    since: SystemTime,
    /// The stamp of each file that was seen; `None` if the start of the work was missed.
    stamps: Option<HashSet<u64>>,
    /// By the digest of the page's path.
    broken: HashMap<u64, BrokenPage>,
}

#[derive(Debug, Serialize, Deserialize)]
struct BrokenPage {
    identity: u64,
    faults: Vec<u64>,
}

impl Baseline {
    /// Stands in when no hook saw the work begin. The work is taken to have begun with the
    /// transcript, else with the first write that a hook saw, else a few minutes ago.
    pub(crate) fn estimate(transcript: Option<&Path>, first_write: Option<SystemTime>) -> Self {
        let created = transcript.and_then(|file| fs::metadata(file).ok()?.created().ok());
        let since = created.into_iter().chain(first_write).min();
        let since = since.unwrap_or_else(|| SystemTime::now() - RECENT);
        Self { since, stamps: None, broken: HashMap::new() }
    }

    /// A fresh worktree's files are all new, so one that equals its untouched `twin` is untouched.
    pub(crate) fn is_touched(
        &self,
        file: &FileState,
        twin: impl FnOnce() -> Option<PathBuf>,
    ) -> bool {
        let is_copy_of = |twin: FileState| {
            !self.has_changed(&twin) && fs::read(&twin.path).ok() == fs::read(&file.path).ok()
        };
        self.has_changed(file) && !twin().and_then(|it| FileState::of(&it)).is_some_and(is_copy_of)
    }

    fn has_changed(&self, file: &FileState) -> bool {
        match &self.stamps {
            Some(stamps) => !stamps.contains(&file.stamp) && file.changed >= self.since,
            None => file.modified >= self.since,
        }
    }

    /// Whether the page was checked as it now is, so that a fault which it did not have is new.
    pub(crate) fn knows(&self, page: &Path) -> bool {
        let stamps = self.stamps.as_ref();
        stamps.zip(FileState::of(page)).is_some_and(|(stamps, page)| stamps.contains(&page.stamp))
    }

    /// Whether the page had this fault before the work, under its name or one that it was moved from.
    pub(crate) fn had_fault(&self, page: &Path, fault: u64) -> bool {
        let before_move = || {
            let identity = FileState::of(page)?.identity;
            self.broken.values().find(|it| it.identity == identity)
        };
        let before = self.broken.get(&digest(page)).or_else(before_move);
        before.is_some_and(|page| page.faults.contains(&fault))
    }

    /// The baseline as of `survey`. Only pages that changed since this one are checked again.
    ///
    /// `loaders` gives the pages that load some scripts, and `faults` those of a page.
    pub(crate) fn advance(
        mut self,
        survey: &Survey,
        loaders: impl FnOnce(&BTreeSet<&Path>) -> Vec<PathBuf>,
        faults: impl Fn(&Path) -> Vec<u64> + Sync,
    ) -> Self {
        let deadline = Instant::now() + MAX_CHECK_TIME;
        let seen = self.stamps.take().unwrap_or_default();
        let is_new = |file: &&FileState| !seen.contains(&file.stamp);
        let scripts = survey.files.iter().filter(is_new).map(|file| file.path.as_path());
        let scripts = scripts.filter(|path| !is_page(path) && !seen.is_empty()).collect();
        let loaders: HashSet<_> = loaders(&scripts).into_iter().collect();

        let pages = survey.files.iter().filter(|file| is_page(&file.path));
        let mut stale: Vec<_> =
            pages.filter(|it| is_new(it) || loaders.contains(&it.path)).collect();
        // The agent is likeliest to go on with the newest, so time must not run out on those.
        stale.sort_unstable_by_key(|page| std::cmp::Reverse(page.changed));
        let in_time = |page: &FileState| (Instant::now() < deadline).then(|| faults(&page.path));
        let checked: Vec<_> = stale.into_iter().par_bridge().map(|it| (it, in_time(it))).collect();

        let mut stamps: HashSet<_> = survey.files.iter().map(|file| file.stamp).collect();
        let present: HashSet<_> = survey.pages().map(digest).collect();
        self.broken.retain(|page, _| present.contains(page));
        let since = SystemTime::now() - CLOCK_STEP;
        for (page, faults) in checked {
            self.broken.remove(&digest(&page.path));
            match faults {
                Some(faults) if faults.is_empty() => {}
                Some(faults) => {
                    let broken = BrokenPage { identity: page.identity, faults };
                    self.broken.insert(digest(&page.path), broken);
                }
                // Without its stamp it is checked next time, and its age keeps it untouched.
                None if page.changed < since => _ = stamps.remove(&page.stamp),
                None => {}
            }
        }
        Self { since, stamps: Some(stamps), broken: self.broken }
    }
}
