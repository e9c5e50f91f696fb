//! Names that do not fit the blocks as a reading draws them.

use oxc_ast::ast::Program;
use oxc_semantic::{Scoping, SemanticBuilder, SymbolFlags};
use pagegate_platform::is_window_property;
use pagegate_syntax::scan::{Bracket, is_reserved_word};
use pagegate_syntax::with_program;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::patched::Patched;
use crate::reading::{EditKind, Reading};

/// Only a brace changes a scope.
pub(crate) fn unexplained(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<Objection> {
    if reading.bracket != Some(Bracket::Curly) {
        return None;
    }
    if reading.kind == EditKind::AddCloser && lacks_result(patched) {
        return Some(Objection::NoResult);
    }
    let look = |scoping: &Scoping| {
        if has_name_out_of_scope(broken, patched, scoping) {
            Some(Objection::NameOutOfScope)
        } else {
            (reading.kind == EditKind::AddCloser && has_unused_name(patched, scoping))
                .then_some(Objection::UnusedName)
        }
    };
    with_scopes(broken, patched, look).flatten()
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
    let block = patched.brackets.partner(patched.added_closer());
    scoping.symbol_ids().any(|symbol| {
        let token = patched.token_at(scoping.symbol_span(symbol).start as usize);
        scoping.symbol_flags(symbol).intersects(SymbolFlags::Variable)
            && scoping.symbol_is_unused(symbol)
            && patched.brackets.open_before(token) == block
    })
}

/// The closed block is a function that returns nothing, and some call uses what it returns.
fn lacks_result(patched: &Patched) -> bool {
    let closer = patched.added_closer();
    let lacks_it = || {
        let opener = patched.brackets.partner(closer)?;
        let name = patched.brackets.partner(opener.checked_sub(1)?)?.checked_sub(1)?;
        let is_used = |at: usize| {
            let owner = if patched.text(at.wrapping_sub(1)) == "." { 3 } else { 1 };
            at != name
                && patched.text(at) == patched.text(name)
                && patched.text(at + 1) == "("
                && matches!(
                    patched.text(at.wrapping_sub(owner)),
                    "=" | "(" | "," | "+" | "+=" | "${" | ":" | "return"
                )
        };
        let returns =
            (opener..closer).any(|at| patched.text(at) == "return" && patched.text(at + 1) != ";");
        Some(
            !is_reserved_word(patched.text(name))
                && !returns
                && (0..patched.tokens.len()).any(is_used),
        )
    };
    lacks_it() == Some(true)
}

/// Whether no name shows that code is lost: each one that is used is declared, and each local
/// function and variable around the edit is used. A library's names start with a capital.
pub(crate) fn names_are_whole(broken: &BrokenScript<'_>, patched: &Patched) -> bool {
    let edited = patched.brackets.partner(patched.edited).unwrap_or(patched.edited);
    let around = patched.brackets.open_before(edited).unwrap_or(edited);
    let is_near = |token: usize| {
        (around..=patched.brackets.partner(around).unwrap_or(around)).contains(&token)
    };
    let are_whole = |scoping: &Scoping| {
        let is_supplied = |name: &str| {
            name.starts_with(char::is_uppercase)
                || matches!(name, "arguments" | "$" | "_" | "d3" | "p5")
                || is_window_property(name)
                || broken.names().is_on_page(name)
        };
        let is_idle = |symbol| {
            let token = patched.token_at(scoping.symbol_span(symbol).start as usize);
            matches!(patched.text(token.wrapping_sub(1)), "const" | "let" | "var" | "function")
                && scoping.symbol_scope_id(symbol) != scoping.root_scope_id()
                && is_near(token)
                && scoping.symbol_is_unused(symbol)
        };
        scoping.root_unresolved_references().keys().all(|name| is_supplied(name))
            && !scoping.symbol_ids().any(is_idle)
    };
    with_scopes(broken, patched, are_whole) == Some(true)
}

/// `None` for a script that still has a fault.
fn with_scopes<T>(
    broken: &BrokenScript<'_>,
    patched: &Patched,
    look: impl FnOnce(&Scoping) -> T,
) -> Option<T> {
    let build =
        |program: &Program<'_>| look(SemanticBuilder::new().build(program).semantic.scoping());
    with_program(&patched.code, broken.grammar, build).ok()
}
