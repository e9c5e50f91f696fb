//! A daemon in a folder of its own. Its default agent is `sh`, so a Run's message is its script.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};
use tempfile::TempDir;

pub(crate) const PAGEGATE: &str = env!("CARGO_BIN_EXE_pagegate");
pub(crate) const GOOD: &str = "<!doctype html><script>let state = 'ready';</script>";
pub(crate) const REPAIRABLE: &str = "<!doctype html><script>let state = 'ready\";</script>";
pub(crate) const HOPELESS: &str = "<!doctype html>\n<script>let secret_name = ;</script>";

/// Runs its arguments in a new session. macOS has no `setsid` program.
pub(crate) const DETACH: &str = "detach() { if command -v setsid >/dev/null; then setsid \"$@\"; \
    else perl -MPOSIX -e 'setsid; exec @ARGV' \"$@\"; fi; }";

/// Long enough for a loaded machine; only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Daemon {
    pub(crate) home: TempDir,
    pub(crate) url: String,
    pub(crate) token: String,
    child: Child,
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) headers: ureq::http::HeaderMap,
    pub(crate) text: String,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Event {
    pub(crate) id: u32,
    pub(crate) kind: String,
    pub(crate) data: Value,
}

impl Daemon {
    pub(crate) fn start(config: &str) -> Self {
        Self::start_with(config, |_| {})
    }

    pub(crate) fn start_with(config: &str, adjust: impl FnOnce(&mut Command)) -> Self {
        let home = home_with(config);
        let mut command = serve(home.path());
        adjust(&mut command);
        Self::attach(home, command)
    }

    /// Starts `command`, which must end in `pagegate serve`, and waits until it listens.
    pub(crate) fn attach(home: TempDir, command: Command) -> Self {
        let (child, url, token) = launch(home.path(), command);
        Self { home, url, token, child }
    }

    pub(crate) fn restart(&mut self) {
        (self.child, self.url, self.token) = launch(self.home.path(), serve(self.home.path()));
    }

