//! The real lane: a real agent writes pages from a dataset's prompts. Either the harness sends
//! each row to a configured agent, or an outside runner drives the daemon.

mod agent;
mod dataset;
mod results;
mod runner;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pagegate_contract::{RunStatus, record::CaseStatus};
use serde::{Deserialize, Serialize};

use self::{agent::Agent, dataset::Dataset, runner::Runner};
use super::{
    Deployment,
    client::{Client, Terminal},
    folder,
    receipt::Receipt,
};
use crate::files::{self, FileDigest};

/// The only account profile that the lane may spend from.
const PROFILE: &str = "test";

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "real")]
pub(super) struct Args {
    /// JSON lines, each with a unique `eval_id` and a `prompt`.
    #[arg(long, value_name = "FILE")]
    dataset: Option<PathBuf>,
    /// The dataset's hash.
    #[arg(long, value_name = "HEX")]
    sha256: Option<String>,
    /// The dataset's number of rows.
    #[arg(long, value_name = "N")]
    expected_rows: Option<usize>,
    /// The account profile. Any but `test` is refused.
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Send each row to this agent of --config.
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The pagegate.toml that defines --agent.
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Let this evaluation runner drive the daemon instead.
    #[arg(long, value_name = "FILE")]
    runner: Option<PathBuf>,
    /// The version that the runner must have, as X.Y.Z.
    #[arg(long, value_name = "VERSION")]
    runner_version: Option<String>,
    /// The Vela program, which is the runner's agent.
    #[arg(long, value_name = "FILE")]
    vela: Option<PathBuf>,
}

/// What the receipt says of the lane's inputs.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Inputs {
    pub(super) dataset: FileDigest,
    profile: String,
    agent: String,
    /// Only its hash, since it may hold keys.
    config: Option<FileDigest>,
    runner: Option<Program>,
    vela: Option<Program>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Program {
    version: String,
    sha256: String,
}

pub(super) struct Plan {
    dataset: Dataset,
    form: Form,
}

enum Form {
    Agent(Agent),
    Runner(Runner),
}

impl Args {
    pub(super) fn plan(&self, receipt: &mut Receipt) -> Result<Plan> {
        let profile = self.profile.as_deref().context("the real lane needs --profile test")?;
        ensure!(profile == PROFILE, "only the profile `{PROFILE}` is allowed, not `{profile}`");
        let dataset = Dataset::read(
            self.dataset.as_deref().context("the real lane needs --dataset")?,
            self.sha256.as_deref().context("the real lane needs --sha256")?,
            self.expected_rows.context("the real lane needs --expected-rows")?,
        )?;
        let form = match (&self.agent, &self.config, &self.runner, &self.runner_version, &self.vela)
        {
            (Some(name), Some(config), None, None, None) => Form::Agent(Agent::read(name, config)?),
            (None, None, Some(runner), Some(version), Some(vela)) => {
                Form::Runner(Runner::new(runner, version, vela)?)
            }
            _ => bail!(
                "the real lane needs either --agent and --config, \
                 or --runner, --runner-version and --vela"
            ),
        };
        let (agent, config) = match &form {
            Form::Agent(agent) => (agent.name.clone(), Some(agent.config_digest.clone())),
            Form::Runner(_) => (runner::AGENT.into(), None),
        };
        receipt.expected_cases = dataset.rows.len();
        receipt.real = Some(Inputs {
            dataset: dataset.digest.clone(),
            profile: profile.into(),
            agent,
            config,
            runner: None,
            vela: None,
        });
        Ok(Plan { dataset, form })
    }
}

impl Plan {
    pub(super) fn check_programs(&self, deployment: &mut Deployment<'_>) -> Result<()> {
        match &self.form {
            Form::Agent(_) => Ok(()),
            Form::Runner(runner) => runner.check_programs(deployment),
        }
    }

    pub(super) fn run(&self, deployment: &mut Deployment<'_>) -> Result<()> {
        match &self.form {
            Form::Agent(agent) => agent.run(&self.dataset, deployment),
            Form::Runner(runner) => runner.run(&self.dataset, deployment),
        }
    }
}

/// Keeps a Run's JSON and its page, and notes its record with the status of its case.
fn keep_run(
    deployment: &mut Deployment<'_>,
    client: &Client<'_>,
    evidence: &Path,
    terminal: &Terminal,
    case_status: Option<RunStatus>,
) -> Result<()> {
    folder::save_run(evidence, terminal)?;
    if let Some(entry) = &terminal.run.deliverable_entry_file
        && let Some(page) = client.file(&terminal.run.project_id, entry)?
    {
        let name = Path::new(entry).file_name().context("the Run's entry has no name")?;
        files::write(&evidence.join("after").join(name), page)?;
    }
    let mut record = terminal.record.clone();
    record.case_status = case_status.map(|status| match status {
        RunStatus::Succeeded => CaseStatus::Succeeded,
        RunStatus::Canceled => CaseStatus::Canceled,
        _ => CaseStatus::Failed,
    });
    // A case that did not succeed has no recovery in any of its Runs.
    if let Some(syntax) = &mut record.deliverable_syntax
        && record.case_status.is_some_and(|status| status != CaseStatus::Succeeded)
    {
        syntax.recovered_delivery_count = syntax.recovered_delivery_count.and(Some(0));
    }
    deployment.receipt.telemetry.records.push(record);
    Ok(())
}
