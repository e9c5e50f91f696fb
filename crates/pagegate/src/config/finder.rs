//! Which config counts for a folder.

use std::{
    collections::HashMap,
    fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result};
use pagegate_gate::with_real_folder;
use pagegate_render::harmless;
use pagegate_trust::{CONFIG_NAME, Held, InForce, Ledger};

use super::{Config, LevelArg};

/// Reads each config once, and as it was before an agent changed it.
pub(crate) struct Finder {
    /// The config that was named, else the one nearest to the command's own folder, else defaults.
    pub(crate) main: Arc<Config>,
    is_named: bool,
    level: LevelArg,
    ledger: Ledger,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    nearest: HashMap<PathBuf, Option<Arc<Config>>>,
    held: Vec<Held>,
}

impl Finder {
    /// `folder` is absolute.
    pub(crate) fn new(named: Option<&Path>, level: LevelArg, folder: &Path) -> Result<Self> {
        let mut finder = Self {
            main: Arc::new(Config::default().at_level(level)),
            is_named: named.is_some(),
            level,
            ledger: Ledger::open(),
            found: Mutex::default(),
        };
        let mut found = Found::default();
        let main = match named {
            Some(file) => finder.read(&Self::locate(file)?, &mut found)?,
            None => finder.nearest(folder, &mut found)?,
        };
        finder.main = main.unwrap_or(finder.main);
        Ok(Self { found: found.into(), ..finder })
    }

    /// A named config's path, as the ledger knows it.
    pub(crate) fn locate(file: &Path) -> io::Result<PathBuf> {
        Ok(with_real_folder(&path::absolute(file)?))
    }

    /// A page has the settings nearest to it, so that it gets one verdict however it is named.
    pub(crate) fn for_folder(&self, folder: &Path) -> Result<Arc<Config>> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = if self.is_named { None } else { self.nearest(folder, &mut found)? };
        Ok(nearest.unwrap_or_else(|| self.main.clone()))
    }

    /// Tells the user of each config so far that does not count as it is on disk.
    pub(crate) fn announce_holds(&self) {
        let here = std::env::current_dir().unwrap_or_default();
        for held in &self.found.lock().unwrap_or_else(PoisonError::into_inner).held {
            writeln!(io::stderr(), "pagegate: {}", harmless(&held.notice(&here))).ok();
        }
    }

    fn nearest(&self, folder: &Path, found: &mut Found) -> Result<Option<Arc<Config>>> {
        if let Some(known) = found.nearest.get(folder) {
            return Ok(known.clone());
        }
        let nearest = match (self.read(&folder.join(CONFIG_NAME), found)?, folder.parent()) {
            (None, Some(parent)) => self.nearest(parent, found)?,
            (here, _) => here,
        };
        found.nearest.insert(folder.to_owned(), nearest.clone());
        Ok(nearest)
    }

    fn read(&self, file: &Path, found: &mut Found) -> Result<Option<Arc<Config>>> {
        let mut failure = format!("cannot use {}", file.display());
        let bytes = match self.ledger.overrule(file) {
            Some(InForce { text, held }) => {
                failure = format!("{}. As it was before, {failure}", held.notice(Path::new("")));
                found.held.push(held);
                text.map(|text| Ok(text.into_bytes()))
            }
            None => (self.is_named || file.is_file()).then(|| fs::read(file)),
        };
        let parse = |bytes: io::Result<_>| Config::parse(bytes?, file, self.is_named);
        let config = bytes.map(parse).transpose().context(failure)?;
        Ok(config.map(|config| Arc::new(config.at_level(self.level))))
    }
}
