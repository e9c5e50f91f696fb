use std::time::Duration;

use pagegate_contract::{Action, CheckReason, CheckStatus, FinalizationReason as Reason, Refusal};
use pagegate_gate::{Gate, OnBroken, Settings};
use serde_json::json;

use crate::*;

/// A fault that a patch of two backslashes repairs, and on the same line one that has no repair.
const HALF_REPAIRABLE: &str =
    "<script>show(\"<a id=\"a\">go</a>\");</script><script>total = price * ;</script>";

#[test]
fn a_recovery_has_the_whole_summary() {
    let report = gate().fix(&in_memory(&with_faults(2)));
    let wire = serde_json::to_value(&report.validation).unwrap();
    let rules = ["normalize_mismatched_string_quote"];
    let finalization = json!({
        "summaryVersion": 1, "repairEngine": "host-safe-fixer@2",
        "gateVersion": env!("CARGO_PKG_VERSION"), "initialStatus": "repairable", "action": "allow",
        "stagedPatchCount": 2, "committedPatchCount": 2, "committedRepairRules": rules,
    });
    let metrics = json!({
        "schema": "open-design.deliverable-syntax-metrics/v1", "checkCount": 3,
        "repairableCheckCount": 2, "initialDiagnosticCount": 1, "latestDiagnosticCount": 0,
        "safeFixProposalCount": 2, "repairExecutor": "host_safe_fixer", "appliedRepairRules": rules,
        "checkerDurationMs": 0.0, "safeFixProposalDurationMs": 0.0, "repairDurationMs": 0.0,
        "repairWindowDurationMs": 0.0, "repairToTerminalDurationMs": 0.0,
        "repairToDeliveryDurationMs": 0.0, "faultCodes": ["JS_UNTERMINATED_STRING"],
    });
    assert_eq!((&wire["finalization"], &wire["metrics"]), (&finalization, &metrics));
    let state = json!({ "attempt": 2, "maxAttempts": 8, "mode": "host_safe_fixer" });
    assert_eq!((&wire["status"], &wire["repairState"]), (&json!("pass"), &state));

    let repaired = Candidate::in_memory("index.html", &*report.repair().unwrap().after);
    assert_eq!(report.validation.result, gate().check(&repaired).validation.result);
}

#[test]
fn the_timings_of_a_real_repair_nest_as_their_scopes_say() {
    let ticking = gate_on(|reading| Duration::from_micros(reading.into()));
    let timings = ticking.fix(&in_memory(&with_faults(2))).validation.metrics.timings;
    let ticks = |ms: Option<f64>| (ms.unwrap() * 1e3).round() as u32;
    // A check and the commit read the clock only at their ends, so each lasts one tick.
    assert_eq!(ticks(timings.checker_duration_ms), 3);
    let proposals = ticks(timings.safe_fix_proposal_duration_ms);
    assert_eq!(ticks(timings.repair_duration_ms), proposals + 1);
    let window = ticks(timings.repair_window_duration_ms);
    assert!(window >= 2 + proposals && ticks(timings.repair_to_terminal_duration_ms) >= window + 2);
}

#[test]
fn a_blocked_delivery_shows_places_in_the_file_on_disk() {
    let report = gate().fix(&in_memory(HALF_REPAIRABLE));
    assert_eq!(summary(&report).staged_patch_count, 1);
    let column = HALF_REPAIRABLE.rfind(';').unwrap() + 1;
    let message = report.block_message().unwrap();
    assert!(message.starts_with(&format!("index.html:1:{column}: ")), "{message}");
    assert!(message.ends_with(" (no_safe_fix)"), "{message}");
    assert!(report.diagnostics()[0].hints[0].starts_with("line 1, column 21: "));

    let on_disk = gate().check(&in_memory(HALF_REPAIRABLE)).validation.result;
    assert_eq!(report.validation.result.candidate_hash, on_disk.candidate_hash);
    assert_eq!(report.source("index.html"), Some(HALF_REPAIRABLE));
}

#[test]
fn a_refusal_gives_its_rival_readings_in_a_fix_and_in_a_preview() {
    let page = in_memory("<script>\nconst total = scale(price + tax * count;\n</script>");
    for report in [gate().fix(&page), gate().preview(&page)] {
        assert_eq!(report.obstacle().unwrap().refusal(), Some(Refusal::UnsupportedSyntaxError));
        let readings = report.diagnostics()[0].hints.iter().filter(|it| it.starts_with("line 2, "));
        assert!(readings.count() >= 2, "{:?}", report.diagnostics());
    }
}

#[test]
fn a_preview_is_a_check_with_an_outlook() {
    let project = Project::with(&[("index.html", BROKEN)]);
    let (check, preview) = (gate().check(&project.index()), gate().preview(&project.index()));
    assert_eq!(preview.validation.result, check.validation.result);
    assert_eq!(preview.validation.metrics, check.validation.metrics);
    assert_eq!(preview.repair().unwrap().after, REPAIRED.as_bytes());
    assert!(!preview.is_deliverable() && preview.validation.finalization.is_none());
    assert_eq!(project.read("index.html"), BROKEN);
}

#[test]
fn a_preview_lists_every_fault_wherever_its_time_ran_out() {
    let page = in_memory(&with_faults(3).replace("</script>", "total = price * ;\n</script>"));
    let lines = |gate: Gate| -> Vec<_> {
        gate.preview(&page).diagnostics().iter().map(|it| it.line).collect()
    };
    assert_eq!(lines(gate()), [2, 3, 4, 5]);
    let after_one_patch = readings_in_a_repair();
    let clock = move |reading| Duration::from_secs(if reading > after_one_patch { 2 } else { 0 });
    assert_eq!(lines(gate_on(clock)), [2, 3, 4, 5]);
}

#[test]
fn a_page_that_is_cut_off_is_an_ambiguous_diagnostic() {
    let report = gate().fix(&in_memory("<p>Done</p><a href=\"next"));
    assert_eq!(summary(&report).refusal, Some(Refusal::AmbiguousDiagnostic));
}

#[test]
fn warn_delivers_the_original_and_still_says_why() {
    let settings = Settings { on_broken: OnBroken::Warn, ..Settings::default() };
    let gate = Gate::new(settings).with_clock(|| Duration::ZERO);
    let project = Project::with(&[("index.html", HALF_REPAIRABLE)]);
    let report = gate.fix(&project.index());
    assert_eq!(
        (summary(&report).action, summary(&report).reason),
        (Action::Warn, Some(Reason::NoSafeFix))
    );
    assert!(report.is_deliverable() && !report.diagnostics().is_empty());
    assert_eq!(project.read("index.html"), HALF_REPAIRABLE);
    assert_eq!(summary(&gate.fix(&in_memory(BROKEN))).action, Action::Allow);
}

#[test]
fn a_withheld_delivery_is_incomplete_and_claims_no_check() {
    let report = gate().withhold(CheckReason::ProcessTreeNotQuiescent, "a process is alive");
    assert_eq!(summary(&report).initial_status, CheckStatus::Incomplete);
    assert_eq!(report.block_message().unwrap(), "a process is alive (check_incomplete)");
    assert_eq!(report.validation.metrics.timings, Default::default());
}
