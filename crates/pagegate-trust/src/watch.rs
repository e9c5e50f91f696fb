//! The watch over one agent's work, and how it is stored.

use std::{
    ffi::OsString,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use crate::{
    snapshot::Snapshot,
    store::{self, Shelf},
};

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
    pub(crate) fn new(name: &str, snapshot: Snapshot, pace: Pace) -> Self {
        Self { name: name.to_owned(), snapshot, pace, heard_at: None, lock: None, made: Vec::new() }
    }

    /// The watch of this name, if its agent was at work when it was last heard of.
    pub fn unfinished(name: &str) -> Option<Self> {
        Self::read(&Shelf::Working.file(name).ok()?)
    }

    /// The watch of this name, whose agent is at work now.
    pub fn resume(name: &str) -> Option<Self> {
        let working = Shelf::Working.file(name).ok()?;
        if let Ok(resting) = Shelf::Resting.file(name)
            && resting.exists()
        {
            store::make_private_folder(working.parent()?)
                .and_then(|()| fs::rename(resting, &working))
                .ok();
        }
        File::options().write(true).open(&working).ok()?.set_modified(SystemTime::now()).ok();
        Some(Self { heard_at: None, ..Self::read(&working)? })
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

    pub(crate) fn ended_by(&self) -> SystemTime {
        let transcript = self.pace.transcript.as_ref();
        let written = transcript.and_then(|file| fs::metadata(file).ok()?.modified().ok());
        let heard_at =
            self.heard_at.map_or_else(SystemTime::now, |at| at.max(written.unwrap_or(at)));
        heard_at.checked_add(self.pace.silence).unwrap_or(heard_at)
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
}
