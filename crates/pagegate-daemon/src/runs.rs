//! The life of a Run in the daemon: admitted, queued, started, stored as terminal.

use std::{io, path::PathBuf, sync::Arc, time::Duration};

use pagegate_contract::{
    Attribution, CaseId,
    api::{
        CreateRun, DAEMON_URL_VARIABLE, ErrorCode, Project, Run, RunCreated, TOOL_TOKEN_VARIABLE,
    },
};
use pagegate_core::record_of_run;
use pagegate_run::{Controls, Progress, RunEnd, RunRequest, Stop, entry_path, new_run};
use sha2::{Digest, Sha256};
use tokio::sync::watch;
use tracing::{info, warn};

use crate::{
    api_error::ApiError,
    daemon::Daemon,
    live::{LiveRun, Roster},
    prompt::Prompt,
    store::{Database, RunKey},
    token::Token,
};

const STORE_RETRY_PAUSE: Duration = Duration::from_secs(1);

impl Daemon {
    /// Stores and queues a Run. This is a call on the store's thread, so no other admission comes
    /// between its checks and its writes.
    pub(crate) fn admit(
        self: &Arc<Self>,
        database: &mut Database,
        request: &CreateRun,
    ) -> Result<RunCreated, ApiError> {
        let case_id = request.case_id.clone().map(CaseId::try_from).transpose();
        let case_id = case_id.map_err(|cause| ApiError::bad_request(format!("caseId: {cause}")))?;
        let hash = request_hash(request);
        if let Some(request_id) = &request.client_request_id
            && let Some((run_id, earlier_hash)) = database.earlier_request(request_id)?
        {
            if earlier_hash == hash {
                return Ok(RunCreated { run_id, reused: true });
            }
            let message = "this clientRequestId was used for a different request";
            return Err(ApiError::new(ErrorCode::IdempotencyConflict, message));
        }
        let project = (database.project(&request.project_id)?)
            .ok_or_else(|| ApiError::not_found("project", &request.project_id))?;
        let agent_id = request.agent_id.clone().or(database.app_config()?.agent_id);
        let (agent_id, _) = self.agents.find(agent_id.as_deref()).map_err(ApiError::bad_request)?;
        self.check_room(&project.id)?;
        database.make_room_for_terminals().map_err(ApiError::storage)?;

        let prompt =
            Prompt::keep(&request.message, self.data_dir.path()).map_err(ApiError::storage)?;

        let run =
            new_run(&project.id, agent_id, Attribution { case_id, labels: request.labels.clone() });
        let key = database.insert_run(&run, request, &hash)?;
        let (control, controls) = pagegate_run::control();
        let run_id = run.id.clone();
        let live = Arc::new(LiveRun {
            key,
            run,
            entry_file: entry_of(&project),
            tool_token: Token::generate(),
            folder: self.data_dir.project(&project.id),
            control,
            tool_attempts: Default::default(),
            ended: watch::Sender::new(false),
        });
        let mut state = self.live.lock();
        state.by_id.insert(run_id.clone(), live.clone());
        state.queue.push(project.id, (live, controls, prompt));
        self.start_ready_runs(&mut state);
        Ok(RunCreated { run_id, reused: false })
    }

    fn check_room(&self, project_id: &str) -> Result<(), ApiError> {
        let state = self.live.lock();
        if state.is_closed {
            return Err(ApiError::new(ErrorCode::ShuttingDown, "the daemon is shutting down"));
        }
        if !state.queue.has_room(project_id) {
            let limit = self.settings.max_queued_runs;
            let message = format!("the queue is full: daemon.max_queued_runs is {limit}");
            return Err(ApiError::new(ErrorCode::QueueFull, message));
        }
        Ok(())
    }

    fn start_ready_runs(self: &Arc<Self>, state: &mut Roster) {
        while !state.is_closed
            && let Some((live, controls, prompt)) = state.queue.start_next()
        {
            let daemon = self.clone();
            self.runtime.spawn(async move {
                // On a task of its own, a panic still leaves this one to end the Run.
                let work = tokio::spawn(daemon.clone().execute(live.clone(), controls, prompt));
                let end = work.await.unwrap_or_else(|_| {
                    RunEnd::failed(ErrorCode::InternalError, "the Run's task failed")
                });
                daemon.finish(&live, end).await;
                let mut state = daemon.live.lock();
                state.queue.release(&live.run.project_id);
                daemon.start_ready_runs(&mut state);
                drop(state);
                live.ended.send_replace(true);
            });
        }
    }

