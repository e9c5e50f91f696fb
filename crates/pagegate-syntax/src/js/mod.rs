//! The verdict on one script: oxc's, corrected where it differs from V8's.
//!
//! 1. `cost` bounds the stack and the backtracking that the parser may need.
//! 2. `parse` runs the parser, and `leniency` masks what only oxc rejects.
//! 3. `survey` walks the tree once, for what only V8 rejects and for the cost of the next step.
//! 4. oxc's semantic pass finds the early errors and the top-level names, and `imports` the
//!    modules that the script needs.

mod cost;
mod dialect;
mod import_map;
mod imports;
mod leniency;
mod parse;
mod rejection;
mod survey;
mod unsupported;

use std::panic::{AssertUnwindSafe, catch_unwind};

use oxc_ast::ast::{Program, Statement};
use oxc_semantic::{Scoping, SemanticBuilder, SymbolFlags};
use oxc_span::GetSpan;

pub(crate) use cost::Budget;
use dialect::Dialect;
use dialect::Purpose;
pub use import_map::parse_import_map;
pub(crate) use rejection::{Cause, Rejection};
pub use rejection::{ParseError, ParseErrorKind};

use crate::Grammar;
use crate::scan::{Kind, Scanner};
use crate::summary::{Binding, Declaration, Summary};

/// The verdict that a check gives on this code alone.
pub fn check_code(code: &str, grammar: Grammar) -> Result<(), ParseError> {
    judge(code, grammar, &mut Budget::default())
        .map(drop)
        .map_err(|rejection| ParseError::from(&rejection))
}

/// Parses `code` and hands its tree to `visit`, on a stack that is large enough to walk it.
///
/// Only the parser runs, so early errors pass, as does a `return` at the top level. Parentheses
/// stay in the tree. A call as the target of an assignment, which [`check_code`] accepts because
/// V8 does, has no tree and is an error here.
pub fn with_program<T>(
    code: &str,
    grammar: Grammar,
    visit: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, ParseError> {
    let mut budget = Budget::default();
    let mut visit = Some(visit);
    let visited = dialect::first_that_accepts(grammar, |dialect| {
        parse::parse(code, dialect, Purpose::Tree, &mut budget, |program, _, _| {
            Ok(visit.take().expect("no dialect is tried after one that accepts")(program))
        })
    });
    visited.map_err(|rejection| ParseError::from(&rejection))
}

/// The whole verdict on a script.
pub(crate) fn judge(
    code: &str,
    grammar: Grammar,
    budget: &mut Budget,
) -> Result<Summary, Rejection> {
    if grammar == Grammar::ImportMap {
        return import_map::check(code).map(|_| Summary::default());
    }
    if let Some(start) = opening_fence(code) {
        return Err(Rejection::new(Cause::Fence, start..start + FENCE.len(), "a Markdown fence"));
    }
    let attempt = |dialect| judge_as(code, grammar, dialect, budget);
    catch_unwind(AssertUnwindSafe(|| dialect::first_that_accepts(grammar, attempt))).unwrap_or_else(
        |_| Err(Rejection::new(Cause::Crash, 0..0, "the parser failed; this is a bug in pagegate")),
    )
}

pub(crate) const FENCE: &str = "```";

/// A fenced script parses as one template tagged by another, and throws as soon as it runs.
fn opening_fence(code: &str) -> Option<usize> {
    let first = Scanner::new(code, false).find(|token| token.kind != Kind::Comment)?;
    let fenced = code[first.start..].strip_prefix(FENCE)?;
    fenced.contains(|it| it != '`').then_some(first.start)
}

fn judge_as(
    code: &str,
    grammar: Grammar,
    dialect: Dialect,
    budget: &mut Budget,
) -> Result<Summary, Rejection> {
    parse::parse(code, dialect, Purpose::Verdict, budget, |program, allocator, budget| {
        let survey = survey::survey(program, allocator, dialect, budget)?;
        if survey.is_plain {
            return survey.rejection.map_or(Ok(Summary::default()), Err);
        }
        budget.admit_declarations(survey.stats.symbols)?;
        let builder = SemanticBuilder::new().with_check_syntax_error(true).with_stats(survey.stats);
        let built = builder.build(program);
        let errors = built.diagnostics.errors().filter(|error| dialect.counts(error));
        let early = Rejection::earliest(errors, Cause::Early, code);
        if let Some(rejection) =
            early.into_iter().chain(survey.rejection).min_by_key(|it| it.span.start)
        {
            return Err(rejection);
        }
        let scoping = built.semantic.scoping();
        let shares_scope = matches!(grammar, Grammar::Classic | Grammar::Handler);
        Ok(Summary {
            declarations: if shares_scope { declarations(program, scoping) } else { Vec::new() },
            imports: imports::of(program, scoping).chain(survey.dynamic_imports).collect(),
        })
    })
}

fn declarations(program: &Program<'_>, scoping: &Scoping) -> Vec<Declaration> {
    // A function in a block is in the top-level scope too, but only as a variable.
    let is_top_level_function = |offset: u32| {
        let after = program.body.partition_point(|it| it.span().end <= offset);
        matches!(program.body.get(after), Some(Statement::FunctionDeclaration(_)))
    };
    let symbols = scoping.iter_bindings_in(scoping.root_scope_id());
    let mut declarations: Vec<_> = symbols
        .map(|symbol| {
            let (flags, span) = (scoping.symbol_flags(symbol), scoping.symbol_span(symbol));
            let binding = if flags.intersects(SymbolFlags::BlockScopedVariable | SymbolFlags::Class)
            {
                Binding::Lexical
            } else if flags.is_function() && is_top_level_function(span.start) {
                Binding::Function
            } else {
                Binding::Variable
            };
            let name = scoping.symbol_name(symbol).into();
            Declaration { name, span: rejection::range_of(span), binding }
        })
        .collect();
    declarations.sort_unstable_by_key(|declaration| declaration.span.start);
    declarations
}
