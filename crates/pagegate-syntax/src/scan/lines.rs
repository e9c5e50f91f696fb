//! Lines, ended by LF, CRLF or a lone CR.

const TAB_WIDTH: usize = 4;

/// The start of the line that holds `offset`.
pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset]).map_or(0, |at| at + 1)
}

/// The end of the line that holds `offset`, before its line break.
pub fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The indentation, in columns, of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> usize {
    let line = &text.as_bytes()[line_start(text, offset)..];
    line.iter()
        .map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(TAB_WIDTH),
            _ => None,
        })
        .sum()
}

/// The start of each line.
pub fn line_starts(text: &str) -> Vec<u32> {
    let bytes = text.as_bytes();
    let ends =
        memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect()
}
