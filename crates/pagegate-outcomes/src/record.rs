//! Makes records.

use pagegate_contract::{
    Action, CheckStatus, FinalizationReason, RunStatus, Validation,
    record::{DeliverableSyntax, Record, RecordSchema, RepairOutcome},
};
use uuid::Uuid;

use crate::delivery::{Delivery, DeliveryClass};

/// The record of a Run that ended with `status`. `validation` is absent if the gate did not run.
pub fn project(
    run_id: &str,
    case_id: Option<&str>,
    status: RunStatus,
    validation: Option<&Validation>,
) -> Record {
    Record {
        run_id: run_id.to_owned(),
        case_id: case_id.map(str::to_owned),
        case_status: None,
        deliverable_syntax: validation.map(|validation| allowlisted(status, validation)),
    }
}

/// The record of a page that was gated outside any Run, which counts as a Run of its own.
pub fn project_page(validation: &Validation) -> Record {
    let is_blocked = validation.finalization.as_ref().is_some_and(|it| it.action == Action::Fail);
    let status = if is_blocked { RunStatus::Failed } else { RunStatus::Succeeded };
    project(&Uuid::new_v4().to_string(), None, status, Some(validation))
}

/// Names every field that it takes, so that a field added to [`Validation`] cannot leak.
fn allowlisted(run_status: RunStatus, validation: &Validation) -> DeliverableSyntax {
    let Validation { result, metrics, finalization, .. } = validation;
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
        checked_file_count: result.checked_files.len().try_into().unwrap_or(u32::MAX),
        finalization: finalization.clone(),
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
