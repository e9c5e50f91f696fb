//! The real lane in both forms. The runner and Vela are private, so stand-ins play them.

use serde_json::{Value, json};

use crate::support::*;

/// Writes a dataset with the ids `row-0`, `row-1` and so on, and gives the flags that pin it.
fn dataset_arguments(bench: &Bench, prompts: &[&str]) -> Vec<String> {
    let row = |(index, prompt)| {
        format!("{}\n", json!({ "eval_id": format!("row-{index}"), "prompt": prompt }))
    };
    pin(bench, &prompts.iter().enumerate().map(row).collect::<String>(), prompts.len())
}

fn pin(bench: &Bench, rows: &str, count: usize) -> Vec<String> {
    let path = bench.write("rows.jsonl", rows);
    let (hash, count) = (sha256(rows), count.to_string());
    let flags = ["--mode", "real", "--profile", "test", "--dataset", &path, "--sha256", &hash];
    flags.into_iter().chain(["--expected-rows", &count]).map(String::from).collect()
}

/// The flags for an agent that is the shell script `body`, and gets each prompt as its input.
pub(crate) fn agent_arguments(bench: &Bench, body: &str, prompts: &[&str]) -> Vec<String> {
    bench.script("mine", body);
    let config =
        "on_broken = 'warn'\n[agents.mine]\ncommand = ['./mine']\nenv = { KEY = 'secret-key' }\n";
    let config = bench.write("agent.toml", config);
    let form = ["--agent", "mine", "--config", &config].map(String::from);
    [dataset_arguments(bench, prompts), form.into()].concat()
}

fn runner_arguments(bench: &Bench, runner: &str, vela: &str, prompts: &[&str]) -> Vec<String> {
    let program = |name: &str, behaviour: &str| {
        let (started, stand_in) = (bench.path("started"), env!("CARGO_BIN_EXE_stand-in"));
        bench.script(
            name,
            &format!("touch '{started}'; exec '{stand_in}' {name} {behaviour} \"$@\""),
        )
    };
    let (runner, vela) = (program("runner", runner), program("vela", vela));
    let form =
        ["--runner", &runner, "--runner-version", "1.2.3", "--vela", &vela].map(String::from);
    [dataset_arguments(bench, prompts), form.into()].concat()
}

fn with(mut arguments: Vec<String>, flag: &str, value: &str) -> Vec<String> {
    match arguments.iter().position(|argument| argument == flag) {
        Some(at) => arguments[at + 1] = value.into(),
        None => arguments.extend([flag.into(), value.into()]),
    }
    arguments
}

/// Runs the lane for a caller who is logged in to Vela, and whose own settings must not count.
fn accept(bench: &Bench, arguments: Vec<String>) -> Finished {
    bench.write("home/vela-login", "");
    let arguments = with(arguments, "--binary", &PRODUCT);
    let path = format!("{}:{}", bench.path("bin"), std::env::var("PATH").unwrap());
    let command = bench.accept_command(&as_strs(&arguments)).env("HOME", bench.path("home"));
    bench
        .run(&command.env("VELA_PROFILE", "production").env("VELA_WALLET", "own").env("PATH", path))
}

fn accept_runner(runner: &str) -> Finished {
    let bench = Bench::new();
    accept(&bench, runner_arguments(&bench, runner, "well", &[BROKEN, REPAIRED, REPAIRED]))
}

fn receipt_folder_holds(bench: &Bench, words: &str) -> bool {
    let search = duct::cmd!("grep", "-r", "-q", words, bench.path("out"));
    search.unchecked().run().unwrap().status.success()
}

#[test]
fn an_agent_gets_each_row() {
    let bench = Bench::new();
    let agent = "test -n \"$KEY\" && cat > index.html";
    let outcome = accept(&bench, agent_arguments(&bench, agent, &[BROKEN, REPAIRED]));
    let receipt = outcome.passed();
    assert_eq!(receipt["telemetry"]["connections"], 0);
    let record = &receipt["telemetry"]["records"][0];
    assert_eq!([&record["caseId"], &record["caseStatus"]], ["row-0", "succeeded"]);
    assert_eq!(record["deliverableSyntax"]["recoveredDeliveryCount"], 1);
    assert_eq!(bench.read("out/evidence/cases/001-row-0/after/index.html"), REPAIRED);
    assert!(!receipt_folder_holds(&bench, "secret-key"));
}

