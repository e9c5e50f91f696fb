//! The Runs that are queued or running.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use pagegate_contract::api::Run;
use pagegate_run::{Control, Controls, DaemonSettings};
use tokio::sync::watch;

use crate::{prompt::Prompt, queue::Queue, store::RunKey, token::Token, tool::ToolAttempts};

/// The Runs that have no terminal yet. Their events are in the store, not here.
pub(crate) struct LiveRuns(Mutex<Roster>);

pub(crate) struct Roster {
    pub(crate) by_id: HashMap<String, Arc<LiveRun>>,
    pub(crate) queue: Queue<(Arc<LiveRun>, Controls, Prompt)>,
    pub(crate) is_closed: bool,
}

pub(crate) struct LiveRun {
    pub(crate) key: RunKey,
    /// As it was admitted.
    pub(crate) run: Run,
    pub(crate) entry_file: Option<PathBuf>,
    pub(crate) tool_token: Token,
    pub(crate) folder: PathBuf,
    pub(crate) control: Control,
    /// Held for the whole of a check, so that one agent has one at a time.
    pub(crate) tool_attempts: tokio::sync::Mutex<ToolAttempts>,
    /// Signals each stored event, and turns true after the last.
    pub(crate) ended: watch::Sender<bool>,
}

impl LiveRuns {
    pub(crate) fn new(settings: &DaemonSettings) -> Self {
        let queue = Queue::new(settings);
        Self(Mutex::new(Roster { by_id: HashMap::new(), queue, is_closed: false }))
    }

    pub(crate) fn get(&self, id: &str) -> Option<Arc<LiveRun>> {
        self.lock().by_id.get(id).cloned()
    }

    pub(crate) fn with_tool_token(&self, offered: &str) -> Option<Arc<LiveRun>> {
        self.lock().by_id.values().find(|live| live.tool_token.matches(offered)).cloned()
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Roster> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl LiveRun {
    pub(crate) async fn until_ended(&self) {
        let _ = self.ended.subscribe().wait_for(|ended| *ended).await;
    }
}
