//! Exit codes, and what happens to the files.

use serde_json::json;

use super::*;

#[test]
fn check_fails_on_any_broken_page_and_writes_nothing() {
    let site = Folder::with(&[("a.html", WORKING), ("b.html", FIXABLE), ("c.html", BROKEN)]);
    assert_eq!(
        ["check a.html", "check b.html", "check c.html"].map(|it| site.run(it).code),
        [0, 1, 1]
    );
    let run = site.run("check");
    let summary = "Checked 3 pages: 1 passed, 1 broken, 1 fixable with `pagegate fix`.\n";
    assert!(run.stdout.ends_with(summary), "{run:?}");
    assert_eq!(site.read("b.html"), FIXABLE);
}

#[test]
fn fix_repairs_what_it_can_and_fails_on_the_rest() {
    let site = Folder::with(&[("a.html", BROKEN), ("b.html", FIXABLE)]);
    let run = site.run("fix");
    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("repaired: normalize_mismatched_string_quote\n --> b.html:2:21"));
    assert!(run.stdout.ends_with("Checked 2 pages: 1 repaired, 1 broken.\n"), "{run:?}");
    assert_eq!([site.read("a.html"), site.read("b.html")], [BROKEN, WORKING]);
    assert_eq!(site.run("fix b.html").code, 0);
}

#[test]
fn json_is_one_validation_a_page_with_the_path_as_given() {
    let site = Folder::with(&[("sub/a.html", FIXABLE)]);
    let checked = &site.run("check --format json ./sub/a.html").json_lines()[0];
    assert_eq!(
        (&checked["file"], &checked["status"]),
        (&json!("./sub/a.html"), &json!("repairable"))
    );
    assert_eq!(checked["checkedFiles"], json!(["sub/a.html"]));
    assert!(checked.get("finalization").is_none() && checked.get("repairState").is_none());
    let patch = json!({ "rule": "normalize_mismatched_string_quote", "line": 2, "column": 21 });
    assert_eq!(checked["safeRepair"], json!({ "file": "sub/a.html", "patches": [patch] }));

    let fixed = &site.run("fix --format json sub").json_lines()[0];
    assert_eq!(fixed["finalization"]["committedPatchCount"], 1);
    assert_eq!(fixed["safeRepair"], checked["safeRepair"]);
}

#[test]
fn the_first_page_to_load_a_broken_script_repairs_it_for_all() {
    let site = Folder::with(&[("app.js", "const state = 'ready\";\n")]);
    (10..40).for_each(|n| site.write(&format!("{n}.html"), "<script src=app.js></script>"));
    let run = site.run("fix --format concise");
    assert_eq!(
        (run.code, &*run.stdout),
        (0, "app.js:1:21: repaired normalize_mismatched_string_quote\n")
    );
    assert_eq!(run.stderr, "Checked 30 pages: 29 passed, 1 repaired.\n");
}

#[test]
fn a_disk_that_takes_no_more_leaves_the_page_and_no_litter() {
    let site = Folder::with(&[("a.html", FIXABLE)]);
    let run = site.shell("ulimit -f 0; exec pagegate fix --format json a.html");
    let line = &run.json_lines()[0];
    assert_eq!((run.code, &line["finalization"]["reason"]), (1, &json!("commit_failed")));
    assert!(line["diagnostics"][0]["message"].as_str().unwrap().contains("File too large"));
    assert_eq!((&*site.read("a.html"), &*site.shell("ls -A").stdout), (FIXABLE, "a.html\n"));
}

#[test]
fn a_page_that_cannot_be_checked_is_blocked_with_the_cause() {
    let site = Folder::with(&[("root/in.html", WORKING), ("out.html", FIXABLE)]);
    for (arguments, cause) in [
        ("fix missing.html", "no such file"),
        ("fix out.html --root root", "outside the project root"),
        ("fix root/in.html --related missing.js", "--> missing.js"),
    ] {
        let run = site.run(arguments);
        assert!(run.code == 1 && run.stdout.contains(cause), "{arguments}: {run:?}");
    }
    assert_eq!(site.read("out.html"), FIXABLE);
}

