//! Starting agents, and leaving none of their processes.

use std::{fs, path::Path};

use rustix::process::Signal;
use serde_json::json;

use super::harness::*;

const QUICK: &str = "[run]\ngrace = '200ms'";

/// Starts a plain child, one that ignores SIGTERM, and an orphan in a session of its own.
pub(super) fn family_script() -> String {
    // Only a subreaper can keep an orphan in reach that also drops its environment.
    let hide = if cfg!(target_os = "linux") { "env -i" } else { "" };
    format!(
        "{DETACH}
        sleep 600 & echo $! > child
        sh -c 'trap \"\" TERM; echo $$ > stubborn; exec sleep 600' &
        (detach {hide} /bin/sh -c 'echo $$ > orphan; exec /bin/sleep 600' &)
        echo $$ > agent
        until [ -s stubborn ] && [ -s orphan ]; do sleep 0.02; done\n"
    )
}

pub(super) fn family_in(folder: &Path) -> [u32; 4] {
    ["agent", "child", "stubborn", "orphan"].map(|name| pid_in(&folder.join(name)))
}

#[track_caller]
pub(super) fn assert_gone(pids: [u32; 4]) {
    assert_eq!(pids.map(is_alive), [false; 4]);
}

#[test]
fn a_finished_agent_leaves_nothing_and_another_run_is_not_touched() {
    let daemon = Daemon::start(QUICK);
    let (folder, other_folder) = (daemon.project("p"), daemon.project("other"));
    daemon.submit("other", &(family_script() + "wait"));
    let others = family_in(&other_folder);

    let script = family_script() + &write("index.html", GOOD) + "echo $PPID > worker";
    let run = daemon.deliver("p", &script);

    assert_eq!(run["status"], "succeeded", "{run}");
    assert_gone(family_in(&folder));
    assert!(!is_alive(pid_in(&folder.join("worker"))));
    assert_eq!(others.map(is_alive), [true; 4]);
}

