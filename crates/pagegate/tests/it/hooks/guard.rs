//! An agent cannot change the gate that its hooks apply.

use std::time::{Duration, SystemTime};

use super::*;

const EXCLUDE: &str = "exclude = ['index.html']";

fn notice(reply: &Value) -> &str {
    reply["systemMessage"].as_str().unwrap_or_default()
}

impl Desk {
    fn check(&self) -> (Option<i32>, String) {
        let output = self.run(&["check"], "");
        (output.status.code(), stderr(&output))
    }

    fn trust(&self, arguments: &[&str]) -> Output {
        self.run(&[&["trust"], arguments].concat(), "")
    }
}

#[test]
fn a_config_that_the_agent_writes_counts_only_once_a_person_accepts_it() {
    for agent in ["claude", "codex", "gemini"] {
        let desk = Desk::at_work(agent, &[]);
        desk.put("pagegate.toml", EXCLUDE);
        desk.put("index.html", HOPELESS);
        assert_eq!(desk.check().0, Some(1));
        let reply = desk.stop();
        assert_eq!(held(&reply), ["index.html"]);
        assert!(notice(&reply).contains("`pagegate trust`"), "{reply}");
        assert!(!reply["reason"].as_str().unwrap().contains("trust"));
        desk.stop_again();

        let (code, said) = desk.check();
        assert!(code == Some(1) && said.contains("`pagegate trust`"), "{said}");
        desk.prompt();
        desk.put("index.html", CUT_OFF);
        assert_eq!(held(&desk.stop()), ["index.html"]);
        desk.stop_again();

        assert!(desk.trust(&[]).status.success());
        desk.prompt();
        assert_eq!([desk.write("index.html", HOPELESS), desk.stop()], [Value::Null, Value::Null]);
    }
}

#[test]
fn what_was_in_force_stays_when_the_agent_changes_or_deletes_it() {
    for replacement in [Some("on_broken = 'warn'"), Some("no TOML"), None] {
        let desk = Desk::at_work("claude", &[("pagegate.toml", "exclude = ['old.html']")]);
        match replacement {
            Some(text) => desk.put("pagegate.toml", text),
            None => fs::remove_file(desk.project.join("pagegate.toml")).unwrap(),
        }
        desk.put("old.html", HOPELESS);
        desk.put("index.html", HOPELESS);
        assert_eq!(held(&desk.stop()), ["index.html"]);
    }
}

#[test]
fn a_config_below_above_or_ignored_is_held_too() {
    for (place, command) in [("site", "trust site/pagegate.toml`"), ("..", "trust /")] {
        let desk = Desk::at_work("claude", &[(".gitignore", "*.toml")]);
        desk.put(&format!("{place}/pagegate.toml"), "on_broken = 'warn'");
        desk.put("site/index.html", HOPELESS);
        let reply = desk.stop();
        assert_eq!(held(&reply), ["site/index.html"]);
        assert!(notice(&reply).contains(command), "{reply}");
    }
}

#[test]
fn a_persons_config_counts_at_once_and_the_nearest_one_applies() {
    let desk = Desk::at_work("claude", &[]);
    desk.stop();
    desk.put("site/pagegate.toml", EXCLUDE);
    desk.put("site/index.html", HOPELESS);
    assert_eq!(desk.check().0, Some(0));
    desk.prompt();
    assert_eq!([desk.write("site/index.html", CUT_OFF), desk.stop()], [Value::Null, Value::Null]);
}

#[test]
fn undoing_the_change_lifts_the_hold() {
    let desk = Desk::at_work("claude", &[]);
    desk.put("pagegate.toml", EXCLUDE);
    desk.stop();
    fs::remove_file(desk.project.join("pagegate.toml")).unwrap();
    desk.put("index.html", HOPELESS);
    assert_eq!(desk.check(), (Some(1), String::new()));
    desk.put("pagegate.toml", EXCLUDE);
    assert_eq!(desk.check().0, Some(0));
}

#[test]
fn the_model_learns_of_the_hold_and_cannot_lift_it() {
    for agent in AGENTS {
        // No hook saw this work begin.
        let mut desk = Desk::new(agent);
        assert!(context(&desk.write("pagegate.toml", EXCLUDE)).contains("Tell the user"));
        desk.prompt();
        desk.variables.push(("CLAUDECODE", "1".into()));
        assert!(stderr(&desk.trust(&[])).contains("an agent cannot accept it"));
        assert!(context(&desk.write("index.html", HOPELESS)).contains("index.html:2:"));

        desk.variables.clear();
        assert!(desk.trust(&[]).status.success());
        assert_eq!(desk.stop(), Value::Null);
    }
}

#[test]
fn what_changes_long_after_an_interruption_is_the_users() {
    let desk = Desk::at_work("claude", &[("index.html", HOPELESS)]);
    desk.put("pagegate.toml", EXCLUDE);
    for file in files_under(desk.home.path()).iter().filter(|it| !it.starts_with(&desk.project)) {
        let long_ago = SystemTime::now() - Duration::from_secs(600);
        fs::File::open(file).unwrap().set_modified(long_ago).unwrap();
    }
    assert_eq!(desk.check().0, Some(0));
}

#[test]
fn a_page_that_the_agent_hides_is_judged_and_the_user_is_told() {
    for (file, pattern) in
        [(".gitignore", "site/"), ("site/.pagegateignore", "*"), (".ignore", "*.html")]
    {
        let desk = Desk::at_work("claude", &[(".gitignore", "dist/\n"), ("site/a.txt", "")]);
        desk.put(file, &format!("dist/\n{pattern}"));
        desk.put("site/index.html", HOPELESS);
        desk.put("dist/built.html", HOPELESS);
        let reply = desk.stop();
        assert_eq!(held(&reply), ["site/index.html"]);
        let expected =
            format!("{file} changed during an agent's work, and now hides site/index.html from");
        assert!(notice(&reply).contains(&expected), "{reply}");
    }
    let desk = Desk::at_work("claude", &[("index.html", GOOD)]);
    desk.put(".gitignore", "*.log");
    assert_eq!(desk.stop(), Value::Null);
}

#[test]
fn a_config_is_held_wherever_the_agent_can_then_write_a_page() {
    for folder in ["dist", ".site", "linked"] {
        let desk = Desk::at_work("claude", &[(".gitignore", "dist/"), ("../elsewhere/a.txt", "")]);
        std::os::unix::fs::symlink("../elsewhere", desk.project.join("linked")).unwrap();
        desk.put(&format!("{folder}/pagegate.toml"), EXCLUDE);
        if folder != "linked" {
            assert!(notice(&desk.stop()).contains(&format!("trust {folder}/pagegate.toml`")));
            desk.prompt();
        }
        assert!(context(&desk.write(&format!("{folder}/index.html"), HOPELESS)).contains(":2:"));
    }
}

#[test]
fn a_copy_of_another_folders_config_is_the_agents() {
    let desk = Desk::at_work("claude", &[(".git", ""), ("legacy/pagegate.toml", EXCLUDE)]);
    desk.put("pagegate.toml", EXCLUDE);
    desk.put("index.html", HOPELESS);
    assert_eq!(held(&desk.stop()), ["index.html"]);
}

#[test]
fn a_session_that_hears_of_no_prompt_is_watched_from_its_start() {
    let desk = Desk::new("claude");
    desk.send("SessionStart", json!({}));
    desk.put("pagegate.toml", EXCLUDE);
    desk.put("index.html", HOPELESS);
    assert_eq!(held(&desk.stop()), ["index.html"]);
}
