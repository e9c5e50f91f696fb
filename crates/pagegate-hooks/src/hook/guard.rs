//! Keeps the agent from changing the settings by which its pages are judged.

use std::{path::PathBuf, time::Duration};

use pagegate_trust::{CONFIG_NAME, Changes, Pace, Scope, Watch};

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
        if let Kind::Begin(cause @ (Cause::NewSession | Cause::Prompt)) = self.event.kind {
            self.watch = Watch::unfinished(name);
            self.revealed = self.changes();
            return self.restart_watch(cause == Cause::Prompt);
        }
        self.watch = Watch::resume(name, &self.session.folders);
        if let Kind::Wrote { files, .. } = &self.event.kind {
            let is_config =
                |it: &&PathBuf| it.ends_with(CONFIG_NAME) || self.named_config.as_ref() == Some(it);
            let hold = |config: &PathBuf| Watch::hold_written(self.watch.as_ref(), config);
            self.revealed.held = files.iter().filter(is_config).filter_map(hold).collect();
        }
    }

    /// Holds the configs that the agent has changed, and finds the pages that it has hidden.
    pub(super) fn changes(&self) -> Changes {
        self.watch.as_ref().map(|it| it.settle(&self.survey().folders)).unwrap_or_default()
    }

    pub(super) fn restart_watch(&mut self, is_working: bool) {
        let (tops, inner) = (&self.session.folders, &self.survey().folders);
        let scope = Scope { tops, inner, named: self.named_config.as_deref() };
        let transcript = self.event.transcript.clone().map(Into::into);
        let watch = Watch::begin(&self.session.name, scope, Pace { silence: SILENCE, transcript });
        self.keep(if is_working { watch.store_working() } else { watch.store_resting() });
    }

    pub(super) fn notices(&self, changes: &Changes) -> Option<String> {
        notes(changes.notices(self.event.folder()))
    }

    /// For the model, which may have been asked to make the change.
    pub(super) fn config_notes(&self) -> Option<String> {
        Some(self.notices(&self.revealed)? + ". Tell the user.")
    }
}