#[test]
fn an_agent_that_delivers_no_working_page_fails() {
    let bench = Bench::new();
    let agent =
        "page=$(cat); case $page in crash) exit 1;; idle) ;; *) echo \"$page\" > index.html;; esac";
    let outcome = accept(&bench, agent_arguments(&bench, agent, &[HOPELESS, "crash", "idle"]));
    let receipt = outcome.assert(1, "wrote no page").failed("0 of 3");
    assert_eq!(receipt["cases"][0]["finalization"]["action"], "fail");
    assert_eq!(receipt["telemetry"]["records"][1]["caseStatus"], "failed");
}

#[test]
fn an_agent_that_is_not_there_blocks() {
    let bench = Bench::new();
    let arguments = agent_arguments(&bench, "", &[REPAIRED]);
    accept(&bench, with(arguments.clone(), "--agent", "other")).blocked("has no [agents.other]");
    std::fs::remove_file(bench.path("mine")).unwrap();
    accept(&bench, arguments.clone()).blocked("the agent could not be started");
    bench.write("agent.toml", "[agents.mine]\nenv = { KEY = 'secret-key }\n");
    accept(&bench, arguments).blocked("agent.toml, line 2");
    assert!(!receipt_folder_holds(&bench, "secret-key"));
}

#[test]
fn bad_inputs_are_refused_before_any_program_starts() {
    let bench = Bench::new();
    let arguments = runner_arguments(&bench, "well", "well", &[REPAIRED]);
    for (flag, value, words) in [
        ("--profile", "production", "only the profile `test`"),
        ("--sha256", "00", "has the SHA-256"),
        ("--expected-rows", "2", "has 1 rows, not 2"),
        ("--dataset", "gone.jsonl", "cannot read gone.jsonl"),
        ("--runner-version", "latest", "must be X.Y.Z"),
        ("--vela", "gone", "gone is not a file"),
        ("--agent", "both", "needs either"),
    ] {
        accept(&bench, with(arguments.clone(), flag, value)).blocked(words);
    }
    for at in (2..arguments.len()).step_by(2) {
        let fewer = [&arguments[..at], &arguments[at + 2..]].concat();
        accept(&bench, fewer).blocked(&arguments[at]);
    }
    let row = "{\"eval_id\":\"a\",\"prompt\":\"b\"}\n";
    for (rows, words) in [
        (row.repeat(2), "line 2: `eval_id` is used twice"),
        (row.replace("\"a\"", "\"\""), "`eval_id` is empty"),
        (row.replace("\"b\"", "\" \""), "`prompt` is empty"),
        (row.replace("prompt", "text"), "missing field `prompt`"),
        (format!("{row}{{"), "line 2"),
        (String::new(), "has no rows"),
    ] {
        let pinned = pin(&bench, &rows, rows.lines().count());
        accept(&bench, [&pinned, &arguments[pinned.len()..]].concat()).blocked(words);
    }
    assert!(!bench.exists("started"));
}

#[test]
fn a_runner_drives_the_daemon_with_vela() {
    let bench = Bench::new();
    let outcome = accept(&bench, runner_arguments(&bench, "well", "well", &[BROKEN, REPAIRED]));
    let receipt = outcome.passed();
    let runner = json!({ "version": "od-evals v1.2.3", "sha256": sha256(bench.read("runner")) });
    assert_eq!(receipt["real"]["runner"], runner);
    assert_eq!(receipt["real"]["vela"]["version"], "vela 0.9.1");
    assert_eq!(receipt["telemetry"]["connections"], 0);
    assert_eq!(receipt["telemetry"]["records"][0]["caseStatus"], "succeeded");
    assert_eq!(bench.read("out/evidence/runs/001/after/index.html"), REPAIRED);
    assert!(!receipt_folder_holds(&bench, "personal@"));

    let mut arm = bench.json("out/evidence/runner/arm.json");
    assert!(arm["env"]["url"].take().as_str().unwrap().starts_with("http://127.0.0.1:"));
    let expected = json!({
        "id": "local-syntax-acceptance",
        "cli": "amr",
        "model": "deepseek-v4-flash",
        "strategyRoute": "od-next",
        "keepDiscovery": true,
        "autoAnswerForms": false,
        "env": { "kind": "daemon", "url": null },
    });
    assert_eq!(arm, expected);
}

