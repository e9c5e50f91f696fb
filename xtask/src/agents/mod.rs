//! `cargo xtask agents`: real agent programs, started by the daemon from its presets, against a
//! scripted model, and then with pagegate's hooks. It shows that the presets and the hooks work, and
//! says nothing about any real model.

mod hooks;
mod model;
mod programs;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use pagegate_contract::{
    RunStatus,
    api::{CreateProject, CreateRun, Listening, Run, RunCreated},
};
use rustix::process::{Pid, Signal, kill_process};
use xshell::{Shell, cmd};

use self::{model::Model, programs::Program};
use crate::{cargo, workspace};

const WORKING: &str = "<!doctype html>\n<script>\nlet state = 'ready';\n</script>\n";
const REPAIRABLE: &str = "<!doctype html>\n<script>\nlet state = 'ready\";\n</script>\n";
const HOPELESS: &str = "<!doctype html>\n<script>\nlet state = ;\n</script>\n";

/// Run real agent programs from npm through the daemon, against a scripted model (Linux).
///
/// Needs npm, unshare and ip, and downloads about 1 GB. The agents get an empty home, a cleared
/// environment and a network that has only loopback.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The agents to run; aider is not from npm, and must be on the PATH.
    #[arg(value_enum, default_values = ["codex", "gemini", "opencode", "claude"])]
    programs: Vec<Program>,
    /// Where the programs are installed, and each Run's events are kept.
    #[arg(long, value_name = "DIR", default_value = "target/agents")]
    dir: PathBuf,
    /// Set for the second half of the task, which runs in the network namespace.
    #[arg(long, hide = true)]
    isolated_with: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let dir = std::path::absolute(&self.dir)?;
        let passed = match &self.isolated_with {
            None => self.prepare_and_isolate(&dir)?,
            Some(pagegate) => self.run_agents(pagegate, &dir)?,
        };
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn prepare_and_isolate(&self, dir: &Path) -> Result<bool> {
        ensure!(cfg!(target_os = "linux"), "isolating the agents needs Linux's network namespaces");
        let (shell, this) = (Shell::new()?, env::current_exe()?);
        shell.create_dir(dir)?;
        let packages: Vec<_> = self.programs.iter().filter_map(|it| it.package()).collect();
        if !packages.is_empty() {
            cmd!(
                shell,
                "npm install --prefix {dir} --ignore-scripts --no-audit --no-fund {packages...}"
            )
            .run()?;
        }
        let pagegate = cargo::build(&workspace::root()?, &["build", "-p", "pagegate"], "pagegate")?;

        let script = "PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec \"$@\"";
        let arguments = env::args_os().skip(1);
        let second_half = cmd!(
            shell,
            "unshare --map-root-user --net sh -c {script} sh {this} {arguments...} --isolated-with {pagegate}"
        );
        Ok(std::process::Command::from(second_half)
            .status()
            .context("cannot run unshare")?
            .success())
    }

    fn run_agents(&self, pagegate: &Path, dir: &Path) -> Result<bool> {
        let (shell, model) = (Shell::new()?, Model::start()?);
        let evidence = dir.join("last-run");
        shell.remove_path(&evidence)?;
        // Away from the checkout, where an agent would find a repository and its instructions.
        let scratch = tempfile::tempdir()?;
        let home = scratch.path().join("home");
        let mut agents = toml::Table::new();
        for program in &self.programs {
            agents.insert(program.name(), program.set_up(&shell, &home, &model.url)?.into());
        }
        let config = toml::toml! { agents = agents };
        shell.write_file(scratch.path().join("pagegate.toml"), config.to_string())?;

        let environment = [("HOME", home.into()), ("PATH", programs::search_path(dir)?)];
        let serve =
            duct::cmd!(pagegate, "serve", "--no-token", "--port", "0", "--data-dir", "data");
        shell.create_dir(&evidence)?;
        let serve = serve.dir(scratch.path()).full_env(environment);
        let daemon = serve.stderr_path(evidence.join("daemon.log")).reader()?;

        let mut line = String::new();
        BufReader::new(&daemon).read_line(&mut line).context("the daemon did not start")?;
        let lane = Lane { url: serde_json::from_str::<Listening>(&line)?.url, model, evidence };
        let failures =
            self.programs.iter().map(|program| lane.try_program(*program)).sum::<usize>();

        for pid in daemon.pids().into_iter().filter_map(|pid| Pid::from_raw(pid as i32)) {
            kill_process(pid, Signal::TERM)?;
        }
        std::io::read_to_string(daemon).context("the daemon did not stop in order")?;
        println!("Each Run's events are in {}.", lane.evidence.display());
        let (pagegate, path) = (pagegate.to_owned(), programs::search_path(dir)?);
        let hooked = hooks::Lane { pagegate, path, model: lane.model, evidence: lane.evidence };
        let failures =
            failures + self.programs.iter().map(|it| hooked.try_program(*it)).sum::<usize>();
        Ok(failures == 0)
    }
}

