//! `--field` and `--by`.

use serde_json::json;

use super::*;

fn rows() -> String {
    let rows = [("a", WORKING), ("a", FIXABLE), ("b", BROKEN), ("::b\u{1b}", WORKING)];
    rows.map(|(model, page)| format!("{}\n", json!({"model": model, "answer": page}))).concat()
}

fn outcomes(run: &Run) -> Value {
    run.json_lines().iter().map(|it| json!([it["row"], it["outcome"]])).collect()
}

#[test]
fn each_row_has_a_line_in_order_however_the_file_was_saved() {
    let many = rows().repeat(150);
    let utf16: Vec<_> =
        format!("\u{feff}{many}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}\r\n{}", many.replace("}\n", "}\r\n \r\n"));
    let cycle = ["clean", "fixable", "blocked", "clean"].iter().cycle();
    let expected: Value = (1..=600).zip(cycle).map(|it| json!(it)).collect();
    let site = Folder::with(&[]);
    for bytes in [many.trim_end().as_bytes(), &utf16, windows.as_bytes()] {
        site.write("set.jsonl", bytes);
        assert_eq!(outcomes(&site.run("check set.jsonl --field answer --format json")), expected);
    }
    assert_eq!(outcomes(&site.run_on("check - --field answer --format json", &many)), expected);
}

#[test]
fn a_bad_row_is_named_and_counted_and_stops_nothing() {
    let bad = [
        "[1]",
        "{\"answer\": \"<p",
        "",
        "{\"text\": 1}",
        "{\"answer\": null}",
        "{\"a\": NaN}",
        "nonsense",
    ];
    let site = Folder::with(&[("set.jsonl", &format!("{}\n{}", bad.join("\n"), rows()))]);
    let run = site.run("check set.jsonl --field answer --format json");
    let lines = run.json_lines();
    for (line, cause) in lines.iter().zip([
        "not a JSON object",
        "cut off",
        "[\"text\"]",
        "is null",
        "NaN",
        "not valid",
    ]) {
        assert!(line["error"].as_str().unwrap().contains(cause), "{line}");
    }
    assert_eq!((run.code, lines.len(), &lines[6]["outcome"]), (1, 10, &json!("clean")));
    assert!(run.stderr.contains("set.jsonl:4: row 3 is not checked"), "{run:?}");
    assert!(run.stderr.contains("6 malformed"), "{run:?}");
}

#[test]
fn a_row_past_the_limit_is_passed_over_and_another_format_is_named() {
    let long = format!("{}\n{}", json!({"answer": "x".repeat(999)}), rows());
    let site = Folder::with(&[
        ("set.jsonl", &long),
        ("pagegate.toml", "limits.max_total_bytes = 200"),
        ("a.json", "[\n {}\n]"),
        ("a.parquet", "PAR1"),
    ]);
    let lines = site.run("check set.jsonl --field answer --format json").json_lines();
    assert!(lines[0]["error"].to_string().contains("max_total_bytes") && lines.len() == 5);
    for (file, cause) in [("a.json", "JSON array"), ("a.parquet", "Parquet")] {
        let run = site.run(&format!("check {file} --field answer"));
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_field_may_be_nested_hold_a_reply_and_end_in_half_a_character() {
    let row = json!({"messages": [{"content": "Make it."}, {"content": format!("```html\n{FIXABLE}```@")}]});
    let site = Folder::with(&[("set.jsonl", &row.to_string().replace('@', r"\n\ud83d"))]);
    let run = site.run("fix set.jsonl --field messages.-1.content --reply --out out");
    assert_eq!((run.code, &*site.read("out/1/index.html")), (0, WORKING));
}

#[test]
fn a_string_is_not_decoded_again_by_the_charset_that_it_declares() {
    let page = "<meta charset=shift_jis><script>const π = 'é\";</script>";
    let site = Folder::with(&[("set.jsonl", &json!({"page": page}).to_string())]);
    site.run("fix set.jsonl --field page --out out");
    assert_eq!(site.read("out/1/index.html"), page.replace('"', "'"));
}

#[test]
fn the_table_has_a_row_for_each_value_or_folder() {
    let site = Folder::with(&[
        ("set.jsonl", &format!("{}{{}}", rows())),
        ("runs/a/x/1.html", WORKING),
        ("runs/a/y/1.html", BROKEN),
        ("runs/b/x/1.html", FIXABLE),
        ("runs/1.html", WORKING),
    ]);
    let table = |arguments: &str| site.run(&format!("check --format concise {arguments}")).stderr;
    let tables = ["set.jsonl --field answer --by model", "runs --by 1", "runs --by 2"].map(table);
    insta::assert_snapshot!(tables.join("\n"));
}

#[test]
fn a_flag_that_seems_to_be_missing_or_misspelt_is_pointed_out() {
    let row = json!({"answer": "Here is your page:\n<!doctype html><html></html>"});
    let site = Folder::with(&[("set.jsonl", &row.to_string())]);
    for (flags, advice) in [
        ("", "--field"),
        (" --reply", "--field"),
        (" --field answer", "add --reply"),
        (" --field answer --reply --by modle", "no value"),
    ] {
        let run = site.run(&format!("check set.jsonl --format concise{flags}"));
        assert!(run.stderr.contains(advice), "{flags}: {run:?}");
    }
}
