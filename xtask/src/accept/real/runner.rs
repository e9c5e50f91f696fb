//! The form in which Open Design's evaluation runner drives the daemon, with Vela as the agent.
//!
//! Both programs are private, so this has met only stand-ins that follow their protocol:
//!
//! 1. `RUNNER --version` must print `[od-evals ][v]X.Y.Z` and equal the pin. `node` runs a runner
//!    that is a script.
//! 2. `vela whoami` must succeed. Vela alone gets the user's `HOME`, for its login.
//! 3. The daemon starts without a token, which the runner cannot send. Its agent `amr` is
//!    `vela agent run`, over ACP.
//! 4. `RUNNER node-job` runs on a copy of the dataset. A case passes if it `succeeded` on the
//!    expected route, agent and model, and its page passed. A case that is missing, extra, repeated
//!    or unfinished blocks the receipt, as do more passes than the daemon has passing Runs.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use duct::Expression;
use serde_json::json;

use super::{PROFILE, Program, dataset::Dataset, results};
use crate::{
    accept::{
        Deployment,
        client::{self, Client},
        daemon::{self, Environment},
        folder,
    },
    files,
};

pub(super) const AGENT: &str = "amr";
pub(super) const MODEL: &str = "deepseek-v4-flash";
pub(super) const ROUTE: &str = "od-next";
/// The time for the questions that come before the build.
const QUESTION_TIME: Duration = Duration::from_secs(120);

const LANE_VARIABLES: [(&str, &str); 3] = [
    ("VELA_PROFILE", PROFILE),
    ("OPEN_DESIGN_AMR_PROFILE", PROFILE),
    ("OD_NEXT_STRATEGY_ROLLOUT", "active"),
];

pub(super) struct Runner {
    runner: PathBuf,
    version: String,
    vela: PathBuf,
}

impl Runner {
    pub(super) fn new(runner: &Path, version: &str, vela: &Path) -> Result<Self> {
        let version = parse_version(version)
            .with_context(|| format!("--runner-version must be X.Y.Z, not {version:?}"))?;
        for program in [runner, vela] {
            ensure!(program.is_file(), "{} is not a file", program.display());
        }
        let (runner, vela) = (std::path::absolute(runner)?, std::path::absolute(vela)?);
        Ok(Self { runner, version: version.into(), vela })
    }

    pub(super) fn check_programs(&self, deployment: &mut Deployment<'_>) -> Result<()> {
        let supervisor = deployment.supervisor;
        let scratch = deployment.scratch;
        let inputs = deployment.receipt.real.as_mut().context("the lane has no inputs")?;
        let ask_version = |question: Expression, program: &Path| -> Result<Program> {
            let name = program.display();
            let output = supervisor.run(&question.stdout_capture().stderr_null());
            let output = output.with_context(|| format!("cannot run {name}"))?;
            ensure!(output.status.success(), "{name} --version failed ({})", output.status);
            let version = format!("{:.200}", String::from_utf8_lossy(&output.stdout).trim());
            Ok(Program { version, sha256: files::sha256(&files::read(program)?) })
        };

        supervisor.set_timeout(QUESTION_TIME);
        let question = self.runner_command(scratch, vec!["--version".into()])?;
        let runner = ask_version(question, &self.runner).context("RUNNER_VERSION_MISMATCH")?;
        let found = &inputs.runner.insert(runner).version;
        ensure!(
            parse_version(found) == Some(&self.version),
            "RUNNER_VERSION_MISMATCH: the runner says {found:?}, and the pin is {}",
            self.version
        );

        let mut environment = lane_environment(scratch)?;
        environment.insert("HOME", login_home()?.into());
        let vela = |word| duct::cmd!(&self.vela, word).dir(scratch).full_env(&environment);
        inputs.vela = Some(ask_version(vela("--version"), &self.vela)?);
        // Its answer is personal, so it is not even read.
        let login = supervisor.run(&vela("whoami").stdout_null().stderr_null())?;
        ensure!(
            login.status.success(),
            "AMR_AUTH_BLOCKED: `vela whoami` failed; log in to Vela with the profile `{PROFILE}`"
        );
        supervisor.clear_timeout();
        Ok(())
    }

