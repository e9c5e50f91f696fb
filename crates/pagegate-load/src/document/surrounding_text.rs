//! The rest of a reply around the page: reasoning, a fence, or the tags of a tool call.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::{Fault, Token, TokenKind};

use super::{Document, hides_text, is_end, is_start};

/// What models put around their thoughts and their tool calls.
#[rustfmt::skip]
const REPLY_TAGS: [&str; 12] = [
    "think", "thinking", "parameter", "invoke", "function_calls", "function", "tool_call", "tool_use", "write_to_file",
    "arg_value", "artifact", "antartifact",
];

/// Fewer may be a slip in a page that works.
const FEWEST_WORDS: usize = 3;

pub(super) fn before(document: &Document<'_>) -> Option<Fault> {
    if document.starts_well() || !document.markup.is_document {
        return None;
    }
    let first = document
        .tokens()
        .iter()
        .position(|token| document.is_doctype(token) || is_start(token, "html"))?;
    let place = stray_in(document, 0..document.tokens()[first].range.start)?;
    let fault = Fault::new(
        document.file,
        DiagnosticCode::HtmlStrayText,
        place,
        "this stands before the page, and is no part of it",
    );
    let fault = fault.label(document.tokens()[first].range.clone(), "the page starts here");
    Some(fault.hint(
        "Remove all that comes before the page. A browser shows it, and then ignores the doctype.",
    ))
}

pub(super) fn after(document: &Document<'_>) -> Option<Fault> {
    if document.ends_well() {
        return None;
    }
    let last =
        document.tokens().iter().rfind(|token| is_end(token, "html") || is_end(token, "body"))?;
    let place = stray_in(document, last.range.end..document.text.len())?;
    let fault = Fault::new(
        document.file,
        DiagnosticCode::HtmlStrayText,
        place,
        "this stands after the page, and is no part of it",
    );
    Some(
        fault
            .label(last.range.clone(), "the page ends here")
            .hint("Remove all that comes after the page."),
    )
}

/// The first sign of a reply in `range`, which is outside the page. Text in an element is content
/// that is out of place, and a browser shows it as it was meant.
fn stray_in(document: &Document<'_>, range: Range<usize>) -> Option<Range<usize>> {
    let tokens = document.tokens().iter().filter(|it| range.contains(&it.range.start));
    let is_of_reply =
        |token: &&Token| REPLY_TAGS.contains(&token.name.rsplit(':').next().unwrap_or_default());
    let tag = tokens.clone().find(is_of_reply).map(|it| it.range.clone());
    let first_element =
        tokens.clone().find(|it| it.kind != TokenKind::Declaration && !hides_text(it));
    let mut start = range.start;
    let mut gaps = Vec::new();
    for token in tokens
        .take_while(|it| first_element.is_none_or(|first| it.range.start <= first.range.start))
    {
        gaps.extend((start <= token.range.start).then_some(start..token.range.start));
        start = if hides_text(token) { usize::MAX } else { token.range.end };
    }
    gaps.extend((first_element.is_none() && start <= range.end).then_some(start..range.end));
    let text = gaps.into_iter().find(|gap| is_of_a_reply(document.text[gap.clone()].trim()));
    text.map(|gap| document.first_line_in(gap)).or(tag).filter(|_| !document.may_be_a_part())
}

fn is_of_a_reply(text: &str) -> bool {
    // Front matter, a server's tags and a comment of another language are a build's affair.
    let is_for_a_build = ["---", "+++", "{{", "{%", "{#", "<%", "@", "#!", "/*", "[%"]
        .iter()
        .any(|it| text.starts_with(it));
    let words = text.split_whitespace().filter(|word| word.chars().any(char::is_alphabetic));
    // Some scripts have no spaces between their words.
    let ideographs = text.chars().filter(|it| it.is_alphabetic() && *it >= '\u{2E80}');
    text.lines().any(|line| line.trim_start().starts_with("```"))
        || !is_for_a_build && words.count() + ideographs.count() / 3 >= FEWEST_WORDS
}
