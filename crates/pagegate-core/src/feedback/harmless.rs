//! Keeps a page's text from acting on a terminal or a log.

use std::borrow::Cow;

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
