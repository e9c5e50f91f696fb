//! What the runner says of its cases. It may die before it writes `result.json`, so its event log
//! is read too. A case that neither file names is never made up.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use anyhow::Context;
use pagegate_contract::RunStatus;
use serde::Deserialize;
use serde_json::Value;

use super::{
    dataset::Dataset,
    runner::{MODEL, ROUTE},
};
use crate::{
    accept::{Deployment, receipt::Case},
    files,
};

/// The fields of a case that passes.
const PASS: [(&str, &str); 5] = [
    ("/status", "succeeded"),
    ("/metrics/strategyRoute", ROUTE),
    ("/metrics/agent", "open-design:amr"),
    ("/metrics/model", MODEL),
    ("/metrics/deliverableSyntax/status", "pass"),
];

#[derive(Deserialize)]
struct Results {
    cases: Vec<Value>,
}

/// Adds a case for each row that the runner names, and a blocker for all that does not add up.
pub(super) fn collect(folder: &Path, dataset: &Dataset, deployment: &mut Deployment<'_>) {
    let receipt = &mut *deployment.receipt;
    let results = receipt.or_block(files::read_json::<Results>(&folder.join("result.json")));
    let results = results.map_or_else(Vec::new, |results| results.cases);
    let events = fs::read(folder.join("events.jsonl")).unwrap_or_default();
    let events = String::from_utf8_lossy(&events);
    let lines = events.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let events: Vec<Value> = lines
        .map(|(line, number)| {
            serde_json::from_str(line).with_context(|| format!("events.jsonl, line {number}"))
        })
        .filter_map(|event| receipt.or_block(event))
        .collect();
    let of_type = |kind: &str| events.iter().filter(|event| event["type"] == kind).collect();

    // Later sources know more, and replace earlier ones.
    let sources: [(&str, Vec<&Value>); 3] = [
        ("case_started", of_type("case_started")),
        ("case_finished", of_type("case_finished")),
        ("result.json", results.iter().collect()),
    ];
    let mut reports = BTreeMap::new();
    for (source, entries) in sources {
        let mut seen = BTreeSet::new();
        for entry in entries {
            let Some(id) = entry["evalId"].as_str() else {
                receipt.blockers.push(format!("a case has no evalId ({source})"));
                continue;
            };
            if !seen.insert(id) {
                receipt.blockers.push(format!("the case {id} is repeated ({source})"));
            }
            reports.insert(id, (entry, source));
        }
    }

    for row in &dataset.rows {
        let id = &row.eval_id;
        let Some((report, source)) = reports.remove(id.as_str()) else {
            receipt.blockers.push(format!("the case {id} is missing"));
            continue;
        };
        if source != "result.json" {
            receipt.blockers.push(format!("the case {id} has no result, only {source}"));
        }
        receipt.add_case(judge(id, report), deployment.folder.relative(folder));
    }
    let extra = reports.keys().map(|id| format!("the case {id} is not in the dataset"));
    receipt.blockers.extend(extra);
}

fn judge(id: &str, report: &Value) -> Case {
    let problems = PASS.iter().filter_map(|(pointer, expected)| {
        let found = report.pointer(pointer).unwrap_or(&Value::Null);
        let field = pointer[1..].replace('/', ".");
        (found != expected).then(|| format!("{field} is {found}, expected \"{expected}\""))
    });
    let status = report["status"].as_str().map(|status| match status {
        "succeeded" => RunStatus::Succeeded,
        "canceled" => RunStatus::Canceled,
        _ => RunStatus::Failed,
    });
    let summary = &report["metrics"]["deliverableSyntax"]["finalization"];
    Case {
        id: id.into(),
        status,
        finalization: Deserialize::deserialize(summary).ok(),
        problems: problems.collect(),
        ..Case::default()
    }
}
