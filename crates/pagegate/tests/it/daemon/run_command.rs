//! `pagegate run`.

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{
    harness::*,
    processes::{assert_gone, family_in, family_script},
};

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = isolated(PAGEGATE, folder);
    command.arg("run").args(arguments);
    command
}

/// The exit code, standard output and standard error.
pub(super) fn run(folder: &Path, arguments: &[&str]) -> (i32, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn it_shows_progress_says_what_it_repaired_and_appends_a_record() {
    let home = home_with("");
    let script = write("index.html", REPAIRABLE) + r"printf 'work\033]0;title\007ing\n'";
    let arguments = ["-m", &script, "--record", "runs.jsonl", "--case-id", "c"];
    let (code, result, progress) = run(home.path(), &arguments);
    run(home.path(), &arguments);

    assert_eq!(code, 0, "{progress}");
    assert!(result.contains("normalize_mismatched_string_quote"), "{result}");
    assert!(result.ends_with("delivered index.html after 1 patch\n"), "{result}");
    assert!(
        progress.starts_with("pagegate: running sh") && progress.contains("\nworking\n"),
        "{progress}"
    );
    assert_eq!(read(home.path().join("index.html")), GOOD);
    let records = read(home.path().join("runs.jsonl"));
    let outcomes: Vec<_> =
        (records.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()))
            .map(|record| json!([record["caseId"], record["deliverableSyntax"]["repairOutcome"]]))
            .collect();
    assert_eq!(outcomes, [json!(["c", "repaired"]), json!(["c", "repaired"])]);
}

#[test]
fn the_exit_code_and_the_last_line_say_how_it_ended() {
    let folder = tempfile::tempdir().unwrap();
    let (good, hopeless) = (write("a.html", GOOD), write("b.html", HOPELESS));
    for (arguments, code, words) in [
        (&["--", "touch", "a.js"][..], 0, "no entry page was found"),
        (&["--", "sh", "-c", &good], 0, "delivered a.html unchanged"),
        (&["--", "touch", "a.js"], 0, "did not touch a.html"),
        (&["--", "true"], 0, "ended its turn and wrote no page or script"),
        (&["--entry", "b.html", "--", "sh", "-c", &hopeless], 1, "blocked: b.html:2:27: "),
        (&["--", "false"], 1, "failed: the agent exited with code 1"),
        (&["--timeout", "50ms", "--", "sleep", "600"], 1, "timeout of 50ms"),
        (&["--", "no-such-program"], 2, "no-such-program"),
        (&["--agent", "clyde"], 2, "aider, claude, codex, gemini, opencode"),
        (&[], 2, "no agent is named"),
        (&["--entry", "../a.html", "--", "true"], 2, "inside the project"),
        (&["--root", "nowhere", "--", "true"], 2, "nowhere"),
        (&["--record", "no/where", "--", "touch", "ran"], 2, "no/where"),
    ] {
        let (exit, stdout, stderr) = run(folder.path(), &[&["--quiet"], arguments].concat());
        assert_eq!(exit, code, "{arguments:?}: {stdout}{stderr}");
        let said = if code == 2 { stderr } else { stdout };
        assert!(said.lines().last().unwrap().contains(words), "{arguments:?}: {said}");
    }
    assert_eq!(file_names(folder.path()), ["a.html", "a.js", "b.html"]);
}

#[test]
fn the_message_may_come_from_standard_input_and_the_result_be_json() {
    let home = home_with("");
    fs::write(home.path().join("task"), write("index.html", GOOD)).unwrap();
    let task = fs::File::open(home.path().join("task")).unwrap();
    let output = command(home.path(), &["--format", "json"]).stdin(task).output().unwrap();
    let run: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json!([run["status"], finalization(&run)["action"]]), json!(["succeeded", "allow"]));
}

#[test]
fn ctrl_c_cancels_and_leaves_no_process() {
    let home = home_with("[run]\ngrace = '200ms'");
    let mut command = command(home.path(), &["--quiet", "-m", &(family_script() + "wait")]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    let family = family_in(home.path());
    signal(child.id(), Signal::INT);

    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"canceled\n"[..]));
    assert_gone(family);
}

#[test]
fn a_block_exits_1_even_if_nobody_reads_the_output() {
    let home = home_with("");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = command(home.path(), &["-m", &(write("index.html", HOPELESS) + "echo hi")]);
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[test]
fn a_command_gets_standard_input_but_need_not_wait_for_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, mut writer) = std::io::pipe().unwrap();
    writeln!(writer, "{REPAIRABLE}").unwrap();
    let mut command = command(folder.path(), &["--", "sh", "-c", "head -n 1 > index.html"]);
    assert!(command.stdin(reader).output().unwrap().status.success());
    assert_eq!(read(folder.path().join("index.html")).trim_end(), GOOD);
}
