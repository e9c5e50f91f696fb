//! What reaches the daemon, what leaves it, and that nothing is left afterwards.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::{real::agent_arguments, support::*};

#[test]
fn the_callers_settings_do_not_reach_the_daemon() {
    let bench = Bench::new();
    let binary = bench.product_after(&format!("env > '{}'", bench.path("environment")));
    bench.write("source/pagegate.toml", "[limits]\nmax_file_bytes = 1\n");
    let accept = bench
        .accept_command(&["--repeat", "1", "--binary", &binary])
        .env("HOME", bench.path("caller-home"))
        .env("OD_DELIVERABLE_SYNTAX_FINALIZER", "off")
        .env("OTEL_EXPORTER_OTLP_HEADERS", "caller-header")
        .env("LANGFUSE_SECRET_KEY", "caller-key");
    let outcome = bench.run(&accept);
    let receipt = outcome.passed();

    let environment = bench.read("environment");
    assert!(!environment.contains("caller-"), "{environment}");
    let endpoint = receipt["telemetry"]["endpoint"].as_str().unwrap();
    assert!(environment.contains(&format!("OTEL_EXPORTER_OTLP_ENDPOINT={endpoint}")));
    assert_eq!(receipt["telemetry"]["connections"], 0);
    assert_eq!(receipt["cleanup"], json!({ "stopped": true, "forced": [], "doubts": [] }));
    let home = environment.lines().find_map(|line| line.strip_prefix("HOME=")).unwrap();
    assert!(!fs::exists(home).unwrap(), "the daemon's home is still there");
}

#[test]
fn the_listener_hears_a_daemon_with_telemetry_on() {
    let outcome =
        Bench::new().accept(&["--repeat", "1", "--binary", &PRODUCT, "--leave-telemetry-on"]);
    let receipt = outcome.failed("the listener heard telemetry");
    assert!(receipt["telemetry"]["connections"].as_u64() > Some(0));
    assert_eq!(receipt["cases"][0]["passed"], true);
}

#[test]
fn a_control_that_is_not_heard_fails_too() {
    let bench = Bench::new();
    let binary = bench.product_after("unset OTEL_EXPORTER_OTLP_ENDPOINT");
    let outcome = bench.accept(&["--repeat", "1", "--binary", &binary, "--leave-telemetry-on"]);
    outcome.failed("the listener heard nothing");
}

