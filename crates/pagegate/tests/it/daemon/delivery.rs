//! What a Run delivers, and what it blocks.

use std::fs;

use serde_json::{Value, json};

use super::harness::*;

#[test]
fn six_errors_are_repaired_and_the_reference_is_served() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let run = daemon.deliver("p", &format!("cp '{}' index.html", fixture("broken.html").display()));

    assert_eq!(run["status"], "succeeded", "{run}");
    assert_eq!(run["exitCode"], 0);
    assert_eq!(run["deliverableValidation"], "valid");
    assert_eq!(run["deliverableEntryFile"], "index.html");
    assert_eq!(finalization(&run)["committedPatchCount"], 6);
    assert!(daemon.get("/api/projects/p/raw/index.html").text == read(fixture("reference.html")));
    let metric = |name: &str| run["deliverableSyntaxValidation"]["metrics"][name].as_f64().unwrap();
    assert!(metric("repairToTerminalDurationMs") > metric("repairWindowDurationMs"));
    assert_eq!(metric("repairToTerminalDurationMs"), metric("repairToDeliveryDurationMs"));
}

#[test]
fn a_block_fails_the_run_with_place_and_reason_and_keeps_the_page() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let id = daemon.submit("p", &write("index.html", HOPELESS));
    let run = daemon.terminal(&id);

    assert_eq!(
        (&run["status"], &run["errorCode"]),
        (&json!("failed"), &json!("AGENT_EXECUTION_FAILED"))
    );
    let error = run["error"].as_str().unwrap();
    assert!(error.starts_with("index.html:2:27: ") && error.ends_with("(no_safe_fix)"), "{error}");
    assert_eq!(daemon.get("/api/projects/p/raw/index.html").text, HOPELESS);
    let kinds: Vec<_> = daemon.events(&id).into_iter().map(|event| event.kind).collect();
    assert_eq!(kinds, ["start", "diagnostic", "error", "end"]);
}

#[test]
fn an_empty_page_from_an_agent_that_exits_0_is_blocked() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let run = daemon.deliver("p", ": > index.html");
    assert_eq!((&run["status"], &run["exitCode"]), (&json!("failed"), &json!(0)));
    assert_eq!(run["deliverableSyntaxValidation"]["diagnostics"][0]["code"], "HTML_EMPTY_PAGE");
}

#[test]
fn the_gate_runs_only_for_a_touched_entry_of_an_agent_that_succeeded() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let failing = write("index.html", REPAIRABLE) + "echo 'out of credit' >&2; exit 3";
    let runs = ["echo > notes.txt", &failing, "echo > notes.txt"].map(|it| daemon.deliver("p", it));

    let seen = runs.each_ref().map(|run| json!([run["status"], run["deliverableValidation"]]));
    let expected = [
        json!(["succeeded", "entry_missing"]),
        json!(["failed", null]),
        json!(["succeeded", "entry_not_touched"]),
    ];
    assert_eq!(seen, expected);
    assert!(runs.iter().all(|run| run.get("deliverableSyntaxValidation").is_none()));
    assert_eq!(runs[1]["exitCode"], 3);
    assert_eq!(runs[1]["error"], "the agent exited with code 3: out of credit");
    assert_eq!(read(folder.join("index.html")), REPAIRABLE);
}

#[test]
fn a_rewrite_with_the_same_size_and_time_is_gated() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    assert_eq!(GOOD.len(), REPAIRABLE.len());
    daemon.deliver("p", &(write("index.html", GOOD) + "touch -r index.html stamp"));
    let run = daemon.deliver("p", &(write("index.html", REPAIRABLE) + "touch -r stamp index.html"));
    assert_eq!(finalization(&run)["committedPatchCount"], 1, "{run}");
    assert_eq!(read(folder.join("index.html")), GOOD);
}

#[test]
fn the_declared_entry_and_the_touched_code_files_are_the_candidate() {
    let daemon = Daemon::start("");
    let project = json!({"id": "p", "name": "P", "metadata": {"entryFile": "./site/app.html"}});
    daemon.call("POST /api/projects", project).expect(200);
    daemon.deliver("p", &write("old.js", "broken ("));
    let script = "mkdir site node_modules\n".to_owned()
        + &write("site/app.html", GOOD)
        + &write("index.html", HOPELESS)
        + &write("node_modules/dep.js", "broken (")
        + &write("site/new.js", "let a;");
    let run = daemon.deliver("p", &script);

    assert_eq!(run["status"], "succeeded", "{run}");
    let checked = &run["deliverableSyntaxValidation"]["checkedFiles"];
    assert_eq!(*checked, json!(["site/app.html", "site/new.js"]));
}