    async fn execute(
        self: Arc<Self>,
        live: Arc<LiveRun>,
        controls: Controls,
        prompt: Prompt,
    ) -> RunEnd {
        let (key, run) = (live.key, live.run.clone());
        let start = move |database: &mut Database| {
            database.start_run(key, &run).map_err(io::Error::other)?;
            prompt.take()
        };
        let message = match self.store.call(start).await {
            Ok(message) => message,
            Err(error) => {
                let message = format!("cannot store the Run's start: {error}");
                return RunEnd::failed(ErrorCode::StorageFailed, message);
            }
        };
        live.ended.send_replace(false);
        info!(
            run = live.run.id,
            project = live.run.project_id,
            agent = live.run.agent_id,
            "started"
        );

        let (_, agent) = self.agents.find(Some(&live.run.agent_id)).expect("admission found it");
        // An agent may have deleted its project's folder. If this fails, so does the worker.
        let _ = std::fs::create_dir_all(&live.folder);
        let request = RunRequest {
            run_id: &live.run.id,
            folder: &live.folder,
            entry_file: live.entry_file.as_deref(),
            agent,
            message: Some(message),
            env: vec![
                (DAEMON_URL_VARIABLE, self.url.clone()),
                (TOOL_TOKEN_VARIABLE, live.tool_token.expose().to_owned()),
            ],
            output_limit: Some(self.settings.max_output_bytes),
            render: false,
            takes_screenshot: false,
        };
        let end = self.runner.run(request, controls, |it| self.store_output(&live, it)).await;
        if !end.changes().held.is_empty() {
            warn!(run = live.run.id, "a config changed and is held back; see the Run's notices");
        }
        end
    }

    async fn store_output(&self, live: &LiveRun, progress: Progress) {
        let (key, Progress::Output(output)) = (live.key, progress) else { return };
        if self.store.call(move |database| database.add_output(key, &output)).await {
            live.ended.send_replace(false);
        }
    }

    /// Stores the terminal. Until that succeeds no client sees one.
    async fn finish(&self, live: &LiveRun, end: RunEnd) {
        let end = Arc::new(end);
        while let Err(error) = self.conclude(live.key, live.run.clone(), end.clone()).await {
            warn!(run = live.run.id, %error, "cannot store the terminal");
            if self.live.lock().is_closed {
                break;
            }
            tokio::time::sleep(STORE_RETRY_PAUSE).await;
        }
        self.live.lock().by_id.remove(&live.run.id);
    }

    pub(crate) async fn conclude(
        &self,
        key: RunKey,
        run: Run,
        end: Arc<RunEnd>,
    ) -> rusqlite::Result<()> {
        let write = move |database: &mut Database| {
            let run = database.finish_run(key, &run, &end)?;
            Ok::<_, rusqlite::Error>((run, database.allows_spans()))
        };
        let (run, consent) = self.store.call(write).await?;
        // The error's message may quote the page or the agent, so only its code is logged.
        let error = run.error_code.map(<&str>::from);
        info!(run = run.id, status = %run.status, error, "ended");
        if consent {
            self.telemetry.send(&record_of_run(&run));
        }
        Ok(())
    }

    /// Stops a Run, whether it is queued or running. [`LiveRun::until_ended`] waits for that.
    pub(crate) fn stop(self: &Arc<Self>, live: &Arc<LiveRun>, reason: Stop) {
        live.control.stop(reason);
        if self.live.lock().queue.withdraw(|(queued, ..)| Arc::ptr_eq(queued, live)).is_some() {
            let (daemon, live) = (self.clone(), live.clone());
            self.runtime.spawn(async move {
                daemon.finish(&live, RunEnd::stopped(reason)).await;
                live.ended.send_replace(true);
            });
        }
    }

    /// Admits no more Runs, and ends those that there are.
    pub(crate) async fn stop_all(self: &Arc<Self>) {
        let daemon = self.clone();
        // On the store's thread no admission is half done.
        let close = move |_: &mut Database| {
            let mut state = daemon.live.lock();
            state.is_closed = true;
            state.by_id.values().cloned().collect::<Vec<_>>()
        };
        let runs = self.store.call(close).await;
        runs.iter().for_each(|live| self.stop(live, Stop::Shutdown));
        for live in runs {
            live.until_ended().await;
        }
    }
}

pub(crate) fn entry_of(project: &Project) -> Option<PathBuf> {
    entry_path(project.metadata.entry_file.as_ref()?.as_ref())
}

/// Stands for a request without its message. Stored, so it must not change.
fn request_hash(request: &CreateRun) -> String {
    let fields = (&request.project_id, &request.agent_id, &request.message, &request.case_id);
    let json = match request.labels.is_empty() {
        true => serde_json::to_vec(&fields),
        false => serde_json::to_vec(&(fields, &request.labels)),
    };
    hex::encode(Sha256::digest(json.expect("strings serialize")))
}
