//! JSON-RPC with an agent, one call at a time. What the agent sends meanwhile is dealt with on the way.

use futures_util::StreamExt;
use pagegate_contract::api::AgentStream;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{
    io::AsyncWriteExt,
    process::{ChildStdin, ChildStdout},
    sync::mpsc,
};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::permission::Policy;
use crate::{protocol, worker::output::Output};

/// A message may quote a large page twice, before and after an edit.
pub(super) const LONGEST_MESSAGE: usize = 32 << 20;
pub(super) const METHOD_NOT_FOUND: i64 = -32601;

pub(super) struct Connection<'a> {
    lines: FramedRead<ChildStdout, AnyDelimiterCodec>,
    outbox: mpsc::UnboundedSender<Value>,
    /// The id of the latest call.
    calls: u64,
    pub(super) policy: Policy<'a>,
    output: &'a Output,
}

/// Why a call has no result.
pub(super) enum Failure {
    /// With JSON-RPC's error object.
    Refused(Value),
    HungUp,
    LineTooLong,
}

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "jsonrpc")]
    _version: String,
    id: Option<Value>,
    method: Option<String>,
    #[serde(default, alias = "result")]
    params: Value,
    error: Option<Value>,
}

impl<'a> Connection<'a> {
    /// The future does the writing, so that neither side waits for the other to read. It ends if
    /// the agent closes its input.
    pub(super) fn open(
        mut stdin: ChildStdin,
        stdout: ChildStdout,
        policy: Policy<'a>,
        output: &'a Output,
    ) -> (Self, impl Future<Output = ()>) {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), vec![], LONGEST_MESSAGE);
        let (outbox, mut outgoing) = mpsc::unbounded_channel();
        let write = async move {
            while let Some(message) = outgoing.recv().await
                && stdin.write_all(&protocol::line(&message)).await.is_ok()
            {}
        };
        (Self { lines: FramedRead::new(stdout, codec), outbox, calls: 0, policy, output }, write)
    }

    pub(super) fn notify(&self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub(super) async fn call(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        self.calls += 1;
        self.send(json!({"id": self.calls, "method": method, "params": params}));
        self.result().await
    }

    /// That of the latest call. Cancel-safe.
    pub(super) async fn result(&mut self) -> Result<Value, Failure> {
        loop {
            let line = self.lines.next().await.ok_or(Failure::HungUp)?;
            let line = line.map_err(|_| Failure::LineTooLong)?;
            let line = String::from_utf8_lossy(&line);
            match serde_json::from_str(&line) {
                Ok(Message { method: Some(method), id, params, .. }) => {
                    self.serve(&method, id, &params);
                }
                Ok(Message { id: Some(id), params, error, .. }) if id == self.calls => {
                    return error.map_or(Ok(params), |error| Err(Failure::Refused(error)));
                }
                Ok(_) => {}
                // Anything else that an agent prints is plain output.
                Err(_) => self.output.write(AgentStream::Stdout, format!("{line}\n").as_bytes()),
            }
        }
    }

    fn serve(&mut self, method: &str, id: Option<Value>, params: &Value) {
        match (method, id) {
            ("session/update", None) => {
                self.policy.observe(&params["update"]);
                show(self.output, &params["update"]);
            }
            (_, None) => {}
            ("session/request_permission", Some(id)) => {
                let (outcome, refusal) = self.policy.answer(params);
                self.output.write(AgentStream::Notice, refusal.unwrap_or_default().as_bytes());
                self.send(json!({"id": id, "result": {"outcome": outcome}}));
            }
            (_, Some(id)) => {
                let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
                self.send(json!({"id": id, "error": error}));
            }
        }
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let _ = self.outbox.send(message);
    }
}

/// None, unless `list` is one.
pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn show(output: &Output, update: &Value) {
    let (stream, text) = match update["sessionUpdate"].as_str() {
        Some("agent_message_chunk") => (AgentStream::Message, &update["content"]["text"]),
        Some("agent_thought_chunk") => (AgentStream::Thought, &update["content"]["text"]),
        Some("tool_call") => (AgentStream::Tool, &update["title"]),
        _ => return,
    };
    output.write(stream, text.as_str().unwrap_or_default().as_bytes());
}
