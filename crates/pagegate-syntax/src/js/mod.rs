//! The verdict on one script: oxc's, corrected where it differs from V8's.
//!
//! 1. `cost` bounds the stack and the backtracking that the parser may need.
//! 2. `parse` runs the parser, and `leniency` masks what only oxc rejects.
//! 3. `survey` walks the tree once, for what only V8 rejects and for the cost of the next step.
//! 4. oxc's semantic pass finds the early errors and the top-level names, and `modules` what
//!    the script imports and exports.
//! 5. At the level `load`, the tree is lowered to a form that outlives it.

mod complaint;
mod cost;
mod dialect;
mod import_map;
mod leniency;
mod long_sums;
mod modules;
mod parse;
mod rejection;
mod survey;
mod unsupported;

use std::panic::{AssertUnwindSafe, catch_unwind};

use oxc_ast::ast::{ModuleDeclaration, Program, Statement};
use oxc_semantic::{Scoping, SemanticBuilder, SymbolFlags};
use oxc_span::GetSpan;
use pagegate_contract::Level;

pub(crate) use complaint::{Complaint, Wanted, expectation};
pub(crate) use cost::Budget;
pub use cost::STEPS_TO_PARSE_A_BYTE;
use dialect::Dialect;
use dialect::Purpose;
pub use import_map::parse_import_map;
pub(crate) use rejection::{Cause, Rejection};
pub use rejection::{ParseError, ParseErrorKind};

use crate::Grammar;
use crate::scan::{Kind, Scanner};
use crate::summary::{BabelSyntax, Binding, Declaration, Summary};

const ALWAYS_FOLLOWED_BYTES: usize = 32 << 10;
const MOST_FOLLOWED_BYTES: usize = 512 << 10;
/// On average. Minified code has longer ones.
const LONGEST_USUAL_LINE: usize = 1000;

/// The verdict that a check gives on this code alone.
pub fn check_code(code: &str, grammar: Grammar) -> Result<(), ParseError> {
    judge(code, grammar, Level::Syntax, &mut Budget::default())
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

/// Runs `work` on a stack of which it may use `bytes`, however small the thread's own is. `None` if
/// there is no memory for one.
pub fn with_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> Option<T> {
    cost::on_stack(bytes, work).ok()
}

/// The whole verdict on a script.
pub(crate) fn judge(
    code: &str,
    grammar: Grammar,
    level: Level,
    budget: &mut Budget,
) -> Result<Summary, Rejection> {
    if grammar == Grammar::ImportMap {
        return import_map::check(code).map(|_| Summary::default());
    }
    if let Some(start) = opening_fence(code) {
        return Err(Rejection::new(Cause::Fence, start..start + FENCE.len(), "a Markdown fence"));
    }
    let attempt = |dialect| judge_as(code, grammar, level, dialect, budget);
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
    level: Level,
    dialect: Dialect,
    budget: &mut Budget,
) -> Result<Summary, Rejection> {
    parse::parse(code, dialect, Purpose::Verdict, budget, |program, allocator, budget| {
        let survey = survey::survey(program, allocator, dialect, budget)?;
        // Outside JSX text, what `leniency` has masked no longer means what it did.
        let is_as_written =
            std::ptr::eq(program.source_text, code) || survey.for_babel.loose_text.is_some();
        let is_lowered =
            level != Level::Syntax && is_as_written && is_worth_following(code, grammar);
        let lower = |scoping| is_lowered.then(|| pagegate_ir::lower(program, scoping)).flatten();
        if survey.is_plain {
            return survey
                .rejection
                .map_or_else(|| Ok(Summary { program: lower(None), ..Summary::default() }), Err);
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
        let mut imports = modules::imports(program, scoping, !grammar.is_native());
        let export = program
            .body
            .iter()
            .find(|it| is_value_export(it))
            .map(|it| rejection::range_of(it.span()));
        let import_or_export = imports.first().map(|it| it.span.clone()).or(export);
        let shares_scope = match grammar {
            Grammar::Jsx | Grammar::Tsx => import_or_export.is_none(),
            _ => matches!(grammar, Grammar::Classic | Grammar::Handler),
        };
        imports.extend(survey.dynamic_imports);
        Ok(Summary {
            declarations: if shares_scope { declarations(program, scoping) } else { Vec::new() },
            imports,
            exports: modules::exports(program, scoping, !grammar.is_native()),
            program: lower(Some(scoping)),
            for_babel: BabelSyntax { import_or_export, ..survey.for_babel },
        })
    })
}

fn is_value_export(statement: &Statement<'_>) -> bool {
    statement.as_module_declaration().is_some_and(|it| {
        let is_empty = matches!(it, ModuleDeclaration::ExportNamedDeclaration(list) if list.specifiers.is_empty());
        it.is_export() && !it.is_typescript_syntax() && !is_empty
    })
}

/// A library's or a bundler's output is no author's work, and would cost more than all the rest.
/// Only the code that a browser or Babel gets is followed.
fn is_worth_following(code: &str, grammar: Grammar) -> bool {
    let is_minified = || {
        let lines = memchr::memchr_iter(b'\n', code.as_bytes()).count() + 1;
        code.len() / lines > LONGEST_USUAL_LINE
    };
    (grammar.is_native() || grammar == Grammar::Jsx)
        && (code.len() < ALWAYS_FOLLOWED_BYTES
            || (code.len() <= MOST_FOLLOWED_BYTES && !is_minified()))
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
