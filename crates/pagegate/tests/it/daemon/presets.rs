//! What the presets add to a program. `cargo xtask agents` does this with the real ones.

use std::{fs, path::Path, process::Output};

use super::harness::*;

/// Runs a preset in `home/project`, with `script` in the place of its program.
fn run_preset(home: &Path, name: &str, script: &str, message: &str) -> Output {
    ["bin", "project"].iter().for_each(|it| fs::create_dir_all(home.join(it)).unwrap());
    write_program(&home.join("bin").join(name), script);
    let path = format!("{}:{}", home.join("bin").display(), std::env::var("PATH").unwrap());
    let mut command = isolated(PAGEGATE, home);
    command.env("PATH", path).args(["run", "-C", "project", "--agent", name, "-m", message]);
    command.output().unwrap()
}

#[test]
fn a_message_that_would_be_a_command_arrives_as_text() {
    let home = home_with("[agents.aider]\nallow_writes_outside_project = true");
    for name in ["aider", "claude", "codex", "opencode"] {
        for message in ["!touch x", "/run touch x", " \n$init", "Make a page: / or !"] {
            assert!(run_preset(home.path(), name, "cat > heard", message).status.success());
            let heard = read(home.path().join("project/heard"));
            assert!(heard.starts_with(char::is_alphabetic) && heard.ends_with(message), "{heard}");
            assert_eq!(heard == message, message.starts_with("Make"));
        }
    }
}

#[test]
fn aider_writes_outside_its_project_only_if_the_config_accepts_that() {
    let script = "ln -s .. up; echo a > up/linked; echo a > ../sibling; rm ../kept
        mkdir -p \"${TMPDIR:-.}/a\" a/b && echo a > /dev/null && echo a > a/page && mv a/page a/b";
    let home = home_with("");
    fs::write(home.path().join("kept"), "").unwrap();
    let output = run_preset(home.path(), "aider", script, "go");
    // A system that cannot confine it must not start it.
    let was_refused =
        String::from_utf8_lossy(&output.stderr).contains("allow_writes_outside_project");
    assert_eq!(output.status.code(), Some(if was_refused { 2 } else { 0 }));
    assert_eq!(home.path().join("project/a/b/page").exists(), !was_refused);
    assert_eq!(file_names(home.path()), ["bin", "kept", "pagegate.toml", "project"]);

    let home = home_with("[agents.aider]\nallow_writes_outside_project = true");
    run_preset(home.path(), "aider", script, "go");
    assert!(home.path().join("sibling").exists());
}
