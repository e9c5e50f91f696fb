//! Clearing up: after a daemon that was killed, and after Runs that have grown old.

use std::{sync::Arc, time::Duration};

use pagegate_contract::RunStatus;
use pagegate_run::{RunEnd, Stop, TimeSpan, epoch_millis, remove_temporaries};
use tracing::{info, warn};

use crate::{daemon::Daemon, runs::entry_of};

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

impl Daemon {
    /// Ends the Runs that a killed daemon left. Their terminals come last, so that a daemon that
    /// is killed in here leaves the same work to the next.
    pub(crate) async fn recover(&self) -> rusqlite::Result<()> {
        let runs = self.store.call(|database| database.unfinished_runs()).await?;
        let started =
            runs.iter().map(|(_, run)| run).filter(|run| run.status == RunStatus::Running);
        let (run_ids, project_ids): (Vec<_>, Vec<_>) =
            started.map(|run| (run.id.clone(), run.project_id.clone())).unzip();
        if !run_ids.is_empty() && !self.runner.stop_leftovers(run_ids).await {
            warn!("a process of an interrupted Run outlived SIGKILL");
        }
        for id in project_ids {
            let folder = self.data_dir.project(&id);
            let project = self.store.call(move |database| database.project(&id)).await?;
            remove_temporaries(&folder, project.as_ref().and_then(entry_of).as_deref()).await;
        }
        let end = Arc::new(RunEnd::stopped(Stop::Shutdown));
        for (key, run) in runs {
            self.conclude(key, run, end.clone()).await?;
        }
        Ok(())
    }

    /// Deletes the Runs whose terminal is before this time, and says how many.
    pub(crate) async fn prune(&self, before_ms: u64) -> rusqlite::Result<u64> {
        let mut total = 0;
        loop {
            match self.store.call(move |database| database.prune(before_ms)).await? {
                0 => return Ok(total),
                count => total += count as u64,
            }
        }
    }

    pub(crate) async fn prune_for_ever(self: Arc<Self>, age: TimeSpan) {
        loop {
            match self.prune(epoch_millis().saturating_sub(age.0.as_millis() as u64)).await {
                Ok(0) => {}
                Ok(count) => info!(count, "pruned old Runs"),
                Err(error) => warn!(%error, "cannot prune old Runs"),
            }
            tokio::time::sleep(age.0.clamp(Duration::from_secs(1), PRUNE_INTERVAL)).await;
        }
    }
}
