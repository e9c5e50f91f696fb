//! Keeps a page's text from acting on the terminal, and a closed pipe from acting on the verdict.

use std::borrow::Cow;
use std::io::{self, Write};

/// `text` with a visible stand-in for each character that could move the cursor, start an escape
/// sequence, reorder the line or command a CI runner. Tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if text.chars().all(|it| stand_in(it).is_none()) && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let text: String = text.chars().map(|it| stand_in(it).unwrap_or(it)).collect();
    // GitHub's and Azure's runners obey these anywhere in a line of a log.
    text.replace("##[", "#\u{ff03}[").replace("##vso[", "#\u{ff03}vso[").into()
}

/// [`harmless`], for text that may start a line.
pub fn harmless_line(text: &str) -> Cow<'_, str> {
    let text = harmless(text);
    if starts_like_a_command(&text) { format!("| {text}").into() } else { text }
}

/// GitHub's runner obeys such a line.
pub(crate) fn starts_like_a_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

fn stand_in(character: char) -> Option<char> {
    match character {
        '\t' => None,
        // Unicode's Control Pictures, such as ␛.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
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
