//! `provenance` and `provenance derive`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const DERIVED: &str = "source/fixtures/shop";

fn six_errors(name: &str) -> String {
    fs::read_to_string(repository().join("fixtures/six-errors").join(name)).unwrap()
}

/// Writes a pair of pages and a record whose hashes are right, and checks them.
fn check_pair(bench: &Bench, reference: &str, edits: Value) -> Finished {
    let files = [("a.html", BROKEN), ("b.html", reference)].map(|(name, page)| {
        bench.write(&format!("set/{name}"), page);
        json!({ "path": name, "sha256": sha256(page), "bytes": page.len() })
    });
    let record = json!({
        "schemaVersion": 1,
        "origin": "synthetic",
        "description": "",
        "files": files,
        "repairs": [{ "broken": "a.html", "reference": "b.html", "edits": edits }],
    });
    bench.write("set/provenance.json", record.to_string());
    bench.xtask(&["provenance", "../set"])
}

fn quote_edit() -> Value {
    json!([{ "line": 2, "before": "y\";", "after": "y';" }])
}

#[test]
fn exactly_the_recorded_lines_may_differ() {
    let bench = Bench::new();
    check_pair(&bench, REPAIRED, quote_edit()).assert(0, "2 files");
    check_pair(&bench, REPAIRED, json!([])).assert(1, "lines [2] differ");
    check_pair(&bench, BROKEN, quote_edit()).assert(1, "lines [] differ");
    for (from, to, words) in [
        ("</script>", "</SCRIPT>", "lines [2, 3] differ"),
        ("const", "let", "line 2 does not differ as recorded"),
        (";", "; go();", "line 2 does not differ as recorded"),
        (";", ";\n", "has 4 lines and its reference 5"),
    ] {
        check_pair(&bench, &REPAIRED.replace(from, to), quote_edit()).assert(1, words);
    }
}

#[test]
fn a_changed_missing_or_unlisted_page_fails() {
    let bench = Bench::new();
    let check = || bench.xtask(&["provenance", "../set"]);
    check().assert(2, "cannot list");
    bench.write("set/deep/Other.HTM", "");
    check().assert(2, "there is no provenance.json");
    check_pair(&bench, REPAIRED, quote_edit()).assert(1, "no provenance file lists");
    fs::remove_dir_all(bench.path("set/deep")).unwrap();

    let record = bench.read("set/provenance.json");
    bench.write("set/provenance.json", record.replace(&format!(":{}", BROKEN.len()), ":1"));
    check().assert(1, "recorded: 1 bytes");
    bench.write("set/provenance.json", record);
    bench.write("set/a.html", BROKEN.replace("ready", "reedy"));
    check().assert(1, "a.html is");
    fs::remove_file(bench.path("set/a.html")).unwrap();
    check().assert(1, "cannot read");
    bench.write("set/provenance.json", "{\"schemaVersion\": 2}");
    check().assert(2, "version 2");
}

#[test]
fn open_designs_record_is_read() {
    let bench = Bench::new();
    let mut record = json!({ "sourceCase": "CASE", "edits": quote_edit() });
    for (key, page) in [
        ("original", "a"),
        ("reference", "b"),
        ("sanitized", BROKEN),
        ("sanitizedReference", REPAIRED),
    ] {
        record[format!("{key}Sha256")] = json!(sha256(page));
        record[format!("{key}Bytes")] = json!(page.len());
    }
    let names =
        json!({ "sanitizedFile": "broken.html", "sanitizedReferenceFile": "repaired.html" });
    bench.write("source/fixtures/provenance.json", changed(record, names).to_string());
    bench
        .xtask(&["provenance"])
        .assert(0, "is not present")
        .assert(0, "hopeless.html is not checked");
    bench.write("source/fixtures/repaired.html", BROKEN);
    bench.xtask(&["provenance"]).assert(1, "repaired.html is");
}

