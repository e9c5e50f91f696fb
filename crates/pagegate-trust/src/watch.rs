//! The watch over one agent's work.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use crate::{
    Changes, Held, Ledger, Scope,
    hold::Hold,
    snapshot::{Snapshot, text_of},
    store::{self, Shelf},
};

/// A watch that nobody has ended is settled by a later one, this long after its work.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);
const RESTING_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// It is stored from the start, so that it outlasts whoever began it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Watch {
    name: String,
    pub(crate) snapshot: Snapshot,
    pace: Pace,
    /// When its file was last touched; `None` while the work is known to go on.
    #[serde(skip)]
    heard_at: Option<SystemTime>,
    #[serde(skip)]
    lock: Option<File>,
    /// The folders that were made to store it, the innermost first.
    #[serde(skip)]
    made: Vec<PathBuf>,
}

/// How to tell when work ended that was broken off without a word.
#[derive(Debug, Serialize, Deserialize)]
pub struct Pace {
    /// How long the agent may go on after it was last heard of.
    pub silence: Duration,
    /// A file that it writes as it works.
    pub transcript: Option<OsString>,
}

impl Watch {
    /// Notes what is in force. It guards nothing until it is stored.
    pub fn begin(name: &str, scope: Scope<'_>, pace: Pace) -> Self {
        Self::clear_up();
        let ledger = Ledger::open();
        let snapshot = Snapshot::take(scope, |config| ledger.text_in_force(config));
        Self { name: name.to_owned(), snapshot, pace, heard_at: None, lock: None, made: Vec::new() }
    }

    /// The watch of this name, if its agent was at work when it was last heard of.
    pub fn unfinished(name: &str) -> Option<Self> {
        Self::read(&Shelf::Working.file(name).ok()?)
    }

    /// The watch of this name, whose agent is at work now, in `tops` too.
    pub fn resume(name: &str, tops: &[PathBuf]) -> Option<Self> {
        let working = Shelf::Working.file(name).ok()?;
        fs::rename(Shelf::Resting.file(name).ok()?, &working).ok();
        File::options().write(true).open(&working).ok()?.set_modified(SystemTime::now()).ok();
        let mut watch = Self { heard_at: None, ..Self::read(&working)? };
        if watch.snapshot.extend_to(tops) {
            watch.store_working().ok();
        }
        Some(watch)
    }

    pub fn store_working(&self) -> io::Result<()> {
        self.store(Shelf::Working).map(drop)
    }

    /// Stores it for an agent that waits for a prompt.
    pub fn store_resting(&self) -> io::Result<()> {
        self.store(Shelf::Resting).map(drop)
    }

    /// Stores it for work that goes on as long as this value lives.
    pub fn store_locked(&mut self) -> io::Result<()> {
        let shelf = Shelf::Working.folder()?;
        self.made = shelf.ancestors().take_while(|it| !it.exists()).map(Path::to_owned).collect();
        // The end of another watch may take the folder away just then.
        let file = self.store(Shelf::Working).or_else(|_| self.store(Shelf::Working))?;
        // Where files cannot be locked, the pace still tells.
        file.lock().ok();
        self.lock = Some(file);
        Ok(())
    }

    /// Holds every config that the agent has changed so far. `inner` are the project's folders.
    pub fn settle(&self, inner: &[PathBuf]) -> Changes {
        let snapshot = &self.snapshot;
        let tops = snapshot.tops();
        let scope = Scope { tops: &tops, inner, named: snapshot.named() };
        let (hidden, more) = snapshot.ignores.hidden_since(scope, |file| snapshot.predates(file));
        let hiding_places = Scope { inner: &more, ..scope };
        let configs = scope.configs().chain(hiding_places.configs());
        let configs: BTreeSet<_> = configs.chain(snapshot.config_paths()).collect();
        let hold = |config: PathBuf| Some(place_hold(&config, self.undo(&config)?));
        Changes { held: configs.into_iter().filter_map(hold).collect(), hidden }
    }

    /// Holds a config that the agent's own tool wrote, which needs no watch to be known.
    pub fn hold_written(watch: Option<&Self>, config: &Path) -> Option<Held> {
        let before = match watch.filter(|watch| watch.covers(config)) {
            Some(watch) => watch.undo(config)?,
            None => Ledger::open().overrule(config).and_then(|it| it.text),
        };
        (before != text_of(config)).then(|| place_hold(config, before))
    }

    /// Removes it from the store. Work that changed no config leaves nothing behind.
    pub fn end(self) {
        Shelf::Working.file(&self.name).and_then(fs::remove_file).ok();
        self.made.iter().try_for_each(fs::remove_dir).ok();
    }

    pub(crate) fn all(shelf: Shelf) -> impl Iterator<Item = Self> {
        shelf.files().filter_map(|file| Self::read(&file))
    }

    pub(crate) fn began_at(&self) -> SystemTime {
        self.snapshot.taken_at
    }

    pub(crate) fn covers(&self, config: &Path) -> bool {
        self.snapshot.covers(config)
    }

    /// Whether a living process keeps it.
    pub(crate) fn is_kept(&self) -> bool {
        self.heard_at.is_none()
    }

    /// The text that was in force, if the agent has changed the config.
    pub(crate) fn undo(&self, config: &Path) -> Option<Option<String>> {
        self.snapshot.undo(config, self.ended_by())
    }

    /// Stores a change that is no sign of life.
    pub(crate) fn store_again(&self, shelf: Shelf) -> io::Result<()> {
        self.store(shelf)?.set_modified(self.heard_at.unwrap_or_else(SystemTime::now))
    }

    fn ended_by(&self) -> SystemTime {
        let transcript = self.pace.transcript.as_ref();
        let written = transcript.and_then(|file| fs::metadata(file).ok()?.modified().ok());
        let heard_at =
            self.heard_at.map_or_else(SystemTime::now, |at| at.max(written.unwrap_or(at)));
        heard_at.checked_add(self.pace.silence).unwrap_or(heard_at + RESTING_FOR)
    }

    fn read(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        let is_locked = matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        let heard_at = file.metadata().ok()?.modified().ok().filter(|_| !is_locked);
        Some(Self { heard_at, ..store::read(path)? })
    }

    fn store(&self, shelf: Shelf) -> io::Result<File> {
        let file = store::write_private(&shelf.file(&self.name)?, &serde_json::to_vec(self)?)?;
        let other = if shelf == Shelf::Working { Shelf::Resting } else { Shelf::Working };
        fs::remove_file(other.file(&self.name)?).ok();
        Ok(file)
    }

    /// No agent promises to say that its work has ended.
    fn clear_up() {
        let is_past = |time: SystemTime, age| time.elapsed().is_ok_and(|it| it > age);
        for watch in Self::all(Shelf::Working).filter(|it| is_past(it.ended_by(), ABANDONED_AFTER))
        {
            watch.settle(&Scope::folders_under(&watch.snapshot.tops()));
            watch.end();
        }
        for file in Shelf::Resting.files() {
            if file.metadata().and_then(|it| it.modified()).is_ok_and(|at| is_past(at, RESTING_FOR))
            {
                fs::remove_file(file).ok();
            }
        }
    }
}

fn place_hold(config: &Path, before: Option<String>) -> Held {
    let held = Held::new(config.to_owned(), before.is_some());
    held.failing_with(Hold::place(config, before).err())
}