    pub(crate) fn pid(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn end_with(&mut self, signal: Signal) -> ExitStatus {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self.child.wait().unwrap()
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    /// A request with exactly these headers.
    pub(crate) fn send(&self, route: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let (method, path) = route.split_once(' ').unwrap();
        let mut request =
            ureq::http::Request::builder().method(method).uri(self.url.clone() + path);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let client = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let (head, mut body) = client.run(request.body(body).unwrap()).unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        Response { status: head.status.as_u16(), headers: head.headers, text }
    }

    /// A request with the daemon's token. A null body is none.
    pub(crate) fn call(&self, route: &str, body: Value) -> Response {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.send(route, &[("Authorization", &format!("Bearer {}", self.token))], &body)
    }

    pub(crate) fn get(&self, path: &str) -> Response {
        self.call(&format!("GET {path}"), Value::Null)
    }

    /// Makes a project, and gives its folder.
    pub(crate) fn project(&self, id: &str) -> PathBuf {
        self.call("POST /api/projects", json!({"id": id, "name": id})).expect(200);
        self.home.path().join("data/projects").join(id)
    }

    pub(crate) fn submit(&self, project: &str, script: &str) -> String {
        self.submit_request(json!({"projectId": project, "message": script}))
    }

    pub(crate) fn submit_request(&self, request: Value) -> String {
        self.call("POST /api/runs", request).expect(202)["runId"].as_str().unwrap().to_owned()
    }

    pub(crate) fn run(&self, id: &str) -> Value {
        self.get(&format!("/api/runs/{id}")).expect(200)
    }

    pub(crate) fn cancel(&self, id: &str) -> Value {
        self.call(&format!("POST /api/runs/{id}/cancel"), Value::Null).expect(200)
    }

    /// Waits for a Run's end, and gives all its events.
    pub(crate) fn events(&self, id: &str) -> Vec<Event> {
        self.get(&format!("/api/runs/{id}/events")).events()
    }

    pub(crate) fn terminal(&self, id: &str) -> Value {
        self.events(id);
        self.run(id)
    }

    /// A whole Run.
    pub(crate) fn deliver(&self, project: &str, script: &str) -> Value {
        self.terminal(&self.submit(project, script))
    }

    /// What a Run's agent said on one stream.
    pub(crate) fn output(&self, id: &str, stream: &str) -> String {
        let events = self.events(id);
        let pieces = events.iter().filter(|event| event.data["stream"] == stream);
        pieces.map(|event| event.data["text"].as_str().unwrap()).collect()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.end_with(Signal::TERM);
        }
    }
}

impl Response {
    #[track_caller]
    pub(crate) fn expect(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Checks a failure's status and code, and gives its message.
    #[track_caller]
    pub(crate) fn expect_error(&self, status: u16, code: &str) -> String {
        let body = self.expect(status);
        assert_eq!(body["error"]["code"], code, "{body}");
        body["error"]["message"].as_str().unwrap().to_owned()
    }

    pub(crate) fn events(&self) -> Vec<Event> {
        assert_eq!(self.status, 200, "{}", self.text);
        let parse = |block: &str| {
            let field = |name| block.lines().find_map(|line| line.strip_prefix(name));
            let data = serde_json::from_str(field("data: ")?).unwrap();
            Some(Event {
                id: field("id: ")?.parse().unwrap(),
                kind: field("event: ")?.into(),
                data,
            })
        };
        self.text.split("\n\n").filter_map(parse).collect()
    }
}

/// A folder with a `pagegate.toml` of these lines and the agent `sh`.
pub(crate) fn home_with(config: &str) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let config = format!("default_agent = 'sh'\n{config}\n[agents.sh]\ncommand = ['sh']\n");
    fs::write(home.path().join("pagegate.toml"), config).unwrap();
    home
}

/// A program in `folder`, with none of the caller's settings.
pub(crate) fn isolated(program: &str, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("HOME", folder).stdin(Stdio::null());
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

pub(crate) fn serve(home: &Path) -> Command {
    let mut command = isolated(PAGEGATE, home);
    command.args(["serve", "--data-dir", "data", "--port", "0"]);
    command
}

fn launch(home: &Path, mut command: Command) -> (Child, String, String) {
    let log = fs::File::options().create(true).append(true).open(home.join("log")).unwrap();
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let listening: Value = serde_json::from_str(&line)
        .unwrap_or_else(|_| panic!("no daemon: {}", fs::read_to_string(home.join("log")).unwrap()));
    let token = listening["tokenFile"].as_str().map(|file| fs::read_to_string(file).unwrap());
    (child, listening["url"].as_str().unwrap().to_owned(), token.unwrap_or_default())
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/six-errors").join(name)
}

/// A line of shell that writes a file.
pub(crate) fn write(path: &str, text: &str) -> String {
    format!("printf %s '{}' > '{path}'\n", text.replace('\'', r"'\''"))
}

/// A line of shell that waits until the test makes this file.
pub(crate) fn await_file(path: &str) -> String {
    format!("until [ -e '{path}' ]; do sleep 0.02; done\n")
}

pub(crate) fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// A shell writes it: were this process to, a child that another test starts meanwhile would hold
/// the file open, and it could not be run.
pub(crate) fn write_program(path: &Path, script: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod 755 "$0""#]);
    assert!(shell.arg(path).arg(script).status().unwrap().success());
}

pub(crate) fn file_names(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

pub(crate) fn finalization(run: &Value) -> &Value {
    &run["deliverableSyntaxValidation"]["finalization"]
}

#[track_caller]
pub(crate) fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Waits for an agent to write a whole line to this file.
#[track_caller]
pub(crate) fn line_in(path: &Path) -> String {
    eventually(|| Some(fs::read_to_string(path).ok()?.strip_suffix('\n')?.to_owned()))
}

#[track_caller]
pub(crate) fn pid_in(path: &Path) -> u32 {
    line_in(path).parse().unwrap()
}

pub(crate) fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// The resident bytes of a process, or `None` if it has ended.
pub(crate) fn memory_of(pid: u32) -> Option<u64> {
    let (mut system, pid) = (System::new().unwrap(), sysinfo::Pid::from_u32(pid));
    let details = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, details);
    let process = system.process(pid).filter(|process| process.status() != ProcessStatus::Zombie);
    process.map(|process| process.memory())
}

pub(crate) fn is_alive(pid: u32) -> bool {
    memory_of(pid).is_some()
}

/// Valid code that takes the checker a good part of a second in a test build.
pub(crate) fn slow_code() -> String {
    (0..20_000).map(|n| format!("function f{n}(a){{return [a+{n},{{a}}]}};\n")).collect()
}