#[test]
fn an_entry_that_links_out_of_the_project_is_blocked_and_not_repaired() {
    let daemon = Daemon::start("");
    let folder = daemon.project("p");
    let run = daemon.deliver("p", &(write("../x.html", REPAIRABLE) + "ln -s ../x.html index.html"));
    assert_eq!(run["status"], "failed");
    assert_eq!(run["deliverableSyntaxValidation"]["reason"], "path_outside_project");
    assert_eq!(read(folder.join("../x.html")), REPAIRABLE);
}

#[test]
fn the_off_switch_skips_the_gate() {
    for (value, is_off) in
        [(" OFF ", true), ("0", true), ("False", true), ("no", true), ("on", false)]
    {
        let daemon = Daemon::start_with("", |command| {
            command.env("OD_DELIVERABLE_SYNTAX_FINALIZER", value);
        });
        daemon.project("p");
        let run = daemon.deliver("p", &write("index.html", HOPELESS));
        assert_eq!(run["status"] == "succeeded", is_off, "{value}");
        assert_eq!(run.get("deliverableSyntaxValidation").is_none(), is_off, "{value}");
    }
}

#[test]
fn warn_delivers_the_original_and_limits_are_settings() {
    let daemon = Daemon::start("on_broken = 'warn'\n[limits]\nmax_files = 1");
    let folder = daemon.project("p");
    let broken = daemon.deliver("p", &write("index.html", HOPELESS));
    assert_eq!(read(folder.join("index.html")), HOPELESS);
    let too_many = daemon.deliver("p", &(write("index.html", GOOD) + "echo > a.js"));

    for (run, reason) in [(broken, "no_safe_fix"), (too_many, "check_incomplete")] {
        assert_eq!((&run["status"], &run["error"]), (&json!("succeeded"), &Value::Null));
        assert_eq!(finalization(&run)["action"], "warn");
        assert_eq!(finalization(&run)["reason"], reason);
    }
}

#[test]
fn a_config_that_the_agent_writes_changes_nothing() {
    let daemon = Daemon::start("");
    daemon.project("p");
    let config = "on_broken = 'warn'\nexclude = ['*']\n[agents.planted]\ncommand = ['true']";
    let script = write("pagegate.toml", config) + &write("index.html", HOPELESS);
    for _ in 0..2 {
        assert_eq!(daemon.deliver("p", &script)["status"], "failed");
    }
    let request = json!({"projectId": "p", "agentId": "planted", "message": ""});
    daemon.call("POST /api/runs", request).expect_error(400, "BAD_REQUEST");
}

#[test]
fn a_gate_past_its_time_or_memory_blocks_one_delivery_and_leaves_the_original() {
    for (limit, setting) in [("'0s'", "gate_timeout"), ("1", "gate_memory_mb")] {
        let daemon = Daemon::start(&format!("[run]\n{setting} = {limit}"));
        let folder = daemon.project("p");
        let code = slow_code();
        for name in ["a.js", "b.js", "c.js", "d.js"] {
            fs::write(folder.join(name), &code).unwrap();
        }
        let run = daemon.deliver("p", &(write("index.html", REPAIRABLE) + "touch *.js"));

        assert_eq!(run["status"], "failed");
        assert!(run["error"].as_str().unwrap().contains(setting), "{run}");
        assert_eq!(run["deliverableSyntaxValidation"]["status"], "incomplete");
        assert_eq!(run["deliverableSyntaxValidation"]["reason"], "checker_error");
        assert_eq!(read(folder.join("index.html")), REPAIRABLE);
        daemon.get("/api/health").expect(200);
    }
}

#[test]
fn a_turn_is_judged_with_the_files_that_it_left_alone_and_repairs_none_of_them() {
    let daemon = Daemon::start("");
    let page = "<script src=app.js></script><script type=module>import './lib/a.js'</script>";
    let fixable = "let a = 'b\";\n";
    let turn = |id: &str, app: &str, script: String| {
        let project = daemon.project(id);
        fs::create_dir(project.join("lib")).unwrap();
        for (name, text) in [("index.html", page), ("app.js", app), ("lib/a.js", "")] {
            fs::write(project.join(name), text).unwrap();
        }
        let run = daemon.deliver(id, &script);
        (run["deliverableSyntaxValidation"]["outcome"].clone(), read(project.join("app.js")))
    };
    assert_eq!(turn("script", "", write("app.js", "(")).0, "blocked");
    assert_eq!(turn("import", "", write("lib/a.js", "(")).0, "blocked");
    assert_eq!(turn("own", "", write("app.js", fixable)).0, "repaired");
    let clash = write("index.html", &format!("{page}<script>let a</script>"));
    assert_eq!(turn("clash", "let a;", clash).0, "blocked");
    assert_eq!(turn("old", fixable, write("index.html", page)), ("blocked".into(), fixable.into()));
    assert!(turn("other", fixable, write("other.js", "(")).0.is_null());
}
