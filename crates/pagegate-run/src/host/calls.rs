//! Calls on files in memory. Each is answered by a worker, which is kept for the next.

use std::{path::Path, process::Stdio, sync::PoisonError, time::Duration};

use pagegate_contract::Level;
use pagegate_contract::embed::{Answer, Input, Options, Verb};
use pagegate_gate::Gate;
use tokio::time::Instant;

use super::{Runner, gating::problem_of, link::Worker};
use crate::protocol::{Job, Message, Order};

/// A call that took longer may have left much memory behind, and beside it a start costs little.
const LONGEST_FOR_REUSE: Duration = Duration::from_millis(100);

impl Runner {
    /// The packages' result, under the limits of a Run's gate. The error names a wrong argument.
    pub async fn answer(
        &self,
        verb: Verb,
        input: Input,
        options: Options,
    ) -> Result<Answer, String> {
        let _slot = self.gate_slots.acquire().await;
        let order = Order::Call(Box::new((verb, input.clone(), options.clone())));
        let problem = match self.ask(&order, options.level.unwrap_or(self.gate.level)).await {
            Ok(Message::Answered(answer)) => return answer.map(|it| it.into_answer(&input)),
            other => problem_of(other),
        };
        // The host reads no reply, since that may be what stopped the worker.
        let input = Input { reply: input.reply.map(|_| "".into()), ..input };
        Gate::new(self.gate.clone())
            .withhold_answer(verb, input, options, problem)
            .map_err(|it| it.to_string())
    }

    async fn ask(&self, order: &Order, level: Level) -> Result<Message, String> {
        let idle = || self.idle_workers.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = std::iter::from_fn(|| idle().pop()).find_map(Worker::if_alive);
        let mut worker = match kept {
            Some(worker) => worker,
            None => {
                let started = Worker::start(self.worker_command(Path::new("/")), Stdio::null());
                let mut worker =
                    started.map_err(|error| format!("cannot start the gate's worker: {error}"))?;
                worker.send(&Job::Calls { gate: self.gate.clone() }).await;
                worker
            }
        };
        let start = Instant::now();
        worker.send(order).await;
        let reply = worker.receive_within(&self.settings, self.start_of_limit(level)).await?;
        if start.elapsed() < LONGEST_FOR_REUSE {
            idle().push(worker);
        } else {
            worker.finish(&self.settings).await;
        }
        Ok(reply)
    }
}
