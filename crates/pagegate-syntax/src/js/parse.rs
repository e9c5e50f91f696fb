//! Runs oxc's parser within its bounds.

use std::borrow::Cow;
use std::cell::Cell;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser, ParserReturn};

use super::dialect::{Dialect, Purpose};
use super::rejection::range_of;
use super::{Budget, Cause, Rejection, cost, leniency, long_sums};

/// An arena that was filled past this is freed, and not kept for the thread's next script.
const MAX_KEPT_ARENA: usize = 32 << 20;

thread_local! {
    static SPARE_ARENA: Cell<Option<Allocator>> = const { Cell::new(None) };
}

/// Parses `code` and, if the parser finds no error, gives the result of `inspect`.
pub(super) fn parse<T>(
    code: &str,
    dialect: Dialect,
    purpose: Purpose,
    budget: &mut Budget,
    mut inspect: impl for<'a> FnMut(&'a Program<'a>, &'a Allocator, &mut Budget) -> Result<T, Rejection>,
) -> Result<T, Rejection> {
    let source_type = dialect.source_type;
    let options = ParseOptions {
        allow_return_outside_function: purpose == Purpose::Tree,
        ..ParseOptions::default()
    };
    cost::limit_export_lists(code)?;
    let stack = cost::bound(code, source_type, budget)?;
    let mut code = Cow::Borrowed(code);
    // A mask adds no byte and no bracket, so one stack serves every attempt.
    cost::on_stack(stack, || {
        loop {
            let attempt = with_arena(|arena| {
                let mut parsed =
                    Parser::new(arena, &code, source_type).with_options(options).parse();
                if cfg!(target_family = "wasm") && purpose == Purpose::Verdict {
                    long_sums::regroup(&mut parsed.program);
                }
                match first_error(&parsed, dialect, &code) {
                    Some(rejection) => Err(rejection),
                    None => Ok(inspect(&parsed.program, arena, budget)),
                }
            });
            let rejection = match attempt {
                Ok(inspected) => return inspected,
                Err(rejection) => rejection,
            };
            let Some(mask) = leniency::mask(&code, &rejection, dialect, purpose) else {
                return Err(rejection);
            };
            budget.charge_lost_parse(mask.range.start, code.len())?;
            code.to_mut().replace_range(mask.range, &mask.text);
            cost::bound(&code, source_type, budget)?;
        }
    })?
}

fn with_arena<T>(work: impl FnOnce(&Allocator) -> T) -> T {
    let mut arena = SPARE_ARENA.take().unwrap_or_default();
    let result = work(&arena);
    if arena.used_bytes() <= MAX_KEPT_ARENA {
        arena.reset();
        SPARE_ARENA.set(Some(arena));
    }
    result
}

fn first_error(parsed: &ParserReturn<'_>, dialect: Dialect, code: &str) -> Option<Rejection> {
    let errors = parsed.diagnostics.errors().filter(|it| parsed.fatal_error || dialect.counts(it));
    let error = Rejection::earliest(errors, Cause::Syntax, code);
    // oxc takes a zero-width space or a next-line character for white space. Nothing else does.
    let mut spaces = parsed.irregular_whitespaces.iter().map(|&span| range_of(span));
    let false_space = spaces
        .find(|span| matches!(code.get(span.clone()), Some("\u{200b}" | "\u{85}")))
        .map(|span| Rejection::new(Cause::Syntax, span, "invalid character"));
    false_space.into_iter().chain(error).min_by_key(|rejection| rejection.span.start)
}
