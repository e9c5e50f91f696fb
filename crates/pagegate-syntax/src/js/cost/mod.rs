//! Keeps oxc from overflowing the stack, and from using time or memory without end.
//!
//! The code is first read as bytes. That is nearly free, but it overestimates. Only where it is
//! too high are the tokens walked, in every way in which the parser might cut them.

mod backtracking;
mod budget;
mod memory;
mod reader;
mod stack;
mod walk;

pub(crate) use budget::Budget;
pub use budget::STEPS_TO_PARSE_A_BYTE;
use budget::too_much_work;
use oxc_span::SourceType;
pub(super) use stack::on_stack;

use super::{Cause, Rejection};

/// The deepest syntax tree that is judged. V8 runs out of stack on most constructs before it.
pub(super) const MAX_NESTING: u64 = 10_000;

const MAX_EXPORT_LIST_BYTES: usize = 1 << 20;

/// Charges the rereading in one parse of `code`, and gives the stack on which it can be parsed and
/// its tree walked.
pub(super) fn bound(
    code: &str,
    dialect: SourceType,
    budget: &mut Budget,
) -> Result<usize, Rejection> {
    let stack = stack::price_of(code);
    let is_small = stack <= stack::MAX_USED && !dialect.is_typescript();
    match is_small.then(|| backtracking::few_steps(code, dialect.is_jsx())).flatten() {
        Some(steps) => budget.charge(steps).map(|()| stack),
        None => walk::walk(code, dialect, budget).map(|()| stack.min(stack::MAX_USED)),
    }
}

/// The parser builds two reports for each repeated name in an `export { ... }`, which is the one
/// way in which flat code of an allowed size fills a gigabyte.
pub(super) fn limit_export_lists(code: &str) -> Result<(), Rejection> {
    let mut rest = if code.len() > MAX_EXPORT_LIST_BYTES { code } else { "" };
    let mut total = 0;
    while let Some(at) = memchr::memmem::find(rest.as_bytes(), b"export") {
        rest = rest[at + "export".len()..].trim_start();
        if rest.starts_with('{') {
            let length = rest.find('}').unwrap_or(rest.len());
            total += length;
            if total > MAX_EXPORT_LIST_BYTES {
                return Err(too_much_work(code.len() - rest.len()));
            }
            rest = &rest[length..];
        }
    }
    Ok(())
}

pub(super) fn too_deep(at: usize) -> Rejection {
    let message = format!("the code nests deeper than the limit of {MAX_NESTING} levels");
    Rejection::new(Cause::Limit, at..at, message)
}
