//! Passes an agent's output to the host. Past the limit only the last bytes are kept.

use std::{str, sync::Mutex};

use pagegate_contract::api::{AgentOutput, AgentStream};
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::protocol::Message;

/// What an event counts for at least, so that the limit bounds their number too.
const EVENT_COST: u64 = 64;
/// The end of the output is where an agent says why it failed.
const TAIL_BYTES: usize = 4096;
const LAST_WORDS_CHARACTERS: usize = 300;

pub(super) struct Output(Mutex<State>);

#[derive(Default)]
struct State {
    /// The bytes that may still be passed on, if there is a limit.
    allowance: Option<u64>,
    omitted: u64,
    omitted_tail: Vec<u8>,
    stderr_tail: Vec<u8>,
}

impl Output {
    pub(super) fn new(limit: Option<u64>) -> Self {
        Self(Mutex::new(State { allowance: limit, ..State::default() }))
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// Reads a pipe to its end.
    pub(super) async fn pump(&self, stream: AgentStream, pipe: Option<impl AsyncRead + Unpin>) {
        let Some(mut pipe) = pipe else { return };
        let mut buffer = Vec::with_capacity(32 * 1024);
        while pipe.read_buf(&mut buffer).await.is_ok_and(|count| count > 0) {
            let whole = whole_characters(&buffer);
            self.write(stream, &buffer[..whole]);
            buffer.drain(..whole);
        }
        self.write(stream, &buffer);
    }

    pub(super) fn write(&self, stream: AgentStream, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        let mut state = self.state();
        if stream == AgentStream::Stderr {
            keep_tail(&mut state.stderr_tail, bytes);
        }
        let allowed = state.allowance.map_or(bytes.len(), |left| bytes.len().min(left as usize));
        let allowed =
            if allowed < bytes.len() { whole_characters(&bytes[..allowed]) } else { allowed };
        let (passed, omitted) = bytes.split_at(allowed);
        if let Some(left) = &mut state.allowance {
            *left = left.saturating_sub(EVENT_COST.max(bytes.len() as u64));
        }
        if !passed.is_empty() {
            send(stream, String::from_utf8_lossy(passed).into_owned());
        }
        state.omitted += omitted.len() as u64;
        keep_tail(&mut state.omitted_tail, omitted);
    }

    /// Says what was left out, if anything was.
    pub(super) fn finish(&self) {
        let state = self.state();
        if state.omitted > 0 {
            let (count, tail) = (state.omitted, String::from_utf8_lossy(&state.omitted_tail));
            let text = format!(
                "{count} bytes of output are past daemon.max_output_bytes. They end with:\n{tail}"
            );
            send(AgentStream::Notice, text);
        }
    }

    /// The last line that the agent wrote to standard error.
    pub(super) fn last_words(&self) -> Option<String> {
        let state = self.state();
        let tail = String::from_utf8_lossy(&state.stderr_tail);
        let line = tail.lines().map(str::trim).rfind(|line| !line.is_empty())?;
        Some(line.chars().filter(|c| !c.is_control()).take(LAST_WORDS_CHARACTERS).collect())
    }
}

fn send(stream: AgentStream, text: String) {
    super::send(&Message::Output(AgentOutput { stream, text }));
}

fn keep_tail(tail: &mut Vec<u8>, bytes: &[u8]) {
    tail.extend_from_slice(&bytes[bytes.len().saturating_sub(TAIL_BYTES)..]);
    tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
}

/// The length of `bytes` without a last character that a read has cut in two.
fn whole_characters(bytes: &[u8]) -> usize {
    let is_cut = |start: &usize| {
        str::from_utf8(&bytes[*start..])
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    (bytes.len().saturating_sub(3)..bytes.len()).find(is_cut).unwrap_or(bytes.len())
}

#[test]
fn a_cut_character_waits_for_its_rest() {
    let bytes = "a€😀".as_bytes();
    let lengths: Vec<_> = (0..=8).map(|end| whole_characters(&bytes[..end])).collect();
    assert_eq!(lengths, [0, 1, 1, 1, 4, 4, 4, 4, 8]);
    assert_eq!(whole_characters(b"a\xff"), 2);
}
