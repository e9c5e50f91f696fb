//! `--level browser`. Every server that a page is pointed at is one that its test has started.

mod doubts;
mod faults;
mod interfaces;
mod isolation;
mod libraries;
mod lifetime;
mod setup;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::daemon::harness::{PAGEGATE, eventually, file_names, isolated, read, write_program};

/// Only a browser sees this fail.
pub(crate) const THROWS: &str = "const rows = JSON.parse('[]'); rows[rows.length - 1].total = 1;";
const SPINS: &str = "for (let row = 0; row < 9; row--) {}";

/// A home with the folder `site`, in which commands run, and a `tmp` of its own.
struct Project {
    home: TempDir,
}

/// The config, with these further lines in `[browser]`.
pub(crate) fn config(lines: &str) -> String {
    let is_root = rustix::process::geteuid().is_root();
    let cdns = if lines.contains("cdns") { "" } else { "cdns = []" };
    // A loaded machine must not make a page hang.
    let timeout = if lines.contains("timeout") { "" } else { "timeout = '100s'" };
    format!("level = 'browser'\n[browser]\nno_sandbox = {is_root}\n{cdns}\n{timeout}\n{lines}\n")
}

/// The script starts on line 3.
pub(crate) fn page(script: &str) -> String {
    with_markup(&format!("<script>\n{script}\n</script>"))
}

fn with_markup(markup: &str) -> String {
    format!("<!doctype html><html><body><p>Ready</p>\n{markup}\n</body></html>")
}

impl Project {
    fn new(browser_lines: &str) -> Self {
        let project = Self { home: TempDir::new().unwrap() };
        fs::create_dir(project.temporary()).unwrap();
        project.write("pagegate.toml", config(browser_lines));
        project
    }

    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new("");
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("site").join(name)
    }

    fn temporary(&self) -> PathBuf {
        self.home.path().join("tmp")
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn write_program(&self, name: &str, script: &str) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        write_program(&self.path(name), script);
        self.path(name)
    }

    /// `arguments` are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = isolated(PAGEGATE, self.home.path());
        command.current_dir(self.path("")).env("TMPDIR", self.temporary());
        command.args(arguments.split(' '));
        command
    }

    fn results(&self, arguments: &str) -> Vec<Value> {
        results_of(&mut self.command(arguments))
    }

    #[track_caller]
    fn check(&self, name: &str) -> Value {
        self.results(&format!("check {name}")).remove(0)
    }

    /// Checks pages in one call, and compares the findings of each.
    #[track_caller]
    fn expect(&self, cases: &[(String, &[&str])]) {
        for (number, (page, _)) in cases.iter().enumerate() {
            self.write(&format!("case-{number:02}.html"), page);
        }
        let names: Vec<_> = (0..cases.len()).map(|it| format!("case-{it:02}.html")).collect();
        let results = self.results(&format!("check {}", names.join(" ")));
        let wrong = cases.iter().zip(&results).filter(|((_, expected), it)| codes(it) != *expected);
        let wrong: Vec<_> =
            wrong.map(|((page, _), it)| format!("{page}\n{:#?}", findings(it))).collect();
        assert!(wrong.is_empty() && results.len() == cases.len(), "{}", wrong.join("\n\n"));
    }
}

#[track_caller]
fn results_of(command: &mut Command) -> Vec<Value> {
    let output = command.args(["--format", "json"]).output().unwrap();
    assert_ne!(output.status.code(), Some(2), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    let results: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert_eq!(output.status.success(), results.iter().all(|it| it["feedback"].is_null()));
    results
}

/// The errors and then the warnings, as `CODE file:line:column message`.
fn findings(result: &Value) -> Vec<String> {
    let all = ["diagnostics", "warnings"].map(|it| result[it].as_array().unwrap().clone()).concat();
    let text = |it: &Value| it.as_str().unwrap().to_owned();
    let line = |it: &Value| {
        let place = format!("{}:{}:{}", text(&it["file"]), it["line"], it["column"]);
        format!(
            "{} {place} {}",
            text(&it["code"]).trim_start_matches("BROWSER_"),
            text(&it["message"])
        )
    };
    all.iter().map(line).collect()
}

fn codes(result: &Value) -> Vec<String> {
    findings(result).iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect()
}

/// The whole browser, and the headless shell if it is there. They differ in much that matters here.
fn programs() -> Vec<String> {
    let whole = std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned());
    let shell = Some("chromium-headless-shell".to_owned())
        .filter(|it| Command::new(it).arg("--version").output().is_ok());
    [whole].into_iter().chain(shell).collect()
}

/// The living processes that work in `folder` or name it, with their arguments.
fn processes_in(folder: &Path) -> Vec<String> {
    use sysinfo::{
        ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind::Always,
    };

    let (mut system, folder) = (System::new().unwrap(), folder.canonicalize().unwrap());
    let details = ProcessRefreshKind::nothing().without_tasks().with_cmd(Always).with_cwd(Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    let living = system.processes().values().filter(|it| it.status() != ProcessStatus::Zombie);
    let described = living.map(|it| format!("{:?} {:?}", it.cwd(), it.cmd().join(" ".as_ref())));
    described.filter(|it| it.contains(folder.to_str().unwrap())).collect()
}
