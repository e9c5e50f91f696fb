//! Keeps a page's text from acting on the terminal, and a closed pipe from acting on the verdict.

use std::borrow::Cow;
use std::io::{self, Write};

pub use pagegate_core::harmless;

/// [`harmless`], for text that may start a line.
pub fn harmless_line(text: &str) -> Cow<'_, str> {
    let text = harmless(text);
    if starts_like_a_command(&text) { format!("| {text}").into() } else { text }
}

/// GitHub's runner obeys such a line.
pub(crate) fn starts_like_a_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

/// A stream whose reader may leave, as `head` does. The work goes on, and the exit code stays true.
pub struct Pipe<W>(pub W);

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| (error.kind() == io::ErrorKind::BrokenPipe).then_some(()).ok_or(error))
}
