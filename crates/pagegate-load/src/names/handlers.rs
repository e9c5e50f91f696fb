//! An event-handler attribute that calls a name which the page cannot supply.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::{Kind, Node, Role, Tree};
use pagegate_syntax::{Fault, FileScript, attribute, quoted};
use rustc_hash::FxHashSet;

use super::{causes, may_be_handlers_member};
use crate::page::Page;

/// Takes the names that it reports out of `unsupplied`.
pub(super) fn faults<'a>(page: &Page<'a>, unsupplied: &mut FxHashSet<&'a str>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (script, program) in page.programs() {
        let Some(handler) = script.source.script.handler else { continue };
        let Some(callee) = first_callee(program.top_level()) else { continue };
        let (site, name) = (script.site(callee.span()), script.name(callee));
        if !unsupplied.contains(name)
            || !page.may_look()
            || may_be_handlers_member(page, name)
            || callee.role != Role::Callee && page.clues().may_make_id(page, name)
            || is_disabled(script.source)
            || may_be_served_otherwise(page, handler.event, name)
        {
            continue;
        }
        unsupplied.remove(name);
        let message = format!(
            "{} is not a global, so this `on{}` handler throws a ReferenceError",
            quoted(name),
            handler.event
        );
        faults.push(causes::explain(
            page,
            &site,
            site.fault(DiagnosticCode::LoadHandlerNotDefined, message),
        ));
    }
    faults
}

/// The global that the handler calls, or whose method it calls, before all else.
fn first_callee(mut tree: Tree<'_>) -> Option<&Node> {
    let mut is_called = false;
    loop {
        match tree.kind {
            Kind::Global => return tree.nodes().first().filter(|_| is_called),
            Kind::Call { .. } => is_called = true,
            Kind::Block | Kind::Return | Kind::Member { .. } => {}
            _ => return None,
        }
        tree = tree.children().next()?;
    }
}

fn is_disabled(handler: FileScript<'_>) -> bool {
    let tag = handler.text[..handler.script.range.start].rfind('<');
    tag.is_some_and(|start| attribute(&handler.text[start..], "disabled").is_some())
}

/// Whether the page may work in spite of the attribute: the event may never come, or the code
/// replaces the attribute, reads it as text, or listens for the same event with the same function.
fn may_be_served_otherwise(page: &Page<'_>, event: &str, name: &str) -> bool {
    let attribute = format!("on{event}");
    let is_used_inside = || {
        let mut uses = page
            .nodes()
            .filter(|(_, it)| matches!(it.kind, Kind::Local(_)) && it.role != Role::Target);
        uses.any(|(script, node)| script.name(node) == name)
    };
    !crate::walk::is_input_event(event)
        || page.assigns(&attribute)
        || page.has_text(|text| text == attribute || text.contains(&format!("[{attribute}")))
        || page.has_text(|text| text == event) && is_used_inside()
}
