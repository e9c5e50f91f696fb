//! No text of a page, a path, a prompt or an agent reaches a record, a span or a report.

use std::{cell::Cell, fs};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::json;

use super::{collector::Collector, *};
use crate::daemon::harness::{Daemon, read, write};

/// One for each way in which the gate can end, with `@` for the marked text.
const PAGES: [&str; 7] = [
    "<title>@</title><script>let @ = '@';</script>",
    "<script>let @ = '@\";</script>",
    "<script>let @ = 1; let @ = 2;</script>",
    "<script>let a = @ @;</script>",
    "<p id=\"@",
    "<script src=\"@.js\"></script><script src=\"missing-@.js\"></script>",
    "<script>// @</script><!-- @ is past the limit of this daemon, so its check is incomplete -->",
];

#[test]
fn marked_text_is_in_no_record_span_or_report() {
    let collector = Collector::start();
    let endpoint =
        [("OTEL_EXPORTER_OTLP_ENDPOINT", &*collector.url), ("OTEL_BSP_SCHEDULE_DELAY", "10")];
    let daemon = Daemon::start_with("limits.max_file_bytes = 100", |it| _ = it.envs(endpoint));
    let (home, runs) = (daemon.home.path(), Cell::new(0));

    let config = Config {
        cases: 3,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&"zq[a-z]{8}", |mark| {
        for (page, exit_code) in PAGES.iter().map(|page| (page, 0)).chain([(&PAGES[0], 1)]) {
            let project = format!("{mark}-{}", runs.replace(runs.get() + 1));
            let (name, page) = (format!("{mark}.html"), page.replace('@', &mark));
            let folder = daemon.project(&project);
            let files =
                write(&name, &page) + &write(&format!("{mark}.js"), &format!("let {mark};"));
            let run = daemon.deliver(
                &project,
                &format!("{files}echo {mark}; echo {mark} >&2; exit {exit_code}"),
            );
            prop_assert!(run.to_string().contains(&mark), "the Run itself does hold the text");

            fs::write(folder.join(&name), &page).unwrap();
            let record = ["--record", "../../../kept.jsonl"];
            let payload =
                json!({"hook_event_name": "Stop", "session_id": project, "stop_hook_active": true});
            pagegate(&folder, &[&["hook", "claude"][..], &record].concat(), payload.to_string());
            pagegate(&folder, &[&["check", &name, "--label", "model=mine"][..], &record].concat(), "");
            let row = json!({"answer": format!("{mark}:\n`{name}`\n```html\n{page}\n```"), "model": mark});
            pagegate(&folder, &[&["fix", "-", "--reply", "--field", "answer", "--by", "model"][..], &record].concat(), row.to_string());
            pagegate(&folder, &[&["fix", &name][..], &record].concat(), "");
        }

        collector.spans(runs.get());
        let spans = collector
            .requests()
            .into_iter()
            .map(|it| String::from_utf8_lossy(&it.body).into_owned());
        let reports = ["text", "json", "html"]
            .map(|it| printed(home, &["report", "data", "kept.jsonl", "--format", it], ""));
        let records =
            [printed(home, &["export", "--data-dir", "data"], ""), read(home.join("kept.jsonl"))];
        prop_assert_eq!(
            records.each_ref().map(|it| it.lines().count()),
            [runs.get(), 4 * runs.get()]
        );
        for output in spans.chain(reports).chain(records) {
            prop_assert!(!output.contains(&mark) && !output.contains("sha256"), "{output}");
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_report_repeats_no_text_that_another_gate_put_in_a_record() {
    let whole = blocked("a");
    let mut records = Vec::new();
    for pointer in ["", "/deliverableSyntax", "/deliverableSyntax/finalization"] {
        let fields = whole.pointer(pointer).unwrap().as_object().unwrap().keys();
        for field in fields.map(String::as_str).chain(["caseId", "caseStatus", "zqmarked"]) {
            records.push(with(
                blocked(&records.len().to_string()),
                pointer,
                json!({field: "zqmarked"}),
            ));
        }
    }
    for format in ["text", "json", "html"] {
        assert!(!render(format, lines(&records)).contains("zqmarked"));
    }
}
