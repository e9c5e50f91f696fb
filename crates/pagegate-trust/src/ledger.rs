//! Which text of a config is in force.

use std::path::Path;

use pagegate_gate::with_real_folder;

use crate::{Held, Watch, hold::Hold, snapshot::text_of, store::Shelf};

/// The user's holds, and the watches over agents that are at work, as they were when it was opened.
#[derive(Debug)]
pub struct Ledger {
    pub(crate) holds: Vec<Hold>,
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
        let text = self.held_text(&config).or_else(|| {
            let watches = self.watches.iter();
            watches.filter(|watch| watch.covers(&config)).find_map(|watch| watch.undo(&config))
        })?;
        Some(InForce { held: Held::new(config, text.is_some()), text })
    }

    pub(crate) fn text_in_force(&self, config: &Path) -> Option<String> {
        self.overrule(config).map_or_else(|| text_of(config), |it| it.text)
    }

    fn held_text(&self, config: &Path) -> Option<Option<String>> {
        let hold = self.holds.iter().find(|hold| hold.is_on(config))?;
        if hold.before == text_of(config) {
            // The change is undone, so the next one may be a person's.
            hold.lift().ok();
            return None;
        }
        Some(hold.before.clone())
    }
}
