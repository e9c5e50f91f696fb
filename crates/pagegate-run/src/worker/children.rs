//! The worker's children: the agent and, on Linux, every orphan that the agent leaves.

use std::{
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::Path,
    process::{Child, Command, ExitStatus},
    time::Duration,
};

use rustix::process::{Pid, WaitOptions};
use tokio::signal::unix::{Signal, SignalKind, signal};

use super::confinement::Confinement;
use crate::{RunSettings, processes::Family};

/// Where orphans are not adopted, descendants are noted this often, while their parents live.
const CENSUS_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Children {
    adopts_orphans: bool,
    family: Family,
    confinement: Option<Confinement>,
    exits: Signal,
    agent: Option<Pid>,
    agent_status: Option<ExitStatus>,
}

impl Children {
    pub(super) fn new(run_id: &str) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let adopts_orphans =
            rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok();
        #[cfg(not(target_os = "linux"))]
        let adopts_orphans = false;
        let exits = signal(SignalKind::child())?;
        let family = Family::of_worker(run_id, adopts_orphans);
        Ok(Self {
            adopts_orphans,
            family,
            confinement: None,
            exits,
            agent: None,
            agent_status: None,
        })
    }

    /// Starts the agent in a process group of its own, so that its `kill 0` spares the worker.
    pub(super) fn start(
        &mut self,
        command: &mut Command,
        confined_to: Option<&Path>,
    ) -> io::Result<Child> {
        command.process_group(0);
        let child = match confined_to {
            Some(project) => {
                self.confinement.insert(Confinement::new()?).spawn(command, project)?
            }
            None => command.spawn()?,
        };
        self.agent = Some(Pid::from_child(&child));
        Ok(child)
    }

    /// Waits for the agent, and meanwhile reaps orphans so that no zombies pile up.
    pub(super) async fn agent_exit(&mut self) -> ExitStatus {
        loop {
            self.reap();
            if let Some(status) = self.agent_status {
                return status;
            }
            tokio::select! {
                _ = self.exits.recv() => {}
                () = tokio::time::sleep(CENSUS_INTERVAL), if !self.adopts_orphans => self.family.take_census(),
            }
        }
    }

    /// Reaps every child that has exited, and says whether any is left.
    fn reap(&mut self) -> bool {
        loop {
            match rustix::process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) => {
                    if self.agent.take_if(|agent| *agent == pid).is_some() {
                        self.agent_status = Some(ExitStatus::from_raw(status.as_raw()));
                    }
                }
                Err(rustix::io::Errno::CHILD) => return false,
                Ok(None) | Err(_) => return true,
            }
        }
    }

    /// Stops every descendant, and says whether all are gone. For a subreaper the kernel's "no
    /// children" proves that, and after a tidy agent no search is needed at all.
    pub(super) async fn settle(mut self, settings: RunSettings) -> bool {
        let family = std::mem::take(&mut self.family);
        let mut is_gone = move || {
            let has_children = self.reap();
            (has_children || self.adopts_orphans).then_some(!has_children)
        };
        is_gone() == Some(true)
            || tokio::task::spawn_blocking(move || family.settle(&settings, is_gone))
                .await
                .unwrap_or(false)
    }
}
