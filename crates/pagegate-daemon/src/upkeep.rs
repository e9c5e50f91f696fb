//! Clearing up: after a daemon that was killed, after Runs that have grown old, and after projects.

use std::{fs, sync::Arc, time::Duration};

use pagegate_contract::TimeSpan;
use pagegate_contract::{RunStatus, api::ErrorCode};
use pagegate_run::{RunEnd, Stop, end_lost_watch, epoch_millis, remove_temporaries};
use tracing::{info, warn};

use crate::{api_error::ApiError, daemon::Daemon, runs::entry_of, store::Database};

const PRUNE_INTERVAL: Duration = Duration::from_secs(3600);

impl Daemon {
    /// Ends the Runs that a killed daemon left. Their terminals come last, so that a daemon that
    /// is killed in here leaves the same work to the next.
    pub(crate) async fn recover(&self) -> rusqlite::Result<()> {
        tokio::fs::remove_dir_all(self.data_dir.trash()).await.ok();
        let runs = self.store.call(|database| database.unfinished_runs()).await?;
        let started =
            runs.iter().map(|(_, run)| run).filter(|run| run.status == RunStatus::Running);
        let (run_ids, project_ids): (Vec<_>, Vec<_>) =
            started.map(|run| (run.id.clone(), run.project_id.clone())).unzip();
        if !run_ids.is_empty() && !self.runner.stop_leftovers(run_ids.clone()).await {
            warn!("a process of an interrupted Run outlived SIGKILL");
        }
        for (run_id, id) in run_ids.into_iter().zip(project_ids) {
            let folder = self.data_dir.project(&id);
            end_lost_watch(&run_id).await;
            let project = self.store.call(move |database| database.project(&id)).await?;
            remove_temporaries(&folder, project.as_ref().and_then(entry_of).as_deref()).await;
        }
        let end = Arc::new(RunEnd::stopped(Stop::Shutdown));
        for (key, run) in runs {
            self.conclude(key, run, end.clone()).await?;
        }
        Ok(())
    }

    /// Says how many Runs went with it. Its folder is first moved away in one step, so that a new
    /// project of the same id never finds a file of the old one.
    pub(crate) async fn delete_project(self: Arc<Self>, id: String) -> Result<u64, ApiError> {
        let bin = self.data_dir.trash().join(uuid::Uuid::new_v4().to_string());
        let (daemon, target) = (self.clone(), bin.join("project"));
        let remove = move |database: &mut Database| {
            let project =
                database.project(&id)?.ok_or_else(|| ApiError::not_found("project", &id))?;
            if database.has_open_run(&project.id)? {
                let message = "the project has a Run that has not ended; cancel it first";
                return Err(ApiError::new(ErrorCode::ProjectBusy, message));
            }
            let folder = daemon.data_dir.project(&project.id);
            fs::create_dir_all(target.parent().expect("it is in the bin"))
                .map_err(ApiError::storage)?;
            if folder.symlink_metadata().is_ok() {
                fs::rename(&folder, &target).map_err(ApiError::storage)?;
            }
            Ok(database
                .delete_project(&project.id)
                .inspect_err(|_| drop(fs::rename(&target, &folder)))?)
        };
        let count = self.store.call(remove).await?;
        tokio::fs::remove_dir_all(bin).await.map_err(ApiError::storage)?;
        Ok(count as u64)
    }

    /// Deletes the Runs whose terminal is before this time, and says how many.
    pub(crate) async fn prune(&self, before_ms: u64) -> rusqlite::Result<u64> {
        let mut total = 0;
        loop {
            match self.store.call(move |database| database.prune(before_ms)).await? {
                0 if total == 0 => return Ok(0),
                0 => return self.store.call(|it| it.checkpoint()).await.map(|()| total),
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
