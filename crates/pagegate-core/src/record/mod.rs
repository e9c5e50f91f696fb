//! Makes content-free records.

mod delivery;

use pagegate_contract::api::Run;
use pagegate_contract::record::{
    CaseStatus, DeliverableSyntax, Record, RecordSchema, RepairOutcome,
};
use pagegate_contract::{
    Attribution, CheckStatus, Finalization, FinalizationReason, OnBroken, RunStatus, Validation,
};

pub use self::delivery::{Delivery, DeliveryClass};
use crate::{Report, wire};

/// The record of an agent's Run that has ended.
pub fn record_of_run(run: &Run) -> Record {
    let validation = run.deliverable_syntax_validation.as_ref();
    Record {
        run_id: run.id.clone(),
        at: run.terminal_at,
        labels: run.labels.clone(),
        case_id: run.case_id.clone(),
        case_status: None,
        attempt_id: None,
        deliverable_syntax: validation
            .map(|it| allowlisted(run.status, it, it.finalization.clone())),
    }
}

impl Report {
    /// The record of a page that was gated on its own, and so is a Run. If it was only checked, it
    /// is recorded as it stands: with nothing repaired, and blocked if it is broken.
    pub fn record(&self, run_id: String, attribution: &Attribution) -> Record {
        let as_it_stands =
            || wire::decision(&self.outcome, self.validation.result.status, OnBroken::Fail);
        let finalization = self.validation.finalization.clone().unwrap_or_else(as_it_stands);
        let status = if self.is_deliverable() { RunStatus::Succeeded } else { RunStatus::Failed };
        let ends_its_case = attribution.case_id.is_some() && self.outcome.is_sound();
        Record {
            run_id,
            at: Some(self.validation.checked_at),
            labels: attribution.labels.clone(),
            case_id: attribution.case_id.clone().map(String::from),
            case_status: ends_its_case.then_some(CaseStatus::Succeeded),
            attempt_id: None,
            deliverable_syntax: Some(allowlisted(status, &self.validation, Some(finalization))),
        }
    }
}

/// Names every field that it takes, so that a field added to [`Validation`] cannot leak.
fn allowlisted(
    run_status: RunStatus,
    validation: &Validation,
    finalization: Option<Finalization>,
) -> DeliverableSyntax {
    let Validation { result, metrics, .. } = validation;
    let outcome = finalization.as_ref().map(|finalization| {
        Delivery {
            run_status,
            initial_status: finalization.initial_status,
            finally_passed: result.status == CheckStatus::Pass,
            action: finalization.action,
            committed_patch_count: finalization.committed_patch_count,
        }
        .outcome()
    });
    let reason = finalization.as_ref().and_then(|finalization| finalization.reason);
    DeliverableSyntax {
        schema_version: RecordSchema::V1,
        terminal_run_status: run_status,
        status: result.status,
        outcome: validation.outcome,
        level: result.level,
        fault_codes: metrics.fault_codes.clone(),
        checked_file_count: result.checked_files.len().try_into().unwrap_or(u32::MAX),
        finalization,
        check_count: metrics.check_count,
        repairable_check_count: metrics.repairable_check_count,
        initial_diagnostic_count: metrics.initial_diagnostic_count,
        latest_diagnostic_count: metrics.latest_diagnostic_count,
        safe_fix_proposal_count: metrics.safe_fix_proposal_count,
        repair_executor: metrics.repair_executor,
        applied_repair_rules: metrics.applied_repair_rules.clone(),
        timings: metrics.timings,
        repair_outcome: repair_outcome(outcome, reason),
        recovered_delivery_count: outcome
            .map(|outcome| (outcome == DeliveryClass::Recovered).into()),
        blocked_broken_delivery_count: outcome
            .map(|outcome| (outcome == DeliveryClass::Blocked).into()),
    }
}

fn repair_outcome(
    outcome: Option<DeliveryClass>,
    reason: Option<FinalizationReason>,
) -> RepairOutcome {
    use FinalizationReason::{AttemptLimitReached, RepairBudgetExceeded};
    match (outcome, reason) {
        (Some(DeliveryClass::Skipped), _) => RepairOutcome::NotApplicable,
        (Some(DeliveryClass::Clean), _) => RepairOutcome::NotNeeded,
        (Some(DeliveryClass::Recovered), _) => RepairOutcome::Repaired,
        (_, Some(AttemptLimitReached | RepairBudgetExceeded)) => RepairOutcome::Exhausted,
        _ => RepairOutcome::Unresolved,
    }
}