    pub(super) fn run(&self, dataset: &Dataset, deployment: &mut Deployment<'_>) -> Result<()> {
        let vela = self.vela.to_str().context("Vela's path is not UTF-8")?;
        let home = login_home()?;
        let config = toml::toml! {
            [agents.amr]
            command = [vela, "agent", "run"]
            protocol = "acp"
            model = MODEL
            [agents.amr.env]
            HOME = home
        };
        let settings = daemon::Settings {
            environment: lane_variables().collect(),
            // The runner has no way to send a token.
            wants_token: false,
            ..daemon::Settings::new("daemon", config, AGENT)
        };
        deployment.with_daemon(settings, |deployment, client| {
            // What the runner did get done is worth keeping, however it ended.
            let job = self.run_job(dataset, deployment, client);
            let job = deployment.receipt.or_block(job);
            let results = deployment.folder.evidence("runner/results");
            results::collect(&results, dataset, deployment);
            let Some(failure) = job else { return Ok(()) };

            let run_count = keep_runs(deployment, client)?;
            let passed = deployment.receipt.cases.iter().filter(|case| case.passed).count();
            ensure!(
                run_count >= passed,
                "the runner reports {passed} passes, but {run_count} Runs passed this daemon's gate"
            );
            // A wrong case explains a failing runner. Nothing else does.
            match failure {
                Some(failure) if passed == deployment.receipt.cases.len() => bail!(failure),
                _ => Ok(()),
            }
        })
    }

    /// Runs the runner to its end, and says how it failed if it did.
    fn run_job(
        &self,
        dataset: &Dataset,
        deployment: &Deployment<'_>,
        client: &Client<'_>,
    ) -> Result<Option<String>> {
        let [rows, arm, results] = ["dataset.jsonl", "arm.json", "results"]
            .map(|name| deployment.folder.evidence("runner").join(name));
        files::write(&rows, &dataset.content)?;
        let arm_settings = json!({
            "id": "local-syntax-acceptance",
            "cli": AGENT,
            "model": MODEL,
            "strategyRoute": ROUTE,
            "keepDiscovery": true,
            "autoAnswerForms": false,
            "env": { "kind": "daemon", "url": client.url },
        });
        files::write(&arm, files::to_json(&arm_settings)?)?;
        std::fs::create_dir(&results)?;

        let mut arguments: Vec<OsString> = vec!["node-job".into()];
        for (flag, path) in [("--dataset", rows), ("--arm-file", arm), ("--out-dir", results)] {
            arguments.extend([flag.into(), path.into()]);
        }
        arguments.extend(["--concurrency".into(), "2".into()]);
        let (log, log_path) = deployment.folder.log("runner.log")?;
        let job = self.runner_command(deployment.scratch, arguments)?;
        let status = deployment.supervisor.run(&job.stderr_to_stdout().stdout_file(log))?.status;
        let failure = || format!("the runner failed ({status}): {}", folder::tail(&log_path));
        Ok((!status.success()).then(failure))
    }

    fn runner_command(&self, scratch: &Path, mut arguments: Vec<OsString>) -> Result<Expression> {
        let extension = self.runner.extension().unwrap_or_default();
        let command = if ["js", "mjs", "cjs"].iter().any(|known| extension == *known) {
            arguments.insert(0, self.runner.clone().into());
            duct::cmd("node", arguments)
        } else {
            duct::cmd(&self.runner, arguments)
        };
        Ok(command.dir(scratch).full_env(lane_environment(scratch)?))
    }
}

/// Keeps each Run that the runner made and that has ended, and counts those whose page passed.
fn keep_runs(deployment: &mut Deployment<'_>, client: &Client<'_>) -> Result<usize> {
    let mut passes = 0;
    for (run, number) in client.runs()?.into_iter().filter(client::has_ended).zip(1..) {
        let mut cases = deployment.receipt.cases.iter();
        let case = cases.find(|case| Some(&case.id) == run.case_id.as_ref());
        let case_status = case.and_then(|case| case.status);
        let evidence = deployment.folder.evidence(&format!("runs/{number:03}"));
        super::keep_run(deployment, client, &evidence, &client.terminal(&run.id)?, case_status)?;
        passes += usize::from(super::agent::problem(&run).is_none());
    }
    Ok(passes)
}

fn lane_variables() -> impl Iterator<Item = (&'static str, OsString)> {
    LANE_VARIABLES.into_iter().map(|(name, value)| (name, value.into()))
}

/// None of the caller's variables is passed on, so none can pick another profile, wallet or model.
fn lane_environment(scratch: &Path) -> Result<Environment> {
    let mut environment = daemon::isolated_environment(&scratch.join("runner-home"))?;
    environment.extend(lane_variables());
    Ok(environment)
}

/// Vela alone gets the caller's home, where its login is.
fn login_home() -> Result<String> {
    std::env::var("HOME").context("HOME is not set, so Vela cannot find its login")
}

/// The `X.Y.Z` of `[od-evals ][v]X.Y.Z`.
fn parse_version(text: &str) -> Option<&str> {
    let text = text.strip_prefix("od-evals ").unwrap_or(text);
    let version = text.strip_prefix('v').unwrap_or(text);
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (version.split('.').count() == 3 && version.split('.').all(is_number)).then_some(version)
}
