//! A color that p5 cannot read.

use pagegate_contract::DiagnosticCode;
use pagegate_platform::Shape;
use pagegate_syntax::quoted;

use crate::page::Site;
use crate::walk::{Value, Walk};

/// `site` calls a sketch's function `name` with just these `arguments`.
pub(crate) fn check<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    name: &str,
    sketch: Shape,
    arguments: &[Value<'a>],
) {
    let (what, hint) = match arguments {
        _ if !matches!(name, "fill" | "stroke" | "color" | "background") => return,
        [Value::Text(_), Value::Number(_)] => (
            "a string and an alpha",
            "Put the alpha in the string, as in `#0000ff80`, or give four numbers.",
        ),
        [Value::Undefined] if name == "fill" && walk.faults().is_empty() => {
            ("undefined", "Give the color its value before this runs.")
        }
        _ => return,
    };
    if sketch.release.is_some_and(|it| it.version().0 < 2) && !walk.is_in_the_dark() {
        let message = format!(
            "{} gets {what}, which p5 takes for no color, so it throws",
            quoted(site.text())
        );
        walk.report(what, site.fault(DiagnosticCode::LoadLibraryMisuse, message).hint(hint));
    }
}
