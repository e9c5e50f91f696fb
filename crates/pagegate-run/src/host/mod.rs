//! The host's side of a Run.

mod calls;
mod control;
mod end;
mod gating;
mod link;
mod turn;
mod watching;

use std::{
    env,
    io::{self, IsTerminal},
    num::NonZero,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Mutex,
    thread,
};

pub use control::{Control, Controls, Stop, control, termination};
pub use end::{RunEnd, epoch_millis, new_run};
pub use gating::remove_temporaries;
use link::Worker;
use pagegate_contract::api::{
    AgentOutput, DAEMON_URL_VARIABLE, ErrorCode, FINALIZER_VARIABLE, TOOL_TOKEN_VARIABLE,
};
use tokio::{process::Command, sync::Semaphore};
pub use watching::end_lost_watch;
use watching::{begin_watch, end_watch};

use crate::{
    Agent, RunSettings,
    processes::{self, Family},
    protocol::{AgentEnd, Job, RunJob},
};

/// Makes Runs under one policy. The policy is fixed here, so nothing that an agent writes can
/// change it.
///
/// Workers are the current executable with the one argument `worker`, for which it must call
/// [`worker::main`](crate::worker::main).
#[derive(Debug)]
pub struct Runner {
    program: PathBuf,
    settings: RunSettings,
    gate: pagegate_gate::Settings,
    gate_is_on: bool,
    /// The file that all this came from.
    config: Option<PathBuf>,
    secret_variables: &'static [&'static str],
    /// A repair has one second of wall time, which hundreds of gates at once would spend waiting
    /// for a core. This also bounds their memory.
    gate_slots: Semaphore,
    /// Those that wait for a call. There are no more than slots.
    idle_workers: Mutex<Vec<Worker>>,
}

pub struct RunRequest<'a> {
    pub run_id: &'a str,
    pub folder: &'a Path,
    /// From [`entry_path`](crate::entry_path).
    pub entry_file: Option<&'a Path>,
    pub agent: &'a Agent,
    /// With none, the agent reads this process's standard input, unless that is a terminal.
    pub message: Option<String>,
    /// Further variables for the agent.
    pub env: Vec<(&'static str, String)>,
    /// The most bytes of the agent's output to pass on.
    pub output_limit: Option<u64>,
    /// Whether [`RunEnd::rendered`] is wanted.
    pub render: bool,
    /// Whether [`RunEnd::screenshot`] is wanted.
    pub takes_screenshot: bool,
}

#[derive(Debug)]
pub enum Progress {
    Output(AgentOutput),
    AgentEnded,
    Gating,
}

