//! The same verdict by each way in.

use super::*;
use crate::daemon::harness::{Daemon, finalization, write};

fn is_png(path: PathBuf) -> bool {
    fs::read(path).is_ok_and(|it| it.starts_with(b"\x89PNG"))
}

#[test]
#[ignore = "needs Chromium"]
fn a_data_set_gives_verdicts_records_and_screenshots() {
    let project = Project::new("");
    let row = |script| {
        format!("{}\n", json!({"answer": format!("Here:\n```html\n{}\n```", page(script))}))
    };
    project.write("set.jsonl", [row(""), row(THROWS), row("const total = ;")].concat());
    let results = project
        .results("fix set.jsonl --field answer --reply --out out --screenshot shots --record runs");
    assert_eq!(
        results.iter().map(codes).collect::<Vec<_>>().concat(),
        ["UNCAUGHT_ERROR", "JS_UNEXPECTED_TOKEN"]
    );
    assert_eq!(file_names(&project.path("out")), ["1"]);
    assert_eq!(file_names(&project.path("shots/set")), ["1.png", "2.png"]);
    assert!(is_png(project.path("shots/set/2.png")));

    let records = read(project.path("runs"));
    assert!(!records.contains("total"));
    let record: Value = serde_json::from_str(records.lines().nth(1).unwrap()).unwrap();
    let syntax = &record["deliverableSyntax"];
    assert_eq!(
        json!([
            syntax["level"],
            syntax["faultCodes"],
            syntax["finalization"]["initialStatus"],
            syntax["blockedBrokenDeliveryCount"]
        ]),
        json!(["browser", ["BROWSER_UNCAUGHT_ERROR"], "repairable", 1])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn pages_of_several_folders_keep_their_screenshots_apart() {
    let project = Project::with(&[("a/index.html", &page("")), ("b/index.html", &page(""))]);
    project.results("check a b --screenshot shots");
    assert!(is_png(project.path("shots/a/index.png")) && is_png(project.path("shots/b/index.png")));
}

#[test]
#[ignore = "needs Chromium"]
fn a_code_can_be_made_a_warning_or_an_error() {
    let project =
        Project::with(&[("a.html", &page(THROWS)), ("b.html", &page("console.error('no rows');"))]);
    let codes = "[codes]\nBROWSER_UNCAUGHT_ERROR = 'warning'\nBROWSER_CONSOLE_ERROR = 'error'";
    project.write("pagegate.toml", config(codes));
    let results = project.results("check");
    assert_eq!([&results[0]["outcome"], &results[1]["outcome"]], ["clean", "blocked"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_run_fails_with_the_browsers_error() {
    let project = Project::with(&[("../agent.sh", &write("index.html", &page(THROWS)))]);
    let output = project
        .command("run --format json --screenshot ../shots -- sh ../agent.sh")
        .output()
        .unwrap();
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(
        run["error"].as_str().unwrap().starts_with("index.html:3:60: the page throws"),
        "{run}"
    );
    assert!(is_png(project.path("../shots/index.png")));
}

#[test]
#[ignore = "needs Chromium"]
fn the_daemon_loads_a_runs_page_and_a_requests_if_it_asks() {
    let daemon = Daemon::start(&config(""));
    daemon.project("shop");
    let run = daemon.deliver("shop", &write("index.html", &page(THROWS)));
    assert_eq!([&run["status"], &finalization(&run)["initialStatus"]], ["failed", "repairable"]);
    assert_eq!(
        daemon.deliver("shop", &write("index.html", &page("const state = 'ready\";")))["status"],
        "succeeded"
    );

    let daemon = Daemon::start(&config("").replace("level = 'browser'", ""));
    let call = |level| {
        let request =
            json!({"html": page(THROWS), "level": level, "browser": {"program": "false"}});
        daemon.call("POST /api/fix", request).expect(200)
    };
    assert_eq!(
        (codes(&call("load")), codes(&call("browser"))),
        (vec![], vec!["UNCAUGHT_ERROR".into()])
    );
}
