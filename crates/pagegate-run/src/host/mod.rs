//! The host's side of a Run.

mod control;
mod link;
mod outcome;

use std::{
    collections::VecDeque,
    env, io,
    num::NonZero,
    path::{Path, PathBuf},
    thread,
};

pub use control::{Control, Controls, Stop, control, termination};
use link::Worker;
pub use outcome::{Outcome, epoch_millis, new_run};
use pagegate_contract::{
    CheckReason, CheckResult, CheckStatus,
    api::{
        AgentOutput, DAEMON_URL_VARIABLE, DeliverableValidation, ErrorCode, FINALIZER_VARIABLE,
        TOOL_TOKEN_VARIABLE,
    },
};
use pagegate_gate::Gate;
use tokio::{
    process::Command,
    sync::Semaphore,
    time::{Instant, sleep_until},
};

use crate::{
    Agent, RunSettings,
    processes::{self, Family},
    protocol::{Ending, Job, Message, Order, RunJob, Verdict},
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
    secret_variables: &'static [&'static str],
    /// A repair has one second of wall time, which hundreds of gates at once would spend waiting
    /// for a core. This also bounds their memory.
    gate_slots: Semaphore,
}

pub struct RunRequest<'a> {
    pub run_id: &'a str,
    pub folder: &'a Path,
    /// From [`entry_path`](crate::entry_path).
    pub entry_file: Option<&'a Path>,
    pub agent: &'a Agent,
    pub message: String,
    /// Further variables for the agent.
    pub env: Vec<(&'static str, String)>,
    /// The most bytes of the agent's output to pass on.
    pub output_limit: Option<u64>,
    /// Whether [`Outcome::rendered`] is wanted.
    pub render: bool,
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
        Ok(Self { program, settings, gate, gate_is_on, secret_variables, gate_slots })
    }

    pub fn gate_is_on(&self) -> bool {
        self.gate_is_on
    }

    /// Makes one Run. While `progress` is busy, the agent's output waits in its pipes.
    pub async fn run<F: Future<Output = ()>>(
        &self,
        request: RunRequest<'_>,
        mut controls: Controls,
        mut progress: impl FnMut(Progress) -> F,
    ) -> Outcome {
        if let Some(reason) = controls.stop.reason() {
            return Outcome::stopped(reason);
        }
        let mut command = self.worker_command(request.folder);
        command.envs(request.env).envs([processes::mark(request.run_id)]);
        let mut worker = match Worker::start(&mut command) {
            Ok(worker) => worker,
            Err(error) => {
                let folder = request.folder.display();
                let message = format!("cannot start the Run's worker in {folder}: {error}");
                return Outcome::failed(ErrorCode::InternalError, message);
            }
        };
        let job = RunJob {
            run_id: request.run_id.to_owned(),
            agent: request.agent.clone(),
            message: request.message,
            entry_file: request.entry_file.map(Into::into),
            output_limit: request.output_limit,
            render: request.render,
            settings: self.settings,
            gate: self.gate_is_on.then(|| self.gate.clone()),
        };
        worker.send(&Job::Run(Box::new(job))).await;

        let (ending, cut_short) =
            self.follow_agent(&mut worker, request.agent, &mut controls, &mut progress).await;
        let Controls { mut stop, questions } = controls;
        drop(questions);
        let outcome = match (ending, cut_short) {
            (None, cut_short) => {
                worker.kill(&self.settings).await;
                let gone = self.stop_leftovers(vec![request.run_id.to_owned()]).await;
                let died =
                    Outcome::failed(ErrorCode::AgentExecutionFailed, "the Run's worker died");
                cut_short.unwrap_or(died).noting_survivors(gone)
            }
            (Some(ending), Some(outcome)) => outcome.noting_survivors(ending.quiescent),
            (Some(Ending { exit_code, failure: failure @ Some(_), quiescent }), None) => {
                Outcome { exit_code, failure, ..Outcome::default() }.noting_survivors(quiescent)
            }
            (Some(Ending { exit_code, quiescent, .. }), None) => {
                let outcome = tokio::select! {
                    biased;
                    reason = stop.wait() => Outcome::stopped(reason),
                    slot = self.gate_slots.acquire() => {
                        progress(Progress::Gating).await;
                        let outcome = self.deliver(&mut worker, quiescent, request.folder).await;
                        drop(slot);
                        outcome
                    }
                };
                Outcome { exit_code, ..outcome }
            }
        };
        worker.release();
        outcome
    }

    /// Relays the agent's turn until its processes are settled, or the worker is lost. Also gives
    /// the outcome of a Run that was stopped or ran out of time.
    async fn follow_agent<F: Future<Output = ()>>(
        &self,
        worker: &mut Worker,
        agent: &Agent,
        controls: &mut Controls,
        mut progress: impl FnMut(Progress) -> F,
    ) -> (Option<Ending>, Option<Outcome>) {
        let mut deadline = Instant::now() + agent.timeout.0;
        let mut agent_is_working = true;
        let mut cut_short = None;
        let mut questions = VecDeque::new();
        loop {
            let reason = tokio::select! {
                message = worker.receive() => {
                    match message {
                        Some(Message::Output(output)) => {
                            let start = Instant::now();
                            progress(Progress::Output(output)).await;
                            // A slow reader of the output is no sign of a stuck worker.
                            if !agent_is_working {
                                deadline += start.elapsed();
                            }
                        }
                        Some(Message::Touched(deliverable)) => {
                            let question: Option<tokio::sync::oneshot::Sender<_>> =
                                questions.pop_front();
                            question.map(|question| question.send(deliverable));
                        }
                        Some(Message::AgentEnded) => {
                            progress(Progress::AgentEnded).await;
                            agent_is_working = false;
                            deadline = Instant::now() + self.settings.settling_limit();
                        }
                        Some(Message::Settled(ending)) => return (Some(ending), cut_short),
                        _ => return (None, cut_short),
                    }
                    continue;
                }
                Some(question) = controls.questions.recv(), if agent_is_working => {
                    questions.push_back(question);
                    worker.send(&Order::Locate).await;
                    continue;
                }
                reason = controls.stop.wait(), if cut_short.is_none() => Outcome::stopped(reason),
                () = sleep_until(deadline) => {
                    if !agent_is_working {
                        return (None, cut_short);
                    }
                    let message = format!("the agent ran past its timeout of {}", agent.timeout);
                    Outcome::failed(ErrorCode::AgentTimedOut, message)
                }
            };
            cut_short = Some(reason);
            agent_is_working = false;
            deadline = Instant::now() + self.settings.settling_limit();
            worker.send(&Order::Stop).await;
        }
    }

    /// Finds and judges the page of an agent that succeeded.
    async fn deliver(&self, worker: &mut Worker, quiescent: bool, folder: &Path) -> Outcome {
        if !quiescent && self.gate_is_on {
            let message = "a process of the agent outlived SIGKILL, so the page could still change";
            let verdict = self.withhold(CheckReason::ProcessTreeNotQuiescent, message.into());
            return Outcome { verdict: Some(verdict), ..Outcome::default() };
        }
        let start = Instant::now();
        worker.send(&Order::Gate).await;
        let deliverable = match worker.receive_within(&self.settings, start).await {
            Ok(Message::Located(deliverable)) => deliverable,
            other => return self.withhold_for(problem_of(other)),
        };
        let mut outcome = Outcome::default();
        if self.gate_is_on && deliverable.validation == DeliverableValidation::Valid {
            match worker.receive_within(&self.settings, start).await {
                Ok(Message::Verdict(verdict)) => outcome.verdict = Some(verdict),
                other => {
                    outcome = self.withhold_for(problem_of(other));
                    remove_temporaries(folder.to_owned()).await;
                }
            }
        }
        outcome.deliverable = Some(deliverable.validation);
        outcome.entry = deliverable.entry.map(|entry| entry.to_string_lossy().into_owned());
        outcome
    }

    /// Checks what a working agent has written so far, and changes nothing. Gives `None` once its
    /// turn is over.
    pub async fn check(&self, folder: &Path, control: &Control) -> Option<CheckResult> {
        let deliverable = control.touched().await?;
        if deliverable.entry.is_none() {
            let nothing = self.withhold(CheckReason::NonWebDeliverable, String::new());
            let (status, diagnostics) = (CheckStatus::Skipped, Vec::new());
            return Some(CheckResult { status, diagnostics, ..nothing.validation.result });
        }
        let _slot = self.gate_slots.acquire().await;
        let reply = match Worker::start(&mut self.worker_command(folder)) {
            Ok(mut worker) => {
                worker.send(&Job::Check { gate: self.gate.clone(), deliverable }).await;
                let reply = worker.receive_within(&self.settings, Instant::now()).await;
                worker.release();
                reply
            }
            Err(error) => Err(format!("cannot start the gate's worker: {error}")),
        };
        let verdict = match reply {
            Ok(Message::Verdict(verdict)) => verdict,
            other => self.withhold(CheckReason::CheckerError, problem_of(other)),
        };
        Some(verdict.validation.result)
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

    fn withhold(&self, reason: CheckReason, message: String) -> Box<Verdict> {
        Box::new(Verdict::of(Gate::new(self.gate.clone()).withhold(reason, message)))
    }

    /// The outcome of a Run whose worker was lost after the agent had succeeded.
    fn withhold_for(&self, problem: String) -> Outcome {
        if !self.gate_is_on {
            return Outcome::failed(ErrorCode::InternalError, problem);
        }
        let verdict = self.withhold(CheckReason::CheckerError, problem);
        Outcome { verdict: Some(verdict), ..Outcome::default() }
    }
}

fn problem_of(reply: Result<Message, String>) -> String {
    reply.err().unwrap_or_else(|| "the gate's worker answered out of turn".to_owned())
}

/// Removes what a commit that was killed has left in a project.
pub async fn remove_temporaries(folder: PathBuf) {
    let _ =
        tokio::task::spawn_blocking(move || pagegate_gate::remove_stale_temporaries(&folder)).await;
}