impl Runner {
    /// No agent inherits a variable named in `secret_variables`.
    pub fn new(
        settings: RunSettings,
        gate: pagegate_gate::Settings,
        config: Option<PathBuf>,
        secret_variables: &'static [&'static str],
    ) -> io::Result<Self> {
        // This name keeps meaning the running program after an upgrade has replaced its file.
        let program = match cfg!(target_os = "linux") {
            true => PathBuf::from("/proc/self/exe"),
            false => env::current_exe()?,
        };
        let switch = env::var(FINALIZER_VARIABLE).unwrap_or_default().trim().to_ascii_lowercase();
        let gate_is_on = !matches!(&*switch, "off" | "0" | "false" | "no");
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let gate_slots = Semaphore::new(2 * cores);
        Ok(Self {
            program,
            settings,
            gate,
            gate_is_on,
            config,
            secret_variables,
            gate_slots,
            idle_workers: Mutex::default(),
        })
    }

    pub fn gate_is_on(&self) -> bool {
        self.gate_is_on
    }

    /// Makes one Run. While `progress` is busy, the agent's output waits in its pipes.
    pub async fn run<F: Future<Output = ()>>(
        &self,
        request: RunRequest<'_>,
        controls: Controls,
        progress: impl FnMut(Progress) -> F,
    ) -> RunEnd {
        if let Some(reason) = controls.stop.reason() {
            return RunEnd::stopped(reason);
        }
        let (run_id, folder) = (request.run_id.to_owned(), request.folder.to_owned());
        let longest = request.agent.timeout.0.saturating_add(self.settings.settling_limit());
        let watch = match begin_watch(run_id, folder, self.config.clone(), longest).await {
            Ok(watch) => watch,
            Err(error) => return RunEnd::failed(ErrorCode::InternalError, error.to_string()),
        };
        let end = self.run_worker(request, controls, progress).await;
        RunEnd { changes: end_watch(watch).await, ..end }
    }

    async fn run_worker<F: Future<Output = ()>>(
        &self,
        request: RunRequest<'_>,
        mut controls: Controls,
        mut progress: impl FnMut(Progress) -> F,
    ) -> RunEnd {
        let mut command = self.worker_command(request.folder);
        command.envs(request.env).envs([processes::mark(request.run_id)]);
        let shares_input = request.message.is_none() && !io::stdin().is_terminal();
        let input = if shares_input { Stdio::inherit() } else { Stdio::null() };
        let mut worker = match Worker::start(command, input) {
            Ok(worker) => worker,
            Err(error) => {
                let folder = request.folder.display();
                let message = format!("cannot start the Run's worker in {folder}: {error}");
                return RunEnd::failed(ErrorCode::InternalError, message);
            }
        };
        let job = RunJob {
            run_id: request.run_id.to_owned(),
            agent: request.agent.clone(),
            message: request.message.map(|it| request.agent.as_text(&it).into_owned()),
            entry_file: request.entry_file.map(Into::into),
            output_limit: request.output_limit,
            render: request.render,
            takes_screenshot: request.takes_screenshot,
            settings: self.settings,
            gate: self.gate_is_on.then(|| self.gate.clone()),
        };
        worker.send(&Job::Run(Box::new(job))).await;

        let (ending, cut_short) =
            self.follow_agent(&mut worker, request.agent, &mut controls, &mut progress).await;
        let Controls { mut stop, questions } = controls;
        drop(questions);
        let end = match (ending, cut_short) {
            (None, cut_short) => {
                worker.kill(&self.settings).await;
                let gone = self.stop_leftovers(vec![request.run_id.to_owned()]).await;
                let died = RunEnd::failed(ErrorCode::AgentExecutionFailed, "the Run's worker died");
                cut_short.unwrap_or(died).noting_survivors(gone)
            }
            (Some(ending), Some(end)) => end.noting_survivors(ending.quiescent),
            (Some(AgentEnd { exit_code, failure: failure @ Some(_), quiescent }), None) => {
                RunEnd { exit_code, failure, ..RunEnd::default() }.noting_survivors(quiescent)
            }
            (Some(AgentEnd { exit_code, quiescent, .. }), None) => {
                let end = tokio::select! {
                    biased;
                    reason = stop.wait() => RunEnd::stopped(reason),
                    slot = self.gate_slots.acquire() => {
                        progress(Progress::Gating).await;
                        let end = self.deliver(&mut worker, quiescent, request.folder, &mut stop).await;
                        drop(slot);
                        end
                    }
                };
                RunEnd { exit_code, ..end }
            }
        };
        worker.finish(&self.settings).await;
        end
    }

    /// Stops whatever is left of Runs that have lost their worker or their host, and says whether
    /// all of it is gone.
    pub async fn stop_leftovers(&self, run_ids: Vec<String>) -> bool {
        let (family, settings) =
            (Family::marked(run_ids.iter().map(String::as_str)), self.settings);
        tokio::task::spawn_blocking(move || family.settle(&settings, || None))
            .await
            .unwrap_or(false)
    }

    fn worker_command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg0("pagegate").arg("worker").current_dir(folder);
        for name in self.secret_variables.iter().chain(&[DAEMON_URL_VARIABLE, TOOL_TOKEN_VARIABLE])
        {
            command.env_remove(name);
        }
        command
    }
}
