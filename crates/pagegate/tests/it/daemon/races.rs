//! A kill, an edit or a client that comes in the middle of a delivery.

use std::{fs, thread, time::Duration};

use rustix::process::Signal;

use super::{
    disk::{Disk, STORE, TEMPORARY},
    harness::*,
};

#[test]
fn wherever_the_daemon_is_killed_the_page_is_wholly_old_or_wholly_new() {
    let (broken, reference) = (read(fixture("broken.html")), read(fixture("reference.html")));
    // Before the rename, after it, and before the terminal is safe.
    for (sync, page) in [(TEMPORARY, &broken), ("*/projects/p", &reference), (STORE, &reference)] {
        let (disk, mut daemon) = Disk::with_daemon();
        let folder = daemon.project("p");
        fs::write(folder.join("index.html"), &broken).unwrap();
        let wait = await_file("../go");
        let id = daemon.submit("p", &format!("touch index.html; echo > ../ready; {wait}"));
        line_in(&folder.join("../ready"));
        disk.hold(sync);
        fs::write(folder.join("../go"), "").unwrap();
        disk.await_sync();
        daemon.end_with(Signal::KILL);
        daemon.restart();

        let run = daemon.run(&id);
        assert!(
            run["terminalAt"].is_u64() && (sync == STORE || run["status"] == "failed"),
            "{run}"
        );
        assert!(read(folder.join("index.html")) == *page, "{sync}");
        assert_eq!(file_names(&folder), ["index.html"]);
    }
}

#[test]
fn an_edit_that_races_the_commit_wins() {
    let (disk, daemon) = Disk::with_daemon();
    let folder = daemon.project("p");
    disk.hold(TEMPORARY);
    let id = daemon.submit("p", &write("index.html", REPAIRABLE));
    disk.await_sync();
    fs::write(folder.join("index.html"), HOPELESS).unwrap();
    disk.release();

    let run = daemon.terminal(&id);
    assert_eq!(finalization(&run)["reason"], "commit_conflict", "{run}");
    assert_eq!(finalization(&run)["committedPatchCount"], 0);
    assert_eq!(read(folder.join("index.html")), HOPELESS);
    assert_eq!(file_names(&folder), ["index.html"]);
}

#[test]
fn no_client_sees_a_terminal_before_it_is_synced() {
    let (disk, daemon) = Disk::with_daemon();
    let folder = daemon.project("p");
    let id = daemon.submit("p", &format!("echo > ready; {}", await_file("go")));
    line_in(&folder.join("ready"));

    disk.hold(STORE);
    fs::write(folder.join("go"), "").unwrap();
    thread::scope(|scope| {
        let client = scope.spawn(|| daemon.terminal(&id));
        eventually(|| (disk.is_holding() || client.is_finished()).then_some(()));
        // A sound daemon passes however long this is; it gives an unsound one time to show it.
        thread::sleep(Duration::from_millis(200));
        let was_told = client.is_finished();
        disk.release();
        assert!(!was_told);
        assert_eq!(client.join().unwrap()["status"], "succeeded");
    });
}
