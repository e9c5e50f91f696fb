//! `check`, `fix` and their output formats.

mod data_sets;
mod explain;
mod feedback;
mod formats;
mod integrations;
mod manual;
mod records;
mod replies;
mod rules;
mod selection;
mod settings;
mod streams;
mod verdicts;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const WORKING: &str = "<script>\nconst state = 'ready';\n</script>\n";
const FIXABLE: &str = "<script>\nconst state = 'ready\";\n</script>\n";
const BROKEN: &str = "<script>\nconst total = price * ;\n</script>\n";

const PAGEGATE: &str = env!("CARGO_BIN_EXE_pagegate");

/// A folder of files in which commands run.
struct Folder(TempDir);

#[derive(Debug)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let site = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, with `pagegate` on its PATH and none of the settings of whoever runs the tests.
    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = Path::new(PAGEGATE).parent().map(Path::to_owned);
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", path.unwrap());
        for name in
            ["CLICOLOR_FORCE", "NO_COLOR", "PAGEGATE_FORMAT", "PAGEGATE_LEVEL", "GITHUB_WORKSPACE"]
        {
            command.env_remove(name);
        }
        command
    }

    /// `arguments` are split at spaces.
    fn run(&self, arguments: &str) -> Run {
        self.run_on(arguments, "")
    }

    fn run_on(&self, arguments: &str, stdin: &str) -> Run {
        let mut command = self.command(PAGEGATE);
        command.args(arguments.split(' '));
        Run::of(command, stdin)
    }

    fn shell(&self, script: &str) -> Run {
        let mut command = self.command("sh");
        command.args(["-c", script]);
        Run::of(command, "")
    }
}

impl Run {
    fn of(command: Command, stdin: &str) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(stdin).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let code = output.status.code().expect("no signal ends the command");
        Self { code, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The `file` of each line of JSON.
    fn files(&self) -> Vec<String> {
        self.json_lines().iter().map(|line| line["file"].as_str().unwrap().to_owned()).collect()
    }
}
