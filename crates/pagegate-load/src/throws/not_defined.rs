//! A name that nothing has declared yet.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::Role;
use pagegate_syntax::quoted;

use crate::names::causes;
use crate::page::Site;
use crate::walk::Walk;

pub(crate) fn check<'a>(walk: &mut Walk<'a>, site: &Site<'a>, role: Role) {
    let (page, name) = (walk.page, site.text());
    if walk.is_in_the_dark() || walk.clues().may_put_on_window(name) || page.may_inherit(name) {
        return;
    }
    // An id is a global, but no function.
    if role != Role::Callee && walk.clues().may_make_id(page, name) {
        return;
    }
    let is_echo = !walk.faults().is_empty() && page.clues().may_define(name);
    if is_echo {
        return;
    }
    // All of p5's names come at once, so one fix serves them all.
    let cause = if page.sketch().is_some_and(|it| it.member(name).is_some()) {
        "p5's globals"
    } else {
        name
    };
    let message =
        format!("{} is not defined when this runs, so it throws a ReferenceError", quoted(name));
    let fault = site.fault(DiagnosticCode::LoadNotDefined, message);
    walk.report(
        cause,
        if walk.has_reported(cause) { fault } else { causes::explain(page, site, fault) },
    );
}
