//! After the agent's own tool has written a file.

use super::*;

#[test]
fn nothing_is_said_of_clean_pages_other_files_other_tools_or_other_events() {
    let desk = Desk::at_work("claude", &[("pagegate.toml", "exclude = ['views/']")]);
    for (name, text) in [
        ("index.html", GOOD),
        ("notes.md", HOPELESS),
        ("server.js", "let = ;"),
        ("views/a.html", REPAIRABLE),
    ] {
        assert_eq!(desk.write(name, text), Value::Null, "{name}");
    }
    assert_eq!((desk.stop(), &*desk.read("views/a.html")), (Value::Null, REPAIRABLE));

    desk.put("index.html", REPAIRABLE);
    let input = json!({"file_path": "index.html"});
    for (event, fields) in [
        ("PostToolUse", json!({"tool_name": "Read", "tool_input": input})),
        (
            "PostToolUse",
            json!({"tool_name": "Edit", "tool_input": input, "tool_response": {"error": {}}}),
        ),
        ("PostToolUse", json!({"tool_name": "Write", "tool_input": {"file_path": "missing.html"}})),
        ("PreToolUse", json!({"tool_name": "Write", "tool_input": input})),
    ] {
        assert_eq!(desk.send(event, fields), Value::Null);
    }
    assert_eq!(desk.read("index.html"), REPAIRABLE);
}

#[test]
fn a_page_that_ends_early_gets_a_note_and_no_repair_until_the_stop() {
    let desk = Desk::at_work("claude", &[]);
    for page in ["", CUT_OFF, &format!("{REPAIRABLE}<p class=\"")] {
        let reply = desk.write("index.html", page);
        assert!(context(&reply).contains("writing it in parts"), "{reply}");
        assert_eq!(desk.read("index.html"), page);
    }
    assert!(!context(&desk.write("index.html", CUT_OFF)).contains("Fix all"));
    assert_eq!(held(&desk.stop()), ["index.html"]);
}

#[test]
fn a_file_that_is_not_written_yet_is_held_back_until_the_stop() {
    let page = "<!doctype html><script type=module>import { go } from './app.js';</script>";
    let desk = Desk::at_work("claude", &[]);
    assert_eq!(desk.write("index.html", page), Value::Null);
    assert_eq!(desk.write("app.js", "export const stop = 1;"), Value::Null);
    assert_eq!(held(&desk.stop()), ["index.html"]);
    assert_eq!(desk.write("app.js", "export const go = 1;"), Value::Null);
    assert_eq!(desk.stop(), Value::Null);
}

#[test]
fn the_agent_gets_the_librarys_feedback() {
    let desk = Desk::at_work("claude", &[]);
    let report = pagegate_gate::Gate::default()
        .check(&pagegate_gate::Candidate::in_memory("index.html", HOPELESS));
    assert_eq!(Some(context(&desk.write("index.html", HOPELESS))), report.feedback());
}

#[test]
fn only_a_new_warning_is_passed_on() {
    let old = "<!doctype html><script>onclick = () => oldName();</script>\n";
    let desk = Desk::at_work("claude", &[("index.html", old)]);
    let new = format!("{old}<script>onkeyup = () => newName();</script>");
    let reply = desk.write("index.html", &new);
    assert!(
        context(&reply).contains("`newName`") && !context(&reply).contains("`oldName`"),
        "{reply}"
    );
    assert_eq!(desk.stop(), Value::Null);
}

#[test]
fn a_script_is_judged_once_through_the_pages_that_load_it() {
    let desk = Desk::at_work(
        "claude",
        &[
            ("index.html", "<script src='js/app.js?v=2'></script>"),
            ("docs/a.html", "<script src='/js/app.js'></script>"),
            ("docs/b.html", "<script type=module src='../js/my%20module.js'></script>"),
        ],
    );
    assert_eq!(desk.write("js/my module.js", "export let a;"), Value::Null);
    assert!(
        context(&desk.write("js/my module.js", "with (a) {}")).contains("js/my module.js:1:1: ")
    );
    assert_eq!(
        context(&desk.write("js/app.js", "export let a;")).matches("js/app.js:1:1: ").count(),
        1
    );
    assert_eq!(held(&desk.stop()), ["js/app.js", "js/my module.js"]);

    assert!(context(&desk.write("js/app.js", "let a = 'x\";")).contains("changed on disk"));
    assert_eq!(desk.read("js/app.js"), "let a = 'x';");
}

#[test]
fn a_clean_script_brings_no_word_or_change_to_a_page_that_loads_it() {
    let page = format!("{REPAIRABLE}<script src=app.js></script>");
    let desk = Desk::at_work("claude", &[("index.html", &page)]);
    assert_eq!([desk.write("app.js", "let other;"), desk.stop()], [Value::Null, Value::Null]);
    assert_eq!(desk.read("index.html"), page);
}

#[test]
fn a_files_name_cannot_add_a_line_to_the_message() {
    let desk = Desk::at_work("claude", &[]);
    let reply = desk.write("a\nb\x1b[2J\u{202e}.html", HOPELESS);
    assert!(context(&reply).contains("a␊b␛[2J\u{fffd}.html:2:27: "));
}

#[test]
fn each_state_of_a_page_has_one_record() {
    let desk = Desk { flags: &["--record", "../runs.jsonl"], ..Desk::at_work("claude", &[]) };
    for (name, page) in
        [("a.html", CUT_OFF), ("a.html", GOOD), ("b.html", REPAIRABLE), ("c.html", HOPELESS)]
    {
        desk.write(name, page);
    }
    desk.put("d.html", GOOD);
    desk.stop();
    desk.stop_again();

    let report = reply(&desk.run(&["report", "../runs.jsonl", "--format", "json"], ""));
    let counts =
        ["eligibleObserved", "clean", "recovered", "blocked"].map(|it| &report["groups"][0][it]);
    assert_eq!(counts, [4, 2, 1, 1]);
}

#[test]
fn the_states_of_one_page_in_one_turn_are_one_task() {
    let flags = &["--record", "../runs.jsonl", "--label", "model=x"];
    let desk = Desk { flags, ..Desk::at_work("claude", &[]) };
    let saved = [("a.html", HOPELESS), ("b.html", REPAIRABLE), ("a.html", GOOD)];
    let undone = [("c.html", GOOD), ("c.html", HOPELESS), ("c.html", GOOD)];
    for (name, page) in saved.into_iter().chain(undone) {
        desk.write(name, page);
    }
    desk.stop();
    desk.prompt();
    desk.write("a.html", HOPELESS);

    let report = reply(&desk.run(&["report", "../runs.jsonl", "--format", "json"], ""));
    let tasks = &report["labels"]["model"][0]["tasks"];
    let counts = ["total", "clean", "repaired", "savedByRetry", "neverWorked"].map(|it| &tasks[it]);
    assert_eq!(
        (counts.map(Value::as_u64), &report["groups"][0]["recovered"]),
        ([4, 1, 1, 1, 1].map(Some), &json!(1))
    );
}
