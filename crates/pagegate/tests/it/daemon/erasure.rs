//! What is deleted is gone from the data folder, and what a client has seen is on the disk.

use std::{fs, path::Path};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::harness::*;

/// Whether a file of the store has this text.
fn stores(daemon: &Daemon, text: &str) -> bool {
    let files = fs::read_dir(daemon.home.path().join("data")).unwrap().map(|it| it.unwrap().path());
    let has_text = |file: &Path| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(text);
    files.filter(|it| it.is_file()).any(|it| has_text(&it))
}

#[test]
fn a_prompt_is_never_stored_and_a_long_one_arrives_whole() {
    let mut daemon = Daemon::start("");
    let folder = daemon.project("p");
    daemon.submit("p", &(await_file("go") + "# secret-prompt"));
    let long = daemon.submit("p", &("# secret-prompt\n".repeat(10_000) + "echo whole"));
    assert!(!stores(&daemon, "secret-prompt"));
    fs::write(folder.join("go"), "").unwrap();
    assert_eq!(daemon.output(&long, "stdout"), "whole\n");
    daemon.end_with(Signal::TERM);
    assert!(!stores(&daemon, "secret-prompt"));
}

#[test]
fn a_store_of_the_first_schema_keeps_its_runs_and_loses_its_old_prompts() {
    let mut daemon = Daemon::start("");
    daemon.project("p");
    let id = daemon.submit("p", &(write("index.html", REPAIRABLE) + "echo hello"));
    let events = daemon.events(&id);
    daemon.end_with(Signal::TERM);
    let store = rusqlite::Connection::open(daemon.home.path().join("data/runs.sqlite")).unwrap();
    store
        .execute_batch(
            "ALTER TABLE runs ADD COLUMN message TEXT; DROP TABLE records; PRAGMA user_version = 1",
        )
        .unwrap();
    for message in [Some("secret-prompt ".repeat(2000)), None] {
        store.execute("UPDATE runs SET message = ?", [message]).unwrap();
    }
    drop(store);
    assert!(stores(&daemon, "secret-prompt"));

    daemon.restart();
    assert_eq!(daemon.events(&id), events);
    assert!(!stores(&daemon, "secret-prompt"));
}

#[test]
fn deleting_a_project_takes_its_files_and_runs_and_nothing_else() {
    let daemon = Daemon::start("");
    let (folder, other) = (daemon.project("p"), daemon.project("other"));
    let kept = daemon.deliver("other", &write("index.html", GOOD));
    let id = daemon.submit("p", "ln -s ../other link; echo secret-output; echo > ready; sleep 600");
    line_in(&folder.join("ready"));
    let delete = || daemon.call("DELETE /api/projects/P", Value::Null);
    delete().expect_error(409, "PROJECT_BUSY");
    daemon.cancel(&id);
    assert!(stores(&daemon, "secret-output"));

    assert_eq!(delete().expect(200), json!({"deleted": 1}));
    delete().expect_error(404, "NOT_FOUND");
    daemon.get(&format!("/api/runs/{id}")).expect(404);
    assert!(!stores(&daemon, "secret-output"));
    assert_eq!(file_names(&daemon.home.path().join("data/trash")), [""; 0]);
    assert_eq!(file_names(&daemon.project("p")), [""; 0]);
    assert_eq!(daemon.run(kept["id"].as_str().unwrap()), kept);
    assert_eq!(read(other.join("index.html")), GOOD);
}
