//! The verdict on one script.

use std::borrow::Cow;
use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{SemanticBuilder, SymbolFlags};
use oxc_span::SourceType;

use crate::Grammar;
use crate::globals::{Binding, Declaration, Declarations};

/// Where and how a script is wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ParseError {
    /// The earliest place at which the code stops being valid.
    pub offset: usize,
    pub kind: ParseErrorKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParseErrorKind {
    Syntax,
    Redeclared,
    /// Any other rule that well-formed code breaks, those of regular expressions included.
    Early,
    /// The code was not judged.
    Limit,
}

#[derive(Debug)]
pub(crate) struct Rejection {
    pub(crate) span: Range<usize>,
    pub(crate) kind: ParseErrorKind,
    pub(crate) message: Cow<'static, str>,
}

#[derive(Default)]
pub(crate) struct Budget(u64);

impl Budget {
    pub(crate) fn spent(&self) -> u64 {
        self.0
    }

    pub(crate) fn try_charge(&mut self, cost: u64) -> bool {
        self.0 += cost;
        true
    }
}

/// The verdict that a check gives on this code alone.
pub fn check_code(code: &str, grammar: Grammar) -> Result<(), ParseError> {
    judge(code, grammar, &mut Budget::default()).map(drop).map_err(ParseError::from)
}

/// Parses `code`, with no early errors, and hands its tree to `visit` on a stack of enough size.
pub fn with_program<T>(
    code: &str,
    grammar: Grammar,
    visit: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, ParseError> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    parse(code, grammar, options, visit).map_err(ParseError::from)
}

pub(crate) fn judge(
    code: &str,
    grammar: Grammar,
    _: &mut Budget,
) -> Result<Declarations, Rejection> {
    if grammar == Grammar::ImportMap {
        return Ok(Vec::new());
    }
    let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
    parse(code, grammar, options, |program| {
        let built = SemanticBuilder::new().with_check_syntax_error(true).build(program);
        if let Some(error) = earliest(built.diagnostics.errors(), ParseErrorKind::Early) {
            return Err(error);
        }
        let scoping = built.semantic.scoping();
        let symbols = scoping.iter_bindings_in(scoping.root_scope_id());
        Ok(symbols
            .filter(|_| grammar == Grammar::Classic)
            .map(|symbol| {
                let span = scoping.symbol_span(symbol);
                let lexical = SymbolFlags::BlockScopedVariable | SymbolFlags::Class;
                let is_lexical = scoping.symbol_flags(symbol).intersects(lexical);
                Declaration {
                    name: scoping.symbol_name(symbol).into(),
                    span: span.start as usize..span.end as usize,
                    binding: if is_lexical { Binding::Lexical } else { Binding::Variable },
                }
            })
            .collect())
    })?
}

fn parse<T>(
    code: &str,
    grammar: Grammar,
    options: ParseOptions,
    visit: impl FnOnce(&Program<'_>) -> T,
) -> Result<T, Rejection> {
    let source_type = match grammar {
        Grammar::Classic | Grammar::ImportMap => SourceType::mjs().with_script(true),
        Grammar::Module => SourceType::mjs(),
        Grammar::Handler | Grammar::CommonJs => SourceType::cjs(),
        Grammar::Jsx | Grammar::AnyJavaScript => SourceType::unambiguous().with_jsx(true),
        Grammar::TypeScript => SourceType::ts(),
        Grammar::Tsx => SourceType::tsx(),
    };
    let stack = (256 << 10) + code.len().min(250_000) * 2048;
    stacker::maybe_grow(stack, stack, || {
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, code, source_type).with_options(options).parse();
        match earliest(parsed.diagnostics.errors(), ParseErrorKind::Syntax) {
            Some(error) => Err(error),
            None => Ok(visit(&parsed.program)),
        }
    })
}

fn earliest<'a>(
    errors: impl Iterator<Item = &'a OxcDiagnostic>,
    kind: ParseErrorKind,
) -> Option<Rejection> {
    let rejections = errors.map(|error| {
        let label = error.labels.iter().max_by_key(|label| label.offset());
        let span = label.map_or(0..0, |it| it.offset() as usize..(it.offset() + it.len()) as usize);
        let is_redeclared = error.message.contains("already been declared");
        let kind = if is_redeclared { ParseErrorKind::Redeclared } else { kind };
        Rejection { span, kind, message: error.message.clone() }
    });
    rejections.min_by_key(|rejection| rejection.span.start)
}

impl From<Rejection> for ParseError {
    fn from(rejection: Rejection) -> Self {
        Self { offset: rejection.span.start, kind: rejection.kind }
    }
}
