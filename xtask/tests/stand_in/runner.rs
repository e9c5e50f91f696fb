//! An evaluation runner: makes a Run for each row, with no token, and reports on the cases.

use std::{fs, io::Write, path::Path, thread, time::Duration};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

pub(crate) fn run(behaviour: &str, arguments: &[&str]) -> Result<()> {
    match *arguments {
        ["--version"] => println!("od-evals v1.2.3"),
        [
            "node-job",
            "--dataset",
            rows,
            "--arm-file",
            arm,
            "--out-dir",
            out,
            "--concurrency",
            "2",
        ] => {
            job(behaviour, rows, &serde_json::from_slice(&fs::read(arm)?)?, Path::new(out))?;
        }
        _ => bail!("unknown arguments: {arguments:?}"),
    }
    Ok(())
}

fn job(behaviour: &str, rows: &str, arm: &Value, out: &Path) -> Result<()> {
    let mut events = fs::File::create(out.join("events.jsonl"))?;
    let mut cases = Vec::new();
    for line in fs::read_to_string(rows)?.lines() {
        let row: Value = serde_json::from_str(line)?;
        let id = &row["eval_id"];
        writeln!(events, "{}", json!({ "type": "case_started", "evalId": id }))?;
        match behaviour {
            "die" if cases.len() == 1 => bail!("out of memory"),
            "hang" => thread::sleep(Duration::from_secs(600)),
            _ => {}
        }
        let (status, syntax) = match behaviour {
            "make-up" => (json!("succeeded"), json!({ "status": "pass" })),
            _ => make_run(arm, &row)?,
        };
        let metrics = json!({
            "strategyRoute": arm["strategyRoute"],
            "agent": "open-design:amr",
            "model": arm["model"],
            "deliverableSyntax": syntax,
        });
        cases.push(json!({ "evalId": id, "status": status, "metrics": metrics }));
        writeln!(events, "{}", json!({ "type": "case_finished", "evalId": id }))?;
    }

    match behaviour {
        "omit" => drop(cases.pop()),
        "repeat" => cases.push(cases[0].clone()),
        "add" => cases.push(json!({ "evalId": "stranger", "status": "succeeded" })),
        "nameless" => cases.push(json!({})),
        "garble-events" => writeln!(events, "{{")?,
        "fail-case" => cases[0]["status"] = json!("failed"),
        "other-syntax" => cases[0]["metrics"]["deliverableSyntax"] = Value::Null,
        _ => {}
    }
    if let Some(field) = behaviour.strip_prefix("change-") {
        cases[0]["metrics"][field] = json!("another");
    }
    let results = json!({ "cases": cases }).to_string();
    fs::write(out.join("result.json"), if behaviour == "garble" { "{" } else { &results })?;
    let all_succeeded = cases.iter().all(|case| case["status"] == "succeeded");
    ensure!(all_succeeded && behaviour != "exit-1", "the job failed");
    Ok(())
}

/// Gives the Run's status and its content-free summary.
fn make_run(arm: &Value, row: &Value) -> Result<(Value, Value)> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let api = format!("{}/api", arm["env"]["url"].as_str().unwrap_or_default());
    let post = |path: &str, body: Value| -> Result<Value> {
        Ok(agent.post(format!("{api}/{path}")).send_json(body)?.body_mut().read_json()?)
    };
    let get = |path: &str| -> Result<Value> {
        Ok(agent.get(format!("{api}/{path}")).call()?.body_mut().read_json()?)
    };
    let id = &row["eval_id"];
    post("projects", json!({ "id": id, "name": id }))?;
    let request =
        json!({ "projectId": id, "agentId": arm["cli"], "message": row["prompt"], "caseId": id });
    let path = format!("runs/{}", post("runs", request)?["runId"].as_str().unwrap_or_default());
    loop {
        let run = get(&path)?;
        if !run["terminalAt"].is_null() {
            let record = get(&format!("{path}/record"))?;
            return Ok((run["status"].clone(), record["deliverableSyntax"].clone()));
        }
        thread::sleep(Duration::from_millis(20));
    }
}
