//! Tasks: retries, windows, trends, labels and causes.

use serde_json::json;

use super::*;
use crate::daemon::harness::{GOOD, HOPELESS, REPAIRABLE};

/// Gives the record of the Run with this id.
type Make = fn(&str) -> Value;

/// Monday, 2027-01-04.
const MONDAY: u64 = 1_799_020_800_000;
const DAY: u64 = 24 * 60 * 60 * 1000;

/// The attempts at 100 tasks: 78 are clean, 9 repaired, 11 saved by a retry and 2 dead.
pub(crate) fn the_week() -> Vec<Vec<&'static str>> {
    let cut_off = "<!doctype html>\n<script>\nfunction draw() {\n";
    [
        vec![vec![GOOD]; 78],
        vec![vec![REPAIRABLE]; 9],
        vec![vec![cut_off, GOOD]; 7],
        vec![vec![HOPELESS, GOOD]; 4],
        vec![vec![HOPELESS, cut_off]; 2],
    ]
    .concat()
}

/// Its tasks have the labels `model=m0` and `model=m1` in turn.
#[track_caller]
pub(crate) fn assert_the_week(file: &Path) {
    let report = |format| {
        let arguments = [
            "report",
            file.to_str().unwrap(),
            "--since",
            "7d",
            "--by",
            "model",
            "--format",
            format,
        ];
        printed(file.parent().unwrap(), &arguments, "")
    };
    let (text, json): (_, Value) = (report("text"), serde_json::from_str(&report("json")).unwrap());
    let answer = "Of 100 tasks, 22 arrived broken: 9 were repaired, 11 were saved by a retry, and 2 never worked.\n78 were clean.";
    assert!(text.starts_with(answer), "{text}");
    assert!(text.contains("Page cut off") && !text.contains("ambiguous"), "{text}");
    assert_fields(
        &json["groups"][0],
        json!({
            "eligibleObserved": 113, "blocked": 15, "recovered": 9, "coverage": 0.375, "savedByRetry": 11,
            "faultCodes": {"HTML_CUT_OFF": 9, "JS_UNEXPECTED_TOKEN": 6, "JS_UNTERMINATED_STRING": 9},
        }),
    );
    let models = json["labels"]["model"].as_array().unwrap().iter();
    let models: Value = models
        .map(|it| json!([it["value"], it["tasks"]["total"], it["tasks"]["repaired"]]))
        .collect();
    assert_eq!(models, json!([["m0", 50, 5], ["m1", 50, 4]]));
}

fn in_case(case: &str, at: u64, record: Value) -> Value {
    with(record, "", json!({"caseId": case, "at": at}))
}

fn asked(flags: &str, records: &[Value]) -> Value {
    let arguments: Vec<_> =
        "report --format json".split(' ').chain(flags.split_whitespace()).collect();
    serde_json::from_str(&printed(&std::env::temp_dir(), &arguments, lines(records))).unwrap()
}

#[test]
fn what_became_of_a_task_follows_from_its_first_and_last_runs() {
    let canceled: Make = |id| with_syntax(clean(id), json!({"terminalRunStatus": "canceled"}));
    let no_gate: Make = |id| json!({"runId": id});
    let cases: [(&[Make], _); 10] = [
        (&[blocked, clean], "savedByRetry"),
        (&[blocked, blocked, recovered], "savedByRetry"),
        (&[no_gate, blocked, clean], "savedByRetry"),
        (&[blocked, no_gate], "neverWorked"),
        (&[blocked, canceled], "neverWorked"),
        (&[blocked, clean, blocked], "endedOtherwise"),
        (&[recovered, clean], "repaired"),
        (&[clean, blocked, clean], "clean"),
        (&[clean, blocked], "brokeLater"),
        (&[no_gate, clean], "clean"),
    ];
    for (runs, end) in cases {
        // The later Runs come first in the file, and have the lesser ids.
        let timed = runs
            .iter()
            .zip(0..)
            .map(|(run, n)| in_case("c", MONDAY + n, run(&(9 - n).to_string())));
        let mut records: Vec<_> = timed.collect();
        records.reverse();
        let report = report(&records);
        assert_fields(&report["tasks"], json!({"total": 1, end: 1}));
        assert_eq!(report["groups"][0]["savedByRetry"], u64::from(end == "savedByRetry"));
    }
}

