//! The page's text, and the parser's, as parts of a message.

use crate::scan::is_word_character;

/// A piece of the page for a message: short, on one line and in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 40))
}

/// The start of `text`, with nothing in it that a terminal would obey.
pub(super) fn shortened(text: &str, characters: usize) -> String {
    let end =
        text.char_indices().nth(characters).map_or(text.len(), |(at, _)| end_of_word(text, at));
    let shown = text[..end].chars().map(|it| if it.is_control() { ' ' } else { it });
    shown.chain((end < text.len()).then_some('…')).collect()
}

/// A longer word may be cut.
const LONGEST_WORD: usize = 24;

/// Where to end an excerpt at or just after `at`, so that it cuts no word.
pub fn end_of_word(text: &str, at: usize) -> usize {
    let rest = text[at..].len() - text[at..].trim_start_matches(is_word_character).len();
    if text[..at].ends_with(is_word_character) && rest <= LONGEST_WORD { at + rest } else { at }
}

/// Likewise, where to start one at or just before `at`.
pub fn start_of_word(text: &str, at: usize) -> usize {
    let start = text[..at].trim_end_matches(is_word_character).len();
    if text[at..].starts_with(is_word_character) && at - start <= LONGEST_WORD { start } else { at }
}

/// One of oxc's messages, in the style of ours. It may quote a name of any length.
pub(super) fn sentence(message: &str) -> String {
    let mut message = shortened(message.trim_end_matches('.'), 200);
    if message.chars().nth(1).is_some_and(|it| !it.is_ascii_uppercase())
        && let Some(first) = message.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    message
}
