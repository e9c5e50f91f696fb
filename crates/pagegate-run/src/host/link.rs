//! The host's handle on a worker process, and the limits that it holds the gate to.

use std::{io, os::fd::OwnedFd, process::Stdio, sync::Mutex, time::Duration};

use serde::Serialize;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    net::{
        UnixStream,
        unix::{OwnedReadHalf, OwnedWriteHalf},
    },
    process::{Child, Command},
    time::{Instant, sleep, timeout},
};

use crate::{
    RunSettings,
    processes::resident_memory,
    protocol::{self, Message},
};

/// A parser allocates about 20 MB in this time at worst. Most verdicts come before the first look.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// Dropping this closes the socket, which tells the worker to end.
#[derive(Debug)]
pub(super) struct Worker {
    child: Child,
    orders: OwnedWriteHalf,
    messages: Lines<BufReader<OwnedReadHalf>>,
}

impl Worker {
    /// Takes the command, because it holds the worker's end of the socket until it is dropped.
    pub(super) fn start(mut command: Command, input: Stdio) -> io::Result<Self> {
        // macOS marks a socket close-on-exec in a second step. A worker started in between would
        // hold another's socket open, and so hide the death of either side.
        static STARTING: Mutex<()> = Mutex::new(());
        let _alone = cfg!(not(target_os = "linux")).then(|| STARTING.lock());
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        let (messages, orders) = UnixStream::from_std(ours)?.into_split();
        // A panic's message may quote the page, so it must not reach the host's log.
        let child =
            command.stdin(input).stdout(OwnedFd::from(theirs)).stderr(Stdio::null()).spawn()?;
        Ok(Self { child, orders, messages: BufReader::new(messages).lines() })
    }

    pub(super) fn if_alive(mut self) -> Option<Self> {
        matches!(self.child.try_wait(), Ok(None)).then_some(self)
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
        let _ = timeout(limits.settling_limit(), self.child.kill()).await;
    }

    /// Tells the worker to end, and waits for that: a Run that has ended has no process left.
    pub(super) async fn finish(self, limits: &RunSettings) {
        let Self { mut child, orders, messages } = self;
        drop((orders, messages));
        if timeout(limits.settling_limit(), child.wait()).await.is_err() {
            let _ = child.start_kill();
        }
    }
}
