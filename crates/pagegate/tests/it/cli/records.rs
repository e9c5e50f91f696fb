//! `--record`, `--case-id` and `--label`.

use serde_json::json;

use super::*;
use crate::outcomes::tasks::{assert_the_week, the_week};

fn report(site: &Folder) -> Value {
    site.run("report runs.jsonl --format json").json_lines().remove(0)
}

#[test]
fn a_week_of_tasks_through_fix_has_its_answer() {
    let site = Folder::with(&[]);
    for (task, attempts) in the_week().iter().enumerate() {
        let fix = format!("fix - --record runs.jsonl --case-id {task} --label model=m{}", task % 2);
        assert!(attempts.iter().all(|page| site.run_on(&fix, page).code < 2));
    }
    assert_the_week(&site.path("runs.jsonl"));
}

#[test]
fn check_records_a_page_as_it_stands() {
    let site = Folder::with(&[("a.html", WORKING), ("b.html", FIXABLE), ("c.html", BROKEN)]);
    assert_eq!(site.run("check --record runs.jsonl --level syntax").code, 1);
    assert_eq!(site.read("b.html"), FIXABLE);
    let report = report(&site);
    let tasks = ["clean", "repaired", "fixable", "neverWorked"].map(|it| &report["tasks"][it]);
    assert_eq!(tasks, [1, 0, 1, 1]);
    assert_eq!(["recovered", "blocked"].map(|it| &report["groups"][0][it]), [0, 2]);
    assert_eq!(report["gates"][0]["level"], "syntax");
}

#[test]
fn the_pages_of_one_call_are_one_attempt_and_not_retries_of_each_other() {
    let site = Folder::with(&[("a.html", BROKEN), ("b.html", WORKING)]);
    let tasks_after_fix = || {
        site.run("fix --record runs.jsonl --case-id site");
        ["total", "savedByRetry", "neverWorked"].map(|it| report(&site)["tasks"][it].clone())
    };
    assert_eq!(tasks_after_fix(), [1, 0, 1]);
    site.write("a.html", WORKING);
    assert_eq!(tasks_after_fix(), [1, 1, 0]);
}

#[test]
fn a_row_gives_its_record_only_the_fields_that_are_named_for_it() {
    let row = |(model, page)| {
        format!("{}\n", json!({"id": 7, "model": model, "set": "zq", "page": page}))
    };
    let site = Folder::with(&[(
        "set.jsonl",
        &[("x", BROKEN), ("x", WORKING), ("y", WORKING)].map(row).concat(),
    )]);
    site.run("check set.jsonl --field page --by set --record runs.jsonl --case-field id --case-field model --label-field model");
    assert_eq!(report(&site)["labels"]["model"][0]["tasks"]["savedByRetry"], 1);
    assert_eq!(report(&site)["labels"]["model"][1]["tasks"]["clean"], 1);
    assert!(!site.read("runs.jsonl").contains("zq"));
}

#[test]
fn a_wrong_label_is_found_before_any_page_is_touched() {
    let site = Folder::with(&[("a.html", FIXABLE)]);
    for (flags, cause) in [
        ("--label a=b", "need --record"),
        ("--record r.jsonl --label model", "NAME=VALUE"),
        ("--record r.jsonl --label a=1 --label a=2", "twice"),
        ("--record r.jsonl --label week=1", "means the time"),
        ("--record r.jsonl --case-id=", "1 to 256 bytes"),
    ] {
        let run = site.run(&format!("fix {flags}"));
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(site.read("a.html"), FIXABLE);
}
