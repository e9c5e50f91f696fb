//! Records from a daemon's data folder.

use rustix::process::Signal;
use serde_json::json;

use super::*;
use crate::daemon::harness::{Daemon, GOOD, HOPELESS, REPAIRABLE, await_file, eventually, write};

fn export(daemon: &Daemon, period: &[&str]) -> Vec<Value> {
    let arguments = [&["export", "--data-dir", "data"], period].concat();
    parse_lines(&printed(daemon.home.path(), &arguments, ""))
}

#[test]
fn each_ended_run_has_a_record_while_the_daemon_runs_and_afterwards() {
    let mut daemon = Daemon::start("");
    daemon.project("p");
    let nine_faults = "<script>a = 'x\";</script>\n".repeat(9);
    for page in [GOOD, REPAIRABLE, HOPELESS, &nine_faults] {
        daemon.deliver("p", &write("index.html", page));
    }
    let failed = daemon.submit_request(
        json!({"projectId": "p", "message": "exit 3", "caseId": "c", "labels": {"m": "x"}}),
    );
    let at = &daemon.terminal(&failed)["terminalAt"];
    daemon.submit("p", &await_file("never"));

    let records = export(&daemon, &[]);
    let claims = records.iter().map(|record| {
        let names = ["repairOutcome", "recoveredDeliveryCount", "blockedBrokenDeliveryCount"];
        json!(names.map(|name| &record["deliverableSyntax"][name]))
    });
    let expected = json!([
        ["not_needed", 0, 0],
        ["repaired", 1, 0],
        ["unresolved", 0, 1],
        ["exhausted", 0, 1],
        [null, null, null],
    ]);
    assert_eq!(claims.collect::<Value>(), expected);
    assert_eq!(records[4], json!({"runId": failed, "at": at, "caseId": "c", "labels": {"m": "x"}}));
    let from_folder = printed(daemon.home.path(), &["report", "data", "--format", "json"], "");
    assert_eq!(from_folder, render("json", lines(&records)));

    daemon.end_with(Signal::TERM);
    assert_eq!(export(&daemon, &[])[..5], records);
}

#[test]
fn a_period_includes_its_start_and_not_its_end() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let first = daemon.deliver("p", "true");
    let is_later = |run: &Value| run["terminalAt"].as_u64() > first["terminalAt"].as_u64();
    let later = eventually(|| Some(daemon.deliver("p", "true")).filter(is_later));
    let time = later["terminalAt"].to_string();

    let record_of = |run: &Value| json!({"runId": run["id"], "at": run["terminalAt"]});
    assert_eq!(export(&daemon, &["--since", &time]), [record_of(&later)]);
    let before = export(&daemon, &["--since", "1h", "--until", &time]);
    assert!(before.contains(&record_of(&first)));
    assert!(!before.contains(&record_of(&later)));
}

#[test]
fn a_folder_that_no_daemon_used_is_an_error_and_is_left_empty() {
    let folder = tempfile::tempdir().unwrap();
    let output = pagegate(folder.path(), &["export", "--data-dir", "."], "");
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
