//! Which pages a stop holds against the agent.

use std::time::{Duration, SystemTime};

use super::*;

fn set_modified(desk: &Desk, name: &str, time: SystemTime) {
    let file = fs::File::options().write(true).open(desk.project.join(name)).unwrap();
    file.set_modified(time).unwrap();
}

fn hours_ago(hours: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(hours * 3600)
}

#[test]
fn shell_writes_are_found_and_older_pages_are_left_alone() {
    let older = [("old.html", HOPELESS), ("fixable.html", REPAIRABLE), ("edited.html", GOOD)];
    let desk = Desk::at_work("claude", &older);
    desk.put("edited.html", HOPELESS);
    desk.put("deep/er/COPIED.HTM", HOPELESS);
    set_modified(&desk, "deep/er/COPIED.HTM", hours_ago(99));
    desk.put("new.html", REPAIRABLE);

    let reply = desk.stop();
    assert_eq!(held(&reply), ["deep/er/COPIED.HTM", "edited.html"]);
    assert!(reply["reason"].as_str().unwrap().contains("new.html:1:42: normalize"));
    assert_eq!([desk.read("new.html"), desk.read("fixable.html")], [GOOD, REPAIRABLE]);
}

#[test]
fn a_repair_alone_asks_for_no_turn() {
    let desk = Desk::at_work("claude", &[]);
    desk.put("index.html", REPAIRABLE);
    let notice = "pagegate repaired:\nindex.html:1:42: normalize_mismatched_string_quote";
    assert_eq!(desk.stop(), json!({"systemMessage": notice}));
    assert_eq!(desk.read("index.html"), GOOD);
}

#[test]
fn an_older_fault_is_not_held_against_an_agent_that_edits_or_moves_its_page() {
    let behind_a_repair = "<script>\nlet a = 'x\";\nlet b = ;\n</script>";
    let desk = Desk::at_work(
        "claude",
        &[("a.html", HOPELESS), ("b.html", behind_a_repair), ("c.html", HOPELESS)],
    );
    for (name, page) in [("a.html", HOPELESS), ("b.html", behind_a_repair)] {
        let reply = desk.write(name, &format!("<!-- edited -->\n{page}"));
        assert!(context(&reply).starts_with("pagegate note: these errors were there before"));
    }
    fs::rename(desk.project.join("c.html"), desk.project.join("moved.html")).unwrap();
    assert_eq!(desk.stop(), Value::Null);

    desk.prompt();
    desk.write("a.html", &format!("{HOPELESS}\n<script>if (</script>"));
    let reply = desk.stop();
    assert_eq!(held(&reply), ["a.html"]);
    assert!(reply["reason"].as_str().unwrap().contains("a.html:3:"));
}

#[test]
fn a_script_that_a_shell_broke_is_found_and_one_that_the_user_broke_is_not_held() {
    let page = "<script src=app.js></script>";
    let desk = Desk::at_work("claude", &[("index.html", page), ("app.js", "")]);
    desk.stop();
    desk.put("app.js", "let a = ;");
    desk.prompt();
    desk.write("index.html", &format!("<h1>Edited</h1>{page}"));
    assert_eq!(desk.stop(), Value::Null);

    desk.prompt();
    desk.put("app.js", "let b = * 2;");
    assert_eq!(held(&desk.stop()), ["app.js"]);
}

#[test]
fn what_the_user_changes_between_turns_is_not_the_agents() {
    let desk = Desk::at_work("claude", &[]);
    desk.stop();
    desk.put("mine.html", REPAIRABLE);
    desk.prompt();
    assert_eq!((desk.stop(), &*desk.read("mine.html")), (Value::Null, REPAIRABLE));
}

#[test]
fn work_is_not_forgotten_at_a_further_prompt_a_compaction_or_a_change_of_folder() {
    let desk = Desk::at_work("claude", &[("sub/old.html", HOPELESS)]);
    desk.put("index.html", HOPELESS);
    desk.prompt();
    desk.send("SessionStart", json!({"source": "compact"}));
    let reply = desk.stop_with(json!({"cwd": desk.project.join("sub")}));
    let page = desk.project.canonicalize().unwrap().join("index.html");
    assert_eq!(held(&reply), [page.to_str().unwrap()]);
}