#[test]
fn wrong_use_names_the_cause_and_changes_nothing() {
    let site = Folder::with(&[("a.html", FIXABLE), ("bad.toml", "on_broken = \"maybe\"")]);
    for (arguments, cause) in [
        ("--formats json", "--formats"),
        ("no-such-folder", "no-such-folder"),
        ("-", "cannot be mixed"),
        ("--root nowhere", "nowhere is not a folder"),
        ("--related style.css", "style.css is not a script"),
        ("--config bad.toml", "maybe"),
        ("--exclude {a", "--exclude"),
        ("--record no/such/file", "cannot append records to no/such/file"),
        ("--diff --record out", "cannot be used with"),
    ] {
        let run = site.run(&format!("fix a.html {arguments}"));
        assert!(run.code == 2 && run.stderr.contains(cause), "{arguments}: {run:?}");
        assert_eq!(site.read("a.html"), FIXABLE);
    }
}

#[test]
fn warn_lets_fix_deliver_a_broken_page_while_check_still_fails() {
    let site = Folder::with(&[("a.html", BROKEN), ("pagegate.toml", "on_broken = \"warn\"")]);
    let run = site.run("fix");
    assert!(run.code == 0 && run.stdout.starts_with("warning[JS_"), "{run:?}");
    assert_eq!(site.run("check").code, 1);
}

#[test]
fn records_hold_the_outcomes_and_nothing_of_the_pages() {
    let site = Folder::with(&[("zq1.html", WORKING), ("zq2.html", FIXABLE), ("zq3.html", BROKEN)]);
    site.run("fix --record runs.jsonl");
    let records = site.shell("cat runs.jsonl");
    let outcomes: Vec<_> = (records.json_lines().iter().map(|it| &it["deliverableSyntax"]))
        .map(|it| json!([it["terminalRunStatus"], it["recoveredDeliveryCount"]]))
        .collect();
    assert_eq!(json!(outcomes), json!([["succeeded", 0], ["succeeded", 1], ["failed", 0]]));
    assert!(!["zq", "price", "sha256"].iter().any(|text| records.stdout.contains(text)));
}

#[test]
fn records_go_into_no_file_that_holds_something_else() {
    let others = [("x.html", WORKING), ("empty.HTM", ""), ("package.json", "{\"name\":\"a\"}\n")];
    let site = Folder::with(&[&others[..], &[("y.html", FIXABLE)]].concat());
    for (name, text) in others {
        let run = site.run(&format!("fix --record {name} y.html"));
        assert!(run.code == 2 && run.stderr.contains(name), "{run:?}");
        assert_eq!([site.read(name), site.read("y.html")], [text, FIXABLE]);
    }
    for start in ["", "\u{feff}\r\n", "{\"run", "{\"runId\":\"a\"}\r\n"] {
        site.write("runs", start);
        assert_eq!(site.run("fix --record runs y.html x.html").code, 0, "{start}");
    }
}

#[test]
fn a_fix_clears_away_what_killed_commits_left_but_not_a_commit_under_way() {
    for (arguments, stale) in
        [("fix a.html", ".pagegate-aB3dE6.tmp"), ("fix", "js/.pagegate-aB3dE6.tmp")]
    {
        let busy = ".pagegate-123456.tmp";
        let site =
            Folder::with(&[("a.html", WORKING), (".gitignore", "*.tmp"), (stale, ""), (busy, "")]);
        let commit = fs::File::open(site.path(busy)).unwrap();
        commit.lock().unwrap();
        site.run("check");
        assert!(site.path(stale).exists());
        site.run(arguments);
        assert!(!site.path(stale).exists() && site.path(busy).exists());
    }
}
