//! How a Run ended, and the moment at which that becomes its terminal.

use std::{path::Path, time::SystemTime};

use pagegate_contract::{
    Attribution, RunStatus,
    api::{DeliverableValidation, ErrorCode, ErrorDetail, Run},
};
use pagegate_trust::Changes;

use super::Stop;
use crate::protocol::{GateResult, monotonic_now};

#[derive(Debug, Default)]
pub struct RunEnd {
    pub(super) canceled: bool,
    pub(super) failure: Option<ErrorDetail>,
    pub(super) exit_code: Option<i32>,
    pub(super) deliverable: Option<DeliverableValidation>,
    pub(super) entry: Option<String>,
    pub(super) wrote_nothing: bool,
    pub(super) changes: Changes,
    pub(super) result: Option<Box<GateResult>>,
}

impl RunEnd {
    pub fn failed(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { failure: Some(ErrorDetail { code, message: message.into() }), ..Self::default() }
    }

    pub fn stopped(reason: Stop) -> Self {
        match reason {
            Stop::Cancel => Self { canceled: true, ..Self::default() },
            Stop::Shutdown => {
                Self::failed(ErrorCode::RunInterrupted, "the daemon stopped before the Run ended")
            }
        }
    }

    /// Says in the error, if not `all_gone`, that the Run has left a process behind.
    pub(super) fn noting_survivors(mut self, all_gone: bool) -> Self {
        if !all_gone {
            let note = "a process of the agent outlived SIGKILL";
            let code = self.failure.as_ref().map_or(ErrorCode::InternalError, |error| error.code);
            let earlier = self.failure.map(|error| error.message + "; ").unwrap_or_default();
            self.failure = Some(ErrorDetail { code, message: earlier + note });
        }
        self
    }

    /// The gate's report as text, if the request asked for that and the gate's worker made one.
    pub fn rendered(&self) -> Option<&str> {
        self.result.as_ref()?.rendered.as_deref()
    }

    /// What the page showed in the browser, as a PNG image, if the request asked for that.
    pub fn screenshot(&self) -> Option<&[u8]> {
        self.result.as_ref()?.screenshot.as_deref()
    }

    /// Some agents end a turn as usual when their model has refused or failed.
    pub fn idleness(&self) -> Option<&'static str> {
        self.wrote_nothing.then_some("the agent ended its turn and wrote no page or script")
    }

    /// What the agent did to config and ignore files, of which the user must be told.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Makes `run` terminal now. Call it as late as can be: the time from the first failed check
    /// to the terminal runs until this call.
    pub fn conclude(&self, run: &mut Run) {
        let block = self.result.as_ref().and_then(|result| result.block.clone());
        let failure =
            self.failure
                .clone()
                .or(block
                    .map(|message| ErrorDetail { code: ErrorCode::AgentExecutionFailed, message }));
        run.status = match (self.canceled, &failure) {
            (true, _) => RunStatus::Canceled,
            (false, Some(_)) => RunStatus::Failed,
            (false, None) => RunStatus::Succeeded,
        };
        run.terminal_at = Some(epoch_millis());
        run.exit_code = self.exit_code;
        (run.error_code, run.error) = failure.map(|error| (error.code, error.message)).unzip();
        run.deliverable_validation = self.deliverable;
        run.deliverable_entry_file.clone_from(&self.entry);
        // The reader may be in any folder, so paths are given whole.
        run.notices = self.changes.notices(Path::new(""));
        run.notices.extend(self.idleness().map(str::to_owned));
        run.deliverable_syntax_validation = self.result.as_ref().map(|result| {
            let mut validation = result.validation.clone();
            let since_gate = monotonic_now().saturating_sub(result.at).as_secs_f64() * 1000.0;
            let timings = &mut validation.metrics.timings;
            let windows = [
                &mut timings.repair_to_terminal_duration_ms,
                &mut timings.repair_to_delivery_duration_ms,
            ];
            windows.into_iter().flatten().for_each(|window| *window += since_gate);
            validation
        });
    }
}

/// A Run that has just been asked for.
pub fn new_run(project_id: &str, agent_id: &str, attribution: Attribution) -> Run {
    Run {
        id: uuid::Uuid::new_v4().to_string(),
        project_id: project_id.to_owned(),
        agent_id: agent_id.to_owned(),
        case_id: attribution.case_id.map(String::from),
        labels: attribution.labels,
        status: RunStatus::Queued,
        created_at: epoch_millis(),
        terminal_at: None,
        exit_code: None,
        error: None,
        error_code: None,
        deliverable_validation: None,
        deliverable_entry_file: None,
        notices: Vec::new(),
        deliverable_syntax_validation: None,
    }
}

/// Milliseconds since the Unix epoch.
pub fn epoch_millis() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
