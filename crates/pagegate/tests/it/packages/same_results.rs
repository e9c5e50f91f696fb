//! Every case, through Rust, JavaScript, Python and HTTP.

use base64::prelude::{BASE64_STANDARD, Engine};
use pagegate_contract::Content;
use pagegate_contract::embed::{Input, Verb};
use pagegate_gate::Gate;
use serde_json::{Value, json};

use super::*;
use crate::daemon::harness::Daemon;

/// `[verb, input, options]`, with bytes as `{"bytes": [...]}`.
fn calls() -> Vec<Value> {
    let folders = [Some(repository().join("fixtures")), data()];
    let rows = |name: &'static str| {
        let texts =
            folders.iter().flatten().filter_map(move |it| fs::read_to_string(it.join(name)).ok());
        texts.flat_map(|text| parse(&text))
    };
    let mut calls = Vec::new();
    let cases = rows("cases.jsonl")
        .map(|it| (it, "syntax"))
        .chain(rows("edge-cases.jsonl").map(|it| (it, "load")));
    for (case, level) in cases {
        let bytes = case["htmlBase64"]
            .as_str()
            .map(|it| json!({"bytes": BASE64_STANDARD.decode(it).unwrap()}));
        let page = bytes.unwrap_or(case["html"].clone());
        let options = json!({"level": case["level"].as_str().unwrap_or(level), "labels": {"case": case["id"]}});
        let mut input = json!({"html": page});
        if case["files"].is_object() || case["entry"].is_string() {
            let entry = case["entry"].as_str().unwrap_or("index.html");
            input = json!({"files": case["files"], "entry": entry});
            input["files"][entry] = page;
        } else if let Some(page) = page.as_str() {
            calls.push(json!(["fix", {"reply": format!("Here:\n```html\n{page}\n```")}, options]));
        }
        calls.extend(["check", "fix"].map(|verb| json!([verb, input, options])));
    }
    calls.extend(rows("replies.jsonl").map(|it| json!(["fix", {"reply": it["answer"]}, {}])));
    calls
}

fn parse(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn in_rust(call: &Value) -> Value {
    let content = |value: &Value| match value.as_str() {
        Some(text) => Some(Content::from(text)),
        None => Some((*serde_json::from_value::<Vec<u8>>(value["bytes"].clone()).ok()?).into()),
    };
    let files = call[1]["files"].as_object();
    let input = Input {
        html: content(&call[1]["html"]),
        files: files
            .map(|it| it.iter().map(|(name, it)| (name.clone(), content(it).unwrap())).collect()),
        entry: call[1]["entry"].as_str().map(String::from),
        reply: content(&call[1]["reply"]),
    };
    let verb = if call[0] == "fix" { Verb::Fix } else { Verb::Check };
    let gate = Gate::default().with_clock(Default::default);
    json!(gate.answer(verb, input, serde_json::from_value(call[2].clone()).unwrap()).unwrap())
}

/// Blanks the times and the id, and keeps that they are there.
fn timeless(value: Value) -> Value {
    let Value::Object(fields) = value else { return value };
    let varies =
        |name: &str| name.ends_with("DurationMs") || ["at", "checkedAt", "runId"].contains(&name);
    fields
        .into_iter()
        .map(|(name, it)| (name.clone(), if varies(&name) { Value::Null } else { timeless(it) }))
        .collect()
}

#[test]
#[ignore = "needs `cargo xtask package`, Node and Python"]
fn every_case_has_the_same_result_in_each_language() {
    let (calls, node, python) = (calls(), Host::with_npm_package(), Host::with_wheel());
    let lines: String = calls.iter().map(|it| format!("{it}\n")).collect();
    let in_node = parse(&node.run(node.command("node").arg("calls.mjs"), &lines));
    let in_python = parse(&python.run(python.command("venv/bin/python").arg("calls.py"), &lines));
    assert!(calls.len() > 500 && [in_node.len(), in_python.len()] == [calls.len(); 2]);

    let mut serve = crate::daemon::harness::isolated(
        python.path("venv/bin/pagegate").to_str().unwrap(),
        python.0.path(),
    );
    serve.args(["serve", "--data-dir", "data", "--port", "0"]);
    let daemon = Daemon::attach(TempDir::new().unwrap(), serve);
    let over_http = |call: &Value| {
        let fields =
            [&call[1], &call[2]].into_iter().flat_map(|it| it.as_object().unwrap().clone());
        let has_bytes = call[1].to_string().contains("{\"bytes\":[");
        (!has_bytes).then(|| {
            daemon
                .call(&format!("POST /api/{}", call[0].as_str().unwrap()), fields.collect())
                .expect(200)
        })
    };
    for ((call, in_node), in_python) in calls.iter().zip(in_node).zip(in_python) {
        let expected = timeless(in_rust(call));
        for (way, result) in
            [("JavaScript", Some(in_node)), ("Python", Some(in_python)), ("HTTP", over_http(call))]
        {
            assert!(
                result.clone().map(timeless).is_none_or(|it| it == expected),
                "{way}, for {call}:\n{}\n{expected}",
                json!(result)
            );
        }
    }
}
