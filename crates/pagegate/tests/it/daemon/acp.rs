//! Agents that speak the Agent Client Protocol. `cargo xtask agents` does this with real ones.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use super::harness::*;

/// The start of every scripted agent. It keeps all that it hears in `heard`.
const PRELUDE: &str = r#"
hear() { read -r line; printf '%s\n' "$line" >> heard; }
expect() { hear; id=$(printf '%s' "$line" | sed 's/.*"id":\([0-9]*\).*/\1/'); }
send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
reply() { send "\"id\":$id,\"result\":$1"; }
update() { send '"method":"session/update","params":{"sessionId":"s","update":'"$1}"; }
ask() {
  send '"id":7,"method":"session/request_permission","params":{"sessionId":"s","toolCall":'"$1"',"options":[{"optionId":"always","name":"","kind":"allow_always"},{"optionId":"yes","name":"","kind":"allow_once"},{"optionId":"no","name":"","kind":"reject_once"}]}'
  hear
}
echo $$ > agent
echo 'Welcome, this is no JSON'
expect; reply '{"protocolVersion":1}'
expect; reply '{"sessionId":"s","configOptions":[{"id":"m","name":"","category":"model","type":"select","currentValue":"a","options":[]}]}'
expect
"#;
const END_TURN: &str = "reply '{\"stopReason\":\"end_turn\"}'; exec sleep 600";

fn start(settings: &str, script: &str) -> (Daemon, PathBuf, String) {
    let agent = "[agents.acp]\ncommand = ['sh', 'agent.sh']\nprotocol = 'acp'";
    let daemon = Daemon::start(&format!("{agent}\n{settings}"));
    let folder = daemon.project("p");
    fs::write(folder.join("agent.sh"), [PRELUDE, script].concat()).unwrap();
    let id = daemon.submit_request(json!({"projectId": "p", "agentId": "acp", "message": "/go"}));
    (daemon, folder, id)
}

fn heard(folder: &std::path::Path) -> Vec<Value> {
    read(folder.join("heard")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_turn_streams_and_its_page_is_gated_once_the_agent_is_stopped() {
    let say = r#"update '{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Done."}}'"#;
    let (daemon, folder, id) =
        start("", &format!("{}{say}\n{END_TURN}", write("index.html", REPAIRABLE)));
    let run = daemon.terminal(&id);

    assert_eq!(run["status"], "succeeded", "{run}");
    assert_eq!(read(folder.join("index.html")), GOOD);
    assert!(!is_alive(pid_in(&folder.join("agent"))));
    assert_eq!(daemon.output(&id, "message"), "Done.");
    assert_eq!(daemon.output(&id, "stdout"), "Welcome, this is no JSON\n");
    let heard = heard(&folder);
    assert_eq!(heard[1]["params"]["cwd"], json!(folder.canonicalize().unwrap()));
    assert_eq!(
        heard[2]["params"]["prompt"],
        json!([{"type": "text", "text": "The user's message:\n\n/go"}])
    );
}

#[test]
fn the_model_is_selected_in_either_way() {
    let unknown = r#"send "\"id\":$id,\"error\":{\"code\":-32601,\"message\":\"\"}"; expect
        reply '{"configOptions":[]}'"#;
    for (answer, method, field) in [
        ("reply '{}'", "session/set_model", "modelId"),
        (unknown, "session/set_config_option", "value"),
    ] {
        let (daemon, folder, id) =
            start("model = 'tiny'", &format!("{answer}\nexpect\n{END_TURN}"));
        assert_eq!(daemon.terminal(&id)["status"], "succeeded");
        let before_prompt = heard(&folder).into_iter().nth_back(1).unwrap();
        assert_eq!(before_prompt["method"], method);
        assert_eq!(before_prompt["params"][field], "tiny");
    }
}

#[test]
fn by_default_only_edits_in_the_project_are_permitted_and_only_once() {
    let script = r#"
        ask '{"toolCallId":"1","kind":"edit","locations":[{"path":"index.html"}]}'
        update '{"sessionUpdate":"tool_call","toolCallId":"2","title":"","kind":"edit","locations":[{"path":"a.js"}]}'
        ask '{"toolCallId":"2"}'
        ask '{"toolCallId":"3","kind":"execute","title":"make","locations":[{"path":"index.html"}]}'
        ask '{"toolCallId":"4","kind":"edit","locations":[{"path":"a.js"},{"path":"../a.js"}]}'
        ask '{"toolCallId":"5","kind":"edit"}'
        ask '{"toolCallId":"6","kind":"edit","locations":[{"path":"a.js"}],"content":[{"type":"diff"}]}'
    "#;
    for (settings, expected) in [
        ("", ["yes", "yes", "no", "no", "no", "no"]),
        ("permissions = 'none'", ["no"; 6]),
        ("permissions = 'all'", ["yes"; 6]),
    ] {
        let (daemon, folder, id) = start(settings, &[script, END_TURN].concat());
        let notices = daemon.output(&id, "notice");
        let heard = heard(&folder);
        let answers: Vec<_> =
            heard[3..].iter().map(|it| &it["result"]["outcome"]["optionId"]).collect();
        assert_eq!(answers, expected);
        assert_eq!(notices.contains("\"make\""), expected[2] == "no");
    }
}

#[test]
fn a_request_for_what_was_not_offered_is_refused_and_the_turn_goes_on() {
    let ask = r#"send '"id":"r","method":"fs/read_text_file","params":{"path":"/a"}'; hear;"#;
    let (daemon, folder, id) = start("", &[ask, END_TURN].concat());
    assert_eq!(daemon.terminal(&id)["status"], "succeeded");
    let answer = &heard(&folder)[3];
    assert_eq!([&answer["id"], &answer["error"]["code"]], [&json!("r"), &json!(-32601)]);
}

#[test]
fn a_turn_that_does_not_finish_fails_and_is_not_gated() {
    for (ending, error) in [
        (r#"reply '{"stopReason":"max_tokens"}'; sleep 600"#, "ran out of tokens"),
        (
            r#"send "\"id\":$id,\"error\":{\"code\":-32000,\"message\":\"Log in\"}"; sleep 600"#,
            "Log in",
        ),
        ("exit 0", "exited with code 0 before its turn ended"),
        ("sleep 600 & echo crashed >&2; exit 4", "code 4 before its turn ended: crashed"),
    ] {
        let (daemon, folder, id) = start("", &(write("index.html", REPAIRABLE) + ending));
        let run = daemon.terminal(&id);
        assert_eq!(run["status"], "failed");
        assert!(run["error"].as_str().unwrap().contains(error), "{run}");
        assert_eq!(read(folder.join("index.html")), REPAIRABLE);
    }
}

#[test]
fn cancel_is_said_in_the_session_first_and_nothing_is_granted_after_it() {
    let edit = r#"ask '{"toolCallId":"1","kind":"edit","locations":[{"path":"index.html"}]}'"#;
    let (daemon, folder, id) = start("", &format!("trap '' TERM; echo > ready; hear; {edit}"));
    line_in(&folder.join("ready"));
    assert_eq!(daemon.cancel(&id)["run"]["status"], "canceled");
    assert_eq!(heard(&folder)[3]["method"], "session/cancel");
    assert_eq!(heard(&folder)[4]["result"]["outcome"]["outcome"], "cancelled");
}
