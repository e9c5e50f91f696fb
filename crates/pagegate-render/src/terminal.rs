//! Keeps a page's text from acting on the terminal, and a closed pipe from acting on the verdict.

use std::borrow::Cow;
use std::io::{self, Write};

/// `text` with a visible stand-in for each character that could move the cursor, start an escape
/// sequence or reorder the line. Tabs stay.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if text.chars().all(|it| stand_in(it).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|it| stand_in(it).unwrap_or(it)).collect()
}

fn stand_in(character: char) -> Option<char> {
    match character {
        '\t' => None,
        // Unicode's Control Pictures, such as ␛.
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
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
