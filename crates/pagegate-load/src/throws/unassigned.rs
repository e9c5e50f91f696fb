//! A property of what is still undefined or null.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::{Binding, Kind, Role};
use pagegate_syntax::quoted;

use super::with_declaration;
use crate::page::{Page, Site};
use crate::walk::{Value, Walk};

pub(crate) fn check<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    value: Value<'a>,
    declaration: Option<Site<'a>>,
) {
    let page = walk.page;
    if !walk.faults().is_empty()
        || walk.may_be_wrong()
        || may_be_set_unseen(walk, site, declaration.is_some())
    {
        return;
    }
    let (subject, what) =
        (quoted(site.text()), if value == Value::Null { "null" } else { "undefined" });
    let message =
        format!("{subject} is {what} when this runs, so using it as an object throws a TypeError");
    let fault = with_declaration(site.fault(DiagnosticCode::LoadNotAssigned, message), declaration);
    walk.report(
        site.text(),
        match assignment_to(page, site) {
            Some(assignment) => assignment
                .label(fault, "this assignment has not given it an object by then")
                .hint(format!("Give {subject} its value before this runs, or test for it first.")),
            None => fault
                .hint(format!("Give {subject} a value before this runs, or test for it first.")),
        },
    );
}

/// A global `var` can be set through any alias of the window, and any object inherits what is put
/// on `Object.prototype`.
pub(super) fn may_be_set_unseen(walk: &mut Walk<'_>, site: &Site<'_>, is_variable: bool) -> bool {
    let name = last_name(site.text());
    let is_global = || {
        walk.page
            .shared_declarations()
            .any(|(it, symbol)| symbol.binding == Binding::Variable && it.text() == name)
    };
    if is_variable {
        is_global() && walk.clues().may_put_on_window(name)
    } else {
        walk.may_have_changed_root(name)
    }
}

pub(super) fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path).trim()
}

/// The first assignment to the same path, apart from a declaration.
fn assignment_to<'a>(page: &Page<'a>, site: &Site<'a>) -> Option<Site<'a>> {
    let mut previous = Kind::Block;
    page.nodes().find_map(|(script, node)| {
        let is_assigned = std::mem::replace(&mut previous, node.kind) == Kind::Assign
            && node.role == Role::Target;
        Some(script.site(node.span())).filter(|it| is_assigned && it.text() == site.text())
    })
}
