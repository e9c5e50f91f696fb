//! The page's text, and the parser's, as parts of a message.

/// A piece of the page for a message: short, on one line and in backticks.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, 40))
}

/// The start of `text`, with nothing in it that a terminal would obey.
pub(super) fn shortened(text: &str, characters: usize) -> String {
    let shown = text.chars().take(characters).map(|it| if it.is_control() { ' ' } else { it });
    shown.chain(text.chars().nth(characters).map(|_| '…')).collect()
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