#[test]
fn ignored_files_count_only_if_the_agents_tool_wrote_them() {
    let desk = Desk::at_work("claude", &[(".gitignore", "dist/")]);
    for name in ["dist/built.html", "node_modules/a/index.html", ".cache/a.html"] {
        desk.put(name, HOPELESS);
    }
    desk.write("dist/written.html", HOPELESS);
    desk.write("deleted.html", HOPELESS);
    fs::remove_file(desk.project.join("deleted.html")).unwrap();
    assert_eq!(held(&desk.stop()), ["dist/written.html"]);
}

#[test]
fn what_cannot_be_judged_and_what_the_user_lets_pass_ask_for_no_turn() {
    for (config, page) in [("limits.max_file_bytes = 10", GOOD), ("on_broken = 'warn'", HOPELESS)] {
        let desk = Desk::at_work("claude", &[("pagegate.toml", config)]);
        desk.put("index.html", page);
        let reply = desk.stop();
        assert!(held(&reply).is_empty(), "{reply}");
        assert!(reply["systemMessage"].as_str().unwrap().contains("index.html:"));
    }
}

#[test]
fn an_agent_that_never_marks_a_repeated_stop_is_let_go_after_three() {
    let desk = Desk::at_work("claude", &[]);
    desk.put("index.html", HOPELESS);
    assert_eq!([(); 5].map(|()| held(&desk.stop()).len()), [1, 1, 1, 0, 0]);
}

#[test]
fn a_long_list_of_faults_is_cut_short() {
    let desk = Desk::at_work("claude", &[]);
    (0..125).for_each(|index| desk.put(&format!("{index}.html"), HOPELESS));
    let reply = desk.stop();
    let reason = reply["reason"].as_str().unwrap();
    let left_out = format!("\n{} more are not shown", 125 - held(&reply).len());
    assert!(reason.len() < 10_000 && reason.contains(&left_out), "{reason}");
}

#[test]
fn without_a_start_event_the_work_began_with_the_first_write() {
    let desk = Desk::new("claude");
    desk.put("old.html", HOPELESS);
    desk.write("written.html", HOPELESS);
    desk.put("shell.html", HOPELESS);
    // The file system's clock may lag behind the one that the hook read.
    set_modified(&desk, "shell.html", SystemTime::now());
    assert_eq!(held(&desk.stop()), ["shell.html", "written.html"]);
}

#[test]
fn if_the_first_event_is_the_stop_the_work_began_with_the_transcript() {
    let desk = Desk::new("claude");
    desk.put("old.html", HOPELESS);
    set_modified(&desk, "old.html", SystemTime::now() - Duration::from_secs(5));
    desk.put("../transcript.jsonl", "");
    desk.put("new.html", HOPELESS);
    let transcript = desk.home.path().join("transcript.jsonl");
    // Some file systems do not keep the time at which a file was made.
    let is_dated = transcript.metadata().unwrap().created().is_ok();
    let expected = if is_dated { &["new.html"][..] } else { &["new.html", "old.html"] };
    assert_eq!(held(&desk.stop_with(json!({"transcript_path": transcript}))), expected);
}

#[test]
fn with_nothing_to_date_the_work_only_recent_pages_count_and_the_next_stop_is_exact() {
    let desk = Desk::new("claude");
    desk.put("old.html", HOPELESS);
    set_modified(&desk, "old.html", hours_ago(1));
    desk.put("new.html", HOPELESS);
    assert_eq!(held(&desk.stop()), ["new.html"]);
    desk.stop_again();

    desk.put("next.html", HOPELESS);
    assert_eq!(held(&desk.stop()), ["next.html"]);
}

#[test]
fn a_module_is_checked_through_the_pages_that_import_it_however_deep() {
    let page = "<script type=module src=js/main.js></script>";
    let files = [
        ("index.html", page),
        ("js/main.js", "import './a.js';"),
        ("js/a.js", ""),
        ("js/old.js", "("),
    ];
    let desk = Desk::at_work("claude", &files);
    assert!(context(&desk.write("js/a.js", "(")).contains("js/a.js:1:"));
    // The broken file is older than the work, but the import of it is not.
    desk.put("js/a.js", "import './old.js';");
    assert_eq!(held(&desk.stop()), ["js/old.js"]);
}
