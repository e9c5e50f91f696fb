//! Keeps what an agent writes into a config from counting, in this Run or in a later one.

use std::{io, path::PathBuf, time::Duration};

use pagegate_trust::{Changes, Ledger, Pace, Scope, Watch};
use tokio::task::spawn_blocking;

/// `longest` is how long the agent could go on if this process were killed.
pub(super) async fn begin_watch(
    run_id: String,
    folder: PathBuf,
    config: Option<PathBuf>,
    longest: Duration,
) -> io::Result<Watch> {
    let begin = move || {
        let tops = [folder.canonicalize().unwrap_or(folder)];
        let scope = Scope { tops: &tops, configs: config.as_slice() };
        let mut watch =
            Ledger::begin_watch(&run_id, scope, Pace { silence: longest, transcript: None });
        // The stored watch only serves other processes. The Run's end needs none.
        watch.store_locked().ok();
        watch
    };
    Ok(spawn_blocking(begin).await?)
}

pub(super) async fn end_watch(watch: Watch) -> Changes {
    let end = move || {
        let changes = Ledger::settle(&watch);
        watch.end();
        changes
    };
    spawn_blocking(end).await.unwrap_or_default()
}

/// Ends the watch of a Run whose host was killed, once its processes are gone.
pub async fn end_lost_watch(run_id: &str) {
    if let Some(watch) = Watch::unfinished(run_id) {
        end_watch(watch).await;
    }
}
