//! A running `pagegate serve` with one agent, and a client for it.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};
use pagegate_contract::api::{CreateProject, CreateRun, Listening, Run, RunCreated};
use serde_json::json;

use crate::bench::Bench;

pub(super) struct Served {
    process: Child,
    folder: PathBuf,
    url: String,
    authorization: String,
    client: ureq::Agent,
}

impl Served {
    /// `settings` are lines of the `[daemon]` table.
    pub(super) fn start(bench: &Bench, agent: &[&str], settings: &str) -> Result<Self> {
        let folder = bench.folder("daemon")?;
        // A JSON array of strings is a TOML one too.
        let config = format!("[agents.bench]\ncommand = {}\n[daemon]\n{settings}", json!(agent));
        fs::write(folder.join("pagegate.toml"), config)?;
        let mut process = Command::new(&bench.pagegate)
            .args(["serve", "--port", "0", "--data-dir", "data"])
            .current_dir(&folder)
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
            .stdout(Stdio::piped())
            .stderr(fs::File::create(folder.join("log"))?)
            .spawn()?;
        let mut line = String::new();
        BufReader::new(process.stdout.take().expect("it is piped")).read_line(&mut line)?;
        let listening: Listening =
            serde_json::from_str(&line).context("the daemon did not start")?;
        let token = fs::read_to_string(listening.token_file.context("there is no token")?)?;
        let client = ureq::Agent::config_builder().proxy(None);
        let client = client.max_idle_connections(256).max_idle_connections_per_host(256);
        let (url, authorization) = (listening.url, format!("Bearer {token}"));
        Ok(Self { process, folder, url, authorization, client: client.build().new_agent() })
    }

    pub(super) fn pid(&self) -> u32 {
        self.process.id()
    }

    /// Makes a project, and gives its folder.
    pub(super) fn project(&self, id: &str) -> Result<PathBuf> {
        self.post("projects", &CreateProject { id: id.into(), name: id.into(), metadata: None })?;
        Ok(self.folder.join("data/projects").join(id))
    }

    /// Starts a Run, and gives its event stream.
    pub(super) fn run(&self, project: &str) -> Result<impl BufRead + use<>> {
        let request = CreateRun { project_id: project.into(), ..CreateRun::default() };
        let created: RunCreated = serde_json::from_str(&self.post("runs", &request)?)?;
        Ok(BufReader::new(self.get(&format!("runs/{}/events", created.run_id))?.into_reader()))
    }

    pub(super) fn get(&self, path: &str) -> Result<ureq::Body> {
        let request = self.client.get(format!("{}/api/{path}", self.url));
        Ok(request.header("Authorization", &self.authorization).call()?.into_body())
    }

    fn post(&self, path: &str, body: &impl serde::Serialize) -> Result<String> {
        self.post_text(path, &serde_json::to_string(body)?)
    }

    pub(super) fn post_text(&self, path: &str, body: &str) -> Result<String> {
        let request = self.client.post(format!("{}/api/{path}", self.url));
        let mut response = request.header("Authorization", &self.authorization).send(body)?;
        Ok(response.body_mut().read_to_string()?)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Workers end with their daemon.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Reads an event stream up to an event of this kind, and gives that event's data.
pub(super) fn await_event(events: &mut impl BufRead, kind: &str) -> Result<String> {
    let mut lines = events.lines().map_while(Result::ok);
    lines.find(|line| line.strip_prefix("event: ") == Some(kind));
    let data = lines.find_map(|line| line.strip_prefix("data: ").map(str::to_owned));
    data.with_context(|| format!("the Run had no `{kind}` event"))
}

pub(super) fn await_terminal(events: &mut impl BufRead) -> Result<Run> {
    Ok(serde_json::from_str(&await_event(events, "end")?)?)
}
