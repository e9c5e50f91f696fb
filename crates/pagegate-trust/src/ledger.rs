//! Which text of a config is in force, and the steps of a watch that depend on that.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use pagegate_gate::with_real_folder;

use crate::{
    files::text_of,
    hold::Hold,
    notice::{Changes, Held},
    snapshot::{Scope, Snapshot},
    store::Shelf,
    watch::{Pace, Watch},
};

/// A watch that nobody has ended is settled by a later one, this long after its work.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);
const RESTING_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The user's holds, and the watches over agents that are at work, as they were when it was opened.
#[derive(Debug)]
pub struct Ledger {
    holds: Vec<Hold>,
    /// The oldest first, since a younger one may have begun after the change.
    watches: Vec<Watch>,
}

/// What counts in the place of a config that an agent has changed.
#[derive(Debug)]
pub struct InForce {
    /// `None` if there is to be no such file.
    pub text: Option<String>,
    pub held: Held,
}

impl Ledger {
    pub fn open() -> Self {
        let mut watches: Vec<_> = Watch::all(Shelf::Working).collect();
        watches.sort_unstable_by_key(Watch::began_at);
        Self { holds: Hold::all(), watches }
    }

    /// `None` if what is on disk at the absolute path `config` counts, be it a file or none.
    pub fn overrule(&self, config: &Path) -> Option<InForce> {
        if self.holds.is_empty() && self.watches.is_empty() {
            return None;
        }
        let config = with_real_folder(config);
        if let Some(text) = held_text(&self.holds, &config) {
            return Some(InForce { held: Held::new(config, text.is_some()), text });
        }
        let mut over = self.watches.iter().filter(|watch| watch.covers(&config));
        let text = over.find_map(|watch| watch.undo(&config))?;
        // The watch may never be ended, and a later edit would hide when this one was made.
        Some(InForce { held: place_hold(&config, text.clone()), text })
    }

    /// Notes what is in force. The watch guards nothing until it is stored.
    pub fn begin_watch(name: &str, scope: Scope<'_>, pace: Pace) -> Watch {
        let ledger = Self::open().cleared_up();
        Watch::new(name, Snapshot::take(scope, |config| ledger.text_in_force(config)), pace)
    }

    /// Has a watch cover `scope` too.
    pub fn extend_watch(watch: &mut Watch, scope: Scope<'_>) {
        if watch.snapshot.extend_to(scope, |config| Self::open().text_in_force(config)) {
            watch.store_working().ok();
        }
    }

    /// Holds every config that the agent has changed so far.
    pub fn settle(watch: &Watch) -> Changes {
        let ((configs, hidden), holds) = (watch.snapshot.look_again(), Hold::all());
        let hold = |config: PathBuf| {
            let before = held_text(&holds, &config).or_else(|| watch.undo(&config))?;
            Some(place_hold(&config, before))
        };
        Changes { held: configs.into_iter().filter_map(hold).collect(), hidden }
    }

    /// Holds a config that the agent's own tool wrote, which needs no watch to be known.
    pub fn hold_written(watch: Option<&Watch>, config: &Path) -> Option<Held> {
        match Self::open().overrule(config) {
            Some(in_force) => Some(in_force.held),
            None => (watch.is_none() && config.exists()).then(|| place_hold(config, None)),
        }
    }

    fn text_in_force(&self, config: &Path) -> Option<String> {
        self.overrule(config).map_or_else(|| text_of(config), |it| it.text)
    }

    /// No agent promises to say that its work has ended.
    fn cleared_up(mut self) -> Self {
        let is_past = |time: SystemTime, age| time.elapsed().is_ok_and(|it| it > age);
        for watch in self.watches.extract_if(.., |it| is_past(it.ended_by(), ABANDONED_AFTER)) {
            Self::settle(&watch);
            watch.end();
            self.holds = Hold::all();
        }
        for file in Shelf::Resting.files() {
            if file.metadata().and_then(|it| it.modified()).is_ok_and(|at| is_past(at, RESTING_FOR))
            {
                fs::remove_file(file).ok();
            }
        }
        self
    }
}

fn held_text(holds: &[Hold], config: &Path) -> Option<Option<String>> {
    let hold = holds.iter().find(|hold| hold.is_on(config))?;
    if hold.before == text_of(config) {
        // The change is undone, so the next one may be a person's.
        hold.lift().ok();
        return None;
    }
    hold.follow(config).ok();
    Some(hold.before.clone())
}

fn place_hold(config: &Path, before: Option<String>) -> Held {
    let held = Held::new(config.to_owned(), before.is_some());
    held.failing_with(Hold::place(config, before).err())
}