fn derive(bench: &Bench, folder: &str, [broken, reference]: [&str; 2], more: &[&str]) -> Finished {
    let broken = bench.write(&format!("{DERIVED}/{folder}/a.html"), broken);
    let reference = bench.write(&format!("{DERIVED}/{folder}/b.html"), reference);
    let pages = ["--original", &broken, "--reference", &reference];
    let rest = ["provenance", "derive", "--out", "fixtures/shop", "--binary", &PRODUCT];
    bench.xtask(&[&rest, &pages[..], more].concat())
}

#[test]
#[ignore = "needs git"]
fn a_large_private_page_becomes_a_small_public_one_with_the_same_errors() {
    let bench = Bench::new();
    bench.commit();
    let photograph = format!("base64,{}", "cGhvdG8h".repeat(12_300));
    let [original, reference] = ["broken.html", "reference.html"]
        .map(|name| six_errors(name).replace("base64,", &photograph));
    assert!(original.len() > 1_300_000);
    let list =
        bench.write(&format!("{DERIVED}/private/names.txt"), "\u{feff}Sample Member\r\n\r\n");
    let strings = ["--replace", "kettle lane", "--replace-from", &list];
    derive(&bench, "private", [&original, &reference], &strings).assert(0, "2 private originals");

    let page = bench.read(&format!("{DERIVED}/broken.html"));
    let record = bench.json(&format!("{DERIVED}/provenance.json"));
    assert!(page.len() < 120_000);
    assert_eq!(page.lines().count(), original.lines().count());
    for secret in
        ["cGhvdG8h", "iVBOR", "example.org", "555-0142", "555-0117", "Sample Member", "Kettle Lane"]
    {
        assert!(!page.contains(secret) && !record.to_string().contains(secret), "{secret}");
    }
    assert_eq!(record["replaced"]["images"], 12);
    assert_eq!(record["originals"]["broken"]["path"], "private/a.html");
    assert_eq!(record["originals"]["broken"]["sha256"], sha256(&original));
    assert_eq!(record["originals"]["reference"]["sha256"], sha256(&reference));
    let lines = |record: &Value| -> Vec<Value> {
        let edits = record["repairs"][0]["edits"].as_array().unwrap();
        edits.iter().map(|edit| edit["line"].clone()).collect()
    };
    assert_eq!(lines(&record), lines(&six_errors("provenance.json").parse().unwrap()));

    let check = || bench.xtask(&["provenance", "fixtures/shop"]);
    bench.write(&format!("{DERIVED}/private/a.html"), original.replacen("cGhv", "cGhw", 1));
    check().assert(1, "private/a.html is");
    fs::remove_dir_all(bench.path(&format!("{DERIVED}/private"))).unwrap();
    check().assert(0, "the private original (SHA-256").assert(0, "is not present");
}

#[test]
#[ignore = "needs git"]
fn derive_refuses_and_writes_nothing() {
    let bench = Bench::new();
    derive(&bench, "private", [BROKEN, REPAIRED], &[]).assert(2, "git does not ignore");
    bench.commit();
    derive(&bench, "public", [BROKEN, REPAIRED], &[]).assert(2, "git does not ignore");
    for (pages, listed, words) in [
        ([BROKEN, BROKEN], "", "are the same"),
        ([REPAIRED, BROKEN], "", "has no syntax error"),
        ([BROKEN, HOPELESS], "", "the reference is broken too"),
        ([BROKEN, REPAIRED], "const", "would move, add or hide an error"),
        ([BROKEN, REPAIRED], "a.html", "holds private text"),
    ] {
        derive(&bench, "private", pages, &["--replace", listed]).assert(2, words);
    }
    bench.git("add --force fixtures/shop/private/a.html");
    derive(&bench, "private", [BROKEN, REPAIRED], &[]).assert(2, "git does not ignore");
    assert!(!bench.exists(&format!("{DERIVED}/broken.html")));

    bench.write(&format!("{DERIVED}/broken.html"), "mine");
    derive(&bench, "private", [BROKEN, REPAIRED], &[]).assert(2, "exists already");
}
