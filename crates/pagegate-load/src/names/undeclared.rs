//! A name that is declared nowhere, in code that may run.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::{Binding, Function, Kind, Logic, Program, Role, Tree};
use pagegate_syntax::{Fault, quoted};
use rustc_hash::FxHashSet;

use super::{causes, may_be_handlers_member};
use crate::page::{Page, Script};

const MOST_WARNINGS: usize = 10;

/// One for each of the `unsupplied` names, at its first use that nothing guards.
pub(super) fn faults<'a>(page: &Page<'a>, mut unsupplied: FxHashSet<&'a str>) -> Vec<Fault> {
    let mut faults = Vec::new();
    let mentions = std::cell::LazyCell::new(|| mentions(page));
    for (script, program) in page.programs() {
        let nodes = program.top_level().nodes();
        // The right side of `a || webkitA` is for other browsers.
        let (mut index, mut fallbacks) = (0, Vec::new());
        while let Some(node) =
            nodes.get(index).filter(|_| !unsupplied.is_empty() && faults.len() < MOST_WARNINGS)
        {
            match node.kind {
                Kind::Guarded => index += node.size() - 1,
                Kind::Function(at)
                    if is_unused(script, program, &program.functions[at as usize], &mentions) =>
                {
                    index += node.size() - 1;
                }
                Kind::Logical(Logic::Or | Logic::Coalesce) => {
                    fallbacks.push(index + 1 + Tree::at(&nodes[index..]).first().size());
                }
                Kind::Global
                    if unsupplied.contains(script.name(node))
                        && !fallbacks.contains(&index)
                        && page.may_look() =>
                {
                    let (site, name) = (script.site(node.span()), script.name(node));
                    let is_member = script.source.script.handler.is_some()
                        && may_be_handlers_member(page, name);
                    let may_be_id =
                        node.role != Role::Callee && page.clues().may_make_id(page, name);
                    if !is_member && !may_be_id {
                        unsupplied.remove(name);
                        let message = format!(
                            "{} is not defined here, so this throws a ReferenceError if it runs",
                            quoted(name)
                        );
                        faults.push(causes::explain(
                            page,
                            &site,
                            site.fault(DiagnosticCode::LoadUndeclaredName, message),
                        ));
                    }
                }
                _ => {}
            }
            fallbacks.pop_if(|it| *it <= index);
            index += 1;
        }
    }
    faults
}

/// The words by which one script may reach a function of another.
fn mentions<'a>(page: &Page<'a>) -> FxHashSet<&'a str> {
    let named = page.nodes().filter(|(_, it)| {
        matches!(it.kind, Kind::Global | Kind::Member { .. } | Kind::Text | Kind::EscapedText)
    });
    let words = named.flat_map(|(script, it)| {
        script.name(it).split(|it: char| !it.is_alphanumeric() && !"_$".contains(it))
    });
    words.collect()
}

fn is_unused<'a>(
    script: Script<'_>,
    program: &Program,
    function: &Function,
    mentions: &impl std::ops::Deref<Target = FxHashSet<&'a str>>,
) -> bool {
    let Some(symbol) = function.symbol.map(|it| &program.symbols[it as usize]) else {
        return false;
    };
    let name = script.site(symbol.place()).text();
    let is_exported = || {
        script
            .summary
            .is_some_and(|it| it.exports.names.iter().any(|it| it.symbol == function.symbol))
    };
    // p5 calls a sketch's functions by their names.
    let is_reachable =
        || mentions.contains(name) || is_exported() || mentions.contains("createCanvas");
    matches!(symbol.binding, Binding::Function(_))
        && !symbol.is_used
        && !(symbol.is_top_level && is_reachable())
}
