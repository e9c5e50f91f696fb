//! The replay lane: a stand-in agent supplies fixed files, and the real daemon does the rest.

pub(crate) mod agent;
mod judge;
mod manifest;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pagegate_contract::api::CreateRun;

use self::manifest::{Expected, Files, Fixture};
use super::{
    Deployment,
    client::Client,
    daemon, folder,
    receipt::{Case, Receipt},
};
use crate::files;

const DEFAULT_MANIFEST: &str = "fixtures/replay.manifest.json";
const AGENT: &str = "replay";

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "replay")]
pub(super) struct Args {
    /// The pages and their expected outcomes [default: fixtures/replay.manifest.json]
    #[arg(long, value_name = "FILE")]
    fixture_manifest: Option<PathBuf>,
    /// How often each fixture is run, from 1 to 10 [default: 3]
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,
}

pub(super) struct Plan {
    fixtures: Vec<Fixture>,
    limits: Option<toml::Table>,
    repeat: usize,
}

impl Args {
    pub(super) fn plan(&self, root: &Path, receipt: &mut Receipt) -> Result<Plan> {
        let repeat = self.repeat.unwrap_or(3);
        ensure!((1..=10).contains(&repeat), "--repeat must be from 1 to 10, not {repeat}");
        let path = self.fixture_manifest.clone().unwrap_or_else(|| root.join(DEFAULT_MANIFEST));
        let manifest = manifest::read(&path)?;
        receipt.manifest = Some(manifest.digest);
        receipt.fixtures = manifest.files;
        receipt.expected_cases = manifest.fixtures.len() * repeat;
        Ok(Plan { fixtures: manifest.fixtures, limits: manifest.limits, repeat })
    }
}

impl Plan {
    pub(super) fn run(&self, deployment: &mut Deployment<'_>) -> Result<()> {
        let harness = std::env::current_exe()?;
        let harness = harness.to_str().context("the harness's path is not UTF-8")?;
        // Whether a broken page is delivered is the daemon's setting, so `warn` needs its own.
        for (name, warns) in [("daemon", false), ("warning-daemon", true)] {
            let fixtures = self.fixtures.iter();
            let fixtures: Vec<_> = fixtures
                .filter(|fixture| (fixture.entry.action == Expected::Warn) == warns)
                .collect();
            if fixtures.is_empty() {
                continue;
            }
            let mut config = toml::toml! {
                [agents.replay]
                command = [harness, "stand-in-agent"]
            };
            config.extend(warns.then(|| ("on_broken".into(), "warn".into())));
            config.extend(self.limits.clone().map(|limits| ("limits".into(), limits.into())));
            let settings = daemon::Settings::new(name, config, AGENT);
            deployment.with_daemon(settings, |deployment, client| {
                for fixture in fixtures {
                    for repetition in 1..=self.repeat {
                        let id = format!("{}-{repetition}", fixture.entry.id);
                        replay(deployment, client, fixture, &id).context(id)?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// One Run of one fixture, in a project of its own.
fn replay(
    deployment: &mut Deployment<'_>,
    client: &Client<'_>,
    fixture: &Fixture,
    id: &str,
) -> Result<()> {
    let number = deployment.receipt.cases.len() + 1;
    let evidence = deployment.folder.case(number, id);
    save(&evidence.join("before"), &fixture.before)?;
    let project = format!("case-{number}");
    client.create_project(&project, &project)?;
    let run_agent = |names: Vec<&String>, fail| {
        let names = names.into_iter().cloned().collect();
        let order = agent::Order { folder: evidence.join("before"), names, fail };
        client.run(&CreateRun {
            project_id: project.clone(),
            agent_id: Some(AGENT.into()),
            message: serde_json::to_string(&order)?,
            ..CreateRun::default()
        })
    };

    // An agent that fails can put the untouched files in place, since the gate does not run then.
    let is_seed = |name: &&String| fixture.entry.is_untouched(name);
    let (seed, written): (Vec<_>, Vec<_>) = fixture.before.keys().partition(is_seed);
    if !seed.is_empty() {
        folder::save_run(&evidence.join("seed"), &run_agent(seed, true)?)?;
    }
    let terminal = run_agent(written, false)?;
    folder::save_run(&evidence, &terminal)?;

    let mut delivered = Files::new();
    for name in fixture.before.keys() {
        delivered.extend(client.file(&project, name)?.map(|content| (name.clone(), content)));
    }
    save(&evidence.join("after"), &delivered)?;

    let case = Case::of_run(id, &terminal, judge::problems(fixture, &terminal, &delivered));
    deployment.receipt.add_case(case, deployment.folder.relative(&evidence));
    deployment.receipt.telemetry.records.push(terminal.record);
    deployment.supervisor.check()
}

fn save(folder: &Path, files: &Files) -> Result<()> {
    files.iter().try_for_each(|(name, content)| files::write(&folder.join(name), content))
}
