//! One turn with an agent that speaks the Agent Client Protocol.
//!
//! pagegate offers no file or terminal capability, so the agent uses its own.

use std::{
    io,
    path::Path,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use agent_client_protocol::{
    Agent, Client, Error, ErrorCode, Lines, UntypedMessage, on_receive_notification,
    on_receive_request,
    schema::ProtocolVersion,
    v1::{
        ConnectionTo,
        schema::{
            CancelNotification, ContentBlock, ContentChunk, Implementation, InitializeRequest,
            NewSessionRequest, NewSessionResponse, PromptRequest, RequestPermissionRequest,
            SessionConfigOptionCategory, SessionConfigValueId, SessionNotification, SessionUpdate,
            SetSessionConfigOptionRequest, StopReason, TextContent,
        },
    },
};
use futures::{FutureExt, SinkExt, StreamExt, TryStreamExt, channel::mpsc};
use pagegate_contract::api::AgentStream;
use tokio::process::{ChildStdin, ChildStdout};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead, FramedWrite, LinesCodec};

use super::{output::Output, permission::Policy};
use crate::protocol::RunJob;

/// A message may quote a large page twice, before and after an edit.
const LONGEST_MESSAGE: usize = 32 << 20;
/// How long an agent has to answer `session/cancel` before the signals start.
const CANCEL_TIME: Duration = Duration::from_secs(1);

pub(super) enum Turn {
    Finished,
    Stopped,
    /// The agent closed a pipe, most likely by exiting.
    HungUp,
}

pub(super) async fn take_turn(
    root: &Path,
    job: &RunJob,
    stdin: ChildStdin,
    stdout: ChildStdout,
    output: &Output,
    stop: impl Future<Output = ()>,
) -> Result<Turn, String> {
    let policy = Policy::new(root, job.agent.permissions);
    let stop = stop.map(|()| policy.cancel());
    let (mut messages, incoming) = mpsc::channel(0);
    let outgoing = SinkExt::<String>::sink_map_err(
        FramedWrite::new(stdin, LinesCodec::new()),
        io::Error::other,
    );
    let hung_up = AtomicBool::new(false);

    // The library queues all that it is given, so it gets one line at a time, and only JSON-RPC:
    // anything else that an agent prints is plain output.
    let read = async {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), vec![], LONGEST_MESSAGE);
        let mut lines = FramedRead::new(stdout, codec).map_err(io::Error::other);
        while let Some(line) = lines.next().await {
            let Ok(line) = line else {
                return format!("the agent sent a line of more than {LONGEST_MESSAGE} bytes");
            };
            let line = String::from_utf8_lossy(&line);
            if line.trim_start().starts_with('{') && line.contains("\"jsonrpc\"") {
                let _ = messages.send(Ok(line.into_owned())).await;
            } else {
                output.write(AgentStream::Stdout, format!("{line}\n").as_bytes());
            }
        }
        hung_up.store(true, Ordering::Relaxed);
        drop(messages);
        std::future::pending().await
    };
    let session = Client
        .v1()
        .on_receive_notification(
            async |notification: SessionNotification, _| {
                policy.observe(&notification.update);
                show(output, notification.update);
                Ok(())
            },
            on_receive_notification!(),
        )
        .on_receive_request(
            async |request: RequestPermissionRequest, responder, _| {
                let (response, refusal) = policy.answer(request);
                output.write(AgentStream::Notice, refusal.unwrap_or_default().as_bytes());
                responder.respond(response)
            },
            on_receive_request!(),
        )
        .connect_with(Lines::new(outgoing, incoming), async |agent: ConnectionTo<Agent>| {
            prompt(&agent, root, job, stop).await
        });

    let reply = tokio::select! {
        problem = read => return Err(problem),
        reply = session => reply,
    };
    let unfinished = |why| Err(format!("the agent did not finish its turn: {why}"));
    match reply {
        Ok(None) => Ok(Turn::Stopped),
        Ok(Some(StopReason::EndTurn)) => Ok(Turn::Finished),
        Ok(Some(StopReason::MaxTokens)) => unfinished("it ran out of tokens"),
        Ok(Some(StopReason::MaxTurnRequests)) => unfinished("it ran out of model requests"),
        Ok(Some(StopReason::Refusal)) => unfinished("it refused"),
        Ok(Some(_)) => unfinished("it cancelled"),
        Err(_) if hung_up.load(Ordering::Relaxed) => Ok(Turn::HungUp),
        Err(error) => Err(format!("the ACP session failed: {:.500}", error.to_string())),
    }
}

/// Sends the message and waits for the turn's end, or gives `None` once `stop` is ready.
async fn prompt(
    agent: &ConnectionTo<Agent>,
    root: &Path,
    job: &RunJob,
    stop: impl Future<Output = ()>,
) -> Result<Option<StopReason>, Error> {
    let mut stop = pin!(stop);
    let session = tokio::select! {
        session = open_session(agent, root, job.agent.session_model.as_deref()) => session?,
        () = &mut stop => return Ok(None),
    };
    let message = vec![ContentBlock::Text(TextContent::new(job.message()))];
    let request = PromptRequest::new(session.session_id.clone(), message);
    let mut reply = pin!(agent.send_request(request).block_task());
    tokio::select! {
        reply = &mut reply => Ok(Some(reply?.stop_reason)),
        () = stop => {
            agent.send_notification(CancelNotification::new(session.session_id))?;
            let _ = tokio::time::timeout(CANCEL_TIME, reply).await;
            Ok(None)
        }
    }
}

async fn open_session(
    agent: &ConnectionTo<Agent>,
    root: &Path,
    model: Option<&str>,
) -> Result<NewSessionResponse, Error> {
    let client = Implementation::new("pagegate", env!("CARGO_PKG_VERSION"));
    let hello = InitializeRequest::new(ProtocolVersion::V1).client_info(client);
    agent.send_request(hello).block_task().await?;
    let session = agent.send_request(NewSessionRequest::new(root)).block_task().await?;
    if let Some(model) = model {
        select_model(agent, &session, model).await?;
    }
    Ok(session)
}

/// Some agents know only `session/set_model`, which never became part of the protocol, and others
/// only the session's model option.
async fn select_model(
    agent: &ConnectionTo<Agent>,
    session: &NewSessionResponse,
    model: &str,
) -> Result<(), Error> {
    let params = serde_json::json!({"sessionId": session.session_id, "modelId": model});
    let request = UntypedMessage::new("session/set_model", params)?;
    let Err(error) = agent.send_request(request).block_task().await else { return Ok(()) };
    let option = (session.config_options.iter().flatten())
        .find(|option| option.category == Some(SessionConfigOptionCategory::Model))
        .filter(|_| error.code == ErrorCode::METHOD_NOT_FOUND)
        .ok_or(error)?;
    let value = SessionConfigValueId::new(model);
    let request =
        SetSessionConfigOptionRequest::new(session.session_id.clone(), option.id.clone(), value);
    agent.send_request(request).block_task().await.map(drop)
}

fn show(output: &Output, update: SessionUpdate) {
    let text = |chunk: ContentChunk| match chunk.content {
        ContentBlock::Text(content) => content.text,
        _ => String::new(),
    };
    let (stream, text) = match update {
        SessionUpdate::AgentMessageChunk(chunk) => (AgentStream::Message, text(chunk)),
        SessionUpdate::AgentThoughtChunk(chunk) => (AgentStream::Thought, text(chunk)),
        SessionUpdate::ToolCall(call) => (AgentStream::Tool, call.title),
        _ => return,
    };
    output.write(stream, text.as_bytes());
}