#[test]
fn runs_with_one_time_or_none_are_in_the_order_of_their_file_however_long_that_is() {
    let round = |make: Make, name| {
        (0..3000).map(move |n| {
            with(
                make(&format!("{name}{n}")),
                "",
                json!({"caseId": n, "at": (n % 2 == 0).then_some(MONDAY)}),
            )
        })
    };
    let records: Vec<_> = round(blocked, "z").chain(round(clean, "a")).collect();
    assert_fields(&report(&records)["tasks"], json!({"total": 3000, "savedByRetry": 3000}));
}

#[test]
fn a_window_takes_whole_tasks_and_counts_what_has_no_time() {
    let records = [
        in_case("before", MONDAY - 1, blocked("1")),
        in_case("before", MONDAY, clean("2")),
        in_case("inside", MONDAY + DAY - 1, blocked("3")),
        in_case("inside", MONDAY + DAY, clean("4")),
        clean("no time"),
    ];
    let report = asked("--since 2027-01-04 --until 2027-01-05", &records);
    assert_fields(&report["tasks"], json!({"total": 1, "savedByRetry": 1}));
    assert_fields(&report, json!({"runs": 2, "untimed": 1}));
    assert!(report["notes"].to_string().contains("1 record has no time"));
    assert_fields(&asked("", &records), json!({"runs": 5, "untimed": 1}));
}

/// Three weeks, in which the version changes and then the level.
pub(super) fn three_weeks() -> Vec<Value> {
    let run = |n: u64| {
        let (make, code): (Make, _) = match n % 5 {
            0 => (blocked, "HTML_CUT_OFF"),
            1 if n < 30 => (recovered, "JS_UNBALANCED_BRACKET"),
            _ => (clean, ""),
        };
        let (version, level) =
            [("0.1.0", None), ("0.2.0", Some("syntax")), ("0.2.0", Some("load"))][n as usize / 14];
        let record = with_summary(make(&n.to_string()), json!({"gateVersion": version}));
        let record = with_syntax(record, json!({"level": level, "faultCodes": [code]}));
        let case = (n % 10 < 2 && n > 29).then_some(n / 10);
        let model = ["small", "large", "large"][n as usize % 3];
        with(
            record,
            "",
            json!({"at": MONDAY + n * DAY / 2, "caseId": case, "labels": (n > 0).then(|| json!({"model": model}))}),
        )
    };
    (0..42).map(run).chain([clean("no time")]).collect()
}

#[test]
fn the_text_leads_with_the_answer_and_shows_where_the_gate_changed() {
    let text = printed(&std::env::temp_dir(), &["report", "--by", "week"], lines(&three_weeks()));
    insta::assert_snapshot!(text.split_once("In Open Design's terms").unwrap().0);
}

#[test]
fn the_trend_is_by_day_for_a_month_and_then_by_week() {
    let starts = |flags, last_day: u64| {
        let report = asked(
            flags,
            &[0, 6, last_day]
                .map(|day| in_case(&day.to_string(), MONDAY + day * DAY, clean(&day.to_string()))),
        );
        report["trend"]["periods"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["start"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(starts("", 30), ["2027-01-04", "2027-01-10", "2027-02-03"]);
    assert_eq!(starts("", 31), ["2027-01-04", "2027-02-01"]);
    assert_eq!(starts("--by day", 31).len(), 3);
}

#[test]
fn a_label_with_a_value_for_each_task_is_shown_only_if_it_is_asked_for() {
    let labelled =
        |n: u32| with(clean(&n.to_string()), "", json!({"labels": {"prompt": n, "model": "x"}}));
    let records: Vec<_> = (0..201).map(labelled).collect();
    let names =
        |report: &Value| report["labels"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(&asked("", &records)), ["model"]);
    assert_eq!(names(&asked("--by prompt", &records)), ["prompt"]);
    assert!(asked("--by modle", &records)["notes"].to_string().contains("No task has the label"));
}

#[test]
fn a_label_stays_text_in_the_page_and_in_the_terminal() {
    let labels = json!({"::<i>\u{1b}[2J": "::error::<script>alert(1)</script>\n\u{202e}"});
    let records = lines(&[with(blocked("a"), "", json!({"labels": labels}))]);
    let (text, page) = (render("text", &*records), render("html", &*records));
    assert!(text.contains("<script>alert(1)") && page.contains("&lt;script&gt;alert(1)"));
    assert!(!page.contains("<script") && !page.contains("<i>"));
    assert!(!(text.clone() + &page).contains(['\u{1b}', '\u{202e}']));
    assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
}
