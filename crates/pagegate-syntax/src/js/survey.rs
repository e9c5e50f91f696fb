//! One walk over the tree, before the semantic pass.
//!
//! That pass would walk the tree itself to count its nodes. This walk counts them in its place,
//! and on the way adds up the work that the pass will do, validates regular expressions, and
//! looks for syntax that the browser lacks.

use std::cell::Cell;

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, Program, RegExpLiteral};
use oxc_ast_visit::Visit;
use oxc_regular_expression::{LiteralParser, Options};
use oxc_semantic::{ScopeFlags, ScopeId, Stats};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

use super::Complaint;
use super::cost::{MAX_NESTING, too_deep};
use super::dialect::{Dialect, Reader};
use super::rejection::range_of;
use super::{Budget, Cause, Rejection, leniency, modules, unsupported};
use crate::summary::{BabelSyntax, Import};

/// oxc stores a `var` once for each block around it, which costs this many plain steps.
const STEPS_TO_HOIST: u64 = 100;
/// oxc compares each named group of a pattern with every other.
const STEPS_TO_COMPARE_GROUPS: u64 = 20;

pub(super) struct Survey {
    pub(super) stats: Stats,
    /// The code declares nothing and can have no early error, as is true of most handlers.
    pub(super) is_plain: bool,
    /// The first error that the semantic pass will not report.
    pub(super) rejection: Option<Rejection>,
    pub(super) dynamic_imports: Vec<Import>,
    pub(super) for_babel: BabelSyntax,
}

/// Fails if the semantic pass would go past a limit.
pub(super) fn survey<'a>(
    program: &'a Program<'a>,
    arena: &'a Allocator,
    dialect: Dialect,
    budget: &mut Budget,
) -> Result<Survey, Rejection> {
    let mut surveyor = Surveyor {
        arena,
        reader: dialect.reader,
        survey: Survey {
            stats: Stats::default(),
            rejection: None,
            dynamic_imports: Vec::new(),
            for_babel: BabelSyntax::default(),
            is_plain: !program.source_type.is_strict(),
        },
        affordable_steps: budget.affordable_steps(),
        steps: 0,
        depth: 0,
        nesting: 0,
        too_deep_at: None,
        scopes: 0,
        var_scopes: Vec::new(),
        functions: FxHashMap::default(),
        class_members: 0,
    };
    surveyor.visit_program(program);
    if let Some(offset) = surveyor.too_deep_at {
        return Err(too_deep(offset));
    }
    budget.charge(surveyor.steps)?;
    Ok(surveyor.survey)
}

struct Surveyor<'a> {
    arena: &'a Allocator,
    reader: Reader,
    survey: Survey,
    affordable_steps: u64,
    steps: u64,
    /// The nodes around the current one.
    depth: u64,
    /// The same, without the links of a chain.
    nesting: u64,
    too_deep_at: Option<usize>,
    scopes: u64,
    /// Which of those scopes hold `var`s, besides the top level.
    var_scopes: Vec<u64>,
    /// How often a function has been declared under each name.
    functions: FxHashMap<&'a str, u64>,
    /// The members of the classes around the current node.
    class_members: u64,
}

/// `a + b + c`, `a ? b : c ? d : e` and `a.b.c` make deep trees, but V8 reads them in a loop.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_chain_link(kind: AstKind<'_>) -> bool {
    matches!(
        kind,
        AstKind::BinaryExpression(_)
            | AstKind::ConditionalExpression(_)
            | AstKind::LogicalExpression(_)
            | AstKind::StaticMemberExpression(_)
    )
}

/// Outside strict mode, the semantic pass has no rule for these nodes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_plain(kind: AstKind<'_>) -> bool {
    is_chain_link(kind)
        || matches!(
            kind,
            AstKind::AssignmentExpression(_)
                | AstKind::BooleanLiteral(_)
                | AstKind::CallExpression(_)
                | AstKind::ComputedMemberExpression(_)
                | AstKind::ExpressionStatement(_)
                | AstKind::IdentifierName(_)
                | AstKind::IdentifierReference(_)
                | AstKind::IfStatement(_)
                | AstKind::NullLiteral(_)
                | AstKind::NumericLiteral(_)
                | AstKind::Program(_)
                | AstKind::ReturnStatement(_)
                | AstKind::StringLiteral(_)
                | AstKind::ThisExpression(_)
                | AstKind::UnaryExpression(_)
        )
}

fn most_names(pattern: &BindingPattern<'_>) -> u64 {
    if pattern.is_binding_identifier() { 1 } else { u64::from(pattern.span().size()) / 2 }
}

