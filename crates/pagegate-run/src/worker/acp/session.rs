//! One turn with an agent. pagegate offers no file or terminal capability, so the agent uses its own.

use std::{path::Path, pin::pin, time::Duration};

use agent_client_protocol_schema::{
    ProtocolVersion,
    v1::{
        AGENT_METHOD_NAMES as METHODS, CancelNotification, ContentBlock, ErrorCode, Implementation,
        InitializeRequest, NewSessionRequest, NewSessionResponse, PromptRequest, PromptResponse,
        SessionConfigOptionCategory, SessionConfigValueId, SetSessionConfigOptionRequest,
        StopReason, TextContent,
    },
};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::{
    process::{ChildStdin, ChildStdout},
    time::{sleep, timeout},
};

use super::{
    Turn,
    connection::{Connection, Failure, LONGEST_MESSAGE},
    permission::Policy,
};
use crate::{protocol::RunJob, worker::output::Output};

/// How long an agent has to answer after `session/cancel`, or once it has closed its input.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub(in crate::worker) async fn take_turn(
    root: &Path,
    job: &RunJob,
    stdin: ChildStdin,
    stdout: ChildStdout,
    output: &Output,
    stop: impl Future<Output = ()>,
) -> Result<Turn, String> {
    let policy = Policy::new(root, job.agent.permissions);
    let (mut agent, write) = Connection::open(stdin, stdout, policy, output);
    let reply = tokio::select! {
        reply = prompt(&mut agent, root, job, stop) => reply,
        () = async { write.await; sleep(LAST_WORDS).await } => Err(Failure::HungUp),
    };
    let unfinished = |why| Err(format!("the agent did not finish its turn: {why}"));
    match reply {
        Ok(None) => Ok(Turn::Stopped),
        Ok(Some(StopReason::EndTurn)) => Ok(Turn::Finished),
        Ok(Some(StopReason::MaxTokens)) => unfinished("it ran out of tokens"),
        Ok(Some(StopReason::MaxTurnRequests)) => unfinished("it ran out of model requests"),
        Ok(Some(StopReason::Refusal)) => unfinished("it refused"),
        Ok(Some(_)) => unfinished("it cancelled"),
        Err(Failure::HungUp) => Ok(Turn::HungUp),
        Err(Failure::LineTooLong) => {
            Err(format!("the agent sent a line of more than {LONGEST_MESSAGE} bytes"))
        }
        Err(Failure::Refused(error)) => {
            Err(format!("the ACP session failed: {:.500}", error.to_string()))
        }
    }
}

/// Sends the message and waits for the turn's end, or gives `None` once `stop` is ready.
async fn prompt(
    agent: &mut Connection<'_>,
    root: &Path,
    job: &RunJob,
    stop: impl Future<Output = ()>,
) -> Result<Option<StopReason>, Failure> {
    let mut stop = pin!(stop);
    let session = tokio::select! {
        session = open_session(agent, root, job.agent.session_model.as_deref()) => session?,
        () = &mut stop => return Ok(None),
    };
    let message = vec![ContentBlock::Text(TextContent::new(job.message()))];
    let request = json!(PromptRequest::new(session.session_id.clone(), message));
    tokio::select! {
        reply = agent.call::<PromptResponse>(METHODS.session_prompt, request) => {
            return Ok(Some(reply?.stop_reason));
        }
        () = stop => {}
    }
    agent.policy.cancel();
    agent.notify(METHODS.session_cancel, json!(CancelNotification::new(session.session_id)));
    let _ = timeout(LAST_WORDS, agent.result()).await;
    Ok(None)
}

async fn open_session(
    agent: &mut Connection<'_>,
    root: &Path,
    model: Option<&str>,
) -> Result<NewSessionResponse, Failure> {
    let client = Implementation::new("pagegate", env!("CARGO_PKG_VERSION"));
    let hello = InitializeRequest::new(ProtocolVersion::V1).client_info(client);
    let IgnoredAny = agent.call(METHODS.initialize, json!(hello)).await?;
    // JSON cannot hold a path that is not Unicode.
    let request = serde_json::to_value(NewSessionRequest::new(root));
    let request = request.map_err(|error| Failure::Refused(error.into()))?;
    let session = agent.call(METHODS.session_new, request).await?;
    if let Some(model) = model {
        select_model(agent, &session, model).await?;
    }
    Ok(session)
}

/// Some agents know only `session/set_model`, which never became part of the protocol, and others
/// only the session's model option.
async fn select_model(
    agent: &mut Connection<'_>,
    session: &NewSessionResponse,
    model: &str,
) -> Result<IgnoredAny, Failure> {
    let option = (session.config_options.iter().flatten())
        .find(|option| option.category == Some(SessionConfigOptionCategory::Model));
    let params = json!({"sessionId": session.session_id, "modelId": model});
    match (agent.call("session/set_model", params).await, option) {
        (Err(Failure::Refused(error)), Some(option)) if error.code == ErrorCode::MethodNotFound => {
            let (session, value) = (session.session_id.clone(), SessionConfigValueId::new(model));
            let request = SetSessionConfigOptionRequest::new(session, option.id.clone(), value);
            agent.call(METHODS.session_set_config_option, json!(request)).await
        }
        (reply, _) => reply,
    }
}