/// Prints how a case went, and gives the number of failures: 0 or 1.
fn announce(case: &str, outcome: Result<()>) -> usize {
    match &outcome {
        Ok(()) => println!("PASS {case}"),
        Err(error) => println!("FAIL {case}: {error:#}"),
    }
    outcome.is_err().into()
}

struct Lane {
    url: String,
    model: Model,
    evidence: PathBuf,
}

impl Lane {
    /// Has the agent write a page that can be repaired and one that cannot, after messages that it
    /// must not take for a flag or a command. Counts the failures.
    fn try_program(&self, program: Program) -> usize {
        let cases = [
            ("repaired", "--help me: write the page", REPAIRABLE, RunStatus::Succeeded, WORKING),
            ("blocked", "/help me: write the page", HOPELESS, RunStatus::Failed, HOPELESS),
            ("shell-mark", "!touch the page", WORKING, RunStatus::Succeeded, WORKING),
        ];
        let outcomes = cases.map(|(name, message, page, status, delivered)| {
            let case = format!("{}-{name}", program.name());
            self.model.will_write(page);
            announce(&case, self.try_case(&case, program, message, (status, delivered)))
        });
        let is_aider = matches!(program, Program::Aider);
        let escape = is_aider.then(|| announce("aider-confined", self.try_escape()));
        outcomes.into_iter().chain(escape).sum()
    }

    fn try_case(
        &self,
        case: &str,
        program: Program,
        message: &str,
        expected: (RunStatus, &str),
    ) -> Result<()> {
        let run = self.run(case, program, message)?;
        let ending = format!("the Run {}: {}", run.status, run.error.unwrap_or_default());
        ensure!(run.deliverable_syntax_validation.is_some(), "no page reached the gate; {ending}");
        ensure!(self.model.has_heard(message), "the message never reached the model");
        let delivered = self.get(&format!("projects/{case}/raw/index.html"))?;
        ensure!((run.status, &*delivered) == expected, "{ending}; the page is {delivered:?}");
        Ok(())
    }

    /// The model names a page of an earlier case's project.
    fn try_escape(&self) -> Result<()> {
        self.model.will_write(HOPELESS);
        self.model.will_name("../aider-repaired/index.html");
        self.run("aider-confined", Program::Aider, "Write the page")?;
        let events = fs::read_to_string(self.evidence.join("aider-confined.events"))?;
        ensure!(events.contains("Unable to write file"), "aider was not refused the file");
        let sibling = self.get("projects/aider-repaired/raw/index.html")?;
        ensure!(sibling == WORKING, "aider changed another project");
        Ok(())
    }

    fn run(&self, case: &str, program: Program, message: &str) -> Result<Run> {
        let post = |path: &str| client().post(format!("{}/api/{path}", self.url));
        post("projects").send_json(CreateProject {
            id: case.into(),
            name: case.into(),
            metadata: None,
        })?;
        let request = CreateRun {
            project_id: case.into(),
            agent_id: Some(program.name()),
            message: message.into(),
            ..CreateRun::default()
        };
        let RunCreated { run_id, .. } = post("runs").send_json(request)?.body_mut().read_json()?;
        let events = self.get(&format!("runs/{run_id}/events"))?;
        fs::write(self.evidence.join(format!("{case}.events")), events)?;
        Ok(serde_json::from_str(&self.get(&format!("runs/{run_id}"))?)?)
    }

    fn get(&self, path: &str) -> Result<String> {
        Ok(client().get(format!("{}/api/{path}", self.url)).call()?.body_mut().read_to_string()?)
    }
}

fn client() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().new_agent()
}
