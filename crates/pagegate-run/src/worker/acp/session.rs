//! One turn with an agent. pagegate offers no file or terminal capability, so the agent uses its own.

use std::{path::Path, pin::pin, time::Duration};

use serde_json::{Value, json};
use tokio::{
    process::{ChildStdin, ChildStdout},
    time::{sleep, timeout},
};

use super::{
    Turn,
    connection::{Connection, Failure, LONGEST_MESSAGE, METHOD_NOT_FOUND, items},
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
        Ok(Some(reply)) => match reply["stopReason"].as_str() {
            Some("end_turn") => Ok(Turn::Finished),
            Some("max_tokens") => unfinished("it ran out of tokens"),
            Some("max_turn_requests") => unfinished("it ran out of model requests"),
            Some("refusal") => unfinished("it refused"),
            Some("cancelled") => unfinished("it cancelled"),
            _ => unfinished("it gave no known reason"),
        },
        Err(Failure::HungUp) => Ok(Turn::HungUp),
        Err(Failure::LineTooLong) => {
            Err(format!("the agent sent a line of more than {LONGEST_MESSAGE} bytes"))
        }
        Err(Failure::Refused(error)) => {
            let message = error["message"].as_str().filter(|it| !it.is_empty());
            let mut cause = message.map_or_else(|| error["code"].to_string(), str::to_owned);
            cause.extend(error.get("data").map(|data| format!(": {data}")));
            Err(format!("the ACP session failed: {cause:.500}"))
        }
    }
}

/// Sends the message and waits for the turn's end, or gives `None` once `stop` is ready.
async fn prompt(
    agent: &mut Connection<'_>,
    root: &Path,
    job: &RunJob,
    stop: impl Future<Output = ()>,
) -> Result<Option<Value>, Failure> {
    let mut stop = pin!(stop);
    let session = tokio::select! {
        session = open_session(agent, root, job.agent.session_model.as_deref()) => session?,
        () = &mut stop => return Ok(None),
    };
    let id = &session["sessionId"];
    let request = json!({"sessionId": id, "prompt": [{"type": "text", "text": job.message()}]});
    tokio::select! {
        reply = agent.call("session/prompt", request) => return reply.map(Some),
        () = stop => {}
    }
    agent.policy.cancel();
    agent.notify("session/cancel", json!({"sessionId": id}));
    let _ = timeout(LAST_WORDS, agent.result()).await;
    Ok(None)
}

async fn open_session(
    agent: &mut Connection<'_>,
    root: &Path,
    model: Option<&str>,
) -> Result<Value, Failure> {
    let hello = json!({
        "protocolVersion": 1,
        "clientCapabilities": {"fs": {"readTextFile": false, "writeTextFile": false}, "terminal": false},
        "clientInfo": {"name": "pagegate", "version": env!("CARGO_PKG_VERSION")},
    });
    agent.call("initialize", hello).await?;
    let not_unicode = || Failure::Refused(json!({"message": "the project's path is not UTF-8"}));
    let folder = root.to_str().ok_or_else(not_unicode)?;
    let session = agent.call("session/new", json!({"cwd": folder, "mcpServers": []})).await?;
    if let Some(model) = model {
        select_model(agent, &session, model).await?;
    }
    Ok(session)
}

/// Some agents know only `session/set_model`, which never became part of the protocol, and others
/// only the session's model option.
async fn select_model(
    agent: &mut Connection<'_>,
    session: &Value,
    model: &str,
) -> Result<Value, Failure> {
    let id = &session["sessionId"];
    let option = items(&session["configOptions"]).find(|option| option["category"] == "model");
    let reply = agent.call("session/set_model", json!({"sessionId": id, "modelId": model})).await;
    match (reply, option) {
        (Err(Failure::Refused(error)), Some(option)) if error["code"] == METHOD_NOT_FOUND => {
            let request = json!({"sessionId": id, "configId": option["id"], "value": model});
            agent.call("session/set_config_option", request).await
        }
        (reply, _) => reply,
    }
}
