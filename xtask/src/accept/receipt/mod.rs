//! `report.json`: what was deployed, what it did, and what follows from that.

mod statement;
mod summary;

use anyhow::Result;
use pagegate_contract::{Finalization, RunStatus, record::Record};
use serde::{Deserialize, Serialize};

pub(super) use self::summary::one_line;
use super::{build::Build, client::Terminal, real::Inputs};
use crate::{
    files::{self, FileDigest},
    source::Identity,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Receipt {
    pub(super) schema_version: u32,
    pub(super) mode: Mode,
    pub(super) status: Status,
    /// What the lane does not prove.
    pub(super) boundary: String,
    /// Why the status is `BLOCKED`.
    pub(super) blockers: Vec<String>,
    pub(super) started_at: String,
    pub(super) finished_at: Option<String>,
    pub(super) harness: Harness,
    pub(super) source_before: Option<Identity>,
    pub(super) source_after: Option<Identity>,
    pub(super) source_stable: bool,
    pub(super) build: Option<Build>,
    /// The replay lane's manifest, and each file that it names.
    pub(super) manifest: Option<FileDigest>,
    pub(super) fixtures: Vec<FileDigest>,
    /// The real lane's dataset and programs.
    pub(super) real: Option<Inputs>,
    pub(super) expected_cases: usize,
    pub(super) cases: Vec<Case>,
    pub(super) telemetry: Telemetry,
    pub(super) cleanup: Cleanup,
    /// Each file under `evidence/`, and `report.md`.
    pub(super) evidence: Vec<FileDigest>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mode {
    /// A stand-in agent supplies fixed pages.
    #[default]
    Replay,
    /// A real agent writes pages from a dataset's prompts.
    Real,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Status {
    Pass,
    Fail,
    Blocked,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Harness {
    name: String,
    version: String,
    sha256: String,
}

/// One outcome.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Case {
    pub(super) id: String,
    pub(super) passed: bool,
    /// The Run's. Null where a runner never said how the case ended.
    pub(super) status: Option<RunStatus>,
    pub(super) run_id: Option<String>,
    pub(super) finalization: Option<Finalization>,
    /// How the outcome differs from the expected one.
    pub(super) problems: Vec<String>,
    /// The folder with the case's Run and files.
    pub(super) evidence: String,
}

#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub(super) struct Telemetry {
    pub(super) enabled: bool,
    /// The listener that every daemon was told to send to.
    pub(super) endpoint: Option<String>,
    /// What it heard, from before the first daemon started until all had stopped.
    pub(super) connections: Option<usize>,
    /// The content-free outcome record of each Run, which the harness asked for itself.
    pub(super) records: Vec<Record>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Cleanup {
    /// No process that the harness started is alive, and no daemon answers.
    pub(super) stopped: bool,
    /// The processes that were still there, and that the harness had to end itself.
    pub(super) forced: Vec<String>,
    pub(super) doubts: Vec<String>,
}

impl Default for Cleanup {
    fn default() -> Self {
        Self { stopped: true, forced: Vec::new(), doubts: Vec::new() }
    }
}

impl Cleanup {
    pub(super) fn doubt(&mut self, reason: String) {
        self.stopped = false;
        self.doubts.push(reason);
    }
}

impl Case {
    pub(super) fn of_run(id: &str, terminal: &Terminal, problems: Vec<String>) -> Self {
        let validation = terminal.run.deliverable_syntax_validation.as_ref();
        Self {
            id: id.to_owned(),
            status: Some(terminal.run.status),
            run_id: Some(terminal.run.id.clone()),
            finalization: validation.and_then(|validation| validation.finalization.clone()),
            problems,
            ..Self::default()
        }
    }
}

impl Receipt {
    pub(super) const SCHEMA_VERSION: u32 = 1;
    pub(super) const HARNESS: &str = "pagegate-xtask";

    pub(super) fn begin(mode: Mode) -> Result<Self> {
        let boundary = match mode {
            Mode::Replay => {
                "Fixed pages went through a real daemon; this does not prove how a model behaves, \
                 that a page looks or works right, or coverage and latency in production."
            }
            Mode::Real => {
                "An agent's pages went through a real daemon; this shows integration, and does not \
                 prove repair coverage or that a page looks or works right."
            }
        };
        Ok(Self {
            schema_version: Self::SCHEMA_VERSION,
            mode,
            status: Status::Blocked,
            boundary: boundary.into(),
            blockers: Vec::new(),
            started_at: now(),
            finished_at: None,
            harness: Harness {
                name: Self::HARNESS.into(),
                version: env!("CARGO_PKG_VERSION").into(),
                sha256: files::sha256(&files::read(&std::env::current_exe()?)?),
            },
            source_before: None,
            source_after: None,
            source_stable: false,
            build: None,
            manifest: None,
            fixtures: Vec::new(),
            real: None,
            expected_cases: 0,
            cases: Vec::new(),
            telemetry: Telemetry::default(),
            cleanup: Cleanup::default(),
            evidence: Vec::new(),
        })
    }

    /// Gives the value, or notes the error as a reason why the receipt is blocked.
    pub(super) fn or_block<T>(&mut self, result: Result<T>) -> Option<T> {
        let reason = result.as_ref().err().map(|error| format!("{error:#}"));
        let reason = reason.filter(|reason| !self.blockers.contains(reason));
        self.blockers.extend(reason);
        result.ok()
    }

    pub(super) fn add_case(&mut self, case: Case, evidence: String) {
        let case = Case { passed: case.problems.is_empty(), evidence, ..case };
        let verdict = if case.passed { "ok" } else { "WRONG" };
        let (number, id) = (self.cases.len() + 1, one_line(&case.id));
        super::tell(&format!("[{number}/{}] {id}: {verdict}", self.expected_cases));
        self.cases.push(case);
    }

    pub(super) fn conclude(&mut self) {
        self.source_stable = self.source_is_stable();
        if self.source_before != self.source_after {
            self.blockers.push("the source changed while the harness ran".into());
        }
        let doubts = self.cleanup.doubts.iter();
        self.blockers.extend(doubts.map(|doubt| format!("clean-up is unconfirmed: {doubt}")));
        self.finished_at = Some(now());
        self.status = self.verdict();
    }

    fn source_is_stable(&self) -> bool {
        self.source_before.is_some() && self.source_before == self.source_after
    }

    /// The status that the rest of the receipt supports.
    pub(super) fn verdict(&self) -> Status {
        let is_complete = self.blockers.is_empty()
            && self.source_is_stable()
            && self.cleanup.stopped
            && self.build.is_some()
            && !self.cases.is_empty()
            && self.cases.len() == self.expected_cases;
        let was_silent = !self.telemetry.enabled && self.telemetry.connections == Some(0);
        if !is_complete {
            Status::Blocked
        } else if was_silent
            && self.cases.iter().all(|case| case.passed && case.problems.is_empty())
        {
            Status::Pass
        } else {
            Status::Fail
        }
    }
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
