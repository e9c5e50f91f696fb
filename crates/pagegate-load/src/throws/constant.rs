//! An assignment to a constant.

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::quoted;

use super::with_declaration;
use crate::page::Site;
use crate::walk::Walk;

pub(crate) fn check<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    declaration: Option<Site<'a>>,
    is_import: bool,
) {
    let name = quoted(site.text());
    let (what, hint) = if is_import {
        (
            "an import",
            format!(
                "Only the module that exports {name} can change it. Export a function that does."
            ),
        )
    } else {
        ("a constant", format!("Declare {name} with `let`."))
    };
    let message = format!("{name} is {what}, so this assignment throws a TypeError");
    let fault = site.fault(DiagnosticCode::LoadConstantAssigned, message);
    walk.report(site.text(), with_declaration(fault, declaration).hint(hint));
}
