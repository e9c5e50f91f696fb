//! A sketch that draws before p5 has made its canvas.

use pagegate_contract::DiagnosticCode;
use pagegate_platform::Shape;
use pagegate_syntax::quoted;

use crate::page::Site;
use crate::walk::Walk;

/// They go straight to the renderer, whatever their arguments.
#[rustfmt::skip]
const NEED_A_CANVAS: [&str; 14] = [
    "background", "fill", "noFill", "stroke", "noStroke", "strokeWeight", "textSize", "textAlign", "push", "translate",
    "rect", "line", "ellipse", "text",
];

/// `site` calls the function `name` of a sketch that has not started.
pub(crate) fn check<'a>(walk: &mut Walk<'a>, site: &Site<'a>, name: &str, sketch: Shape) {
    let is_known =
        NEED_A_CANVAS.contains(&name) && sketch.release.is_some_and(|it| it.version().0 < 2);
    if is_known && !walk.is_in_the_dark() && !walk.may_have_canvas() {
        let message = format!(
            "p5 has no canvas yet when {} runs, so it throws a TypeError",
            quoted(site.text())
        );
        let fault = site.fault(DiagnosticCode::LoadLibraryMisuse, message);
        walk.report(
            "p5's canvas",
            fault.hint("Nothing may draw before `setup` has called `createCanvas`. Move this, or the first call that leads here, to the end of `setup`."),
        );
    }
}
