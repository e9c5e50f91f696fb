//! A call of a value that is no function, such as a method that was never written.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::Kind;
use pagegate_syntax::quoted;

use super::unassigned::{last_name, may_be_set_unseen};
use super::with_declaration;
use crate::page::Site;
use crate::spelling::suggest;
use crate::walk::{Value, Walk};

pub(crate) fn check<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    value: Value<'a>,
    declaration: Option<Site<'a>>,
) {
    let (page, name) = (walk.page, last_name(site.text()));
    if walk.has_reported(name)
        || walk.may_be_wrong()
        || may_be_set_unseen(walk, site, declaration.is_some())
    {
        return;
    }
    let is_never_written =
        value == Value::Undefined && name != site.text() && !page.may_add_member(name);
    if !is_never_written && !walk.faults().is_empty() {
        return;
    }
    let what = match value {
        Value::Undefined => "undefined",
        Value::Null => "null",
        Value::Boolean(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::Text(_) | Value::SomeText => "a string",
        Value::Object(_) => "an object",
        _ => "a plain value",
    };
    let callee = quoted(site.text());
    let message = format!("{callee} is {what} when this runs, so calling it throws a TypeError");
    let fault = site.fault(DiagnosticCode::LoadNotAFunction, message);
    let fault = match value {
        _ if is_never_written => {
            let keys = page
                .nodes()
                .filter(|(_, it)| it.kind == Kind::Text)
                .map(|(script, it)| script.name(it));
            suggest(fault, name, keys).hint(format!(
                "No method {} is written anywhere. Write it, or remove the call.",
                quoted(name)
            ))
        }
        Value::Undefined | Value::Null => {
            fault.hint(format!("Give {callee} its function before this runs."))
        }
        _ if declaration.is_some() => fault.hint(format!(
            "If a function {callee} is meant, the variable hides it. Rename the variable."
        )),
        _ => fault
            .hint("If no call is meant, look for a missing operator or semicolon before the `(`."),
    };
    walk.report(name, with_declaration(fault, declaration));
}
