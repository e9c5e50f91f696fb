//! What survives `kill -9`, and what is pruned.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{
    harness::*,
    processes::{assert_gone, family_in, family_script},
};

#[test]
fn after_kill_9_terminals_stay_and_interrupted_runs_fail_with_their_agents_stopped() {
    let mut daemon = Daemon::start("[run]\ngrace = '500ms'");
    let folder = daemon.project("p");
    let done = daemon.submit("p", &(write("index.html", REPAIRABLE) + "echo hello"));
    let seen = daemon.events(&done);
    let interrupted = [family_script() + "wait", "true".into()].map(|it| daemon.submit("p", &it));
    let family = family_in(&folder);

    daemon.end_with(Signal::KILL);
    daemon.restart();

    assert_gone(family);
    assert_eq!(daemon.events(&done), seen);
    for id in interrupted {
        let end = daemon.events(&id).pop().unwrap();
        assert_eq!(end.kind, "end");
        assert_eq!(
            json!([end.data["status"], end.data["errorCode"]]),
            json!(["failed", "RUN_INTERRUPTED"])
        );
    }
    assert_eq!(daemon.deliver("p", "touch index.html")["status"], "succeeded");
}

#[test]
fn a_worker_stops_its_agent_when_the_daemon_never_comes_back() {
    let mut daemon = Daemon::start("[run]\ngrace = '200ms'");
    let folder = daemon.project("p");
    daemon.submit("p", &format!("echo $PPID > worker\n{}wait", family_script()));
    let family = family_in(&folder);
    daemon.end_with(Signal::KILL);

    let worker = pid_in(&folder.join("worker"));
    eventually(|| (!is_alive(worker)).then_some(()));
    assert_gone(family);
}

#[test]
fn a_restart_clears_up_after_a_daemon_that_was_killed_with_its_worker() {
    let mut daemon = Daemon::start("");
    let folder = daemon.project("p");
    daemon.submit("p", "echo $$ > agent; echo $PPID > worker; sleep 600");
    let worker = pid_in(&folder.join("worker"));
    signal(daemon.pid(), Signal::STOP);
    signal(worker, Signal::KILL);
    daemon.end_with(Signal::KILL);
    fs::write(folder.join(".pagegate-abc123.tmp"), "half a pa").unwrap();
    let agent = pid_in(&folder.join("agent"));
    assert!(is_alive(agent));

    daemon.restart();

    assert!(!is_alive(agent));
    assert_eq!(file_names(&folder), ["agent", "worker"]);
}

#[test]
fn a_second_daemon_on_the_folder_is_refused_and_harms_nothing() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let id = daemon.submit("p", &await_file("go"));

    let second = serve(daemon.home.path()).output().unwrap();

    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another daemon"));
    fs::write(folder.join("go"), "").unwrap();
    assert_eq!(daemon.terminal(&id)["status"], "succeeded");
}

#[test]
fn a_store_from_a_later_release_is_refused_and_left_alone() {
    let mut daemon = Daemon::start("");
    daemon.end_with(Signal::TERM);
    let path = daemon.home.path().join("data/runs.sqlite");
    let mut bytes = fs::read(&path).unwrap();
    // SQLite's header holds user_version at offset 60.
    bytes[60..64].copy_from_slice(&99_u32.to_be_bytes());
    fs::write(&path, &bytes).unwrap();

    let output = serve(daemon.home.path()).output().unwrap();

    assert!(String::from_utf8_lossy(&output.stderr).contains("schema version 99"));
    assert!(fs::read(&path).unwrap() == bytes);
}

#[test]
fn pruning_deletes_old_runs_only() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let old = daemon.deliver("p", &write("index.html", GOOD));
    let new = daemon.deliver("p", "sleep 0.01");
    let live = daemon.submit("p", "sleep 600");
    let prune =
        |before: &Value| daemon.call(&format!("DELETE /api/runs?before={before}"), Value::Null);

    assert_eq!(prune(&new["terminalAt"]).expect(200), json!({"deleted": 1}));
    daemon.get(&format!("/api/runs/{}", old["id"].as_str().unwrap())).expect(404);
    assert_eq!(prune(&json!(u64::MAX)).expect(200), json!({"deleted": 1}));
    assert!(daemon.run(&live)["terminalAt"].is_null());
    assert_eq!(read(folder.join("index.html")), GOOD);
}

#[test]
fn keep_runs_for_prunes_by_itself() {
    let daemon = Daemon::start("[daemon]\nkeep_runs_for = '1s'");
    daemon.project("p");
    let path = format!("/api/runs/{}", daemon.submit("p", "true"));
    eventually(|| (daemon.get(&path).status == 404).then_some(()));
}
