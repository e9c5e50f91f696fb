//! What a host and its worker say to each other: one JSON value a line, on a socket that is the
//! worker's standard output. Its standard input is left for the agent. Both sides are the same
//! binary, so nothing here is versioned.

use std::{
    collections::{BTreeMap, HashMap},
    ffi::OsString,
    time::Duration,
};

use pagegate_contract::{
    Content, Validation,
    api::{AgentOutput, DeliverableValidation, ErrorDetail},
    embed::{Answer, Input, Options, Verb, Verdict},
};
use pagegate_gate::Report;
use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};

use crate::{Agent, RunSettings, deliverable::Deliverable};

/// The host's first line. The worker's current folder is the project.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Run(Box<RunJob>),
    /// A check for the Agent tool. It has its own worker, because the Run's must outlive it.
    Check {
        gate: pagegate_gate::Settings,
        deliverable: Deliverable,
    },
    /// Answers each [`Order::Call`], for as long as the host keeps it.
    Calls {
        gate: pagegate_gate::Settings,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct RunJob {
    pub(crate) run_id: String,
    pub(crate) agent: Agent,
    pub(crate) message: Option<String>,
    pub(crate) entry_file: Option<OsString>,
    pub(crate) output_limit: Option<u64>,
    pub(crate) render: bool,
    pub(crate) takes_screenshot: bool,
    pub(crate) settings: RunSettings,
    /// `None` when the gate is switched off.
    pub(crate) gate: Option<pagegate_gate::Settings>,
}

impl RunJob {
    pub(crate) fn message(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }
}

/// The host's later lines. Their end means `Stop` to a worker.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    Stop,
    /// Asks for [`Message::Touched`] while the agent works.
    Locate,
    /// After [`Message::Settled`], asks for [`Message::Located`] and, if there is a page to judge,
    /// for [`Message::GateResult`].
    Gate,
    /// Asks for [`Message::Answered`].
    Call(Box<(Verb, Input, Options)>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    Output(AgentOutput),
    Touched(Deliverable),
    /// The agent's turn is over, so its timeout no longer applies.
    AgentEnded,
    Settled(AgentEnd),
    Located {
        entry: Option<OsString>,
        validation: DeliverableValidation,
        wrote_nothing: bool,
    },
    GateResult(Box<GateResult>),
    /// The error says which argument is wrong.
    Answered(Result<Box<Answered>, String>),
}

/// An [`Answer`] without the files that the host has already, which may be megabytes of JSON.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Answered {
    verdict: Verdict,
    files: BTreeMap<String, File>,
}

#[derive(Debug, Serialize, Deserialize)]
enum File {
    /// Its place among the input's files.
    Given(usize),
    Made(Content),
}

impl Answered {
    pub(crate) fn of(Answer { verdict, files, .. }: Answer, input: &Input) -> Self {
        let given: HashMap<_, _> = contents(input).map(Content::address).zip(0..).collect();
        let files = files.into_iter().map(|(name, content)| {
            (name, given.get(&content.address()).map_or(File::Made(content), |&at| File::Given(at)))
        });
        Self { verdict, files: files.collect() }
    }

    pub(crate) fn into_answer(self, input: &Input) -> Answer {
        let given: Vec<_> = contents(input).collect();
        let files = self.files.into_iter().map(|(name, file)| match file {
            File::Given(at) => (name, given[at].clone()),
            File::Made(content) => (name, content),
        });
        Answer::new(self.verdict, files.collect())
    }
}

fn contents(input: &Input) -> impl Iterator<Item = &Content> {
    input.html.iter().chain(input.files.iter().flat_map(BTreeMap::values))
}

/// A gate's report without the page's text, which stays in the worker.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GateResult {
    pub(crate) validation: Validation,
    /// Place and reason, if the page is not delivered.
    pub(crate) block: Option<String>,
    /// The report as a terminal shows it, if the job asked for that.
    pub(crate) rendered: Option<String>,
    pub(crate) screenshot: Option<Vec<u8>>,
    /// The end of the gate's work, by [`monotonic_now`].
    pub(crate) at: Duration,
}

impl GateResult {
    pub(crate) fn of(report: Report) -> Self {
        let at = monotonic_now();
        let (block, screenshot) = (report.block_message(), report.screenshot().map(<[u8]>::to_vec));
        Self { validation: report.validation, block, rendered: None, screenshot, at }
    }
}

/// How the agent and its processes ended.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct AgentEnd {
    pub(crate) exit_code: Option<i32>,
    pub(crate) failure: Option<ErrorDetail>,
    /// Whether every process is gone.
    pub(crate) quiescent: bool,
}

/// The system's monotonic clock. Unlike an `Instant`, it can be compared between processes.
pub(crate) fn monotonic_now() -> Duration {
    clock_gettime(ClockId::Monotonic).try_into().unwrap_or_default()
}

pub(crate) fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("the protocol's types have only string keys");
    line.push(b'\n');
    line
}
