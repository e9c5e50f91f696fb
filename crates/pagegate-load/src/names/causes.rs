//! Why a name is not there, and what to do about it.

use pagegate_platform::{Remote, Shape, is_window_property, library_defining};
use pagegate_syntax::{Fault, quoted};

use crate::links::dead_address::describe;
use crate::page::{Page, Site, Source};
use crate::spelling::nearest;

const OF_PYTHON: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];
const MOST_OTHER_USES: usize = 24;

/// Adds the likely cause to the fault of the name at `site`.
pub(crate) fn explain(page: &Page<'_>, site: &Site<'_>, fault: Fault) -> Fault {
    let (name, shown) = (site.text(), quoted(site.text()));
    if let Some((declaration, _)) = page.shared_declarations().find(|(it, _)| it.text() == name) {
        let hint =
            format!("Load the script that declares {shown} before this one, and without `defer`.");
        return declaration.label(fault, "declared here, in a script that runs later").hint(hint);
    }
    if let Some(sketch) = page.sketch().filter(|it| it.member(name).is_some()) {
        return explain_p5(page, sketch, site, fault);
    }
    let fault = with_other_uses(page, site, fault, |other| other == name);
    let is_of_p5 = || {
        is_global_sketch(page)
            && Shape::of_newest("p5", "sketch").is_some_and(|it| it.member(name).is_some())
    };
    let package = library_defining(name).or_else(|| is_of_p5().then_some("p5"));
    for tag in &page.tags {
        match &tag.source {
            Source::Remote(Remote::Script(file)) if file.defines().any(|it| it == name) => {
                let fault =
                    fault.label_in(page.file, tag.range(), "loaded here, which is too late");
                return fault.hint("Put that tag before this script, without `defer`.");
            }
            Source::Remote(Remote::Missing(file)) if Some(file.release.name()) == package => {
                return fault
                    .label_in(page.file, tag.range(), "this address does not exist")
                    .hint(describe(file));
            }
            _ => {}
        }
    }
    let is_in_handler = site.source.script.handler.is_some();
    let namesakes =
        page.scripts.iter().flat_map(|it| it.declarations()).filter(|(it, _)| it.text() == name);
    let distance = |it: &Site<'_>| {
        (
            it.source.file != site.source.file,
            it.source.in_file(it.span.clone()).start.abs_diff(fault.span.start),
        )
    };
    if let Some((declaration, symbol)) = namesakes.min_by_key(|(it, _)| distance(it)) {
        let scope = if symbol.is_top_level { "module" } else { "function or block" };
        let hint = match (is_in_handler, symbol.is_top_level) {
            (true, _) => format!(
                "Add the listener in that {scope} with `addEventListener`, or assign the value to {}.",
                quoted(&format!("window.{name}"))
            ),
            (false, true) => {
                format!("Export and import {shown}, or move this code into that module.")
            }
            (false, false) => {
                format!("Declare {shown} where both places see it, or pass it as an argument.")
            }
        };
        return declaration
            .label(fault, format!("this {shown} is private to its {scope}"))
            .hint(hint);
    }
    let keywords =
        ["function", "const", "let", "var", "class"].map(|keyword| format!("{keyword} {name}"));
    if let Some((file, span)) = keywords.iter().find_map(|it| page.find_words(it)) {
        let hint = "If that was meant as code, end the comment or the string before it, or restore its `<script>` tag.";
        return fault
            .label_in(file, span, "this is in a comment or in text, and declares nothing")
            .hint(hint);
    }
    let declared = page.scripts.iter().flat_map(|it| it.declarations()).map(|(it, _)| it.text());
    let builtin = Shape::of_browser("window")
        .into_iter()
        .chain(page.sketch())
        .flat_map(|it| it.names())
        .map(|it| -> &str { it });
    let is_of_math = Shape::of_browser("Math").is_some_and(|it| it.names().any(|it| it == name));
    let add_on = page.library("three").and_then(|it| it.add_on(name));
    let likely = match (package, add_on) {
        _ if page.library("p5").is_some()
            && let Some(advice) = for_p5s_dashes(name) =>
        {
            advice.to_owned()
        }
        _ if let Some((_, meant)) = OF_PYTHON.iter().find(|(it, _)| *it == name) => {
            format!("Did you mean `{meant}`?")
        }
        _ if is_of_math => format!("Did you mean {}?", quoted(&format!("Math.{name}"))),
        (Some(package), _) if name.len() > 1 || name == "$" => {
            format!("The package {} defines it. Load that before this script.", quoted(package))
        }
        (_, Some(path)) => format!("It is an add-on of three, in {}.", quoted(path)),
        _ => match nearest(name, declared.chain(builtin)) {
            Some(meant) => format!("Did you mean {}?", quoted(meant)),
            None => format!("Declare {shown}, or remove its use."),
        },
    };
    fault.hint(likely).hint("If a host supplies it, list it under `globals` in pagegate.toml.")
}

fn explain_p5(page: &Page<'_>, sketch: Shape, site: &Site<'_>, fault: Fault) -> Fault {
    let shown = quoted(site.text());
    if is_global_sketch(page) {
        let ends = page.programs().flat_map(|(script, program)| {
            let is_setup = move |symbol: u32| {
                script.site(program.symbols[symbol as usize].place()).text() == "setup"
            };
            let setups = program.functions.iter().filter(move |it| it.symbol.is_some_and(is_setup));
            setups
                .map(move |it| program.tree_of(it).span().end)
                .map(move |end| script.site(end - 1..end))
        });
        let fault = ends.take(1).fold(fault, |fault, end| end.label(fault, "`setup` ends here"));
        return fault.hint(format!(
            "{shown}, like all of p5's names, is there only from `setup` on. Move this, or the first call that leads \
             here, to the end of `setup`. Never call `setup` or `draw` yourself: p5 does."
        ));
    }
    let is_declared = |name: &str| page.shared_declarations().any(|(it, _)| it.text() == name);
    let is_p5s = |name: &str| {
        sketch.member(name).is_some()
            && name != "p5"
            && !is_window_property(name)
            && !is_declared(name)
    };
    with_other_uses(page, site, fault, is_p5s).hint(format!(
        "p5's names are globals only if `setup` or `draw` is a global function. In a `new p5(p => …)` sketch, \
         write {}, and likewise for each of the others.",
        quoted(&format!("p.{}", site.text()))
    ))
}

fn is_global_sketch(page: &Page<'_>) -> bool {
    page.shared_declarations().any(|(it, _)| matches!(it.text(), "setup" | "draw"))
}

/// Labels the other uses of such a global, since one retry must mend them all.
fn with_other_uses(
    page: &Page<'_>,
    site: &Site<'_>,
    fault: Fault,
    is_alike: impl Fn(&str) -> bool,
) -> Fault {
    let uses = page
        .programs()
        .flat_map(|(script, program)| program.globals().map(move |it| script.site(it.span())));
    let is_same = |it: &Site<'_>| it.span == site.span && it.source.script == site.source.script;
    let others = uses.filter(|it| !is_same(it) && is_alike(it.text())).take(MOST_OTHER_USES);
    others.fold(fault, |fault, other| {
        other.label(fault, format!("{} is used here too", quoted(other.text())))
    })
}

/// p5 has no function for dashed lines, and that is the one most often made up.
pub(crate) fn for_p5s_dashes(name: &str) -> Option<&'static str> {
    let advice = "p5 draws dashes through its `drawingContext.setLineDash([5, 5])`; an empty list ends them.";
    name.to_ascii_lowercase().contains("dash").then_some(advice)
}
