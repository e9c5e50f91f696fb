//! A mixed batch through the daemon: its report must match a count that reads no record.

use std::{collections::BTreeMap, env, fs, path::PathBuf};

use serde_json::json;

use super::*;
use crate::daemon::harness::{Daemon, finalization, read};

/// Names a data folder, as `cargo xtask eval` takes it, to use instead of some of the project's cases.
const DATA_VARIABLE: &str = "PAGEGATE_BATCH_DATA";

#[test]
fn the_report_matches_a_count_of_runs_and_files() {
    let daemon = Daemon::start("");
    let source = daemon.home.path().join("source.html");
    let mut timings: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let mut rule_hits: BTreeMap<String, u32> = BTreeMap::new();
    let pages = pages();
    for (index, page) in pages.iter().enumerate() {
        let project = format!("p{index}");
        let delivered = daemon.project(&project).join("index.html");
        fs::write(&source, page).unwrap();
        let run = daemon.deliver(&project, &format!("cp '{}' index.html", source.display()));

        let validation = &run["deliverableSyntaxValidation"];
        let is_changed = fs::read(delivered).unwrap() != *page;
        let (kind, timing) = match (run["status"] == "succeeded", is_changed) {
            (true, false) => ("clean", "checkerDurationMs"),
            (true, true) => ("recovered", "repairToTerminalDurationMs"),
            _ if validation["status"] == "incomplete" => ("incomplete", "checkerDurationMs"),
            _ => ("blocked", "repairToTerminalDurationMs"),
        };
        timings.entry(kind).or_default().push(validation["metrics"][timing].as_f64().unwrap());
        for rule in finalization(&run)["committedRepairRules"].as_array().unwrap() {
            *rule_hits.entry(rule.as_str().unwrap().to_owned()).or_default() += 1;
        }
    }
    daemon.deliver("p0", "exit 1");

    let home = daemon.home.path();
    println!("{}", printed(home, &["report", "data"], ""));
    let report = report_of(printed(home, &["export", "--data-dir", "data"], ""));
    let group = &report["groups"][0];
    let count = |kind| timings.get(kind).map_or(0, Vec::len);
    let (recovered, broken) = (count("recovered"), count("recovered") + count("blocked"));
    assert_fields(&report, json!({"unobserved": 1, "skipped": 0}));
    assert_fields(
        group,
        json!({
            "eligibleObserved": pages.len(), "initiallyBroken": broken, "recovered": recovered,
            "blocked": count("blocked"), "incomplete": count("incomplete"), "ruleHits": rule_hits,
        }),
    );
    assert_close(&group["coverage"], recovered as f64 / broken as f64);
    assert_close(&group["contribution"], recovered as f64 / pages.len() as f64);
    for (kind, name) in [
        ("clean", "cleanCheckerMs"),
        ("recovered", "recoveredWindowMs"),
        ("blocked", "blockedWindowMs"),
    ] {
        assert_eq!(group[name]["n"], count(kind));
        assert_close(&group[name]["p50"], least_with_share(&timings[kind], 50));
        assert_close(&group[name]["p95"], least_with_share(&timings[kind], 95));
    }
}

fn pages() -> Vec<Vec<u8>> {
    let cases = |file: PathBuf| {
        let cases = parse_lines(&read(file)).into_iter();
        cases.filter_map(|case| Some(case["html"].as_str()?.as_bytes().to_vec()))
    };
    let Some(data) = env::var_os(DATA_VARIABLE).map(PathBuf::from) else {
        let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/cases.jsonl");
        return cases(own).step_by(4).collect();
    };
    let folders =
        ["pages/working", "pages/broken"].map(|folder| data.join(folder).read_dir().unwrap());
    let real = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let real = real.filter(|page| !page.to_string_lossy().ends_with(".fixed.html"));
    let real = real.map(|page| fs::read(page).unwrap());
    real.chain(cases(data.join("cases.jsonl"))).collect()
}

/// The least sample that `percent` of all samples do not exceed.
fn least_with_share(samples: &[f64], percent: usize) -> f64 {
    let at_most = |limit: f64| samples.iter().filter(|sample| **sample <= limit).count();
    let enough = samples.iter().copied().filter(|it| at_most(*it) * 100 >= samples.len() * percent);
    enough.fold(f64::INFINITY, f64::min)
}

#[track_caller]
fn assert_close(actual: &Value, expected: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() < 1e-9, "{actual} is not {expected}");
}