#[test]
fn a_daemon_that_does_not_come_up_blocks() {
    let bench = Bench::new();
    bench.replay(&bench.script("daemon", "echo no room >&2; exit 3")).blocked("no room");
    bench.replay(&bench.script("daemon", "echo hello")).blocked("did not print its address");
    let elsewhere = bench.script("daemon", r#"echo '{"url":"nowhere"}'"#);
    bench.replay(&elsewhere).blocked("not on loopback");
    bench.replay(&bench.write("text", "not a program")).blocked("cannot start the daemon");
}

#[test]
fn a_binary_that_changes_while_it_serves_blocks() {
    let bench = Bench::new();
    let binary = bench.product_after("echo '# more' >> \"$0\"");
    bench.replay(&binary).blocked("the binary changed");
}

#[test]
fn a_daemon_that_dies_during_a_run_blocks_and_leaves_no_agent() {
    let bench = Bench::new();
    let binary = bench.product_after(&format!("echo $$ > '{}'", bench.path("daemon")));
    let accept = start_stuck_run(&bench, &binary);
    let agent = bench.wait_for_line("agent");
    signal(&bench.wait_for_line("daemon"), Signal::KILL);
    let outcome = bench.outcome(accept.wait().unwrap());
    assert_eq!(outcome.blocked("got no answer")["cleanup"]["stopped"], true);
    assert!(!is_alive(&agent));
}

#[test]
fn a_timeout_blocks_and_leaves_no_process() {
    let bench = Bench::new();
    let silent =
        bench.script("silent", &format!("echo $$ > '{}'; exec sleep 600", bench.path("pid")));
    let outcome = bench.accept(&["--binary", &silent, "--timeout-ms", "2000"]);
    assert_eq!(outcome.blocked("timed out after 2000 ms")["cleanup"]["stopped"], true);
    // On a crowded machine the script may be ended before its first line.
    assert!(!bench.exists("pid") || !is_alive(bench.read("pid").trim()));
}

#[test]
fn a_signal_blocks_and_leaves_no_process() {
    for interruption in [Signal::INT, Signal::TERM] {
        let bench = Bench::new();
        let binary = bench.product_after(&format!("echo $$ > '{}'", bench.path("daemon")));
        let accept = start_stuck_run(&bench, &binary);
        let processes = [bench.wait_for_line("agent"), bench.wait_for_line("daemon")];
        let unfinished = bench.json("out/report.json");
        assert_eq!(unfinished["blockers"], json!(["the harness did not finish"]));

        signal(&accept.pids()[0].to_string(), interruption);
        let outcome = bench.outcome(accept.wait().unwrap());
        assert_eq!(outcome.blocked("interrupted")["cleanup"]["stopped"], true);
        assert_eq!(outcome.receipt["cases"][0]["status"], "canceled");
        assert!(!processes.iter().any(|pid| is_alive(pid)));
    }
}

#[test]
fn a_closed_pipe_costs_no_receipt() {
    let bench = Bench::new();
    let (_, closed) = std::io::pipe().unwrap();
    let arguments = ["accept", "--out", "../out", "--repeat", "1", "--binary", &PRODUCT];
    let accept = duct::cmd(env!("CARGO_BIN_EXE_xtask"), arguments).dir(bench.path("source"));
    accept.stderr_to_stdout().stdout_file(closed).run().unwrap();
    assert_eq!(bench.json("out/report.json")["status"], "PASS");
}

#[test]
fn a_process_that_the_daemon_leaves_is_ended_even_if_it_ignores_sigterm() {
    let bench = Bench::new();
    let stray = format!("(trap '' TERM; sleep 600 & echo $! > '{}')", bench.path("stray"));
    let outcome = bench.replay(&bench.product_after(&stray));
    let stray = bench.wait_for_line("stray");
    assert_eq!(outcome.passed()["cleanup"]["forced"], json!([format!("sleep ({stray})")]));
    assert!(!is_alive(&stray));
}

#[test]
fn a_daemon_that_still_answers_leaves_clean_up_unconfirmed() {
    // The harness cannot stop this daemon, since the test started it.
    let bench = Bench::new();
    let arguments = agent_arguments(&bench, "cat > index.html", &[REPAIRED]);
    let (config, data) = (bench.path("agent.toml"), bench.path("data"));
    let serve =
        duct::cmd!(&*PRODUCT, "serve", "--port", "0", "--config", config, "--data-dir", data);
    let serve = serve.full_env([("PATH", std::env::var("PATH").unwrap())]);
    let daemon = serve.stdout_path(bench.path("address")).unchecked().start().unwrap();
    bench.wait_for_line("address");

    let impostor =
        bench.script("impostor", &format!("cat '{}'; exec sleep 600", bench.path("address")));
    let outcome = bench.accept(&[&as_strs(&arguments), &["--binary", &impostor][..]].concat());
    signal(&daemon.pids()[0].to_string(), Signal::TERM);
    daemon.wait().unwrap();

    let receipt = outcome.blocked("clean-up is unconfirmed: a daemon still answers");
    assert_eq!(receipt["cleanup"]["stopped"], false);
    assert_eq!(receipt["cases"][0]["passed"], true);
}

/// Starts the harness with an agent that writes its process id to `agent` and never ends.
fn start_stuck_run(bench: &Bench, binary: &str) -> duct::Handle {
    let agent = format!("echo $$ > '{}'; exec sleep 600", bench.path("agent"));
    let arguments = agent_arguments(bench, &agent, &["anything"]);
    bench
        .accept_command(&[&as_strs(&arguments), &["--binary", binary][..]].concat())
        .start()
        .unwrap()
}

fn signal(pid: &str, signal: Signal) {
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), signal).unwrap();
}
