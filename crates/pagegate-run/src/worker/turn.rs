//! An agent's turn, from its start until none of its processes is left.

use std::{
    io,
    os::unix::process::ExitStatusExt,
    path::Path,
    pin::pin,
    process::{Command, ExitStatus, Stdio},
    time::Duration,
};

use futures_util::FutureExt;
use pagegate_contract::api::{AgentStream, ErrorCode, ErrorDetail};
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStderr, ChildStdin, ChildStdout},
    signal::unix::{Signal, SignalKind, signal},
    sync::mpsc::UnboundedReceiver,
    time::timeout,
};

use super::{acp, children::Children, output::Output, send};
use crate::{
    Protocol,
    deliverable::Snapshot,
    protocol::{AgentEnd, Message, Order, RunJob},
};

/// How long to wait for the rest of a pipe whose writers should all be gone. One may have been
/// handed to a process outside the Run.
const DRAIN_TIME: Duration = Duration::from_millis(500);

enum TurnEnd {
    Finished,
    Exited(ExitStatus),
    Failed(String),
    Stopped,
}

/// Runs the agent and settles its processes. `meanwhile` is called once the agent has started.
pub(super) async fn take(
    root: &Path,
    job: &RunJob,
    before: &Snapshot,
    orders: &mut UnboundedReceiver<Order>,
    meanwhile: impl FnOnce(),
) -> io::Result<AgentEnd> {
    let mut children = Children::new(&job.run_id)?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut child =
        match children.start(&mut command(root, job), job.agent.is_confined.then_some(root)) {
            Ok(child) => child,
            Err(error) => return Ok(unavailable(job, &error)),
        };
    let stdin = child.stdin.take().map(ChildStdin::from_std).transpose()?;
    let mut stdout = child.stdout.take().map(ChildStdout::from_std).transpose()?;
    let stderr = child.stderr.take().map(ChildStderr::from_std).transpose()?;
    let session_stdout = stdout.take_if(|_| job.agent.protocol == Protocol::Acp);

    let output = Output::new(job.output_limit);
    let mut pumps = pin!(
        futures_util::future::join(
            output.pump(AgentStream::Stdout, stdout),
            output.pump(AgentStream::Stderr, stderr),
        )
        .fuse()
    );
    let mut work = pin!(async {
        let stop = until_stopped(orders, &mut terminate, before);
        let end = match (stdin, session_stdout) {
            (Some(stdin), Some(stdout)) => {
                let session = acp::take_turn(root, job, stdin, stdout, &output, stop);
                meanwhile();
                converse(session, &mut children).await
            }
            (stdin, _) => {
                let feed = async {
                    if let Some(mut stdin) = stdin {
                        // An agent need not read its message.
                        let _ = stdin.write_all(job.message().as_bytes()).await;
                    }
                    meanwhile();
                    std::future::pending().await
                };
                tokio::select! {
                    status = children.agent_exit() => TurnEnd::Exited(status),
                    () = stop => TurnEnd::Stopped,
                    end = feed => end,
                }
            }
        };
        send(&Message::AgentEnded);
        (end, children.settle(job.settings).await)
    });

    // The pipes are read all along: a process that says goodbye must not block on a full one.
    let mut drained = false;
    let (end, quiescent) = loop {
        tokio::select! {
            done = &mut work => break done,
            _ = &mut pumps => drained = true,
        }
    };
    if !drained {
        let _ = timeout(DRAIN_TIME, pumps).await;
    }
    output.finish();
    Ok(ending(job, end, quiescent, output.last_words()))
}

fn command(root: &Path, job: &RunJob) -> Command {
    let agent = &job.agent;
    let in_arguments = agent.args.iter().any(|word| word == "{prompt}");
    let input = match (&job.message, agent.protocol) {
        _ if in_arguments => Stdio::null(),
        (None, Protocol::Command) => Stdio::inherit(),
        _ => Stdio::piped(),
    };
    let mut command = Command::new(&agent.program);
    command
        .args(agent.args.iter().map(|word| if word == "{prompt}" { job.message() } else { word }))
        // Some agents trust this variable more than their real folder.
        .env("PWD", root)
        .envs(&agent.env)
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// Answers the host until it says stop or is gone, or this process is told to terminate.
async fn until_stopped(
    orders: &mut UnboundedReceiver<Order>,
    terminate: &mut Signal,
    before: &Snapshot,
) {
    let answer = async {
        while let Some(Order::Locate) = orders.recv().await {
            send(&Message::Touched(before.deliverable()));
        }
    };
    tokio::select! {
        () = answer => {}
        _ = terminate.recv() => {}
    }
}

/// Waits for an ACP turn. The agent outlives a good turn, so its exit only explains a bad one.
async fn converse(
    session: impl Future<Output = Result<acp::Turn, String>>,
    children: &mut Children,
) -> TurnEnd {
    let mut session = pin!(session);
    let turn = tokio::select! {
        turn = &mut session => turn,
        // The reply may still be in the pipe, which a descendant may hold open.
        status = children.agent_exit() => match timeout(DRAIN_TIME * 4, session).await {
            Ok(turn) => turn,
            Err(_) => return TurnEnd::Exited(status),
        },
    };
    match turn {
        Ok(acp::Turn::Finished) => TurnEnd::Finished,
        Ok(acp::Turn::Stopped) => TurnEnd::Stopped,
        Ok(acp::Turn::HungUp) => match timeout(DRAIN_TIME * 4, children.agent_exit()).await {
            Ok(status) => TurnEnd::Exited(status),
            Err(_) => TurnEnd::Failed("the agent closed its output before its turn ended".into()),
        },
        Err(problem) => TurnEnd::Failed(problem),
    }
}

fn unavailable(job: &RunJob, error: &io::Error) -> AgentEnd {
    let advice = match error.kind() {
        io::ErrorKind::ArgumentListTooLong => {
            "; without {prompt} it would get the message as input"
        }
        _ => "",
    };
    let message =
        format!("cannot start the agent's program {}: {error}{advice}", job.agent.program);
    let failure = ErrorDetail { code: ErrorCode::AgentUnavailable, message };
    AgentEnd { exit_code: None, failure: Some(failure), quiescent: true }
}

fn ending(job: &RunJob, end: TurnEnd, quiescent: bool, last_words: Option<String>) -> AgentEnd {
    let is_acp = job.agent.protocol == Protocol::Acp;
    let (exit_code, problem) = match end {
        TurnEnd::Finished => (Some(0), None),
        TurnEnd::Exited(status) if status.success() && !is_acp => (Some(0), None),
        TurnEnd::Exited(status) => {
            let how = match status.code() {
                Some(code) => format!("exited with code {code}"),
                None => format!("was ended by signal {}", status.signal().unwrap_or_default()),
            };
            let when = if is_acp { " before its turn ended" } else { "" };
            let words = last_words.map(|words| format!(": {words}")).unwrap_or_default();
            (status.code(), Some(format!("the agent {how}{when}{words}")))
        }
        TurnEnd::Failed(problem) => (None, Some(problem)),
        TurnEnd::Stopped => (None, Some("the Run's worker was told to stop".to_owned())),
    };
    let failure =
        problem.map(|message| ErrorDetail { code: ErrorCode::AgentExecutionFailed, message });
    AgentEnd { exit_code, failure, quiescent }
}