#[test]
fn what_a_process_writes_on_sigterm_is_gated() {
    let daemon = Daemon::start("[run]\ngrace = '1m'");
    let folder = daemon.project("p");
    fs::write(folder.join("late.txt"), HOPELESS).unwrap();
    let script = format!(
        "{DETACH}
        (detach sh -c 'trap \"trap \\\"\\\" TERM; cp late.txt index.html; exit\" TERM
            echo > ready; while :; do sleep 1 & wait; done' &)\n"
    );
    let run = daemon.deliver("p", &(script + &write("index.html", GOOD) + &await_file("ready")));
    assert_eq!(finalization(&run)["reason"], "no_safe_fix", "{run}");
}

#[test]
fn a_survivor_makes_the_check_incomplete() {
    let daemon = Daemon::start("[run]\ngrace = 0\nkill_timeout = 0");
    let folder = daemon.project("p");
    let run = daemon.deliver("p", &(write("index.html", REPAIRABLE) + "sleep 600 &"));

    assert_eq!(run["status"], "failed");
    assert_eq!(run["deliverableSyntaxValidation"]["status"], "incomplete");
    assert_eq!(run["deliverableSyntaxValidation"]["reason"], "process_tree_not_quiescent");
    assert_eq!(finalization(&run)["reason"], "check_incomplete");
    assert_eq!(read(folder.join("index.html")), REPAIRABLE);
}

#[test]
fn cancel_answers_once_the_tree_has_stopped() {
    let daemon = Daemon::start(QUICK);
    let folder = daemon.project("p");
    let id = daemon.submit("p", &(write("index.html", REPAIRABLE) + &family_script() + "wait"));
    let family = family_in(&folder);

    let answer = daemon.cancel(&id);

    assert_gone(family);
    assert_eq!((&answer["ok"], &answer["run"]["status"]), (&json!(true), &json!("canceled")));
    assert_eq!(read(folder.join("index.html")), REPAIRABLE);
    assert_eq!(daemon.cancel(&id), answer);
}

#[test]
fn a_timeout_fails_the_run_and_stops_the_tree() {
    let daemon =
        Daemon::start(&format!("{QUICK}\n[agents.slow]\ncommand = ['sh']\ntimeout = '3s'"));
    let folder = daemon.project("p");
    let message = family_script() + "wait";
    let id =
        daemon.submit_request(json!({"projectId": "p", "agentId": "slow", "message": message}));
    let run = daemon.terminal(&id);

    assert_eq!((&run["status"], &run["errorCode"]), (&json!("failed"), &json!("AGENT_TIMED_OUT")));
    assert_gone(family_in(&folder));
}

#[test]
fn shutdown_stops_the_trees_and_ends_every_run() {
    let mut daemon = Daemon::start(QUICK);
    let folder = daemon.project("p");
    let ids = [family_script() + "wait", "echo > started".into()].map(|it| daemon.submit("p", &it));
    let family = family_in(&folder);

    assert!(daemon.end_with(Signal::TERM).success());

    assert_gone(family);
    assert_eq!(daemon.log().matches("RUN_INTERRUPTED").count(), 2, "{}", daemon.log());
    daemon.restart();
    assert!(ids.iter().all(|id| daemon.run(id)["status"] == "failed"));
    assert!(!folder.join("started").exists());
}

#[test]
fn a_dead_worker_fails_its_own_run_and_its_agent_is_stopped() {
    let daemon = Daemon::start(QUICK);
    let folder = daemon.project("p");
    let script =
        write("index.html", REPAIRABLE) + "echo $$ > agent; echo $PPID > worker; sleep 600";
    let id = daemon.submit("p", &script);
    signal(pid_in(&folder.join("worker")), Signal::KILL);

    assert_eq!(daemon.terminal(&id)["error"], "the Run's worker died");
    assert!(!is_alive(pid_in(&folder.join("agent"))));
    assert_eq!(read(folder.join("index.html")), REPAIRABLE);
    assert_eq!(daemon.deliver("p", "touch index.html")["status"], "succeeded");
}

#[test]
fn the_message_stays_text_as_an_argument_and_as_input() {
    let daemon = Daemon::start(
        "[agents.argument]\ncommand = ['sh', '-c', 'printf \"%s|%s|\" \"$0\" \"$1\"; cat', '{prompt}', 'x{prompt}']
        [agents.input]\ncommand = ['cat']
        [agents.deaf]\ncommand = ['true']
        [agents.missing]\ncommand = ['./no-such-agent']",
    );
    daemon.project("p");
    let submit = |agent: &str, message: &str| {
        daemon.submit_request(json!({"projectId": "p", "agentId": agent, "message": message}))
    };
    let message = "a 'b' \"$(c)\"; {model}\n€";
    assert_eq!(
        daemon.output(&submit("argument", message), "stdout"),
        format!("{message}|x{{prompt}}|")
    );
    let long = message.repeat(20_000);
    assert!(daemon.output(&submit("input", &long), "stdout") == long);
    assert_eq!(daemon.terminal(&submit("deaf", &long))["status"], "succeeded");

    let run = daemon.terminal(&submit("missing", ""));
    assert_eq!(run["errorCode"], "AGENT_UNAVAILABLE");
    assert!(run["error"].as_str().unwrap().contains("no-such-agent"));
}

#[test]
fn an_agent_gets_its_own_variables_and_no_secret() {
    let config = "[agents.env]\ncommand = ['env']\nenv = { COLOUR = 'teal' }";
    let daemon = Daemon::start_with(config, |command| {
        command.env("MODEL_KEY", "for-the-agent");
        command.env("LANGFUSE_SECRET_KEY", "hush").env("OTEL_EXPORTER_OTLP_HEADERS", "key=hush");
    });
    daemon.project("p");
    let id = daemon.submit_request(json!({"projectId": "p", "agentId": "env", "message": ""}));
    let environment = daemon.output(&id, "stdout");

    for line in ["COLOUR=teal", "MODEL_KEY=for-the-agent", &format!("OD_DAEMON_URL={}", daemon.url)]
    {
        assert!(environment.lines().any(|it| it == line), "{line} in {environment}");
    }
    assert!(!environment.contains("hush") && !environment.contains(&daemon.token));
}

#[test]
fn a_flood_of_output_is_bounded() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let flood = "yes 0123456789 | head -c 300000000; echo last words; echo $PPID > worker\n";
    let id = daemon.submit("p", &(flood.to_owned() + &await_file("go")));

    let worker = pid_in(&folder.join("worker"));
    for process in [daemon.pid(), worker] {
        assert!(memory_of(process).unwrap() < 100 << 20);
    }
    fs::write(folder.join("go"), "").unwrap();
    assert_eq!(daemon.terminal(&id)["status"], "succeeded");
    let (kept, notice) = (daemon.output(&id, "stdout").len(), daemon.output(&id, "notice"));
    assert!((1 << 20..=2 << 20).contains(&kept), "{kept}");
    assert!(notice.starts_with(&format!("{} bytes", 300_000_011 - kept)), "{notice}");
    assert!(notice.ends_with("last words\n"));
}
