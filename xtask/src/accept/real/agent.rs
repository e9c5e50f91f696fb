//! The form that anyone can run: the harness makes one Run for each row, with a configured agent.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use pagegate_contract::{
    CheckStatus, RunStatus,
    api::{CreateRun, ErrorCode, Run},
};

use super::dataset::{Dataset, Row};
use crate::{
    accept::{Deployment, client::Client, daemon, receipt::Case},
    files::{self, FileDigest},
};

/// What is taken from the caller's config besides the agent. Telemetry and `on_broken` are not.
const KEPT_TABLES: [&str; 2] = ["limits", "run"];

pub(super) struct Agent {
    pub(super) name: String,
    pub(super) config_digest: FileDigest,
    config: toml::Table,
}

impl Agent {
    pub(super) fn read(name: &str, path: &Path) -> Result<Self> {
        let content = files::read(path)?;
        let text = files::text(path, &content)?;
        // The parser's own message quotes the line, which may hold a key.
        let mut config = text.parse::<toml::Table>().map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].split('\n').count();
            anyhow!("{}, line {line}: {}", path.display(), error.message())
        })?;
        let agent = config.get("agents").and_then(|agents| agents.get(name)).cloned();
        let mut agent =
            agent.with_context(|| format!("{} has no [agents.{name}]", path.display()))?;

        // The daemon's config lies elsewhere, so a program beside this one needs its whole path.
        if let Some(program) = agent.get_mut("command").and_then(|command| command.get_mut(0))
            && let Some(relative) = program.as_str().filter(|program| program.contains('/'))
        {
            let whole = std::path::absolute(path.with_file_name("").join(relative))?;
            *program = whole.to_str().context("the agent's path is not UTF-8")?.into();
        }
        config.retain(|key, _| KEPT_TABLES.contains(&key));
        config.insert("agents".into(), toml::Table::from_iter([(name.into(), agent)]).into());
        Ok(Self { name: name.into(), config_digest: FileDigest::by_name(path, &content), config })
    }

    pub(super) fn run(&self, dataset: &Dataset, deployment: &mut Deployment<'_>) -> Result<()> {
        let settings = daemon::Settings::new("daemon", self.config.clone(), &self.name);
        deployment.with_daemon(settings, |deployment, client| {
            let send = |row: &Row| self.send(row, deployment, client).context(row.eval_id.clone());
            dataset.rows.iter().try_for_each(send)
        })
    }

    fn send(&self, row: &Row, deployment: &mut Deployment<'_>, client: &Client<'_>) -> Result<()> {
        let number = deployment.receipt.cases.len() + 1;
        let project = format!("case-{number}");
        client.create_project(&project, &project)?;
        let terminal = client.run(&CreateRun {
            project_id: project,
            agent_id: Some(self.name.clone()),
            message: row.prompt.clone(),
            case_id: Some(row.eval_id.clone()),
            ..CreateRun::default()
        })?;
        let run = &terminal.run;
        let evidence = deployment.folder.case(number, &row.eval_id);
        super::keep_run(deployment, client, &evidence, &terminal, Some(run.status))?;
        ensure!(
            run.error_code != Some(ErrorCode::AgentUnavailable),
            "the agent could not be started: {}",
            run.error.as_deref().unwrap_or_default()
        );
        let case = Case::of_run(&row.eval_id, &terminal, problem(run).into_iter().collect());
        deployment.receipt.add_case(case, deployment.folder.relative(&evidence));
        deployment.supervisor.check()
    }
}

/// A case passes when its Run delivered a page that passed the check.
pub(super) fn problem(run: &Run) -> Option<String> {
    let verdict = run.deliverable_syntax_validation.as_ref().map(|check| check.result.status);
    match (run.status, verdict) {
        (RunStatus::Succeeded, Some(CheckStatus::Pass)) => None,
        (RunStatus::Succeeded, Some(verdict)) => Some(format!("the check is {verdict}")),
        (RunStatus::Succeeded, None) => Some("the agent wrote no page for the gate".into()),
        (status, _) => Some(format!("the Run {status}: {}", run.error.as_deref().unwrap_or("-"))),
    }
}
