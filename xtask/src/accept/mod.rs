//! `accept`: builds the source, deploys the build in isolation, uses it over HTTP and writes a
//! receipt.
//!
//! A wrong outcome is a failed case. Any error means that the lane could not run, and blocks the
//! receipt. Whatever happens, the processes are stopped and the receipt is written.

mod build;
mod client;
mod daemon;
mod folder;
mod listener;
mod real;
mod receipt;
mod replay;
mod supervisor;
pub(crate) mod verify;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Result, ensure};

pub(crate) use self::replay::agent as stand_in_agent;
use self::{
    daemon::Daemon,
    folder::ReceiptFolder,
    listener::Listener,
    receipt::{Mode, Receipt, Status},
    supervisor::Supervisor,
};
use crate::{source::Identity, workspace};

/// Build the source, deploy it in isolation, make Runs over HTTP and write a receipt.
///
/// Exits 0 for PASS, 1 for FAIL (an outcome was wrong) and 2 for BLOCKED (nothing was shown).
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    /// The receipt's folder [default: a new one under target/accept]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The time for all Runs together [default: 10 minutes for replay, 2 hours for real]
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    /// A control that must end in FAIL: it shows that the listener hears telemetry.
    #[arg(long)]
    leave_telemetry_on: bool,
    #[command(flatten)]
    build: build::Args,
    #[command(flatten, next_help_heading = "Replay lane")]
    replay: replay::Args,
    #[command(flatten, next_help_heading = "Real lane")]
    real: real::Args,
}

/// A lane whose inputs are read and found in order.
enum Lane {
    Replay(replay::Plan),
    Real(real::Plan),
}

/// What a lane works with.
struct Deployment<'a> {
    supervisor: &'a Supervisor,
    folder: &'a ReceiptFolder,
    receipt: &'a mut Receipt,
    listener: &'a Listener,
    /// Holds each daemon's home and data, and is removed at the end.
    scratch: &'a Path,
    /// A private copy, which no later build can replace.
    binary: PathBuf,
    leave_telemetry_on: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let supervisor = Supervisor::new()?;
        let folder = ReceiptFolder::open(self.out.as_deref(), &root)?;
        let mut receipt = Receipt::begin(self.mode)?;
        // This stands if the harness is killed outright.
        let mut unfinished = receipt.clone();
        unfinished.blockers.push("the harness did not finish".into());
        unfinished.cleanup.stopped = false;
        folder.seal(&mut unfinished)?;

        let lane = self.plan(&root, &mut receipt);
        receipt.source_before = receipt.or_block(Identity::take(&root, &folder.outputs()));
        if let Some(lane) = receipt.or_block(lane) {
            let deployed = self.deploy(&lane, &root, &supervisor, &folder, &mut receipt);
            receipt.or_block(deployed);
        }
        receipt.source_after = receipt.or_block(Identity::take(&root, &folder.outputs()));
        receipt.or_block(supervisor.check_signals());

        receipt.conclude();
        folder.seal(&mut receipt)?;
        let _ =
            writeln!(io::stdout(), "{}Receipt: {}", receipt.to_text(), folder.report().display());
        Ok(ExitCode::from(match receipt.status {
            Status::Pass => 0,
            Status::Fail => 1,
            Status::Blocked => 2,
        }))
    }

    /// Starts no program.
    fn plan(&self, root: &Path, receipt: &mut Receipt) -> Result<Lane> {
        ensure!(self.timeout_ms != Some(0), "--timeout-ms must be at least 1");
        match self.mode {
            Mode::Replay => {
                ensure!(self.real == Default::default(), "the real lane's flags need --mode real");
                self.replay.plan(root, receipt).map(Lane::Replay)
            }
            Mode::Real => {
                ensure!(
                    self.replay == Default::default(),
                    "--fixture-manifest and --repeat are not for --mode real"
                );
                self.real.plan(receipt).map(Lane::Real)
            }
        }
    }

    fn deploy(
        &self,
        lane: &Lane,
        root: &Path,
        supervisor: &Supervisor,
        folder: &ReceiptFolder,
        receipt: &mut Receipt,
    ) -> Result<()> {
        let scratch = tempfile::Builder::new().prefix("pagegate-accept-").tempdir()?;
        let listener = Listener::start()?;
        let mut deployment = Deployment {
            supervisor,
            folder,
            receipt,
            listener: &listener,
            scratch: scratch.path(),
            binary: scratch.path().join("pagegate"),
            leave_telemetry_on: self.leave_telemetry_on,
        };
        let result = self.run_lane(lane, root, &mut deployment);
        supervisor.sweep(&mut receipt.cleanup);
        receipt.telemetry.enabled = self.leave_telemetry_on;
        receipt.telemetry.endpoint = Some(listener.url.clone());
        receipt.telemetry.connections = receipt.or_block(listener.finish());
        result
    }

    fn run_lane(&self, lane: &Lane, root: &Path, deployment: &mut Deployment<'_>) -> Result<()> {
        if let Lane::Real(plan) = lane {
            // A wrong runner or a missing login should not cost a build.
            plan.check_programs(deployment)?;
        }
        let build = self.build.provide(root, deployment)?;
        deployment.receipt.build = Some(build.clone());

        let default_minutes = if self.mode == Mode::Replay { 10 } else { 120 };
        let timeout = Duration::from_millis(self.timeout_ms.unwrap_or(default_minutes * 60_000));
        deployment.supervisor.set_timeout(timeout);
        match lane {
            Lane::Replay(plan) => plan.run(deployment)?,
            Lane::Real(plan) => plan.run(deployment)?,
        }
        build.confirm_unchanged(&deployment.binary)
    }
}

impl Deployment<'_> {
    /// Does `work` against a new daemon, and stops it whether or not the work succeeded.
    fn with_daemon(
        &mut self,
        settings: daemon::Settings,
        work: impl FnOnce(&mut Self, &client::Client<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut daemon = Daemon::start(self, settings)?;
        let result = daemon.connect(self).and_then(|client| work(self, &client));
        daemon.stop(self);
        result
    }
}

/// Shows progress. A closed pipe or terminal must not cost the clean-up or the receipt.
fn tell(progress: &str) {
    let _ = writeln!(io::stderr(), "{progress}");
}
