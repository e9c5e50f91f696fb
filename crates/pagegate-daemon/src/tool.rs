//! The Agent tool's budget. It belongs to one Run's agent, and the Host never reads it.

use pagegate_contract::{
    CheckResult, CheckStatus, ValidationSchema,
    api::{MAX_TOOL_ATTEMPTS, ToolAction, ToolCheck, ToolRepair, ToolStatus, ToolStopReason},
};

/// The hashes of the broken candidates that the agent was asked to repair.
#[derive(Default)]
pub(crate) struct ToolAttempts(Vec<String>);

impl ToolAttempts {
    pub(crate) fn answer(&mut self, result: CheckResult) -> ToolCheck {
        let stop = |reason| (ToolStatus::Exhausted, ToolAction::Stop, Some(reason));
        let (status, action, reason) = match result.status {
            CheckStatus::Pass => (ToolStatus::Pass, ToolAction::None, None),
            CheckStatus::Incomplete => (ToolStatus::Incomplete, ToolAction::None, None),
            CheckStatus::Skipped => (ToolStatus::Skipped, ToolAction::None, None),
            CheckStatus::Repairable if self.0.contains(&result.candidate_hash) => {
                stop(ToolStopReason::NoProgress)
            }
            CheckStatus::Repairable if self.count() == MAX_TOOL_ATTEMPTS => {
                stop(ToolStopReason::AttemptLimitReached)
            }
            CheckStatus::Repairable => {
                self.0.push(result.candidate_hash.clone());
                (ToolStatus::Repairable, ToolAction::Repair, None)
            }
        };
        ToolCheck {
            schema: ValidationSchema::V1,
            checker: result.checker,
            status,
            reason: result.reason,
            candidate_hash: result.candidate_hash,
            checked_files: result.checked_files,
            diagnostics: result.diagnostics,
            warnings: result.warnings.unwrap_or_default(),
            not_inspected: result.not_inspected,
            feedback: result.feedback,
            repair: ToolRepair {
                action,
                attempt: self.count(),
                max_attempts: MAX_TOOL_ATTEMPTS,
                reason,
            },
        }
    }

    fn count(&self) -> u32 {
        self.0.len() as u32
    }
}
