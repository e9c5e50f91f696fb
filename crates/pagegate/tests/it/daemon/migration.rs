//! A data folder as 0.1.0 left it.

use std::fs;

use serde_json::{Value, json};

use super::harness::*;

const SCHEMA_1: &str = "
    PRAGMA journal_mode = WAL;
    CREATE TABLE app_config (only_row INTEGER PRIMARY KEY CHECK (only_row = 1), config TEXT NOT NULL) STRICT;
    CREATE TABLE projects (id TEXT PRIMARY KEY COLLATE NOCASE, project TEXT NOT NULL) STRICT;
    CREATE TABLE runs (
        key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
        project_id TEXT NOT NULL REFERENCES projects COLLATE NOCASE, client_request_id TEXT UNIQUE,
        request_hash TEXT NOT NULL, message TEXT, terminal_at INTEGER, run TEXT NOT NULL
    ) STRICT;
    CREATE TABLE events (
        run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, id INTEGER NOT NULL,
        kind TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (run, id)
    ) STRICT;
    INSERT INTO projects VALUES ('p', '{\"id\":\"p\",\"name\":\"p\",\"metadata\":{},\"createdAt\":1}');
    PRAGMA user_version = 1;";

/// The SHA-256 of `["p",null,"go","c"]`, by which 0.1.0 knew that request.
const REQUEST_HASH: &str = "609d02975501575ee7ad022bd921207573017ded6c0d7384ba93c17c275dd528";

/// It has no labels, outcome, level or codes.
fn old_run(id: &str, at: u64, is_repaired: bool) -> Value {
    let rules = if is_repaired { vec!["normalize_mismatched_string_quote"] } else { vec![] };
    let [status, check, action] =
        if is_repaired { ["succeeded", "pass", "allow"] } else { ["failed", "repairable", "fail"] };
    json!({
        "id": id, "projectId": "p", "agentId": "sh", "caseId": "c", "status": status, "createdAt": 1,
        "terminalAt": at, "exitCode": 0, "error": null, "errorCode": null,
        "deliverableValidation": "valid", "deliverableEntryFile": "index.html",
        "deliverableSyntaxValidation": {
            "schema": "open-design.deliverable-syntax-tool/v1", "source": "run_finalizer",
            "checker": "web-syntax@1", "status": check, "candidateHash": "sha256:00",
            "checkedFiles": ["index.html"], "diagnostics": [], "checkedAt": at,
            "metrics": {
                "schema": "open-design.deliverable-syntax-metrics/v1", "checkCount": 1,
                "repairableCheckCount": 1, "initialDiagnosticCount": 1, "latestDiagnosticCount": 0,
                "safeFixProposalCount": 1, "appliedRepairRules": rules, "repairToTerminalDurationMs": 2.5,
            },
            "finalization": {
                "summaryVersion": 1, "repairEngine": "host-safe-fixer@2", "gateVersion": "0.1.0",
                "initialStatus": "repairable", "action": action, "stagedPatchCount": rules.len(),
                "committedPatchCount": rules.len(), "committedRepairRules": rules,
            },
        },
    })
}

#[test]
fn its_runs_and_figures_are_the_same_before_and_after_the_daemon_has_migrated_it() {
    let home = home_with("");
    fs::create_dir_all(home.path().join("data/projects/p")).unwrap();
    let store = rusqlite::Connection::open(home.path().join("data/runs.sqlite")).unwrap();
    store.execute_batch(SCHEMA_1).unwrap();
    let runs = [old_run("first", 1000, false), old_run("retry", 2000, true)];
    for run in &runs {
        let row = (run["id"].as_str(), REQUEST_HASH, run["terminalAt"].as_i64(), run.to_string());
        store
            .execute("INSERT INTO runs VALUES (NULL, ?1, 'p', ?1, ?2, NULL, ?3, ?4)", row)
            .unwrap();
    }
    drop(store);
    let folder = home.path().to_owned();
    let report = || {
        let output =
            isolated(PAGEGATE, &folder).args(["report", "data", "--format", "json"]).output();
        serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()
    };

    let before = report();
    let figures =
        ["blocked", "recovered", "caseUnknown", "savedByRetry"].map(|it| &before["groups"][0][it]);
    assert_eq!(figures, [1, 0, 1, 1]);
    let daemon = Daemon::attach(home, serve(&folder));
    assert_eq!((daemon.get("/api/runs").expect(200), report()), (json!({"runs": runs}), before));

    let mut request =
        json!({"projectId": "p", "message": "go", "caseId": "c", "clientRequestId": "first"});
    assert_eq!(daemon.submit_request(request.clone()), "first");
    request["labels"] = json!({"model": "x"});
    daemon.call("POST /api/runs", request).expect_error(409, "IDEMPOTENCY_CONFLICT");
    daemon.call("POST /api/fix", json!({"html": GOOD})).expect(200);
    assert_eq!(report()["runs"], 3);
}
