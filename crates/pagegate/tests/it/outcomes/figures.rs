//! What counts as what.

use serde_json::{Value, json};

use super::*;

#[track_caller]
fn assert_no_recovery(record: Value, counts: Value) {
    let group = &report(&[record])["groups"][0];
    assert_fields(
        group,
        json!({"eligibleObserved": 1, "recovered": 0, "contribution": 0.0, "ruleHits": {}}),
    );
    assert_eq!(group["recoveredWindowMs"], json!({"n": 0, "p50": null, "p95": null}));
    assert_fields(group, counts);
}

#[track_caller]
fn assert_unobserved(record: Value, why: &str) {
    let report = report(std::slice::from_ref(&record));
    let counts = json!([report["groups"], report["unobserved"], report["unobservedReasons"]]);
    assert_eq!(counts, json!([[], 1, {why: 1}]), "{record}");
}

fn in_case(record: Value, id: &str, status: Option<&str>) -> Value {
    with(record, "", json!({"caseId": id, "caseStatus": status}))
}

#[test]
fn a_mixed_batch_has_these_figures() {
    let report = report(&mixed_records());
    assert_fields(&report, json!({"runs": 23, "unobserved": 1, "skipped": 1, "notes": []}));
    assert_fields(
        &report["groups"][0],
        json!({
            "summaryVersion": 1, "repairEngine": "host-safe-fixer@2", "gateVersion": "0.1.0",
            "eligibleObserved": 20, "clean": 12, "incomplete": 1,
            "initiallyBroken": 7, "recovered": 4, "blocked": 2, "warned": 1,
            "coverage": 4.0 / 7.0, "contribution": 0.2,
            "reasons": {"check_incomplete": 1, "no_safe_fix": 3},
            "refusals": {"unsupported_syntax_error": 3},
            "ruleHits": {QUOTE_RULE: 4, "escape_embedded_script_end_tag": 1},
            "cleanCheckerMs": {"n": 12, "p50": 3.0, "p95": 3.0},
            "recoveredWindowMs": {"n": 4, "p50": 20.0, "p95": 40.0},
            "blockedWindowMs": {"n": 2, "p50": 7.0, "p95": 7.0},
        }),
    );
    let older =
        json!({"gateVersion": null, "eligibleObserved": 1, "coverage": null, "contribution": 0.0});
    assert_fields(&report["groups"][1], older);
}

#[test]
fn the_text_gives_each_share_with_its_counts() {
    insta::assert_snapshot!(render("text", lines(&mixed_records())));
}

#[test]
fn staged_but_not_committed_is_no_recovery() {
    assert_no_recovery(uncommitted("a"), json!({"initiallyBroken": 1, "unproven": 1}));
}

#[test]
fn a_commit_conflict_is_no_recovery() {
    let conflict =
        with_summary(uncommitted("a"), json!({"action": "fail", "reason": "commit_conflict"}));
    assert_no_recovery(conflict, json!({"blocked": 1, "reasons": {"commit_conflict": 1}}));
}

#[test]
fn a_budget_stop_is_no_recovery() {
    for reason in ["attempt_limit_reached", "repair_budget_exceeded"] {
        let stopped = with_summary(blocked("a"), json!({"reason": reason, "stagedPatchCount": 8}));
        assert_no_recovery(stopped, json!({"blocked": 1, "reasons": {reason: 1}}));
    }
}

#[test]
fn an_incomplete_check_is_no_recovery() {
    let at_first = with_summary(recovered("a"), json!({"initialStatus": "incomplete"}));
    assert_no_recovery(at_first, json!({"incomplete": 1, "initiallyBroken": 0, "coverage": null}));
    let at_last = with_syntax(recovered("a"), json!({"status": "incomplete"}));
    assert_no_recovery(at_last, json!({"incomplete": 0, "initiallyBroken": 1}));
}

#[test]
fn a_warning_delivery_is_no_recovery_and_no_block() {
    let warned = with_summary(recovered("a"), json!({"action": "warn"}));
    assert_no_recovery(warned, json!({"initiallyBroken": 1, "blocked": 0, "warned": 1}));
}

#[test]
fn a_failed_or_canceled_run_is_no_recovery() {
    for status in ["failed", "canceled"] {
        let ended = with_syntax(recovered("a"), json!({"terminalRunStatus": status}));
        assert_no_recovery(ended, json!({"coverage": 0.0, "blocked": 0}));
    }
}

#[test]
fn a_case_that_did_not_succeed_has_no_recovery_in_any_run() {
    for status in ["failed", "canceled", "timed_out"] {
        assert_no_recovery(in_case(recovered("a"), "case", Some(status)), json!({"unproven": 1}));
    }
    assert_no_recovery(with(recovered("a"), "", json!({"caseStatus": "failed"})), json!({}));

    let records = [
        in_case(recovered("a"), "lost", Some("succeeded")),
        in_case(json!({"runId": "b"}), "lost", Some("failed")),
        in_case(recovered("c"), "won", None),
        in_case(clean("d"), "won", Some("succeeded")),
    ];
    assert_fields(&report(&records)["groups"][0], json!({"initiallyBroken": 2, "recovered": 1}));
}

