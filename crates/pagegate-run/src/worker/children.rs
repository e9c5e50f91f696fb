//! The worker's children: the agent and, on Linux, every orphan that the agent leaves.

use std::{
    io,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Command, ExitStatus},
};

use rustix::process::{Pid, WaitOptions};
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::{RunSettings, processes::Family};

pub(super) struct Children {
    adopts_orphans: bool,
    exits: Signal,
    agent: Option<Pid>,
    agent_status: Option<ExitStatus>,
}

impl Children {
    pub(super) fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let adopts_orphans =
            rustix::process::set_child_subreaper(Some(rustix::process::getpid())).is_ok();
        #[cfg(not(target_os = "linux"))]
        let adopts_orphans = false;
        let exits = signal(SignalKind::child())?;
        Ok(Self { adopts_orphans, exits, agent: None, agent_status: None })
    }

    /// Starts the agent in a process group of its own, so that its `kill 0` spares the worker.
    pub(super) fn start(&mut self, command: &mut Command) -> io::Result<Child> {
        let child = command.process_group(0).spawn()?;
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
            self.exits.recv().await;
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
    pub(super) async fn settle(mut self, run_id: &str, settings: RunSettings) -> bool {
        let family = Family::of_worker(run_id, self.adopts_orphans);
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
