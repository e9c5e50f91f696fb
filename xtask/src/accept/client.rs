//! The daemon's HTTP API, as the harness uses it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pagegate_contract::{
    RunStatus,
    api::{AppConfig, CreateProject, CreateRun, Health, Run, RunCreated, RunList},
    record::Record,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use ureq::http::{Method, Request, StatusCode};

use super::supervisor::Supervisor;

const REQUEST_TIME: Duration = Duration::from_secs(60);
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');

pub(super) struct Client<'a> {
    pub(super) url: String,
    token: Option<String>,
    agent: ureq::Agent,
    supervisor: &'a Supervisor,
}

/// What the daemon says of a Run that has ended.
pub(super) struct Terminal {
    pub(super) run: Run,
    /// The Run as it was sent, with any field that `run` has no place for.
    pub(super) json: Value,
    pub(super) record: Record,
    pub(super) events: Vec<u8>,
}

impl<'a> Client<'a> {
    pub(super) fn new(supervisor: &'a Supervisor, url: &str, token: Option<String>) -> Self {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(REQUEST_TIME));
        Self { url: url.to_owned(), token, agent: config.build().into(), supervisor }
    }

    pub(super) fn health(&self) -> Result<Health> {
        self.get("/api/health")
    }

    pub(super) fn app_config(&self) -> Result<AppConfig> {
        self.get("/api/app-config")
    }

    /// Gives the settings that the daemon has afterwards.
    pub(super) fn configure(&self, config: &AppConfig) -> Result<AppConfig> {
        self.send::<Value>(Method::PUT, "/api/app-config", config)?;
        self.app_config()
    }

    pub(super) fn create_project(&self, id: &str, name: &str) -> Result<()> {
        let project = CreateProject { id: id.into(), name: name.into(), metadata: None };
        self.send::<Value>(Method::POST, "/api/projects", &project).map(drop)
    }

    /// Makes a Run and waits for its end. After a signal or the timeout it cancels the Run, whose
    /// output is still wanted as evidence; the caller then asks the supervisor whether to go on.
    pub(super) fn run(&self, request: &CreateRun) -> Result<Terminal> {
        let RunCreated { run_id, .. } = self.send(Method::POST, "/api/runs", request)?;
        let path = format!("/api/runs/{run_id}");
        let ended = self.supervisor.wait_for(|| Ok(has_ended(&self.get(&path)?).then_some(())));
        if let Err(error) = ended {
            let cancel = || self.send::<Value>(Method::POST, &format!("{path}/cancel"), &json!({}));
            if self.supervisor.check().is_ok() || cancel().is_err() {
                return Err(error);
            }
        }
        self.terminal(&run_id)
    }

    /// For a Run that has ended.
    pub(super) fn terminal(&self, run_id: &str) -> Result<Terminal> {
        let path = format!("/api/runs/{run_id}");
        let json: Value = self.get(&path)?;
        let run = Run::deserialize(&json).context("a Run is malformed")?;
        let record = self.get(&format!("{path}/record"))?;
        let events = self.succeed(Method::GET, &format!("{path}/events"), Vec::new())?;
        Ok(Terminal { run, json, record, events })
    }

    pub(super) fn runs(&self) -> Result<Vec<Run>> {
        let RunList { mut runs, mut next } = self.get("/api/runs")?;
        while let Some(after) = next {
            let page: RunList = self.get(&format!("/api/runs?after={after}"))?;
            runs.extend(page.runs);
            next = page.next;
        }
        Ok(runs)
    }

    /// A project's file, if it has one of that name.
    pub(super) fn file(&self, project: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let name = utf8_percent_encode(name, ESCAPED_IN_PATH);
        let path = format!("/api/projects/{project}/raw/{name}");
        let (status, body) = self.exchange(&Method::GET, &path, Vec::new())?;
        let found = status != StatusCode::NOT_FOUND;
        ensure!(!found || status.is_success(), "GET {path} gave {status}");
        Ok(found.then_some(body))
    }

    fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        parse(path, &self.succeed(Method::GET, path, Vec::new())?)
    }

    fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        parse(path, &self.succeed(method, path, serde_json::to_vec(body)?)?)
    }

    fn succeed(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Vec<u8>> {
        let (status, body) = self.exchange(&method, path, body)?;
        let detail = || String::from_utf8_lossy(&body);
        ensure!(status.is_success(), "{method} {path} gave {status}: {:.300}", detail());
        Ok(body)
    }

    fn exchange(
        &self,
        method: &Method,
        path: &str,
        body: Vec<u8>,
    ) -> Result<(StatusCode, Vec<u8>)> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = if body.is_empty() {
            self.agent.run(request.body(())?)
        } else {
            self.agent.run(request.header("Content-Type", "application/json").body(body)?)
        };
        let read = response.and_then(|mut response| {
            Ok((response.status(), response.body_mut().with_config().read_to_vec()?))
        });
        read.with_context(|| format!("{method} {path} got no answer"))
    }
}

pub(super) fn has_ended(run: &Run) -> bool {
    !matches!(run.status, RunStatus::Queued | RunStatus::Running)
}

fn parse<T: DeserializeOwned>(path: &str, body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).with_context(|| format!("the answer of {path} is malformed"))
}