#[test]
fn a_case_of_unknown_end_is_no_recovery_and_the_report_says_why() {
    let record = in_case(recovered("a"), "case", None);
    assert!(render("text", record.to_string()).contains("no caseStatus"));
    assert_no_recovery(record, json!({"caseUnknown": 1}));
}

#[test]
fn a_partial_summary_is_unobserved() {
    let whole = recovered("a");
    let fields = whole["deliverableSyntax"]["finalization"].as_object().unwrap().keys();
    for field in fields.filter(|field| *field != "gateVersion") {
        for value in [json!(null), json!(true), json!({}), json!("new"), json!(-1), json!(1.5)] {
            assert_unobserved(
                with_summary(whole.clone(), json!({field: value})),
                "incomplete_summary",
            );
        }
    }
}

#[test]
fn an_older_later_or_inconsistent_summary_is_unobserved() {
    for changes in [
        json!({"summaryVersion": 0}),
        json!({"summaryVersion": 2}),
        json!({"repairEngine": "host-safe-fixer@1"}),
        json!({"committedPatchCount": 3}),
        json!({"stagedPatchCount": 9}),
        json!({"committedPatchCount": 0}),
        json!({"committedRepairRules": []}),
        json!({"committedRepairRules": [QUOTE_RULE, "a_later_rule"]}),
        json!({"gateVersion": "1<script>"}),
    ] {
        assert_unobserved(with_summary(recovered("a"), changes), "incomplete_summary");
    }
}

#[test]
fn a_record_without_known_evidence_is_unobserved() {
    for (changes, why) in [
        (json!({"schemaVersion": "deliverable-syntax-telemetry-v2"}), "unknown_schema"),
        (json!({"terminalRunStatus": "running"}), "unknown_status"),
        (json!({"terminalRunStatus": null}), "unknown_status"),
        (json!({"status": "new"}), "unknown_status"),
        (json!({"finalization": [1, "host-safe-fixer@2"]}), "incomplete_summary"),
    ] {
        assert_unobserved(with_syntax(recovered("a"), changes), why);
    }
    assert_unobserved(json!({"runId": "a", "deliverableSyntax": 7}), "unknown_schema");
    assert_unobserved(json!({"runId": "a", "deliverableSyntax": null}), "no_gate_result");
}

#[test]
fn an_exhausted_agent_tool_alone_proves_no_block() {
    let claim =
        json!({"status": "exhausted", "finalization": null, "blockedBrokenDeliveryCount": 1});
    assert_unobserved(with_syntax(blocked("a"), claim), "incomplete_summary");
}

#[test]
fn an_unknown_reason_does_not_hide_a_block() {
    let later = with_summary(blocked("a"), json!({"reason": "a_later_reason", "newField": [{}]}));
    assert_no_recovery(later, json!({"blocked": 1, "reasons": {"unknown": 1}}));
}

#[test]
fn another_gates_rules_and_older_timing_name_are_read() {
    let rules = ["close_unterminated_string", "close_unterminated_string"];
    let summary =
        json!({"gateVersion": null, "committedPatchCount": 2.0, "committedRepairRules": rules});
    let timings = json!({"repairToTerminalDurationMs": null, "repairToDeliveryDurationMs": 9});
    let group =
        &report(&[with_syntax(with_summary(recovered("a"), summary), timings)])["groups"][0];
    assert_eq!(group["ruleHits"], json!({"close_unterminated_string": 1}));
    assert_eq!(group["recoveredWindowMs"], json!({"n": 1, "p50": 9.0, "p95": 9.0}));
}

#[test]
fn percentiles_are_by_nearest_rank_and_a_missing_timing_is_not_zero() {
    let timings = (1..=21).rev().map(Value::from).chain([json!(null), json!("0"), json!(-1)]);
    let records =
        timings.map(|it| with_syntax(clean(&it.to_string()), json!({"checkerDurationMs": it})));
    let group = &report(&records.collect::<Vec<_>>())["groups"][0];
    assert_fields(
        group,
        json!({"clean": 24, "cleanCheckerMs": {"n": 21, "p50": 11.0, "p95": 20.0}}),
    );
}

#[test]
fn versions_are_never_pooled_and_the_newest_comes_first() {
    let versions = [json!("0.9.0"), json!(null), json!("0.10.0-rc.1"), json!("0.10.0")];
    let records =
        versions.map(|it| with_summary(recovered(&it.to_string()), json!({"gateVersion": it})));
    let report = report(&records);
    let order: Value =
        report["groups"].as_array().unwrap().iter().map(|it| it["gateVersion"].clone()).collect();
    assert_eq!(order, json!(["0.10.0", "0.10.0-rc.1", "0.9.0", null]));
}

#[test]
fn a_run_counts_once_as_its_least_flattering_record_in_any_order() {
    let mut records =
        vec![recovered("a"), recovered("a"), recovered("b"), blocked("b"), json!({"runId": "a"})];
    let forwards = report(&records);
    assert_fields(&forwards, json!({"runs": 2, "duplicates": 3, "unobserved": 0}));
    assert_fields(&forwards["groups"][0], json!({"recovered": 1, "blocked": 1}));
    records.reverse();
    assert_eq!(report(&records), forwards);
}
