//! A page that stops between its tags, before its end.
//!
//! End tags may be left out, and a browser forgives even those that may not. So it takes an author
//! who writes them elsewhere, or several open elements and a last sentence without its end.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::{Fault, Token, TokenKind, quoted};

use super::{Document, is_end, is_start};

/// Common elements whose end tag must be written.
#[rustfmt::skip]
const CLOSED_ELEMENTS: [&str; 25] = [
    "div", "main", "section", "article", "aside", "nav", "header", "footer", "table", "ul", "ol", "dl", "form", "select",
    "button", "label", "span", "svg", "figure", "details", "blockquote", "h1", "h2", "h3", "h4",
];

/// The names of files that hold the first part of other pages.
const FIRST_PARTS: [&str; 7] = ["head", "top", "start", "begin", "prefix", "before", "open"];

/// Deeper than any page that is read to its end.
const MOST_OPEN: usize = 512;

pub(super) fn check(document: &Document<'_>) -> Option<Fault> {
    if document.ends_well() || !document.markup.is_document || document.markup.ends_badly() {
        return None;
    }
    let tokens = document.tokens();
    let last = tokens.iter().rposition(|it| it.kind != TokenKind::Declaration)?;
    let tail = document.text[tokens.last()?.range.end..].trim();
    // Scripts come last, so a page that ends with one has all that it needs.
    if tokens.iter().any(|it| is_end(it, "body") || is_end(it, "html"))
        || tail.is_empty() && is_end(&tokens[last], "script")
    {
        return None;
    }
    let open = open_elements(tokens);
    let is_tidy =
        tokens.iter().any(|it| is_end(it, "head")) && tokens.iter().any(|it| is_start(it, "body"));
    let stops_in_sentence = tail.ends_with(|it: char| it.is_alphanumeric() || it == ',');
    let stops_in_head = tokens.iter().any(|it| is_start(it, "head"))
        && tail.is_empty()
        && tokens.iter().all(|it| {
            matches!(&*it.name, "" | "html" | "head" | "meta" | "title" | "link" | "style")
        })
        && !document.text.to_ascii_lowercase().contains("refresh");
    let closes_paragraphs = tokens.iter().any(|it| is_end(it, "p"));
    let is_cut = match open.len() {
        0 => stops_in_head || is_tidy && stops_in_sentence && closes_paragraphs,
        1 => is_tidy && stops_in_sentence,
        _ => is_tidy || stops_in_sentence,
    };
    let name = document.name.rsplit('/').next()?.to_ascii_lowercase();
    if !is_cut || FIRST_PARTS.iter().any(|it| name.contains(it)) || document.may_be_a_part() {
        return None;
    }
    let end = document.text.trim_end().len();
    let mut fault = Fault::new(
        document.file,
        DiagnosticCode::HtmlCutOff,
        end..end,
        "the page stops before its end",
    );
    if let Some(element) = open.last() {
        fault = fault.label(
            element.range.clone(),
            format!("this {} is still open", quoted(&format!("<{}>", element.name))),
        );
    }
    Some(fault.hint("Write the rest of the page, down to `</html>`."))
}

fn open_elements(tokens: &[Token]) -> Vec<&Token> {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens.iter().filter(|it| CLOSED_ELEMENTS.contains(&&*it.name)) {
        match token.kind {
            TokenKind::Start { closes_itself: false } if open.len() < MOST_OPEN => open.push(token),
            TokenKind::End => open.truncate(
                open.iter()
                    .rposition(|it| it.name == token.name || is_heading(it) && is_heading(token))
                    .unwrap_or(usize::MAX),
            ),
            _ => {}
        }
    }
    open
}

/// The end tag of any heading closes another.
fn is_heading(token: &Token) -> bool {
    matches!(token.name.as_bytes(), [b'h', b'1'..=b'6'])
}
