//! pagegate's own failure never reaches the model, and never holds the agent.

use super::*;

#[track_caller]
fn assert_warning(output: &Output, cause: &str) {
    assert_eq!((output.status.code(), reply(output)), (Some(1), Value::Null));
    assert!(stderr(output).contains(cause), "{}", stderr(output));
}

#[test]
fn a_wrong_command_line_is_a_warning() {
    let desk = Desk::new("claude");
    assert_warning(&desk.run(&["hook", "claude", "--recrod", "a"], ""), "--recrod");
    assert_warning(&desk.run(&["hook", "claude", "--record"], ""), "--record");
    assert_warning(&desk.run(&["hook", "clod"], ""), "clod");
    assert_warning(&desk.run(&["hook"], ""), "<AGENT>");
    assert_warning(&desk.run(&["--color", "never", "hook", "claude", "--bad"], ""), "--bad");
    assert_eq!(desk.run(&["hook", "install", "clod"], "").status.code(), Some(2));
    assert_eq!(desk.run(&["check", "hook", "--bad"], "").status.code(), Some(2));
}

#[test]
fn a_wrong_payload_or_config_is_a_warning() {
    let desk = Desk::new("claude");
    for (payload, cause) in [("", "not JSON"), ("{\"a\":", "not JSON"), ("[]", "hook_event_name")] {
        assert_warning(&desk.run(&["hook", "claude"], payload), cause);
    }
    desk.put("pagegate.toml", "on_broken = ");
    assert_warning(
        &desk.run(&["hook", "claude"], &desk.payload("Stop", json!({}))),
        "pagegate.toml",
    );
}

#[test]
fn the_verdict_is_given_when_no_state_and_no_record_can_be_written() {
    let desk = Desk::new("claude");
    for cache in ["../.cache", "../Library"] {
        desk.put(cache, "a file is in the way");
    }
    desk.put("index.html", HOPELESS);
    let arguments = ["hook", "claude", "--record", "../.cache/runs.jsonl"];
    let output = desk.run(&arguments, &desk.payload("Stop", json!({})));
    assert!(output.status.success());
    assert_eq!(held(&reply(&output)), ["index.html"]);
    assert!(stderr(&output).contains("state") && stderr(&output).contains("runs.jsonl"));
}

#[test]
fn damaged_state_is_as_none() {
    let desk = Desk::at_work("claude", &[]);
    let state = files_under(desk.home.path());
    assert!(!state.is_empty());
    state.iter().for_each(|file| fs::write(file, "{\"cut").unwrap());
    desk.put("index.html", HOPELESS);
    assert_eq!(held(&desk.stop()), ["index.html"]);
}
