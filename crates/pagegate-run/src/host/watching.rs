//! Keeps what an agent writes into a config from counting, in this Run or in a later one.

use std::{io, path::PathBuf, time::Duration};

use pagegate_trust::{Changes, Pace, Scope, Watch};
use tokio::task::spawn_blocking;

/// The watch over one Run's project.
pub(super) struct RunWatch {
    watch: Watch,
    tops: [PathBuf; 1],
}

impl RunWatch {
    /// `longest` is how long the agent could go on if this process were killed.
    pub(super) async fn begin(
        run_id: String,
        folder: PathBuf,
        config: Option<PathBuf>,
        longest: Duration,
    ) -> io::Result<Self> {
        let begin = move || {
            let tops = [folder.canonicalize().unwrap_or(folder)];
            let inner = Scope::folders_under(&tops);
            let scope = Scope { tops: &tops, inner: &inner, named: config.as_deref() };
            let mut watch =
                Watch::begin(&run_id, scope, Pace { silence: longest, transcript: None });
            // The stored watch only serves other processes. The Run's end needs none.
            watch.store_locked().ok();
            Self { watch, tops }
        };
        Ok(spawn_blocking(begin).await?)
    }

    pub(super) async fn end(self) -> Changes {
        let end = move || {
            let changes = self.watch.settle(&Scope::folders_under(&self.tops));
            self.watch.end();
            changes
        };
        spawn_blocking(end).await.unwrap_or_default()
    }
}

/// Ends the watch of a Run whose host was killed, once its processes are gone.
pub async fn end_lost_watch(run_id: String, folder: PathBuf) {
    if let Some(watch) = Watch::unfinished(&run_id) {
        RunWatch { watch, tops: [folder] }.end().await;
    }
}
