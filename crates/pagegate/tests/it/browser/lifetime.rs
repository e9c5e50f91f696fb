//! Each page is bounded, and nothing is left behind.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};

use super::*;
use crate::daemon::harness::{Daemon, write};

fn assert_nothing_left(temporary: &Path) {
    assert_eq!(processes_in(temporary), [""; 0]);
    assert_eq!(file_names(temporary), [""; 0]);
}

fn await_page(temporary: &Path) {
    eventually(|| processes_in(temporary).concat().contains("--type=renderer").then_some(()));
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_hangs_or_eats_memory_fails_alone() {
    for program in programs() {
        let project =
            Project::new(&format!("program = '{program}'\ntimeout = '15s'\nmemory_mb = 500"));
        let eats = "const tiles = []; while (tiles) tiles.push(new Uint8Array(1e7).fill(1));";
        let in_worker = format!("new Worker(URL.createObjectURL(new Blob(['{SPINS}'])));");
        let mut cases: Vec<(_, &[_])> = vec![
            (
                page(&format!(
                    "function count() {{\n  {SPINS}\n}}\nonload = () => setTimeout(count);"
                )),
                &["HANG"],
            ),
            (page(eats), &["CRASH"]),
            (page(&in_worker), &[]),
        ];
        cases.extend(vec![
            (
                page("onbeforeunload = onpagehide = () => { while (document) {} };"),
                &[][..]
            );
            2
        ]);
        cases.extend(vec![(page(THROWS), &["UNCAUGHT_ERROR"][..]); 6]);
        project.expect(&cases);
        assert_nothing_left(&project.temporary());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_hang_is_shown_where_the_code_spins() {
    let project = Project::new("timeout = '5s'");
    project.write("index.html", page(&format!("function count() {{\n  {SPINS}\n}}\ncount();")));
    let hang = &project.check("index.html")["diagnostics"][0];
    assert_eq!(
        json!([hang["code"], hang["line"], hang["labels"][0]["line"]]),
        json!(["BROWSER_HANG", 4, 6])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_is_slow_and_gets_on_does_not_hang() {
    let project = Project::new("timeout = '4s'");
    project
        .write("more.js", "document.write('<script src=more.js?' + Math.random() + '></script>');");
    let long_frames = "function draw() {
        for (const end = Date.now() + 2500; Date.now() < end; );
        requestAnimationFrame(draw);
    }
    onload = draw;";
    project.expect(&[
        (with_markup("<script src=more.js></script>"), &["INCONCLUSIVE"]),
        (page(long_frames), &["INCONCLUSIVE"]),
    ]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_kill_leaves_no_process_and_no_folder() {
    for (program, signal) in
        programs().into_iter().cycle().zip([Signal::KILL, Signal::KILL, Signal::INT])
    {
        let project = Project::new(&format!("program = '{program}'"));
        project.write("index.html", page(SPINS));
        let mut child =
            project.command("check").process_group(0).stdout(Stdio::null()).spawn().unwrap();
        await_page(&project.temporary());
        kill_process_group(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        eventually(|| processes_in(&project.temporary()).is_empty().then_some(()));
        assert_nothing_left(&project.temporary());
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_run_is_canceled_while_its_page_is_in_the_browser() {
    let temporary = TempDir::new().unwrap();
    let daemon = Daemon::start_with(&config(""), |it| _ = it.env("TMPDIR", temporary.path()));
    let (folder, original) =
        (daemon.project("shop"), page(&format!("const state = 'ready\";\n{SPINS}")));
    let id = daemon.submit("shop", &write("index.html", &original));
    await_page(temporary.path());
    assert_eq!(daemon.cancel(&id)["run"]["status"], "canceled");
    assert_nothing_left(temporary.path());
    assert_eq!(read(folder.join("index.html")), original);
}
