//! The Agent tool. The test plays the agent's part with the token that a real one was given.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};

use super::harness::*;

const CHECK: &str = "POST /api/tools/deliverable-syntax/check";

struct WorkingAgent<'a> {
    daemon: &'a Daemon,
    run_id: String,
    folder: PathBuf,
    authorization: String,
}

impl<'a> WorkingAgent<'a> {
    fn start(daemon: &'a Daemon, project: &str) -> Self {
        let folder = daemon.project(project);
        let run_id =
            daemon.submit(project, &format!("echo $OD_TOOL_TOKEN > token\n{}", await_file("go")));
        let authorization = format!("Bearer {}", line_in(&folder.join("token")));
        Self { daemon, run_id, folder, authorization }
    }

    fn send(&self, route: &str) -> Response {
        self.daemon.send(route, &[("Authorization", &self.authorization)], "")
    }

    /// Writes the page and checks it: status, action, attempt and reason.
    fn check(&self, page: &str) -> Value {
        fs::write(self.folder.join("index.html"), page).unwrap();
        let answer = self.send(CHECK).expect(200);
        assert!(read(self.folder.join("index.html")) == page, "the tool never edits");
        let repair = &answer["repair"];
        assert_eq!(repair["maxAttempts"], 3);
        json!([answer["status"], repair["action"], repair["attempt"], repair["reason"]])
    }

    fn finish(&self) -> Value {
        fs::write(self.folder.join("go"), "").unwrap();
        self.daemon.terminal(&self.run_id)
    }
}

#[test]
fn an_exhausted_tool_leaves_the_host_its_whole_budget() {
    let daemon = Daemon::start("");
    let agent = WorkingAgent::start(&daemon, "p");
    for attempt in 1..=3 {
        let page = format!("{HOPELESS}{attempt}");
        assert_eq!(agent.check(&page), json!(["repairable", "repair", attempt, null]));
    }
    let fourth = agent.check(&read(fixture("broken.html")));
    assert_eq!(fourth, json!(["exhausted", "stop", 3, "attempt_limit_reached"]));

    let run = agent.finish();

    assert_eq!(run["status"], "succeeded", "{run}");
    assert_eq!(finalization(&run)["committedPatchCount"], 6);
    assert!(read(agent.folder.join("index.html")) == read(fixture("reference.html")));
}

#[test]
fn the_same_candidate_twice_is_no_progress_and_a_good_one_still_passes() {
    let daemon = Daemon::start("");
    let (agent, other) = (WorkingAgent::start(&daemon, "p"), WorkingAgent::start(&daemon, "q"));
    assert_eq!(agent.send(CHECK).expect(200)["status"], "skipped");
    assert_eq!(agent.check(REPAIRABLE), json!(["repairable", "repair", 1, null]));
    assert_eq!(agent.check(REPAIRABLE), json!(["exhausted", "stop", 1, "no_progress"]));
    assert_eq!(other.check(REPAIRABLE), json!(["repairable", "repair", 1, null]));
    assert_eq!(agent.check(GOOD), json!(["pass", "none", 1, null]));

    fs::write(agent.folder.join("app.js"), "\nlet = = 1").unwrap();
    let fault = &agent.send(CHECK).expect(200)["diagnostics"][0];
    assert_eq!(json!([fault["file"], fault["line"]]), json!(["app.js", 2]));
}

#[test]
fn the_tool_token_is_good_for_one_route_and_one_run() {
    let daemon = Daemon::start("");
    let agent = WorkingAgent::start(&daemon, "p");
    agent.send("POST /api/runs").expect_error(401, "UNAUTHORIZED");
    agent.send(&format!("GET /api/runs/{}", agent.run_id)).expect_error(401, "UNAUTHORIZED");
    daemon.call(CHECK, Value::Null).expect_error(401, "UNAUTHORIZED");
    agent.send(CHECK).expect(200);
    agent.finish();
    agent.send(CHECK).expect_error(401, "UNAUTHORIZED");
}
