//! A file that is no page: it is binary, it has no markup, or its markup is escaped.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::Fault;

use super::{Document, hides_text, is_start};

/// As many bytes as a browser looks at to tell text from binary data.
const SNIFFED_BYTES: usize = 1445;

pub(super) fn check(document: &Document<'_>) -> Option<Fault> {
    let (message, hint) = if is_binary(document) {
        (
            "the file is binary data, or UTF-16 without a byte-order mark",
            "Save the page as HTML, in UTF-8.",
        )
    } else if is_json_string(document) {
        (
            "the page is still escaped as a string, so a browser shows each `\\n` as text",
            "Write the string's value: real line breaks, and quotes without backslashes.",
        )
    } else if has_markup(document) || needs_none(document) {
        return None;
    } else if ["&lt;", "\\u003c", "\\u003C", "%3C"].iter().any(|it| document.text.contains(it)) {
        (
            "every tag of the page is escaped, so a browser shows its source",
            "Write `<` and `>` as they are.",
        )
    } else {
        ("the file has no markup, so it is not a page", "Write the whole HTML page to this file.")
    };
    let place = document.first_line_in(0..document.text.len());
    let place = place.start..document.text.ceil_char_boundary(place.end.min(place.start + 40));
    Some(Fault::new(document.file, DiagnosticCode::HtmlNotAPage, place, message).hint(hint))
}

fn is_binary(document: &Document<'_>) -> bool {
    let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\x0C\r\x1B".contains(byte);
    !document.markup.is_document
        && document.text.bytes().take(SNIFFED_BYTES).filter(is_control).nth(2).is_some()
}

/// It is on one line, and has `\n` between its tags where its line breaks were.
fn is_json_string(document: &Document<'_>) -> bool {
    let text = document.text.trim();
    let is_escaped_break = |index: &usize| {
        let gap = &document.text[document.gap_after(*index)];
        let is_sample = ["code", "kbd", "samp", "tt", "pre", "span"]
            .iter()
            .any(|it| is_start(&document.tokens()[*index], it));
        !is_sample
            && !hides_text(&document.tokens()[*index])
            && gap.contains("\\n")
            && gap.split(['\\', 'n', 'r', 't', ' ']).all(str::is_empty)
    };
    !text.contains(['\n', '\r'])
        && text.contains(">\\")
        && (0..document.tokens().len()).filter(is_escaped_break).nth(2).is_some()
}

fn has_markup(document: &Document<'_>) -> bool {
    document.markup.is_document || document.markup.ends_badly() || !document.tokens().is_empty()
}

/// A search engine asks a site's owner for such a file, and a template may be one placeholder.
fn needs_none(document: &Document<'_>) -> bool {
    ["google-site-verification", "{{", "{%"]
        .iter()
        .any(|it| document.text.trim_start().starts_with(it))
        || document.may_be_a_part()
}
