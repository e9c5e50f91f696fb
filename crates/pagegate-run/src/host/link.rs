//! The host's handle on a worker process, and the limits that it holds the gate to.

use std::{io, process::Stdio, time::Duration};

use serde::Serialize;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::{Instant, sleep},
};

use crate::{
    RunSettings,
    processes::resident_memory,
    protocol::{self, Message},
};

/// A parser allocates about 20 MB in this time at worst. Most verdicts come before the first look.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// Dropping this closes the worker's input, which tells it to end.
pub(super) struct Worker {
    child: Child,
    orders: ChildStdin,
    messages: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        // A panic's message may quote the page, so it must not reach the host's log.
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let orders = child.stdin.take().expect("it is piped");
        let messages = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        Ok(Self { child, orders, messages })
    }

    /// A failure shows as the end of the worker's messages.
    pub(super) async fn send(&mut self, order: &impl Serialize) {
        let _ = self.orders.write_all(&protocol::line(order)).await;
    }

    /// The next message, or `None` if the worker is dead or makes no sense. Cancel-safe.
    pub(super) async fn receive(&mut self) -> Option<Message> {
        serde_json::from_str(&self.messages.next_line().await.ok()??).ok()
    }

    /// The next message of a worker that has been running the gate since `start`. If it dies or
    /// passes a limit, it is gone when this returns, and the error says why.
    pub(super) async fn receive_within(
        &mut self,
        limits: &RunSettings,
        start: Instant,
    ) -> Result<Message, String> {
        let problem = loop {
            tokio::select! {
                biased;
                message = self.receive() => match message {
                    Some(message) => return Ok(message),
                    None => break "died".to_owned(),
                },
                () = sleep(WATCH_INTERVAL) => {}
            }
            if start.elapsed() > limits.gate_timeout.0 {
                break format!("took more than run.gate_timeout ({})", limits.gate_timeout);
            }
            let megabytes = self.child.id().and_then(resident_memory).unwrap_or_default() >> 20;
            if megabytes > limits.gate_memory_mb {
                break format!("used more than run.gate_memory_mb ({})", limits.gate_memory_mb);
            }
        };
        self.kill(limits).await;
        Err(format!("the gate's worker {problem}"))
    }

    pub(super) async fn kill(&mut self, limits: &RunSettings) {
        // A process that is stuck in a dead file system does not die, and must not hold the Run.
        let _ = tokio::time::timeout(limits.settling_limit(), self.child.kill()).await;
    }

    /// Lets the worker end by itself, without making the Run's terminal wait for that.
    pub(super) fn release(self) {
        let mut child = self.child;
        tokio::spawn(async move { child.wait().await });
    }
}
