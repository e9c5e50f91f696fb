//! Compares what a Run did with what its fixture expects.

use pagegate_contract::{
    Action, CheckResult, CheckStatus, RunStatus, Validation,
    api::{DeliverableValidation, ErrorCode},
};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::manifest::{ENTRY, Expected, Files, Fixture};
use crate::accept::client::Terminal;

/// Each way in which the outcome is wrong.
pub(super) fn problems(fixture: &Fixture, terminal: &Terminal, delivered: &Files) -> Vec<String> {
    let mut judge = Judge::default();
    let run = &terminal.run;
    let action = match fixture.entry.action {
        Expected::Allow => Some(Action::Allow),
        Expected::Fail => Some(Action::Fail),
        Expected::Warn => Some(Action::Warn),
        Expected::Skip => None,
    };
    let blocks = action == Some(Action::Fail);

    // Without this, an agent that crashed could pass for a block.
    judge.expect("exitCode", run.exit_code, 0);
    judge.expect(
        "status",
        run.status,
        if blocks { RunStatus::Failed } else { RunStatus::Succeeded },
    );
    judge.expect("errorCode", run.error_code, blocks.then_some(ErrorCode::AgentExecutionFailed));
    let entry_state = match (action, fixture.before.contains_key(ENTRY)) {
        (Some(_), _) => DeliverableValidation::Valid,
        (None, true) => DeliverableValidation::EntryNotTouched,
        (None, false) => DeliverableValidation::EntryMissing,
    };
    judge.expect("deliverableValidation", run.deliverable_validation, entry_state);
    for (name, expected) in &fixture.after {
        judge.expect_bytes(name, delivered.get(name), expected);
    }

    let validation = run.deliverable_syntax_validation.as_ref();
    let summary = validation.and_then(|validation| validation.finalization.as_ref());
    judge.expect("action", summary.map(|summary| summary.action), action);
    match (validation, action) {
        (Some(validation), Some(_)) => {
            judge.summary(fixture, validation);
            let record = terminal.record.deliverable_syntax.as_ref();
            let recoveries = record.and_then(|record| record.recovered_delivery_count);
            let recovered = u8::from(fixture.before != fixture.after);
            judge.expect("recoveredDeliveryCount", recoveries, recovered);
        }
        (Some(_), None) => judge.problems.push("the gate ran, and should have skipped".into()),
        (None, _) => {}
    }
    if let (Some(validation), Some(Action::Allow)) = (validation, action) {
        let result = &validation.result;
        judge.expect("the last check", result.status, CheckStatus::Pass);
        judge.expect("candidateHash", &result.candidate_hash, candidate_hash(result, delivered));
    }
    judge.problems
}

#[derive(Default)]
struct Judge {
    problems: Vec<String>,
}

impl Judge {
    /// Compares, and shows, values as they are on the wire.
    fn expect(&mut self, what: &str, found: impl Serialize, expected: impl Serialize) {
        let (found, expected) = (json!(found), json!(expected));
        if found != expected {
            self.problems.push(format!("{what} is {found}, expected {expected}"));
        }
    }

    fn expect_if_stated(
        &mut self,
        what: &str,
        found: impl Serialize,
        stated: Option<impl Serialize>,
    ) {
        if let Some(expected) = stated {
            self.expect(what, found, expected);
        }
    }

    fn expect_bytes(&mut self, name: &str, found: Option<&Vec<u8>>, expected: &[u8]) {
        let Some(found) = found else { return self.problems.push(format!("{name} is missing")) };
        if found != expected {
            let same = found.iter().zip(expected).take_while(|(left, right)| left == right).count();
            let line = found[..same].split(|&byte| byte == b'\n').count();
            self.problems.push(format!("{name} has a wrong byte at offset {same}, on line {line}"));
        }
    }

    fn summary(&mut self, fixture: &Fixture, validation: &Validation) {
        let Some(summary) = &validation.finalization else { return };
        let entry = &fixture.entry;
        let (staged, staged_rules) =
            (summary.staged_patch_count, &validation.metrics.applied_repair_rules);
        self.expect_if_stated("stagedPatchCount", staged, entry.attempts);
        self.expect_if_stated(
            "appliedRepairRules",
            staged_rules,
            entry.applied_repair_rules.as_ref(),
        );
        self.expect_if_stated("reason", summary.reason, entry.finalization_reason);
        self.expect_if_stated("refusal", summary.refusal, entry.refusal);

        let allows = entry.action == Expected::Allow;
        let (committed, committed_rules) =
            if allows { (staged, staged_rules.as_slice()) } else { (0, &[][..]) };
        self.expect("committedPatchCount", summary.committed_patch_count, committed);
        self.expect("committedRepairRules", &summary.committed_repair_rules, committed_rules);
        if allows {
            let works = fixture.before == fixture.after;
            let initial = if works { CheckStatus::Pass } else { CheckStatus::Repairable };
            self.expect("initialStatus", summary.initial_status, initial);
            self.expect("reason", summary.reason, ());
        }
    }
}

/// Worked out here, not by the product, to show that the bytes checked are the bytes delivered.
fn candidate_hash(result: &CheckResult, delivered: &Files) -> String {
    let mut hash = Sha256::new_with_prefix(format!("{}\0", result.checker));
    for (name, content) in delivered.iter().filter(|(name, _)| result.checked_files.contains(name))
    {
        hash.update(format!("file\0{name}\0bytes\0{}\0", content.len()));
        hash.update(content);
        hash.update("\0");
    }
    format!("sha256:{}", hex::encode(hash.finalize()))
}
