//! JSON-RPC with an agent, one call at a time. What the agent sends meanwhile is dealt with on the way.

use agent_client_protocol_schema::v1::{
    CLIENT_METHOD_NAMES, ContentBlock, ContentChunk, Error, SessionNotification, SessionUpdate,
};
use futures_util::StreamExt;
use pagegate_contract::api::AgentStream;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, from_value, json};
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
    Refused(Error),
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
    error: Option<Error>,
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

    pub(super) async fn call<T: DeserializeOwned>(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<T, Failure> {
        self.calls += 1;
        self.send(json!({"id": self.calls, "method": method, "params": params}));
        from_value(self.result().await?).map_err(|error| Failure::Refused(error.into()))
    }

    /// That of the latest call. Cancel-safe.
    pub(super) async fn result(&mut self) -> Result<Value, Failure> {
        loop {
            let line = self.lines.next().await.ok_or(Failure::HungUp)?;
            let line = line.map_err(|_| Failure::LineTooLong)?;
            let line = String::from_utf8_lossy(&line);
            match serde_json::from_str(&line) {
                Ok(Message { method: Some(method), id, params, .. }) => {
                    self.serve(&method, id, params);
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

    fn serve(&mut self, method: &str, id: Option<Value>, params: Value) {
        let Some(id) = id else {
            if method == CLIENT_METHOD_NAMES.session_update
                && let Ok(SessionNotification { update, .. }) = from_value(params)
            {
                self.policy.observe(&update);
                show(self.output, update);
            }
            return;
        };
        let request = if method == CLIENT_METHOD_NAMES.session_request_permission {
            from_value(params).map_err(Error::from)
        } else {
            Err(Error::method_not_found())
        };
        match request.map(|request| self.policy.answer(request)) {
            Ok((response, refusal)) => {
                self.output.write(AgentStream::Notice, refusal.unwrap_or_default().as_bytes());
                self.send(json!({"id": id, "result": response}));
            }
            Err(error) => self.send(json!({"id": id, "error": error})),
        }
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let _ = self.outbox.send(message);
    }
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
