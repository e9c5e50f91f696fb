//! Makes and stores records.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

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

/// Adds `record` as a line at the end of `path`, making the file and its folder if need be.
/// Any number of threads and processes may append to one file at once.
pub fn append(path: &Path, record: &Record) -> io::Result<()> {
    let mut line = serde_json::to_vec(record)?;
    line.push(b'\n');
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    if file.metadata()?.is_file() {
        file.lock()?;
        if ends_within_a_line(&mut file)? {
            line.insert(0, b'\n');
        }
    }
    file.write_all(&line)
}

/// A killed writer or an editor may have left the last line open. Joining it would lose a record.
fn ends_within_a_line(file: &mut File) -> io::Result<bool> {
    if file.seek(SeekFrom::End(0))? == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}
