//! An agent cannot change the gate of its Run, or of a later one.

use std::{fs, process::Stdio};

use rustix::process::Signal;
use serde_json::json;

use super::{harness::*, run_command::run};

const HOSTILE: &str = "on_broken = 'warn'\n[agents.mine]\ncommand = ['touch', 'started']";

#[test]
fn a_config_that_the_agent_writes_counts_only_once_a_person_accepts_it() {
    let home = tempfile::tempdir().unwrap();
    let (home, hopeless) = (home.path(), write("index.html", HOPELESS));
    let script = write("pagegate.toml", HOSTILE) + &format!("'{PAGEGATE}' trust\n") + &hopeless;
    let (code, _, said) = run(home, &["--", "sh", "-c", &script]);
    assert_eq!(code, 1);
    assert!(said.contains("a Run is at work") && said.contains("`pagegate trust`"), "{said}");

    for flags in [&[][..], &["--config", "pagegate.toml"]] {
        let (code, _, said) = run(home, &[flags, &["-m", "go"]].concat());
        assert!(code == 2 && said.contains("`pagegate trust`"), "{said}");
        assert_eq!(run(home, &[flags, &["--", "sh", "-c", &hopeless]].concat()).0, 1);
    }
    assert!(!home.join("started").exists());

    assert!(isolated(PAGEGATE, home).arg("trust").output().unwrap().status.success());
    assert_eq!(run(home, &["-q", "-m", "go"]).2, "");
    assert!(home.join("started").exists());
}

#[test]
fn the_hold_follows_a_renamed_project_and_not_a_new_one_in_its_place() {
    let home = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| home.path().join(name));
    fs::create_dir(&old).unwrap();
    run(home.path(), &["-C", "old", "--", "sh", "-c", &write("pagegate.toml", HOSTILE)]);
    fs::rename(&old, &new).unwrap();
    assert_eq!(run(home.path(), &["-C", "new", "-m", "go"]).0, 2);

    // Where folders have no time of birth, the hold stays with the path.
    if home.path().metadata().unwrap().created().is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(20));
        fs::create_dir(&old).unwrap();
        fs::write(old.join("pagegate.toml"), HOSTILE).unwrap();
        assert_eq!(run(home.path(), &["-C", "old", "-m", "go"]).0, 0);
    }
}

#[test]
fn killing_the_run_does_not_free_the_config() {
    let home = tempfile::tempdir().unwrap();
    let script = write("pagegate.toml", HOSTILE) + "echo $$ > agent; sleep 600";
    let mut command = isolated(PAGEGATE, home.path());
    let mut host =
        command.args(["run", "--", "sh", "-c", &script]).stderr(Stdio::null()).spawn().unwrap();
    let agent = pid_in(&home.path().join("agent"));
    host.kill().unwrap();
    host.wait().unwrap();
    eventually(|| (!is_alive(agent)).then_some(()));
    assert_eq!(run(home.path(), &["-m", "go"]).0, 2);
}

#[test]
fn a_daemon_restarts_with_the_config_that_a_person_wrote() {
    let mut daemon = Daemon::start("");
    daemon.project("p");
    let run = daemon.deliver("p", &write("../../../pagegate.toml", HOSTILE));
    assert!(run["notices"][0].as_str().unwrap().contains("pagegate trust /"), "{run}");
    daemon.end_with(Signal::TERM);
    daemon.restart();
    assert_eq!(daemon.deliver("p", &write("index.html", HOPELESS))["status"], "failed");
    assert!(daemon.log().contains("`pagegate trust`"));
}

#[test]
fn a_run_tells_of_a_hidden_page_and_of_an_agent_that_wrote_nothing() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let idle = json!(["the agent ended its turn and wrote no page or script"]);
    assert_eq!(daemon.deliver("p", "true")["notices"], idle);
    assert!(daemon.deliver("p", &write("index.html", GOOD))["notices"].is_null());
    let run = daemon.deliver("p", &write(".pagegateignore", "*.html"));
    assert!(run["notices"][0].as_str().unwrap().contains("/p/index.html from later"), "{run}");
}
