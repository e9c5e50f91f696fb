//! Records, `pagegate export`, `pagegate report` and spans.

mod batch;
mod collector;
mod export;
mod figures;
pub(crate) mod page;
mod privacy;
mod sources;
mod spans;
pub(crate) mod tasks;

use std::{path::Path, process::Output};

use serde_json::{Value, json};

use crate::daemon::harness::{PAGEGATE, isolated};

const QUOTE_RULE: &str = "normalize_mismatched_string_quote";

fn pagegate(folder: &Path, arguments: &[&str], input: impl Into<Vec<u8>>) -> Output {
    let mut command = assert_cmd::Command::from_std(isolated(PAGEGATE, folder));
    command.args(arguments).write_stdin(input).output().unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
fn printed(folder: &Path, arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
    let output = pagegate(folder, arguments, input);
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn render(format: &str, input: impl Into<Vec<u8>>) -> String {
    printed(&std::env::temp_dir(), &["report", "--format", format], input)
}

#[track_caller]
fn report_of(input: impl Into<Vec<u8>>) -> Value {
    serde_json::from_str(&render("json", input)).unwrap()
}

#[track_caller]
fn report(records: &[Value]) -> Value {
    report_of(lines(records))
}

/// A record that claims a recovery, and has the evidence for it.
fn recovered(id: &str) -> Value {
    json!({"runId": id, "deliverableSyntax": {
        "schemaVersion": "deliverable-syntax-telemetry-v1",
        "terminalRunStatus": "succeeded",
        "status": "pass",
        "finalization": {
            "summaryVersion": 1,
            "repairEngine": "host-safe-fixer@2",
            "gateVersion": "0.1.0",
            "initialStatus": "repairable",
            "action": "allow",
            "stagedPatchCount": 2,
            "committedPatchCount": 2,
            "committedRepairRules": [QUOTE_RULE],
        },
        "checkerDurationMs": 3.0,
        "repairToTerminalDurationMs": 20.0,
        "repairOutcome": "repaired",
        "recoveredDeliveryCount": 1,
        "blockedBrokenDeliveryCount": 0,
    }})
}

/// It still claims a recovery, which a report must not believe.
fn blocked(id: &str) -> Value {
    let summary =
        json!({"action": "fail", "reason": "no_safe_fix", "refusal": "unsupported_syntax_error"});
    let syntax = json!({"terminalRunStatus": "failed", "status": "repairable", "repairToTerminalDurationMs": 7.0});
    with_syntax(with_summary(uncommitted(id), summary), syntax)
}

fn clean(id: &str) -> Value {
    with_summary(uncommitted(id), json!({"initialStatus": "pass", "stagedPatchCount": 0}))
}

fn uncommitted(id: &str) -> Value {
    with_summary(recovered(id), json!({"committedPatchCount": 0, "committedRepairRules": []}))
}

fn with_syntax(record: Value, changes: Value) -> Value {
    with(record, "/deliverableSyntax", changes)
}

fn with_summary(record: Value, changes: Value) -> Value {
    with(record, "/deliverableSyntax/finalization", changes)
}

/// Sets fields of the object at `pointer`. A null removes its field.
fn with(mut record: Value, pointer: &str, changes: Value) -> Value {
    let object = record.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
    object.extend(changes.as_object().unwrap().clone());
    object.retain(|_, value| !value.is_null());
    record
}

/// Checks the fields that `expected` names.
#[track_caller]
fn assert_fields(actual: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(&actual[name], value, "{name} in {actual}");
    }
}

/// Two versions, with every outcome and every kind of record that is left out.
fn mixed_records() -> Vec<Value> {
    let many = |count, name: &str, make: fn(&str) -> Value| -> Vec<Value> {
        (0..count).map(|index| make(&format!("{name}-{index}"))).collect()
    };
    let rules = json!({"committedRepairRules": [QUOTE_RULE, "escape_embedded_script_end_tag"]});
    let incomplete =
        json!({"initialStatus": "incomplete", "reason": "check_incomplete", "refusal": null});
    let mut records =
        [many(12, "clean", clean), many(3, "saved", recovered), many(2, "lost", blocked)].concat();
    records.extend([
        with_syntax(
            with_summary(recovered("two rules"), rules),
            json!({"repairToTerminalDurationMs": 40}),
        ),
        with_summary(blocked("warned"), json!({"action": "warn"})),
        with_syntax(
            with_summary(blocked("incomplete"), incomplete),
            json!({"status": "incomplete"}),
        ),
        with_summary(clean("older"), json!({"gateVersion": null})),
        with_syntax(clean("skipped"), json!({"status": "skipped"})),
        json!({"runId": "no gate"}),
    ]);
    records
}