#[test]
fn a_javascript_runner_is_run_by_node() {
    let bench = Bench::new();
    let arguments = runner_arguments(&bench, "well", "well", &[REPAIRED]);
    let script = bench.write("runner.mjs", "");
    let node =
        format!("test \"$1\" = '{script}' && shift && exec '{}' \"$@\"", bench.path("runner"));
    bench.script("bin/node", &node);
    accept(&bench, with(arguments, "--runner", &script)).passed();
}

#[test]
fn a_wrong_runner_or_a_missing_login_blocks_before_the_build() {
    let bench = Bench::new();
    for (vela, version, words) in [
        ("well", "1.2.4", "RUNNER_VERSION_MISMATCH"),
        ("broken", "v1.2.3", "--version failed"),
        ("logged-out", "1.2.3", "AMR_AUTH_BLOCKED"),
    ] {
        let arguments = runner_arguments(&bench, "well", vela, &[REPAIRED]);
        let outcome = accept(&bench, with(arguments, "--runner-version", version));
        assert_eq!(outcome.blocked(words)["build"], Value::Null);
        assert!(!outcome.text.contains("personal@") && !receipt_folder_holds(&bench, "personal@"));
    }
    let arguments = runner_arguments(&bench, "well", "well", &[REPAIRED]);
    bench
        .run(&bench.accept_command(&as_strs(&arguments)).env_remove("HOME"))
        .blocked("HOME is not set");
    bench.script("runner", "exit 1");
    accept(&bench, arguments).blocked("RUNNER_VERSION_MISMATCH");
}

#[test]
fn a_case_on_another_route_agent_or_model_fails() {
    for field in ["strategyRoute", "agent", "model"] {
        accept_runner(&format!("change-{field}"))
            .failed(&format!("metrics.{field} is \"another\""));
    }
    accept_runner("other-syntax").failed("metrics.deliverableSyntax.status is null");
}

#[test]
fn a_case_that_failed_has_no_recovery() {
    let outcome = accept_runner("fail-case");
    let record = &outcome.failed("status is \"failed\"")["telemetry"]["records"][0];
    assert_eq!(record["caseStatus"], "failed");
    assert_eq!(record["deliverableSyntax"]["finalization"]["committedPatchCount"], 1);
    assert_eq!(record["deliverableSyntax"]["recoveredDeliveryCount"], 0);
}

#[test]
fn results_that_do_not_add_up_block() {
    accept_runner("omit").blocked("row-2 has no result");
    accept_runner("repeat").blocked("row-0 is repeated");
    accept_runner("add").blocked("stranger is not in the dataset");
    accept_runner("garble").blocked("result.json is malformed");
    accept_runner("garble-events").blocked("events.jsonl, line 7");
    accept_runner("nameless").blocked("has no evalId");
    accept_runner("exit-1").blocked("the runner failed");
    accept_runner("make-up").blocked("reports 3 passes, but 0 Runs");
}

#[test]
fn a_runner_that_dies_leaves_only_the_cases_that_it_began() {
    let outcome = accept_runner("die");
    let cases = outcome.blocked("row-2 is missing")["cases"].as_array().unwrap();
    assert_eq!(cases.iter().map(|case| &case["id"]).collect::<Vec<_>>(), ["row-0", "row-1"]);
    assert!(cases.iter().all(|case| case["passed"] == false));
}

#[test]
fn a_runner_that_hangs_is_ended() {
    let bench = Bench::new();
    let arguments = runner_arguments(&bench, "hang", "well", &[REPAIRED]);
    let outcome = accept(&bench, with(arguments, "--timeout-ms", "2000"));
    assert_eq!(outcome.blocked("timed out")["cleanup"]["stopped"], true);
}
