//! `pagegate hook install` and `uninstall`.

use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

const FILES: [&str; 4] =
    [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"];

const COMMENTED: &str = r#"{
    // The team's settings.
    "zebra": 1.50,
    "hooks": {
        "AfterTool": [
            /* Formats first. */
            { "matcher": "write_file", "hooks": [{ "type": "command", "command": "prettier \u00e9" }] }
        ],
        "AfterAgent": [
            { "hooks": [{ "type": "command", "command": "pagegate hook gemini && say done" }] }
        ]
    },
    "apple": "caf\u00e9"
}
"#;

impl Desk {
    #[track_caller]
    fn set_up(&self, action: &str, flags: &[&str]) -> String {
        let output = self.run(&[&["hook", action, self.agent], flags].concat(), "");
        assert!(output.status.success(), "{}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs the command that `file` has for a stop, as the agent would.
    fn stop_as_installed(&self, file: &str) -> Output {
        let settings: Value = serde_json::from_str(&self.read(file)).unwrap();
        let event = self.event(["Stop", "AfterAgent", "stop"]);
        let entry = &settings["hooks"][event][0];
        let handler = if self.agent == "cursor" { entry } else { &entry["hooks"][0] };
        let mut shell = assert_cmd::Command::from_std(isolated("sh", self.home.path()));
        shell.args(["-c", handler["command"].as_str().unwrap()]);
        shell.write_stdin(self.payload(event, json!({}))).output().unwrap()
    }
}

#[test]
fn the_installed_command_works_from_a_path_that_needs_quoting() {
    for (agent, file) in AGENTS.into_iter().zip(FILES) {
        let desk = Desk::new(agent);
        let program = desk.home.path().join("it's a $gate");
        symlink(PAGEGATE, &program).unwrap();
        desk.set_up(
            "install",
            &["--program", program.to_str().unwrap(), "--record", "my runs.jsonl"],
        );
        desk.put("index.html", HOPELESS);
        assert_eq!(held(&reply(&desk.stop_as_installed(file))), ["index.html"]);
        assert_eq!(desk.read("my runs.jsonl").lines().count(), 1);
    }
}

#[test]
fn each_agent_gets_its_own_events_once() {
    let settings = AGENTS.into_iter().zip(FILES).map(|(agent, file)| {
        let desk = Desk::new(agent);
        desk.set_up("install", &["--record", "replaced.jsonl"]);
        assert!(desk.read(file).contains(PAGEGATE));
        assert!(desk.set_up("install", &["--program", "pagegate"]).starts_with("Installed"));
        assert!(desk.set_up("install", &["--program", "pagegate"]).contains("already"));
        let settings: Value = serde_json::from_str(&desk.read(file)).unwrap();
        let events = settings["hooks"].as_object().unwrap().iter();
        let events: String =
            events.map(|(event, entries)| format!("  {event}: {entries}\n")).collect();
        format!("{file}, version {}\n{events}", settings["version"])
    });
    insta::assert_snapshot!(settings.collect::<String>());
}

#[test]
fn uninstalling_restores_every_byte() {
    let desk = Desk::new("gemini");
    let without_hooks = "{\n\t\"theme\": \"dark\"\n}".to_owned();
    for before in
        [COMMENTED.into(), format!("\u{feff}{}", COMMENTED.replace('\n', "\r\n")), without_hooks]
    {
        desk.put(FILES[2], &before);
        desk.set_up("install", &[]);
        let installed = desk.read(FILES[2]);
        assert_eq!(installed.matches("hook gemini || exit 1").count(), 4);
        let mut added_to = installed.chars();
        assert!(before.chars().all(|it| added_to.any(|kept| kept == it)), "{installed}");

        assert!(desk.set_up("uninstall", &[]).starts_with("Removed"));
        assert_eq!(desk.read(FILES[2]), before);
        assert!(desk.set_up("uninstall", &[]).contains("no hooks"));
    }
}

#[test]
fn a_group_that_the_user_tuned_and_shares_keeps_all_that_is_theirs() {
    let desk = Desk::new("claude");
    let theirs = json!({"type": "command", "command": "lint"});
    let ours = |command| json!({"type": "command", "command": command, "timeout": 5});
    let stop =
        || serde_json::from_str::<Value>(&desk.read(FILES[0])).unwrap()["hooks"]["Stop"].take();
    let before =
        json!({"hooks": {"Stop": [{"hooks": [ours("/old/pagegate hook claude"), theirs]}]}});
    desk.put(FILES[0], &before.to_string());

    desk.set_up("install", &["--program", "pagegate"]);
    assert_eq!(stop(), json!([{"hooks": [ours("pagegate hook claude"), theirs]}]));
    desk.set_up("uninstall", &[]);
    assert_eq!(stop(), json!([{"hooks": [theirs]}]));
}

#[test]
fn the_users_linked_private_settings_stay_linked_and_private() {
    let desk = Desk::new("claude");
    desk.put("dotfiles/claude.json", "{}");
    let (real, link) = (desk.project.join("dotfiles/claude.json"), desk.home.path().join(FILES[0]));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o660)).unwrap();
    fs::create_dir(link.parent().unwrap()).unwrap();
    symlink("../my project/dotfiles/claude.json", &link).unwrap();

    desk.set_up("install", &["--global"]);
    assert!(link.is_symlink() && read(&real).contains("hook claude"));
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o660);
    assert_eq!(files_under(&desk.project), [real]);
}

#[test]
fn settings_that_cannot_be_understood_are_left_as_they_are() {
    let desk = Desk::new("claude");
    for (text, cause) in [
        ("{\n\"model\": ", "line 2"),
        ("[]", "not an object"),
        (r#"{"hooks": []}"#, "hooks is not an object"),
        (r#"{"hooks": {"Stop": {}}}"#, "hooks.Stop is not an array"),
    ] {
        desk.put(FILES[0], text);
        let output = desk.run(&["hook", "install", "claude"], "");
        assert_eq!((output.status.code(), &*desk.read(FILES[0])), (Some(2), text));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
}

#[test]
fn uninstalling_where_nothing_is_makes_nothing() {
    let desk = Desk::new("codex");
    desk.set_up("uninstall", &[]);
    assert_eq!(desk.project.read_dir().unwrap().count(), 0);
}

/// Gemini would take the shell's 127 as a refusal of the user's prompt.
#[test]
fn a_program_that_is_gone_is_only_a_warning_to_gemini() {
    let desk = Desk::new("gemini");
    desk.set_up("install", &["--program", "./gone/pagegate"]);
    assert_eq!(desk.stop_as_installed(FILES[2]).status.code(), Some(1));
}

#[test]
fn settings_that_cursor_would_refuse_are_not_reported_as_installed() {
    let desk = Desk::new("cursor");
    let refusal = || {
        let output = desk.run(&["hook", "install", "cursor"], "");
        assert_eq!(output.status.code(), Some(2));
        stderr(&output)
    };
    desk.put(".cursor/hooks.json", r#"{"version": 1,}"#);
    assert!(refusal().contains("railing comma"));
    fs::rename(desk.project.join(".cursor"), desk.project.join("shared")).unwrap();
    symlink("shared", desk.project.join(".cursor")).unwrap();
    assert!(refusal().contains("symbolic link"));
}

#[test]
fn installing_for_gemini_says_that_the_folder_must_be_trusted() {
    assert!(Desk::new("gemini").set_up("install", &["--global"]).contains("not trusted"));
}
