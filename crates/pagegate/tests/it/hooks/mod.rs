//! `pagegate hook`, on payloads as each agent documents them.

mod background;
mod browser;
mod failures;
mod guard;
mod install;
mod places;
mod protocols;
mod stop;
mod writes;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Output,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::daemon::harness::{GOOD, HOPELESS, PAGEGATE, REPAIRABLE, isolated, read};

const AGENTS: [&str; 4] = ["claude", "codex", "gemini", "cursor"];
const CUT_OFF: &str = "<!doctype html>\n<script>\nfunction draw() {\n";

/// A user's home, with one project in it and an agent at work there.
struct Desk {
    home: TempDir,
    project: PathBuf,
    agent: &'static str,
    flags: &'static [&'static str],
    variables: Vec<(&'static str, PathBuf)>,
}

impl Desk {
    fn new(agent: &'static str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let project = home.path().join("my project");
        fs::create_dir(&project).unwrap();
        Self { home, project, agent, flags: &[], variables: Vec::new() }
    }

    /// A desk at which the session has started and the first prompt is sent.
    fn at_work(agent: &'static str, files: &[(&str, &str)]) -> Self {
        let desk = Self::new(agent);
        for (name, text) in files {
            desk.put(name, text);
        }
        desk.send(desk.event(["SessionStart", "SessionStart", "sessionStart"]), json!({}));
        desk.prompt();
        desk
    }

    /// Writes a file as a shell command would: no hook hears of it.
    fn put(&self, name: &str, text: &str) {
        let file = self.project.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        read(self.project.join(name))
    }

    fn run(&self, arguments: &[&str], input: &str) -> Output {
        let mut command = isolated(PAGEGATE, self.home.path());
        command.current_dir(&self.project).args(arguments).envs(self.variables.clone());
        assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap()
    }

    /// Picks among an event's names in Claude Code and Codex, in Gemini and in Cursor.
    fn event(&self, [usual, gemini, cursor]: [&'static str; 3]) -> &'static str {
        match self.agent {
            "gemini" => gemini,
            "cursor" => cursor,
            _ => usual,
        }
    }

    fn payload(&self, event: &str, fields: Value) -> String {
        let mut payload = match self.agent {
            "cursor" => json!({"conversation_id": "one", "workspace_roots": [self.project]}),
            _ => json!({"session_id": "one", "cwd": self.project, "transcript_path": null}),
        };
        payload["hook_event_name"] = event.into();
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        payload.to_string()
    }

    /// The reply to an event, which is null if there is none.
    #[track_caller]
    fn send(&self, event: &str, fields: Value) -> Value {
        let output =
            self.run(&[&["hook", self.agent], self.flags].concat(), &self.payload(event, fields));
        assert_eq!((output.status.code(), &*stderr(&output)), (Some(0), ""));
        assert!(self.agent != "cursor" || !output.stdout.is_empty(), "Cursor wants an answer");
        Some(reply(&output))
            .filter(|it| self.agent != "cursor" || *it != json!({}))
            .unwrap_or_default()
    }

    fn prompt(&self) -> Value {
        self.send(self.event(["UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"]), json!({}))
    }

    /// Writes a file with the agent's own tool.
    fn write(&self, name: &str, text: &str) -> Value {
        self.put(name, text);
        let input = json!({"file_path": self.project.join(name), "content": text});
        let (tool, input) = match self.agent {
            "codex" => (
                "apply_patch",
                json!({"command": format!("*** Begin Patch\n*** Add File: {name}\n+\n*** End Patch")}),
            ),
            "gemini" => ("write_file", input),
            _ => ("Write", input),
        };
        self.send(
            self.event(["PostToolUse", "AfterTool", "postToolUse"]),
            json!({"tool_name": tool, "tool_input": input}),
        )
    }

    fn stop(&self) -> Value {
        self.stop_with(json!({"stop_hook_active": false, "status": "completed", "loop_count": 0}))
    }

    /// The end of a turn that a hook asked for.
    fn stop_again(&self) -> Value {
        let is_cursor = self.agent == "cursor";
        self.stop_with(if is_cursor {
            json!({"loop_count": 1})
        } else {
            json!({"stop_hook_active": true})
        })
    }

    fn stop_with(&self, fields: Value) -> Value {
        self.send(self.event(["Stop", "AfterAgent", "stop"]), fields)
    }
}

fn reply(output: &Output) -> Value {
    if output.stdout.is_empty() {
        Value::Null
    } else {
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// What the model is told after its tool.
#[track_caller]
fn context(reply: &Value) -> &str {
    let text = reply["hookSpecificOutput"]["additionalContext"].as_str();
    text.or(reply["additional_context"].as_str()).unwrap_or_else(|| panic!("no context in {reply}"))
}

/// The files that a stop holds against the agent.
fn held(reply: &Value) -> Vec<&str> {
    let reason = reply["reason"].as_str().filter(|_| reply["decision"] == "block");
    let reason = reason.or(reply["followup_message"].as_str()).unwrap_or_default();
    let faults = reason.lines().skip(2).take_while(|line| !line.starts_with("pagegate"));
    faults
        .filter(|line| !line.starts_with(' '))
        .filter_map(|line| Some(line.split_once(':')?.0))
        .collect()
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
