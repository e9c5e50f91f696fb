//! The host's part while the agent works: its output, its timeout, and stopping it.

use std::collections::VecDeque;

use pagegate_contract::api::ErrorCode;
use tokio::time::{Instant, sleep_until};

use super::{Controls, Progress, RunEnd, Runner, control::Question, link::Worker};
use crate::{
    Agent,
    protocol::{AgentEnd, Message, Order},
};

impl Runner {
    /// Relays the agent's turn until its processes are settled, or the worker is lost. Also gives
    /// the end of a Run that was stopped or ran out of time.
    pub(super) async fn follow_agent<F: Future<Output = ()>>(
        &self,
        worker: &mut Worker,
        agent: &Agent,
        controls: &mut Controls,
        mut progress: impl FnMut(Progress) -> F,
    ) -> (Option<AgentEnd>, Option<RunEnd>) {
        let mut deadline = Instant::now() + agent.timeout.0;
        let mut agent_is_working = true;
        let mut cut_short = None;
        let mut questions = VecDeque::<Question>::new();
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
                            if let Some(question) = questions.pop_front() {
                                let _ = question.send(deliverable);
                            }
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
                reason = controls.stop.wait(), if cut_short.is_none() => RunEnd::stopped(reason),
                () = sleep_until(deadline) => {
                    if !agent_is_working {
                        return (None, cut_short);
                    }
                    let message = format!("the agent ran past its timeout of {}", agent.timeout);
                    RunEnd::failed(ErrorCode::AgentTimedOut, message)
                }
            };
            cut_short = Some(reason);
            agent_is_working = false;
            deadline = Instant::now() + self.settings.settling_limit();
            worker.send(&Order::Stop).await;
        }
    }
}
