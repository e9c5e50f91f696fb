//! `POST /api/check` and `POST /api/fix`.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::harness::*;

fn exported(daemon: &Daemon) -> Vec<Value> {
    let export = isolated(PAGEGATE, daemon.home.path())
        .args(["export", "--data-dir", "data"])
        .output()
        .unwrap();
    serde_json::Deserializer::from_slice(&export.stdout).into_iter().map(Result::unwrap).collect()
}

fn workers(daemon: &Daemon) -> Vec<u32> {
    let mut system = System::new().unwrap();
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let children = system
        .processes()
        .values()
        .filter(|it| it.parent().map(|it| it.as_u32()) == Some(daemon.pid()));
    children.map(|it| it.pid().as_u32()).collect()
}

#[test]
fn a_page_files_and_a_reply_are_answered_and_only_the_record_of_a_fix_is_kept() {
    let mut daemon = Daemon::start("");
    let (broken, fixed) = ("const zqsecret = 'a\";", "const zqsecret = 'a';");
    let page = |code| format!("<script>{code}</script>\n");
    let tags = json!({"caseId": "7", "labels": {"model": "x"}, "unknown": 1});
    let mut records = Vec::new();
    for (mut request, file, after) in [
        (json!({"html": page(broken)}), "index.html", page(fixed)),
        (json!({"reply": format!("```html\n{}```", page(broken))}), "index.html", page(fixed)),
        (
            json!({"files": {"a.html": "<script src=b.js></script>", "b.js": broken}}),
            "b.js",
            fixed.into(),
        ),
    ] {
        request.as_object_mut().unwrap().extend(tags.as_object().unwrap().clone());
        let checked = daemon.call("POST /api/check", request.clone()).expect(200);
        assert_eq!((&checked["ok"], &checked["outcome"]), (&json!(false), &json!("fixable")));
        let answer = daemon.call("POST /api/fix", request).expect(200);
        assert_eq!((&answer["ok"], &answer["files"][file]), (&json!(true), &json!(after)));
        assert_eq!(answer["record"]["labels"], tags["labels"]);
        records.push(answer["record"].clone());
    }
    assert_eq!(exported(&daemon), records);
    for name in file_names(&daemon.home.path().join("data")) {
        let bytes = fs::read(daemon.home.path().join("data").join(&name)).unwrap_or_default();
        assert!(!(String::from_utf8_lossy(&bytes) + &*daemon.log()).contains("zqsecret"), "{name}");
    }
    let pruned = daemon.call(&format!("DELETE /api/runs?before={}", u64::MAX), Value::Null);
    assert_eq!((pruned.expect(200), exported(&daemon)), (json!({"deleted": 3}), vec![]));

    let idle = workers(&daemon);
    daemon.end_with(Signal::TERM);
    eventually(|| (!idle.iter().any(|it| is_alive(*it))).then_some(()));
}

#[test]
fn a_request_starts_from_the_config_and_a_wrong_one_names_its_field() {
    let daemon = Daemon::start("globals = ['host']");
    let outcome = |request| daemon.call("POST /api/check", request).expect(200)["outcome"].clone();
    assert_eq!(outcome(json!({"html": "<script>host.go()</script>"})), "clean");
    assert_eq!(outcome(json!({"html": "<script>other.go()</script>"})), "blocked");
    assert_eq!(outcome(json!({"html": "<script>other.go()</script>", "level": "syntax"})), "clean");
    assert_eq!(
        outcome(json!({"html": "<script>other.go()</script>", "options": {"level": "syntax"}})),
        "clean"
    );
    for (request, field) in [
        (json!({}), "exactly one of"),
        (json!({"html": 1}), "html"),
        (json!({"html": "", "level": "all"}), "level"),
        (json!({"html": "", "labels": {"a": 1}}), "labels"),
        (json!({"files": {"../a.html": ""}}), "files"),
        (json!({"files": {"a.html": ""}, "entry": "b.html"}), "entry"),
    ] {
        let message = daemon.call("POST /api/fix", request).expect_error(400, "BAD_REQUEST");
        assert!(message.contains(field), "{message}");
    }
    daemon.send("POST /api/fix", &[], "{}").expect_error(401, "UNAUTHORIZED");
}

#[test]
fn a_call_past_the_workers_limits_is_blocked_and_the_next_is_answered() {
    let daemon = Daemon::start("run.gate_memory_mb = 1");
    let page = format!("<script>{}</script>", slow_code());
    let answer = daemon.call("POST /api/fix", json!({"html": page})).expect(200);
    assert_eq!(
        (&answer["ok"], &answer["validation"]["status"]),
        (&json!(false), &json!("incomplete"))
    );
    assert!(
        answer["feedback"].to_string().contains("run.gate_memory_mb") && answer["page"] == page
    );

    let daemon = Daemon::start("");
    let is_ok = || daemon.call("POST /api/fix", json!({"html": GOOD})).expect(200)["ok"] == true;
    let worker = eventually(|| is_ok().then(|| workers(&daemon).pop())?);
    signal(worker, Signal::KILL);
    eventually(|| (!is_alive(worker)).then_some(()));
    assert!(is_ok());
}
