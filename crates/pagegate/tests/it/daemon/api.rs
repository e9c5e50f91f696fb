//! Routes, their errors, events and idempotency.

use std::{
    fs,
    io::{BufRead, BufReader},
    thread,
};

use serde_json::{Value, json};

use super::harness::*;

#[test]
fn a_project_needs_a_free_and_path_safe_id() {
    let daemon = Daemon::start("");
    let create = |id: &str, entry: &str| {
        let metadata = json!({"kind": "prototype", "entryFile": entry});
        daemon.call(
            "POST /api/projects",
            json!({"id": id, "name": "N", "metadata": metadata, "x": 1}),
        )
    };
    let created = create("a-1.b_C", "app.html").expect(200);
    assert_eq!(created["project"]["metadata"]["entryFile"], "app.html");
    assert!(created["conversationId"].is_string());
    assert_eq!(daemon.get("/api/projects/a-1.b_C").expect(200), created["project"]);

    create("A-1.B_c", "a.html").expect_error(409, "PROJECT_EXISTS");
    for id in ["", ".", "..", "../x", "a/b", "a\\b", "a b", ".git", "a\0", "é", &"a".repeat(129)] {
        create(id, "a.html").expect_error(400, "BAD_REQUEST");
    }
    for entry in ["", ".", "../a.html", "/a.html", "a/../../b.html"] {
        assert!(create("b", entry).expect_error(400, "BAD_REQUEST").contains("entryFile"));
    }
    assert_eq!(file_names(&daemon.home.path().join("data/projects")), ["a-1.b_C"]);
}

