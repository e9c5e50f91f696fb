//! Record files as people save them, and receipts.

use std::fs;

use serde_json::json;

use super::*;
use crate::daemon::harness::{GOOD, HOPELESS, REPAIRABLE, read};

#[test]
fn each_way_of_saving_records_gives_the_same_report() {
    let records = mixed_records();
    let plain = lines(&records);
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; _] = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        format!("\n \n{}", plain.replace('\n', "\n\t\n")).into(),
        plain.trim_end().into(),
        plain.replace('\n', "\r").into(),
        plain.replacen('\n', "", 2).into(),
        plain.replace('\n', "\n\u{feff}").into(),
        utf16,
        json!(records).to_string().into(),
        format!("{:#}", json!(records)).into(),
        records.iter().map(|record| format!("{record:#}\n")).collect::<String>().into(),
    ];
    let expected = report(&records);
    for (index, bytes) in saved.into_iter().enumerate() {
        assert_eq!(report_of(bytes), expected, "form {index}");
    }
}

#[test]
fn a_malformed_line_is_reported_with_its_number_and_the_rest_is_counted() {
    let folder = tempfile::tempdir().unwrap();
    // Enough lines that several threads read them.
    let many: Vec<_> = (0..6_000).map(|index| clean(&index.to_string())).collect();
    let text =
        format!("{{\n{}\n{{\"runId\": secret}}\n{{\"id\": 1}}\n{}", lines(&many), recovered("a"));
    fs::write(folder.path().join("runs.jsonl"), [text.as_bytes(), b"\n\xff\n"].concat()).unwrap();

    let output = pagegate(folder.path(), &["report", "runs.jsonl", "--format", "json"], "");
    assert!(output.status.success());
    let errors = stderr(&output);
    let numbers: Vec<_> = errors.lines().map(|line| line.split(':').nth(2).unwrap()).collect();
    assert_eq!(numbers, ["1", "6003", "6004", "6006"], "{errors}");
    assert!(!errors.contains("secret"));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_fields(&report, json!({"runs": 6_001, "malformed": 4, "unobserved": 0}));
}

#[test]
fn a_source_that_cannot_give_a_report_is_an_error_that_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let records = lines(&[clean("a")]);
    fs::write(folder.path().join("runs.jsonl"), &records).unwrap();
    fs::write(folder.path().join("page.html"), GOOD).unwrap();
    fs::write(folder.path().join("cut.json"), "{\n  \"mode\": \"replay\",\n  \"cases\": [")
        .unwrap();
    for (arguments, cause) in [
        (&["page.html"][..], "page.html holds no outcome record"),
        (&["missing.jsonl"], "cannot read missing.jsonl"),
        (&["cut.json"], "line 3"),
        (&["runs.jsonl", "--since", "1d", "--until", "7d"], "later than"),
        (&["runs.jsonl", "-o", "./runs.jsonl"], "would overwrite"),
    ] {
        let output = pagegate(folder.path(), &[&["report"], arguments].concat(), "");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{arguments:?}");
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
    assert_eq!(read(folder.path().join("runs.jsonl")), records);
}

#[test]
fn no_records_give_no_figures() {
    assert_fields(&report(&[]), json!({"groups": [], "unobserved": 0, "skipped": 0}));
}

#[test]
fn a_report_on_a_receipt_says_in_every_format_that_it_is_not_production_evidence() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("out")).unwrap();
    for mode in ["replay", "real"] {
        let receipt =
            json!({"mode": mode, "cases": [], "telemetry": {"records": [recovered("a")]}});
        fs::write(folder.path().join("out/report.json"), format!("{receipt:#}")).unwrap();
        for format in ["text", "json", "html"] {
            let arguments = ["report", "out", "-", "--format", format];
            let pooled = printed(folder.path(), &arguments, lines(&[clean("b")]));
            assert!(pooled.contains("not production evidence"), "{pooled}");
        }
        let report = report_of(receipt.to_string());
        assert_fields(&report, json!({"replay": mode == "replay", "runs": 1}));
    }
}

#[test]
fn processes_that_share_a_record_file_lose_no_record() {
    let folder = tempfile::tempdir().unwrap();
    // An editor has left the last line open.
    fs::write(folder.path().join("runs.jsonl"), json!({"runId": "first"}).to_string()).unwrap();
    std::thread::scope(|scope| {
        for page in [GOOD, REPAIRABLE, HOPELESS].repeat(4) {
            let folder = folder.path();
            scope.spawn(move || pagegate(folder, &["fix", "-", "--record", "runs.jsonl"], page));
        }
    });
    let report = report_of(read(folder.path().join("runs.jsonl")));
    assert_fields(&report, json!({"runs": 13, "malformed": 0}));
    assert_fields(&report["groups"][0], json!({"clean": 4, "recovered": 4, "blocked": 4}));
}
