//! The host's part in judging a page: for the delivery, and for the Agent tool.

use std::{path::Path, process::Stdio};

use pagegate_browser::Chromium;
use pagegate_contract::{
    CheckReason, CheckResult, CheckStatus, Level, OutcomeName,
    api::{DeliverableValidation, ErrorCode},
};
use pagegate_gate::{Gate, remove_stale_temporaries};
use tokio::time::Instant;

use super::{Control, RunEnd, Runner, control::StopSignal, link::Worker};
use crate::protocol::{GateResult, Job, Message, Order};

impl Runner {
    /// Finds and judges the page of an agent that succeeded.
    pub(super) async fn deliver(
        &self,
        worker: &mut Worker,
        quiescent: bool,
        folder: &Path,
        stop: &mut StopSignal,
    ) -> RunEnd {
        if !quiescent && self.gate_is_on {
            let message = "a process of the agent outlived SIGKILL, so the page could still change";
            let result = self.withhold(CheckReason::ProcessTreeNotQuiescent, message.into());
            return RunEnd { result: Some(result), ..RunEnd::default() };
        }
        let start = self.start_of_limit(self.gate.level);
        worker.send(&Order::Gate).await;
        let (entry, validation, wrote_nothing) =
            match worker.receive_within(&self.settings, start).await {
                Ok(Message::Located { entry, validation, wrote_nothing }) => {
                    (entry, validation, wrote_nothing)
                }
                other => return self.withhold_for(problem_of(other)),
            };
        let mut end = RunEnd { wrote_nothing, ..RunEnd::default() };
        if self.gate_is_on && validation == DeliverableValidation::Valid {
            let (reply, stopped) = tokio::select! {
                reply = worker.receive_within(&self.settings, start) => (reply, None),
                reason = stop.wait(), if self.gate.level == Level::Browser => {
                    worker.send(&Order::Stop).await;
                    (worker.receive_within(&self.settings, start).await, Some(reason))
                }
            };
            match reply {
                Ok(Message::GateResult(result))
                    if let Some(reason) = stopped
                        && result.validation.outcome == Some(OutcomeName::Blocked) =>
                {
                    return RunEnd::stopped(reason);
                }
                Ok(Message::GateResult(result)) => end.result = Some(result),
                other => {
                    end = self.withhold_for(problem_of(other));
                    remove_temporaries(folder, entry.as_deref().map(Path::new)).await;
                }
            }
        }
        end.deliverable = Some(validation);
        end.entry = entry.map(|entry| entry.to_string_lossy().into_owned());
        end
    }

    /// Checks what a working agent has written so far, and changes nothing. Gives `None` once its
    /// turn is over.
    pub async fn check(&self, folder: &Path, control: &Control) -> Option<CheckResult> {
        let deliverable = control.touched().await?;
        if deliverable.entry.is_none() {
            let nothing = self.withhold(CheckReason::NonWebDeliverable, String::new());
            let (status, diagnostics) = (CheckStatus::Skipped, Vec::new());
            return Some(CheckResult { status, diagnostics, ..nothing.validation.result });
        }
        let _slot = self.gate_slots.acquire().await;
        let reply = match Worker::start(self.worker_command(folder), Stdio::null()) {
            Ok(mut worker) => {
                worker.send(&Job::Check { gate: self.gate.clone(), deliverable }).await;
                let reply = worker
                    .receive_within(&self.settings, self.start_of_limit(self.gate.level))
                    .await;
                worker.finish(&self.settings).await;
                reply
            }
            Err(error) => Err(format!("cannot start the gate's worker: {error}")),
        };
        let result = match reply {
            Ok(Message::GateResult(result)) => result,
            other => self.withhold(CheckReason::CheckerError, problem_of(other)),
        };
        Some(result.validation.result)
    }

    /// From when `run.gate_timeout` counts for a gate that starts now. A browser has its own limits.
    pub(super) fn start_of_limit(&self, level: Level) -> Instant {
        let in_browser =
            (level == Level::Browser).then(|| Chromium::longest_load(&self.gate.browser));
        Instant::now() + in_browser.unwrap_or_default()
    }

    fn withhold(&self, reason: CheckReason, message: String) -> Box<GateResult> {
        Box::new(GateResult::of(Gate::new(self.gate.clone()).withhold(reason, message)))
    }

    /// The end of a Run whose worker was lost after the agent had succeeded.
    fn withhold_for(&self, problem: String) -> RunEnd {
        if !self.gate_is_on {
            return RunEnd::failed(ErrorCode::InternalError, problem);
        }
        let result = self.withhold(CheckReason::CheckerError, problem);
        RunEnd { result: Some(result), ..RunEnd::default() }
    }
}

pub(super) fn problem_of(reply: Result<Message, String>) -> String {
    reply.err().unwrap_or_else(|| "the gate's worker answered out of turn".to_owned())
}

/// Removes what a commit that was killed has left in a project.
pub async fn remove_temporaries(folder: &Path, entry: Option<&Path>) {
    // A declared entry may lie in a folder that the search from the top passes over.
    let beside_entry = entry.and_then(Path::parent).filter(|parent| *parent != Path::new(""));
    let folders = [Some(folder.to_owned()), beside_entry.map(|parent| folder.join(parent))];
    let remove = move || folders.into_iter().flatten().for_each(remove_stale_temporaries);
    let _ = tokio::task::spawn_blocking(remove).await;
}
