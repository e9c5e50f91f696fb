//! The DevTools protocol over a pipe: JSON values, each ended by a zero byte.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

/// A longer message is passed over. Only a page's own text makes one that long.
const LONGEST_MESSAGE: usize = 64 << 20;
const LONGEST_WRITE: Duration = Duration::from_secs(10);

/// The answer to a command, or an event.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Message {
    pub(crate) id: Option<u64>,
    /// Null if the command failed.
    pub(crate) result: Value,
    pub(crate) error: Value,
    pub(crate) method: String,
    pub(crate) params: Value,
    pub(crate) session_id: String,
}

pub(crate) struct Pipe {
    stream: BufReader<UnixStream>,
    partial: Vec<u8>,
    last_id: u64,
}

impl Pipe {
    pub(super) fn new(stream: UnixStream) -> io::Result<Self> {
        stream.set_write_timeout(Some(LONGEST_WRITE))?;
        Ok(Self {
            stream: BufReader::with_capacity(1 << 16, stream),
            partial: Vec::new(),
            last_id: 0,
        })
    }

    /// Gives the id that the answer will have. The empty `session` is the browser's own.
    pub(crate) fn send(&mut self, session: &str, method: &str, params: Value) -> io::Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method });
        command["params"] = params;
        if !session.is_empty() {
            command["sessionId"] = session.into();
        }
        let mut bytes = serde_json::to_vec(&command)?;
        bytes.push(0);
        self.stream.get_mut().write_all(&bytes)?;
        Ok(self.last_id)
    }

    /// The next message, if one comes before `deadline`.
    pub(crate) fn receive(&mut self, deadline: Instant) -> io::Result<Option<Message>> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            self.stream.get_ref().set_read_timeout(Some(left.max(Duration::from_millis(1))))?;
            match self.stream.by_ref().take(1 << 20).read_until(0, &mut self.partial) {
                Ok(0) => return Err(io::Error::other("it has ended")),
                Ok(_) if self.partial.pop_if(|last| *last == 0).is_some() => {
                    if let Some(message) = parse(&std::mem::take(&mut self.partial)) {
                        return Ok(Some(message));
                    }
                }
                Ok(_) => self.partial.truncate(LONGEST_MESSAGE),
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    /// For where no page is running: events that come meanwhile are dropped.
    pub(crate) fn call(
        &mut self,
        session: &str,
        method: &str,
        params: Value,
        deadline: Instant,
    ) -> io::Result<Value> {
        let id = self.send(session, method, params)?;
        loop {
            match self.receive(deadline)? {
                None => return Err(io::Error::other(format!("it did not answer {method}"))),
                Some(message) if message.id != Some(id) => {}
                Some(Message { error: Value::Null, result, .. }) => return Ok(result),
                Some(Message { error, .. }) => {
                    return Err(io::Error::other(format!(
                        "it refused {method}: {}",
                        error["message"]
                    )));
                }
            }
        }
    }
}

/// A page's strings may hold half a surrogate pair, which Rust's cannot.
fn parse(bytes: &[u8]) -> Option<Message> {
    serde_json::from_slice(bytes).ok().or_else(|| {
        let text = String::from_utf8_lossy(bytes).replace("\\ud", "\\u2").replace("\\uD", "\\u2");
        serde_json::from_str(&text).ok()
    })
}
