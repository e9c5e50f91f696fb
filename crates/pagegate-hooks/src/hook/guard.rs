//! Keeps the agent from changing the settings by which its pages are judged.

use std::{path::PathBuf, time::Duration};

use pagegate_trust::{CONFIG_NAME, Changes, Ledger, Pace, Scope, Watch};

use super::Hook;
use crate::{
    message::notes,
    protocol::{Cause, Kind},
};

/// An agent that is interrupted sends no stop. What changes this long after its last event, and
/// after the last line of its transcript, is taken for the user's.
const SILENCE: Duration = Duration::from_secs(2 * 60);

impl Hook<'_> {
    /// Brings the watch up to date with the event. No config may be read before this.
    pub(super) fn enter_watch(&mut self) {
        let name = &self.session.name;
        if let Kind::Begin(cause) = self.event.kind {
            self.watch = Watch::unfinished(name);
            // A task that ends was at work all along.
            if cause != Cause::Notification || self.watch.is_none() {
                self.revealed = self.changes();
                return self.restart_watch(matches!(cause, Cause::Prompt | Cause::Notification));
            }
        }
        let written =
            if let Kind::Wrote { files, .. } = &self.event.kind { &files[..] } else { &[] };
        self.watch = Watch::resume(name);
        if let Some(watch) = &mut self.watch {
            // The agent's tool may write outside its folders, as through a link.
            let above = written.iter().flat_map(|file| file.ancestors().skip(1));
            let configs: Vec<_> = above.map(|folder| folder.join(CONFIG_NAME)).collect();
            Ledger::extend_watch(watch, Scope { tops: &self.session.folders, configs: &configs });
        }
        let is_config =
            |it: &&PathBuf| it.ends_with(CONFIG_NAME) || self.named_config.as_ref() == Some(it);
        let hold = |config: &PathBuf| Ledger::hold_written(self.watch.as_ref(), config);
        self.revealed.held = written.iter().filter(is_config).filter_map(hold).collect();
    }

    /// Holds the configs that the agent has changed, and finds the pages that it has hidden.
    pub(super) fn changes(&self) -> Changes {
        self.watch.as_ref().map(Ledger::settle).unwrap_or_default()
    }

    pub(super) fn restart_watch(&mut self, is_working: bool) {
        let scope = Scope { tops: &self.session.folders, configs: self.named_config.as_slice() };
        let transcript = self.event.transcript.clone().map(Into::into);
        let watch =
            Ledger::begin_watch(&self.session.name, scope, Pace { silence: SILENCE, transcript });
        self.keep(if is_working { watch.store_working() } else { watch.store_resting() });
    }

    /// The user's terminal is in the project, wherever the agent has gone.
    pub(super) fn notices(&self, changes: &Changes) -> Option<String> {
        notes(changes.notices(self.project()))
    }

    /// For the model, which may have been asked to make the change.
    pub(super) fn config_notes(&self) -> Option<String> {
        Some(self.notices(&self.revealed)? + ". Tell the user.")
    }
}
