//! Names that do not fit the blocks as a reading draws them.

use oxc_semantic::{Scoping, SemanticBuilder, SymbolFlags};
use pagegate_syntax::scan::Bracket;
use pagegate_syntax::{is_window_property, with_program};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::patched::Patched;
use crate::reading::{EditKind, Reading};

/// Only a brace changes a scope. A script that still has a fault has no scopes to look at.
pub(crate) fn unexplained(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<Objection> {
    if reading.bracket != Some(Bracket::Curly) {
        return None;
    }
    let look = |scoping: &Scoping| {
        if has_name_out_of_scope(broken, patched, scoping) {
            Some(Objection::NameOutOfScope)
        } else {
            (reading.kind == EditKind::AddCloser && has_unused_name(patched, scoping))
                .then_some(Objection::UnusedName)
        }
    };
    let found = with_program(&patched.code, broken.grammar, |program| {
        look(SemanticBuilder::new().build(program).semantic.scoping())
    });
    found.ok().flatten()
}

/// A name that is declared in the block around the edit, and is used where nothing declares it.
fn has_name_out_of_scope(broken: &BrokenScript<'_>, patched: &Patched, scoping: &Scoping) -> bool {
    let opener = patched.brackets.open_before(patched.edited + 1);
    let closer = opener.and_then(|opener| patched.brackets.partner(opener));
    let around = opener.map_or(0, |at| patched.tokens[at].start)
        ..closer.map_or(patched.code.len(), |at| patched.tokens[at].end);
    let unresolved = scoping.root_unresolved_references();
    scoping.symbol_ids().any(|symbol| {
        let name = scoping.symbol_ident(symbol);
        around.contains(&(scoping.symbol_span(symbol).start as usize))
            && unresolved.contains_key(&name)
            && !is_window_property(&name)
            && !broken.names().is_on_page(&name)
    })
}

/// A variable that the closed block declares, and that nothing reads: its use may be lost too.
fn has_unused_name(patched: &Patched, scoping: &Scoping) -> bool {
    let block = patched.brackets.partner(patched.edited);
    scoping.symbol_ids().any(|symbol| {
        let start = scoping.symbol_span(symbol).start as usize;
        let token = patched.tokens.partition_point(|token| token.end <= start);
        scoping.symbol_flags(symbol).intersects(SymbolFlags::Variable)
            && scoping.symbol_is_unused(symbol)
            && patched.brackets.open_before(token) == block
    })
}