#[test]
fn every_failure_is_json_that_names_its_cause() {
    let daemon = Daemon::start_with("[daemon]\nmax_body_bytes = 1000", |command| {
        command.arg("--no-token");
    });
    daemon.project("p");
    let huge = json!({"projectId": "p", "message": "x".repeat(1000)}).to_string();
    for (route, body, status, code, cause) in [
        ("POST /api/runs", "{", 400, "BAD_REQUEST", "line 1"),
        ("POST /api/runs", r#"{"projectId":"p"}"#, 400, "BAD_REQUEST", "message"),
        ("POST /api/runs", r#"{"projectId":1,"message":""}"#, 400, "BAD_REQUEST", "projectId"),
        ("POST /api/runs", r#"{"projectId":"q","message":""}"#, 404, "NOT_FOUND", "\"q\""),
        (
            "POST /api/runs",
            r#"{"projectId":"p","message":"","agentId":"/bin/sh"}"#,
            400,
            "BAD_REQUEST",
            "/bin/sh",
        ),
        ("POST /api/runs", &huge, 413, "PAYLOAD_TOO_LARGE", "max_body_bytes"),
        ("GET /api/runs/x", "", 404, "NOT_FOUND", "Run"),
        ("GET /api/runs/%ff", "", 400, "BAD_REQUEST", "UTF-8"),
        ("GET /api/runs/x/events", "", 404, "NOT_FOUND", "Run"),
        ("POST /api/runs/x/cancel", "", 404, "NOT_FOUND", "Run"),
        ("DELETE /api/runs", "", 400, "BAD_REQUEST", "before"),
        ("GET /api/nothing", "", 404, "NOT_FOUND", "route"),
        ("PUT /api/runs", "", 405, "METHOD_NOT_ALLOWED", "method"),
    ] {
        let message = daemon.send(route, &[], body).expect_error(status, code);
        assert!(message.contains(cause), "{route}: {message}");
    }
    assert_eq!(daemon.get("/api/runs").expect(200), json!({"runs": []}));
    daemon
        .send("POST /api/runs", &[], "\u{feff}{\"projectId\":\"p\",\r\n\"message\":\"\"}")
        .expect(202);
}

#[test]
fn a_repeated_request_gives_the_same_run_even_in_a_race_or_after_a_restart() {
    let mut daemon = Daemon::start("");
    let folder = daemon.project("p");
    let request = json!({"projectId": "p", "message": "echo x >> count", "clientRequestId": "r"});
    let answers = thread::scope(|scope| {
        let call = || daemon.call("POST /api/runs", request.clone()).expect(202);
        [(); 8].map(|()| scope.spawn(call)).map(|client| client.join().unwrap())
    });
    let id = answers[0]["runId"].as_str().unwrap();
    assert!(answers.iter().all(|answer| answer["runId"] == id));
    assert_eq!(answers.iter().filter(|answer| answer["reused"] == false).count(), 1);
    daemon.terminal(id);

    daemon.end_with(rustix::process::Signal::KILL);
    daemon.restart();
    let again = daemon.call("POST /api/runs", request).expect(202);
    assert_eq!(again, json!({"runId": id, "reused": true}));
    let different = json!({"projectId": "p", "message": "true", "clientRequestId": "r"});
    daemon.call("POST /api/runs", different).expect_error(409, "IDEMPOTENCY_CONFLICT");
    assert_eq!(read(folder.join("count")), "x\n");
}

#[test]
fn events_stream_while_the_agent_works_and_resume() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let id = daemon.submit("p", &format!("echo early\n{}echo late >&2", await_file("go")));
    let (path, authorization) =
        (format!("/api/runs/{id}/events"), format!("Bearer {}", daemon.token));

    let request = ureq::get(daemon.url.clone() + &path).header("Authorization", &authorization);
    let live = request.config().proxy(None).build().call().unwrap();
    assert_eq!(live.headers()["content-type"], "text/event-stream");
    let mut lines = BufReader::new(live.into_body().into_reader()).lines();
    assert!(lines.any(|line| line.unwrap().contains("early")));
    assert_eq!(daemon.run(&id)["status"], "running");
    fs::write(folder.join("go"), "").unwrap();
    assert!(lines.any(|line| line.unwrap() == "event: end"));

    let events = daemon.events(&id);
    let heads: Vec<_> = events.iter().map(|event| (event.id, &*event.kind)).collect();
    assert_eq!(heads, [(1, "start"), (2, "agent"), (3, "agent"), (4, "end")]);
    assert_eq!(events[2].data, json!({"stream": "stderr", "text": "late\n"}));
    assert_eq!(events[3].data, daemon.run(&id));
    let resume = |last| {
        let headers = [("Authorization", &*authorization), ("Last-Event-ID", last)];
        daemon.send(&format!("GET {path}"), &headers, "")
    };
    assert_eq!(resume("2").events(), events[2..]);
    assert_eq!(resume("4").events(), []);
    resume("soon").expect_error(400, "BAD_REQUEST");
}

#[test]
fn the_app_config_is_merged_kept_and_chooses_the_agent() {
    let mut daemon = Daemon::start("[agents.other]\ncommand = ['true']");
    daemon.project("p");
    assert_eq!(daemon.get("/api/app-config").expect(200)["agentId"], "sh");
    daemon.call("PUT /api/app-config", json!({"telemetry": {"metrics": false}})).expect(200);
    daemon.call("PUT /api/app-config", json!({"agentId": "other"})).expect(200);
    daemon.call("PUT /api/app-config", json!({"agentId": "rm"})).expect_error(400, "BAD_REQUEST");

    daemon.end_with(rustix::process::Signal::TERM);
    daemon.restart();
    let telemetry = json!({"metrics": false, "content": false, "artifactManifest": false});
    let expected = json!({"agentId": "other", "telemetry": telemetry});
    assert_eq!(daemon.get("/api/app-config").expect(200), expected);
    assert_eq!(daemon.deliver("p", "exit 1")["agentId"], "other");
}

#[test]
fn a_terminal_run_has_a_record_with_its_case() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let message = write("index.html", REPAIRABLE) + &await_file("go");
    let id = daemon.submit_request(json!({"projectId": "p", "message": message, "caseId": "c1"}));
    let path = format!("/api/runs/{id}/record");
    daemon.get(&path).expect_error(409, "RUN_NOT_TERMINAL");
    fs::write(folder.join("go"), "").unwrap();
    daemon.terminal(&id);

    let record = daemon.get(&path).expect(200);
    assert_eq!((&record["runId"], &record["caseId"]), (&json!(id), &json!("c1")));
    assert_eq!(record["deliverableSyntax"]["repairOutcome"], "repaired");
    let mut stored = Vec::new();
    let keep = |record| {
        stored.push(serde_json::to_value(record)?);
        Ok(())
    };
    pagegate_daemon::read_records(&daemon.home.path().join("data"), None, None, keep).unwrap();
    assert_eq!(stored, [record]);
}

#[test]
fn the_openapi_document_is_whole_and_its_routes_exist() {
    fn references(value: &Value) -> Vec<&str> {
        match value {
            Value::Array(items) => items.iter().flat_map(references).collect(),
            Value::Object(fields) => (fields.values().flat_map(references))
                .chain(fields.get("$ref").and_then(Value::as_str))
                .collect(),
            _ => Vec::new(),
        }
    }
    let daemon = Daemon::start("");
    let document = daemon.get("/api/openapi.json").expect(200);
    for reference in references(&document) {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference}");
    }
    let names_of = |name: &str| document["components"]["schemas"][name]["enum"].as_array().unwrap();
    assert!(names_of("ErrorCode").contains(&daemon.get("/api/none").expect(404)["error"]["code"]));
    let checked = daemon.call("POST /api/check", json!({"html": GOOD})).expect(200);
    assert_eq!(*names_of("Checker"), [checked["validation"]["checker"].clone()]);
    let paths = document["paths"].as_object().unwrap();
    assert!(
        paths.contains_key("/api/projects/{id}/raw/{path}"),
        "{:?}",
        paths.keys().collect::<Vec<_>>()
    );
    for (path, methods) in paths {
        for (method, operation) in methods.as_object().unwrap() {
            // OpenAPI requires these, and utoipa does not.
            let mut responses = operation["responses"].as_object().unwrap().values();
            assert!(responses.all(|response| response["description"].is_string()), "{path}");
            let route = format!("{} {}", method.to_uppercase(), path.replace(['{', '}'], ""));
            let response = daemon.call(&route, Value::Null);
            assert!(response.status != 405 && !response.text.contains("no such route"), "{route}");
        }
    }
}
