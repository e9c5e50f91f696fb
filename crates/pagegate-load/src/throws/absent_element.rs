//! An element that is absent, or that comes later in the page.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::{Fault, quoted};

use crate::page::{Presence, Site};
use crate::spelling::suggest;
use crate::walk::Walk;

const CODE: DiagnosticCode = DiagnosticCode::LoadMissingElement;
const WAIT: &str = "Move the script to the end of the body, or run its code on `DOMContentLoaded`.";

/// `site` gave what was looked up by `id`, when the markup was parsed up to `parsed_to`.
pub(crate) fn check<'a>(walk: &mut Walk<'a>, site: &Site<'a>, id: &'a str, parsed_to: usize) {
    let fault = |cause| {
        site.fault(
            CODE,
            format!("{cause}, so {} is null and this throws a TypeError", quoted(site.text())),
        )
    };
    report(walk, id, parsed_to, fault);
}

/// p5 is asked to put an element into the one with this id.
pub(crate) fn check_parent<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    id: &'a str,
    parsed_to: usize,
) {
    report(walk, id, parsed_to, |cause| {
        site.fault(CODE, format!("{cause}, so this throws a TypeError"))
    });
}

pub(crate) fn check_body<'a>(walk: &mut Walk<'a>, site: &Site<'a>) {
    if !walk.is_in_the_dark() && !walk.page.assigns("body") && !writes_markup(walk) {
        let message = format!(
            "the body has not begun, so {} is null and this throws a TypeError",
            quoted(site.text())
        );
        walk.report("<body>", site.fault(CODE, message).hint(WAIT));
    }
}

fn writes_markup(walk: &mut Walk<'_>) -> bool {
    walk.clues().writes_markup || walk.clues().calls.contains("createElement")
}

fn report<'a>(walk: &mut Walk<'a>, id: &'a str, parsed_to: usize, fault: impl Fn(String) -> Fault) {
    let page = walk.page;
    let is_echo = walk.faults().iter().any(|it| it.code != CODE);
    if is_echo || walk.is_in_the_dark() || walk.clues().may_make_id(page, id) {
        return;
    }
    let name = quoted(id);
    match page.elements.with_id(id) {
        Presence::At { id: place, .. } => {
            let fault = fault(format!("the element with the id {name} comes later in the page"));
            walk.report(
                &format!("<{parsed_to}>"),
                fault.label_in(page.file, place, "not parsed yet").hint(WAIT),
            );
        }
        _ if let Some((file, span)) = page.find_words(&format!("id=\"{id}")) => {
            let fault = fault(format!("no element has the id {name}")).label_in(
                file,
                span,
                "this is no element's id",
            );
            let hint = "If it was meant as one, a comment, a tag or an attribute's quote at or before it is not closed; or the code that makes it runs too late.";
            walk.report(&format!("#{id}"), fault.hint(hint));
        }
        _ => {
            let fault =
                suggest(fault(format!("no element has the id {name}")), id, page.elements.ids());
            walk.report(&format!("#{id}"), fault.hint("Add the element, or correct the id."));
        }
    }
}
