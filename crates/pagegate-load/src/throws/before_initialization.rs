//! A `let`, a `const` or a class that is used before its declaration has run.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::quoted;

use super::with_declaration;
use crate::page::Site;
use crate::walk::Walk;

pub(crate) fn check<'a>(walk: &mut Walk<'a>, site: &Site<'a>, declaration: Option<Site<'a>>) {
    let name = quoted(site.text());
    let message =
        format!("{name} is used before its declaration has run, so this throws a ReferenceError");
    let fault = site.fault(DiagnosticCode::LoadBeforeInitialization, message);
    let declared_at = declaration
        .as_ref()
        .filter(|it| it.source.file == site.source.file)
        .map(|it| it.span.start);
    let is_own_value = declared_at.is_some_and(|at| {
        site.source
            .code()
            .get(at..site.span.start)
            .is_some_and(|between| !between.contains([';', '\n']))
    });
    let hint = if is_own_value {
        format!(
            "The new {name} hides any other of that name in its own value. Give it another name."
        )
    } else {
        format!(
            "Move the declaration of {name} above the code that leads here, or rename it if another {name} is meant."
        )
    };
    walk.report(site.text(), with_declaration(fault, declaration).hint(hint));
}
