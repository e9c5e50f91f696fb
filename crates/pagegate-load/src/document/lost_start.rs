//! A page that begins in the middle.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::Fault;

use super::{Document, is_end, is_start};
use crate::page::is_front_page;

pub(super) fn check(document: &Document<'_>) -> Option<Fault> {
    if document.starts_well() {
        return None;
    }
    let tokens = document.tokens();
    let has_start =
        |name: &str, before: usize| tokens[..before].iter().any(|it| is_start(it, name));
    let first_end = |name| tokens.iter().position(|it| is_end(it, name));
    let is_declared = |before: usize| {
        ["html", "head", "body"].iter().any(|name| has_start(name, before))
            || tokens[..before].iter().any(|it| document.is_doctype(it))
    };
    let unopened = |name| first_end(name).filter(|&at| !has_start(name, at) && !is_declared(at));
    // A footer that other pages include also closes what it has not opened, but never code.
    let in_code = ["style", "script"].into_iter().filter_map(unopened).min();
    let in_body = || {
        let is_whole_at_end =
            is_front_page(document.name) && unopened("body").or(unopened("html")).is_some();
        ["div", "section", "main", "table", "ul", "form"]
            .into_iter()
            .filter_map(unopened)
            .min()
            .filter(|_| is_whole_at_end)
    };
    let closer = &tokens[in_code.or_else(in_body).filter(|_| !document.may_be_a_part())?];
    let place = document.first_line_in(0..document.text.len());
    let fault = Fault::new(
        document.file,
        DiagnosticCode::HtmlLostStart,
        place,
        "the page begins in the middle: its start is missing",
    );
    Some(
        fault
            .label(closer.range.clone(), "this closes what was never opened")
            .hint("Write the page again from its doctype on."),
    )
}
