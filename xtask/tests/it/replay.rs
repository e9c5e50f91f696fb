//! The replay lane's verdicts, and the manifests that it refuses.

use pagegate_contract::RepairRule;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::support::*;

fn block_fixture() -> Value {
    json!({
        "id": "hopeless",
        "before": "hopeless.html",
        "action": "fail",
        "attempts": 0,
        "finalizationReason": "no_safe_fix",
        "refusal": "unsupported_syntax_error",
    })
}

#[test]
fn three_fixtures_three_times_are_nine_outcomes() {
    let bench = Bench::new();
    let control = json!({ "id": "control", "before": "repaired.html", "after": "repaired.html", "action": "allow" });
    bench.manifest([repair_fixture(), control, block_fixture()]);
    let outcome = bench.accept(&["--binary", &PRODUCT]);
    let receipt = outcome.assert(0, "9 of 9 outcomes").passed();

    let cases = receipt["cases"].as_array().unwrap();
    let statuses: Vec<_> = cases.iter().map(|case| case["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, [["succeeded"; 3], ["succeeded"; 3], ["failed"; 3]].concat());
    assert_eq!(receipt["telemetry"]["records"].as_array().unwrap().len(), 9);
    assert_eq!(receipt["fixtures"][0]["sha256"], sha256(BROKEN));
    let evidence = format!("out/{}", cases[0]["evidence"].as_str().unwrap());
    assert_eq!(bench.read(&format!("{evidence}/before/index.html")), BROKEN);
    assert_eq!(bench.read(&format!("{evidence}/after/index.html")), REPAIRED);
    assert_eq!(bench.json(&format!("{evidence}/run.json"))["id"], cases[0]["runId"]);
}

#[test]
fn each_wrong_outcome_fails_its_own_case() {
    let bench = Bench::new();
    bench.write("source/fixtures/other.html", REPAIRED.replace("ready", "reedy"));
    bench.write("source/fixtures/working.js", "let one;");
    bench.write("source/fixtures/other.js", "let two;");
    let rules = json!({ "appliedRepairRules": ["normalize_html_attribute_quotes"] });
    let script =
        json!({ "files": { "a b/é.js": "working.js" }, "filesAfter": { "a b/é.js": "other.js" } });
    let wrong = [
        (repair_fixture(), json!({ "after": "other.html" }), "wrong byte at offset 26, on line 2"),
        (repair_fixture(), script, "a b/é.js has a wrong byte"),
        (repair_fixture(), json!({ "attempts": 2 }), "stagedPatchCount is 1, expected 2"),
        (repair_fixture(), rules, "appliedRepairRules is"),
        (repair_fixture(), json!({ "action": "fail" }), r#"action is "allow", expected "fail""#),
        (repair_fixture(), json!({ "action": "warn" }), r#"action is "allow", expected "warn""#),
        (
            block_fixture(),
            json!({ "finalizationReason": "no_progress" }),
            r#"reason is "no_safe_fix""#,
        ),
        (block_fixture(), json!({ "refusal": "multiple_files" }), "refusal is"),
        (
            block_fixture(),
            json!({ "action": "allow", "after": "hopeless.html" }),
            r#"status is "failed""#,
        ),
        (
            json!({ "action": "skip" }),
            json!({ "files": { "b.html": "repaired.html" } }),
            "should have skipped",
        ),
    ];
    let fixtures = wrong.iter().enumerate().map(|(index, (fixture, changes, _))| {
        changed(changed(fixture.clone(), changes.clone()), json!({ "id": index.to_string() }))
    });
    bench.manifest(fixtures.chain([repair_fixture()]));

    let outcome = bench.replay(&PRODUCT);
    let cases = outcome.failed("1 of 11 outcomes")["cases"].as_array().unwrap();
    for (index, (_, _, words)) in wrong.iter().enumerate() {
        let case = cases.iter().find(|case| case["id"] == format!("{index}-1")).unwrap();
        let problems = case["problems"].as_array().unwrap();
        assert!(problems.iter().any(|text| text.as_str().unwrap().contains(words)), "{case}");
        assert_eq!(case["passed"], false);
    }
}

#[test]
fn a_daemon_whose_gate_is_off_fails() {
    let bench = Bench::new();
    bench.manifest([block_fixture()]);
    let binary = bench.product_after("export OD_DELIVERABLE_SYNTAX_FINALIZER=off");
    bench.replay(&binary).failed(r#"action is null, expected "fail""#);
}

/// Replays one repair against a daemon that says `to` wherever the real one says `from`.
fn replay_with_lie(from: &str, to: &str) -> Finished {
    let bench = Bench::new();
    let (stand_in, product) = (env!("CARGO_BIN_EXE_stand-in"), &*PRODUCT);
    let liar = format!("exec '{stand_in}' daemon '{from}' '{to}' '{product}' \"$@\"");
    bench.replay(&bench.script("liar", &liar))
}

#[test]
fn a_summary_that_does_not_hold_together_fails() {
    replay_with_lie("never said", "").passed();
    for (field, truth, lie) in [
        ("exitCode", "0", "1"),
        ("errorCode", "null", r#""AGENT_TIMED_OUT""#),
        ("deliverableValidation", r#""valid""#, r#""entry_missing""#),
        ("candidateHash", r#""sha256:"#, r#""sha256:0"#),
        ("initialStatus", r#""repairable""#, r#""pass""#),
        ("committedPatchCount", "1", "0"),
        ("committedRepairRules", "[", r#"["remove_markdown_fence","#),
        ("recoveredDeliveryCount", "1", "0"),
    ] {
        let [from, to] = [truth, lie].map(|value| format!("\"{field}\":{value}"));
        replay_with_lie(&from, &to).failed(&format!("{field} is"));
    }
    replay_with_lie(r#""status":"pass""#, r#""status":"incomplete""#).failed("the last check is");
    replay_with_lie("raw/index", "raw/other").failed("index.html is missing");
}

#[test]
fn a_daemon_that_breaks_its_protocol_blocks() {
    for (from, to, words) in [
        (r#""tokenFile":""#, r#""tokenFile":"gone"#, "cannot read the daemon's token"),
        (r#""ok":true"#, r#""ok":false"#, "not healthy"),
        (r#""metrics":false"#, r#""metrics":true"#, "did not keep its settings"),
        ("api/projects", "api/others", "POST /api/projects gave 404"),
        ("projectId", "project", "is malformed"),
    ] {
        replay_with_lie(from, to).blocked(words);
    }
}

#[test]
fn a_bad_manifest_blocks_with_its_cause() {
    let bench = Bench::new();
    for (changes, words) in [
        (json!({ "after": null }), "`allow` needs `after`"),
        (json!({ "before": null }), "`before` is missing"),
        (json!({ "before": "gone.html" }), "gone.html: No such file"),
        (json!({ "id": " " }), "the id is empty"),
        (json!({ "atempts": 1 }), "unknown field `atempts`"),
        (json!({ "action": "permit" }), "unknown variant `permit`"),
        (json!({ "action": "skip" }), "a skipped entry has no patches"),
        (json!({ "files": { "../out.js": "broken.html" } }), "not a plain path"),
        (json!({ "files": { "/out.js": "broken.html" } }), "not a plain path"),
        (json!({ "files": { "index.html": "broken.html" } }), "cannot be in `files`"),
        (json!({ "filesAfter": { "a.js": "broken.html" } }), "not in `files`"),
        (json!({ "padToBytes": 1 }), "larger than `padToBytes`"),
        (json!({ "padToBytes": 1u64 << 40 }), "`padToBytes` is over"),
    ] {
        bench.manifest([changed(repair_fixture(), changes)]);
        assert_eq!(bench.accept(&[]).blocked(words)["build"], Value::Null);
    }
    bench.manifest([repair_fixture(), repair_fixture()]);
    bench.accept(&[]).blocked("the id is used twice");
    bench.manifest([]);
    bench.accept(&[]).blocked("has no fixtures");
    bench.accept(&["--fixture-manifest", &bench.write("cut.json", "{\n")]).blocked("line 2");
    bench
        .accept(&["--fixture-manifest", &bench.write("wide.json", b"\xff\xfe{\0")])
        .blocked("not UTF-8");
    bench.accept(&["--fixture-manifest", "gone.json"]).blocked("cannot read gone.json");
}

#[test]
fn a_bad_flag_blocks_with_its_cause() {
    let bench = Bench::new();
    bench.accept(&["--repeat", "0"]).blocked("from 1 to 10");
    bench.accept(&["--repeat", "11"]).blocked("from 1 to 10");
    bench.accept(&["--timeout-ms", "0"]).blocked("at least 1");
    bench.accept(&["--profile", "test"]).blocked("need --mode real");
    bench.accept(&["--mode", "real", "--repeat", "2"]).blocked("not for --mode real");
    bench.replay("gone").blocked("cannot copy gone");
}

#[test]
fn a_manifest_may_have_a_byte_order_mark_and_windows_line_ends() {
    let bench = Bench::new();
    let manifest = format!("\u{feff}{:#}\n\n", json!({ "fixtures": [repair_fixture()] }));
    bench.write("source/fixtures/replay.manifest.json", manifest.replace('\n', "\r\n"));
    bench.replay(&PRODUCT).passed();
}

#[test]
fn the_boundary_manifest_has_a_fixture_for_each_rule_that_is_applied() {
    let manifest = repository().join("fixtures/boundaries.manifest.json");
    let manifest: Value = std::fs::read_to_string(manifest).unwrap().parse().unwrap();
    let fixtures = manifest["fixtures"].as_array().unwrap();
    let is_only_read = |rule: &&RepairRule| rule.to_string().starts_with("close_unterminated");
    for rule in RepairRule::VARIANTS.iter().filter(|rule| !is_only_read(rule)) {
        let shows_rule = |fixture: &Value| {
            fixture["action"] == "allow" && fixture["appliedRepairRules"] == json!([rule])
        };
        assert!(fixtures.iter().any(shows_rule), "no fixture shows {rule}");
    }
}