// Inlined with a constant kind, a node pays only for its own arm. Unoptimised, it would pay for
// all of them in stack.
impl<'a> Visit<'a> for Surveyor<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.survey.stats.nodes += 1;
        self.survey.is_plain &= is_plain(kind);
        self.depth += 1;
        self.nesting += u64::from(!is_chain_link(kind));
        if self.nesting > MAX_NESTING {
            self.too_deep_at.get_or_insert(kind.span().start as usize);
        }
        match kind {
            AstKind::IdentifierReference(name) => {
                self.survey.stats.references += 1;
                self.steps += self.steps_to_check(&name.name);
            }
            AstKind::BindingIdentifier(name) => {
                self.survey.stats.symbols += 1;
                self.steps += self.steps_to_check(&name.name);
            }
            AstKind::VariableDeclaration(declaration) if declaration.kind.is_var() => {
                let names: u64 = declaration.declarations.iter().map(|it| most_names(&it.id)).sum();
                self.steps += names * self.blocks() * STEPS_TO_HOIST;
            }
            // For these, oxc searches the nodes around them.
            AstKind::AwaitExpression(_)
            | AstKind::BreakStatement(_)
            | AstKind::ContinueStatement(_)
            | AstKind::Directive(_)
            | AstKind::LabeledStatement(_)
            | AstKind::Super(_)
            | AstKind::TSInferType(_)
            | AstKind::YieldExpression(_) => self.steps += self.depth,
            // Each of these is compared with its like, if names repeat.
            AstKind::FormalParameters(list) => {
                self.steps += list.items.len() as u64 * u64::from(list.span.size()) / 2;
            }
            AstKind::Function(function) if function.is_declaration() => {
                if let Some(name) = &function.id {
                    let declared = self.functions.entry(name.name.as_str()).or_default();
                    *declared += 1;
                    self.steps += *declared / 4;
                }
            }
            AstKind::PrivateIdentifier(_) => self.steps += self.class_members,
            AstKind::ClassBody(body) => self.class_members += body.body.len() as u64,
            AstKind::ImportExpression(call) => {
                self.survey.dynamic_imports.extend(modules::of_call(call));
            }
            AstKind::RegExpLiteral(regex) => self.validate(regex),
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => {
                self.survey.for_babel.jsx.get_or_insert(range_of(kind.span()));
            }
            AstKind::JSXText(text) => {
                let start =
                    leniency::masked_jsx_text(&text.value).map(|at| text.span.start as usize + at);
                let loose_text = &mut self.survey.for_babel.loose_text;
                *loose_text = loose_text.take().or(start.map(|start| start..start + 1));
            }
            _ => {}
        }
        if matches!(kind, AstKind::ImportMeta(_))
            || matches!(kind, AstKind::AwaitExpression(_)) && self.var_scopes.is_empty()
        {
            self.survey.for_babel.only_in_modules.get_or_insert(range_of(kind.span()));
        }
        if self.reader == Reader::Flow
            && let Some((span, _)) = unsupported::find(kind, Reader::Compiler)
        {
            self.survey.for_babel.annotation.get_or_insert(range_of(span));
        }
        if let Some((span, message)) = unsupported::find(kind, self.reader) {
            self.reject(Rejection::new(Cause::Unsupported, range_of(span), message));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave_node(&mut self, kind: AstKind<'a>) {
        self.depth -= 1;
        self.nesting -= u64::from(!is_chain_link(kind));
        if let AstKind::ClassBody(body) = kind {
            self.class_members -= body.body.len() as u64;
        }
    }

    fn enter_scope(&mut self, flags: ScopeFlags, _: &Cell<Option<ScopeId>>) {
        self.survey.stats.scopes += 1;
        self.scopes += 1;
        if flags.is_var() && self.scopes > 1 {
            self.var_scopes.push(self.scopes);
        }
    }

    fn leave_scope(&mut self) {
        self.var_scopes.pop_if(|scope| *scope == self.scopes);
        self.scopes -= 1;
    }
}

impl Surveyor<'_> {
    /// oxc looks a name up in the scopes around it. For one that strict code restricts, it searches
    /// all the nodes around it.
    #[inline]
    #[rustfmt::skip]
    fn steps_to_check(&self, name: &str) -> u64 {
        let is_restricted = matches!(
            name,
            "arguments" | "await" | "eval" | "implements" | "interface" | "let" | "package" | "private"
                | "protected" | "public" | "static" | "yield"
        );
        if is_restricted { self.depth } else { self.scopes }
    }

    /// The scopes that a `var` is hoisted through from here.
    fn blocks(&self) -> u64 {
        self.scopes - self.var_scopes.last().unwrap_or(&1)
    }

    #[cold]
    fn reject(&mut self, rejection: Rejection) {
        self.survey.rejection.get_or_insert(rejection);
    }

    #[inline(never)]
    fn validate(&mut self, literal: &RegExpLiteral<'_>) {
        let pattern = literal.regex.pattern.text.as_str();
        let named_groups = pattern.matches("(?<").count() as u64;
        self.steps += named_groups * pattern.len() as u64 * STEPS_TO_COMPARE_GROUPS;
        if self.steps > self.affordable_steps || self.survey.rejection.is_some() {
            return;
        }
        let flags = literal.regex.flags.to_inline_string();
        let parser = LiteralParser::new(self.arena, pattern, Some(&flags), Options::default());
        // V8 rounds a huge number down, where oxc gives up.
        if let Err(error) = parser.parse()
            && Complaint::of(&error.message) != Complaint::HugeNumberInRegex
        {
            let span = range_of(literal.span);
            self.reject(Rejection::new(Cause::Regex, span, error.message.clone()));
        }
    }
}
