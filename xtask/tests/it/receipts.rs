//! The receipt's folder, its forms, and `verify`.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::json;

use crate::support::*;

fn mode(bench: &Bench, name: &str) -> u32 {
    fs::metadata(bench.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn the_statement_has_the_binary_as_its_subject() {
    let bench = Bench::new();
    bench.manifest([
        repair_fixture(),
        changed(repair_fixture(), json!({ "id": "wrong", "attempts": 2 })),
    ]);
    let outcome = bench.replay(&PRODUCT);
    let receipt = outcome.failed("wrong-1");
    let statement = bench.json("out/statement.json");
    assert_eq!(statement["_type"], "https://in-toto.io/Statement/v1");
    assert_eq!(statement["predicateType"], "https://in-toto.io/attestation/test-result/v0.1");
    assert_eq!(statement["subject"][0]["digest"]["sha256"], receipt["build"]["sha256"]);
    let predicate = &statement["predicate"];
    assert_eq!(predicate["result"], "FAILED");
    assert_eq!(predicate["configuration"][0]["digest"]["sha256"], receipt["manifest"]["sha256"]);
    assert_eq!(
        [&predicate["passedTests"][0], &predicate["failedTests"][0]],
        ["quote-1", "wrong-1"]
    );
}

#[test]
fn a_fixtures_id_stays_text() {
    let bench = Bench::new();
    let id = "../a|<b>\u{1b}[2J\n[c](d)";
    bench.manifest([changed(repair_fixture(), json!({ "id": id }))]);
    let outcome = bench.replay(&PRODUCT);
    assert_eq!(
        outcome.passed()["cases"][0]["evidence"],
        "evidence/cases/001----a--b---2J--c--d--1"
    );
    assert!(!outcome.text.contains('\u{1b}'));
    let markdown = bench.read("out/report.md");
    assert!(markdown.starts_with("## Acceptance PASS"));
    assert!(markdown.contains(r"| ../a\|\<b\> \[2J \[c\](d)-1 | ok "), "{markdown}");
}

#[test]
fn a_new_receipt_is_private_and_replaces_only_an_older_one() {
    let bench = Bench::new();
    bench.replay(&PRODUCT).passed();
    assert_eq!([mode(&bench, "out"), mode(&bench, "out/report.json")], [0o700, 0o600]);
    bench.write("out/notes.txt", "mine");
    bench.accept(&["--repeat", "0"]).blocked("--repeat");
    assert!(!bench.exists("out/evidence/cases"));
    assert_eq!(bench.read("out/notes.txt"), "mine");

    bench.write("other/evidence/photo.txt", "mine");
    let before = mode(&bench, "other");
    bench.xtask(&["accept", "--out", "../other"]).assert(2, "is in the way");
    assert_eq!(bench.read("other/evidence/photo.txt"), "mine");
    assert_eq!(mode(&bench, "other"), before);
}

#[test]
fn verify_finds_each_kind_of_damage() {
    let bench = Bench::new().with_program("");
    bench.accept(&["--repeat", "1"]).passed();
    let verify = || bench.xtask(&["verify", "../out"]);
    verify().assert(0, "intact");

    let page = "out/evidence/cases/001-quote-1/after/index.html";
    let report = bench.read("out/report.json");
    for (name, content, words) in [
        (page, BROKEN.into(), "index.html has changed"),
        ("out/report.md", "All is well".into(), "report.md has changed"),
        ("out/report.json", report.replace("\"release\"", "\"other\""), "statement.json"),
        (
            "out/report.json",
            report.replace("\"passed\": true", "\"passed\": false"),
            "does not follow",
        ),
    ] {
        let original = bench.read(name);
        bench.write(name, content);
        verify().assert(1, words);
        bench.write(name, original);
    }
    fs::rename(bench.path(page), bench.path("out/evidence/moved.html")).unwrap();
    verify().assert(1, "index.html is missing").assert(1, "moved.html is not in the receipt");
    bench.write("out/report.json", "{\"schemaVersion\": 2}");
    verify().assert(2, "not a receipt of a known version");
}

#[test]
fn verify_does_not_pass_an_intact_refusal() {
    let bench = Bench::new();
    bench.accept(&["--repeat", "0"]).blocked("--repeat");
    bench.xtask(&["verify", "../out"]).assert(1, "intact").assert(1, "BLOCKED");
    assert_eq!(bench.json("out/statement.json")["predicate"]["result"], "FAILED");
}

#[test]
fn the_product_reports_on_a_receipt() {
    let bench = Bench::new();
    bench.replay(&PRODUCT).passed();
    let report = duct::cmd!(&*PRODUCT, "report", "--format", "json", bench.path("out/report.json"));
    let report: serde_json::Value = report.read().unwrap().parse().unwrap();
    assert_eq!(report["groups"][0]["recovered"], 1);
}
