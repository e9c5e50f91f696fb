//! Writes that fail for want of space.

use std::fs;

use serde_json::Value;

use super::harness::*;

/// A limit on file size fails a write half-way as a full disk does, and needs no privilege.
#[test]
fn a_commit_that_cannot_be_written_blocks_and_leaves_the_original() {
    let folder = tempfile::tempdir().unwrap();
    let page = format!("{REPAIRABLE}{}", "<p>text</p>\n".repeat(2000));
    fs::write(folder.path().join("index.html"), &page).unwrap();
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run --format json -- touch index.html";
    let output = isolated("sh", folder.path()).args(["-c", script, PAGEGATE]).output().unwrap();

    assert_eq!(output.status.code(), Some(1));
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(finalization(&run)["reason"], "commit_failed");
    assert!(read(folder.path().join("index.html")) == page);
    assert_eq!(file_names(folder.path()), ["index.html"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs unshare with user and mount namespaces"]
fn on_a_full_disk_runs_still_end_and_new_ones_are_refused_until_there_is_room() {
    let home = home_with("");
    let mut command = isolated("unshare", home.path());
    let script = "mkdir data && mount -t tmpfs -o size=4m tmpfs data &&
        exec \"$0\" serve --data-dir data --port 0 --no-token";
    command.args(["--map-root-user", "--mount", "sh", "-c", script, PAGEGATE]);
    let daemon = Daemon::attach(home, command);
    // The mount is visible only from inside the daemon's namespace.
    let folder = format!("/proc/{}/root{}", daemon.pid(), daemon.project("p").display());
    let folder = std::path::Path::new(&folder);

    let run = daemon.deliver("p", &(write("index.html", REPAIRABLE) + "yes > filler; echo full"));

    assert_eq!(run["status"], "failed");
    assert_eq!(finalization(&run)["reason"], "commit_failed", "{run}");
    assert_eq!(daemon.get("/api/projects/p/raw/index.html").text, REPAIRABLE);
    assert_eq!(file_names(folder), ["filler", "index.html"]);
    let refused =
        daemon.call("POST /api/runs", serde_json::json!({"projectId": "p", "message": ""}));
    refused.expect_error(507, "STORAGE_FAILED");

    fs::remove_file(folder.join("filler")).unwrap();
    assert_eq!(daemon.deliver("p", "touch index.html")["status"], "succeeded");
    assert_eq!(daemon.run(run["id"].as_str().unwrap()), run);
}
