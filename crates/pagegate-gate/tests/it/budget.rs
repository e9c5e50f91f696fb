use std::time::Duration;

use pagegate_contract::{Action, CheckStatus, FinalizationReason as Reason, Refusal};
use pagegate_gate::{Gate, Limits, Settings};

use crate::*;

#[test]
fn eight_patches_are_committed_and_nine_are_not() {
    let eight = gate().fix(&in_memory(&with_faults(8)));
    assert_eq!((summary(&eight).action, summary(&eight).committed_patch_count), (Action::Allow, 8));

    let project = Project::with(&[("index.html", &with_faults(9))]);
    let nine = gate().fix(&project.index());
    assert_eq!(summary(&nine).reason, Some(Reason::AttemptLimitReached));
    assert_eq!((summary(&nine).staged_patch_count, summary(&nine).committed_patch_count), (8, 0));
    assert_eq!(project.read("index.html"), with_faults(9));
}

#[test]
fn thirty_two_characters_are_committed_and_more_are_not() {
    // Each line takes one patch of eight backslashes.
    let line = "show(\"<a id=\"a\" class=\"b\" href=\"c\" title=\"d\">go</a>\");\n";
    let page =
        |last: &str| format!("<script>\nfunction show() {{}}\n{}{last}</script>", line.repeat(4));
    let within = gate().fix(&in_memory(&page("")));
    assert_eq!(within.repair().unwrap().patches.iter().map(|it| it.characters).sum::<usize>(), 32);

    let past = gate().fix(&in_memory(&page("const state = 'ready\";\n")));
    assert_eq!(summary(&past).reason, Some(Reason::RepairBudgetExceeded));
    assert_eq!((summary(&past).staged_patch_count, past.repair()), (4, None));
}

#[test]
fn the_second_starts_when_the_first_check_ends_and_is_inclusive() {
    let after_first_check = |late: Duration| {
        let clock = move |reading| match reading {
            0 => Duration::ZERO,
            1 => Duration::from_secs(60),
            _ => Duration::from_secs(60) + late,
        };
        summary(&gate_on(clock).fix(&in_memory(BROKEN))).reason
    };
    assert_eq!(after_first_check(Duration::from_millis(1000)), None);
    assert_eq!(after_first_check(Duration::from_millis(1001)), Some(Reason::RepairBudgetExceeded));
}

#[test]
fn time_that_runs_out_at_any_step_before_the_commit_leaves_the_original() {
    // The last three readings are the commit's two and the terminal.
    for late_from in 2..readings_in_a_repair() - 3 {
        let project = Project::with(&[("index.html", BROKEN)]);
        let clock = move |reading| Duration::from_secs(if reading >= late_from { 2 } else { 0 });
        let report = gate_on(clock).fix(&project.index());
        assert_eq!(summary(&report).reason, Some(Reason::RepairBudgetExceeded), "{late_from}");
        assert!(report.block_message().unwrap().starts_with("index.html:2:"));
        assert_eq!(project.read("index.html"), BROKEN);
    }
}

#[test]
fn a_clean_check_has_no_deadline() {
    let slow = gate_on(|reading| Duration::from_secs(60) * reading);
    assert_eq!(summary(&slow.fix(&in_memory(REPAIRED))).action, Action::Allow);
}

#[test]
fn a_panic_at_any_step_is_a_blocked_delivery() {
    for failing in 0..readings_in_a_repair() {
        let clock = move |reading| {
            assert_ne!(reading, failing, "a fault inside the gate");
            Duration::ZERO
        };
        let report = gate_on(clock).fix(&in_memory(BROKEN));
        assert_eq!(summary(&report).reason, Some(Reason::InternalError), "{failing}");
        assert!(report.block_message().is_some() && report.repair().is_none());
    }
}

#[test]
fn a_repair_changes_one_file() {
    let script = "const other = 'set\";\n";
    let page = format!("{BROKEN}<script src=app.js></script>");
    let project = Project::with(&[("index.html", &page), ("app.js", script)]);
    let report = gate().fix(&project.index());
    assert_eq!(summary(&report).refusal, Some(Refusal::MultipleFiles));
    assert_eq!([project.read("index.html"), project.read("app.js")], [&page, script]);
}

#[test]
fn a_script_that_a_patch_brings_to_light_is_checked_too() {
    let page = "<script>\nlet a = 1;\n<\\/script>\n<script src=\"app.js\"></script>\n";
    let fix =
        |script| gate().fix(&Project::with(&[("index.html", page), ("app.js", script)]).index());
    assert_eq!(fix("let b;").validation.result.checked_files, ["app.js", "index.html"]);
    assert_eq!(summary(&fix("let b = ;")).refusal, Some(Refusal::MultipleFiles));
}

#[test]
fn a_patch_may_not_take_a_file_past_its_limit() {
    let page = "<script>show(\"<a id=\"a\">go</a>\");</script>";
    let limits = Limits { max_file_bytes: page.len() as u64, ..Limits::default() };
    let gate = Gate::new(Settings { limits, ..Settings::default() }).with_clock(|| Duration::ZERO);
    let report = gate.fix(&in_memory(page));
    assert_eq!(summary(&report).reason, Some(Reason::VerificationFailed));
    assert_eq!(summary(&report).initial_status, CheckStatus::Repairable);
}
