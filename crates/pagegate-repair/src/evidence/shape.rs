//! What its syntax tree says about a reading: constructs that parse but that nobody writes.

use std::collections::HashSet;
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::{
    Argument, ArrayExpressionElement, Expression, ObjectMethodKind, ObjectPropertyKind, Program,
    SequenceExpression, Statement,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::UnaryOperator;
use pagegate_syntax::scan::{Bracket, Kind, line_end, line_start};

use super::{calls, values};
use crate::broken_script::BrokenScript;
use crate::finding::{Finding, Objection};
use crate::platform;
use crate::reading::{EditKind, Reading};
use crate::window::Excerpt;

/// How far along its line, in bytes, the code beside a brace is looked at.
const LINE_REACH: usize = 80;

pub(crate) fn of_tree(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    excerpt: &Excerpt,
    program: &Program<'_>,
) -> Finding {
    // What a cut-off script lacks is not known, so its tree proves nothing.
    if reading.kind == EditKind::CutShort {
        return Finding::None;
    }
    let edited = excerpt.edited(reading);
    let edit = edited[0].start..edited[edited.len() - 1].end;
    let previous = excerpt.tokens.iter().rfind(|token| token.end <= edit.start);
    let next = excerpt.tokens.iter().find(|token| token.start >= edit.end);
    let near =
        previous.map_or(edit.start, |token| token.end)..next.map_or(edit.end, |token| token.start);
    let regrouped = match reading.bracket {
        Some(Bracket::Round | Bracket::Square) => {
            excerpt.locate(reading, reading.anchor).min(near.start)
                ..excerpt.locate(reading, broken.error).max(near.end)
        }
        _ => near.clone(),
    };

    let closes_after_comma = previous.is_some_and(|token| token.text(&excerpt.text) == ",")
        && excerpt.tokens.iter().any(|token| {
            token.start >= edit.start
                && token.end <= edit.end
                && matches!(token.kind, Kind::Close(_))
        })
        && next.is_some_and(|token| token.text(&excerpt.text) == ";")
        && !broken.code[reading.anchor..reading.end()].contains(['\n', '\r']);
    let finding = Finding::doubts_if(closes_after_comma, Objection::TrailingComma);

    // A name that ends its line may be what is left of a longer one.
    let may_be_cut = next.is_none_or(|token| token.leads_line)
        && previous.is_some_and(|token| {
            token.kind == Kind::Word && !broken.names().is_attested(token.text(&excerpt.text))
        });
    let is_appended = matches!(reading.kind, EditKind::AddCloser | EditKind::Separator);
    let finding =
        finding.or_worse(Finding::doubts_if(is_appended && may_be_cut, Objection::UnknownName));

    // A lost `(` or `[`, or a placeholder's lost `}`, can run two words together that no seam shows.
    let is_curly = reading.bracket == Some(Bracket::Curly);
    let may_join_words = match reading.kind {
        EditKind::RemoveCloser => !is_curly,
        EditKind::ReplaceCloser => is_curly,
        _ => next.is_some_and(|token| {
            matches!(token.kind, Kind::TemplateText | Kind::TemplateEnd) || token.is_placeholder()
        }),
    };
    let mut search = Search {
        broken,
        may_join_words,
        reading,
        near,
        regrouped,
        for_clauses: Vec::new(),
        finding,
    };
    search.visit_program(program);
    if search.finding == Finding::None && is_curly {
        // An oddity farther along the line may be the author's, but it may also be the rest of the fault.
        let line = line_start(&excerpt.text, edit.start)..line_end(&excerpt.text, edit.end);
        search.near = line.start.max(edit.start.saturating_sub(LINE_REACH))
            ..line.end.min(edit.end + LINE_REACH);
        search.visit_program(program);
        return search.finding.ruling().map_or(Finding::None, Finding::Doubts);
    }
    search.finding
}

/// Looks only at the nodes that the reading shapes, so that an oddity elsewhere is not held against it.
struct Search<'s, 'c> {
    broken: &'s BrokenScript<'c>,
    /// Whether the fault may have run two words together.
    may_join_words: bool,
    reading: &'s Reading,
    /// The edits and the white space around them.
    near: Range<usize>,
    /// The text whose brackets pair up differently from one reading to the next.
    regrouped: Range<usize>,
    /// The clauses of `for` loops, where the comma operator is at home.
    for_clauses: Vec<Span>,
    finding: Finding,
}

fn meets(span: Span, range: &Range<usize>) -> bool {
    span.start as usize <= range.end && range.start <= span.end as usize
}

impl<'a> Visit<'a> for Search<'_, '_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if meets(statement.span(), &self.near) {
            walk::walk_statement(self, statement);
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if meets(expression.span(), &self.regrouped) {
            walk::walk_expression(self, expression);
        }
    }

    fn enter_node(&mut self, kind: AstKind<'a>) {
        let names = self.broken.names();
        let finding = match kind {
            AstKind::ExpressionStatement(statement) => {
                Finding::rules_out_if(is_discarded(&statement.expression), Objection::DroppedValue)
            }
            AstKind::SequenceExpression(sequence) if !self.for_clauses.contains(&sequence.span) => {
                self.of_sequence(sequence)
            }
            AstKind::ArrayExpression(array) => Finding::rules_out_if(
                array
                    .elements
                    .iter()
                    .any(|element| matches!(element, ArrayExpressionElement::Elision(_))),
                Objection::ArrayHole,
            ),
            AstKind::EmptyStatement(_) => Finding::doubts_if(
                matches!(self.reading.kind, EditKind::RemoveCloser | EditKind::ReplaceCloser),
                Objection::EmptyStatement,
            ),
            AstKind::ObjectExpression(object) => {
                let mut keys = HashSet::new();
                let mut names = object.properties.iter().filter_map(|property| match property {
                    ObjectPropertyKind::ObjectProperty(data) => data.key.static_name(),
                    ObjectPropertyKind::MethodProperty(method) => {
                        method.key.static_name().filter(|_| method.kind == ObjectMethodKind::Method)
                    }
                    ObjectPropertyKind::SpreadProperty(_) => None,
                });
                let is_repeated = names.any(|name| !keys.insert(name));
                Finding::doubts_if(is_repeated, Objection::RepeatedKey)
            }
            AstKind::ForStatement(node) => {
                self.for_clauses.extend(
                    node.init
                        .iter()
                        .map(GetSpan::span)
                        .chain(node.update.iter().map(GetSpan::span)),
                );
                // A loop that does all its work in its clauses ends with `;`.
                let is_emptied = matches!(node.body, Statement::BlockStatement(_))
                    && is_empty(&node.body)
                    && !has_comment(&node.body);
                Finding::rules_out_if(is_emptied, Objection::EmptyBody)
                    .or_worse(Finding::doubts_if(is_empty(&node.body), Objection::EmptyBody))
            }
            AstKind::IfStatement(node) => Finding::rules_out_if(
                meets(node.consequent.span(), &self.near)
                    && is_empty(&node.consequent)
                    && !has_comment(&node.consequent),
                Objection::EmptyBody,
            )
            .or_worse(match meets(node.test.span(), &self.near) {
                true => values::of_condition(&node.test),
                false => Finding::None,
            }),
            AstKind::SwitchCase(case) => Finding::rules_out_if(
                matches!(case.consequent.as_slice(), [first @ Statement::BlockStatement(_), _, ..] if is_empty(first) && !has_comment(first)),
                Objection::EmptyBody,
            ),
            AstKind::ForOfStatement(node) => {
                Finding::rules_out_if(is_empty(&node.body), Objection::EmptyBody)
            }
            AstKind::WhileStatement(node) => {
                Finding::doubts_if(is_empty(&node.body), Objection::EmptyBody)
            }
            AstKind::LabeledStatement(node) => Finding::rules_out_if(
                !node.body.is_iteration_statement()
                    && !matches!(node.body, Statement::BlockStatement(_)),
                Objection::Label,
            ),
            AstKind::BlockStatement(block) => self.of_statements(&block.body),
            AstKind::FunctionBody(body) => self.of_statements(&body.statements),
            AstKind::Program(program) => self.of_statements(&program.body),
            AstKind::IdentifierReference(name) => Finding::doubts_if(
                self.may_join_words
                    && meets(name.span, &self.near)
                    && !names.is_attested(&name.name),
                Objection::UnknownName,
            ),
            AstKind::CallExpression(call) => {
                let assigns =
                    call.arguments.iter().any(|it| matches!(it, Argument::AssignmentExpression(_)));
                calls::of_call(names, &call.callee, &call.arguments, false)
                    .or_worse(Finding::doubts_if(assigns, Objection::AssignmentAsTest))
            }
            AstKind::NewExpression(call) => {
                calls::of_call(names, &call.callee, &call.arguments, true)
            }
            AstKind::ParenthesizedExpression(node) => Finding::doubts_if(
                self.reading.bracket.is_some()
                    && values::is_lone_operand(&node.expression)
                    && meets(Span::sized(node.span.end - 1, 1), &self.near),
                Objection::LoneOperand,
            ),
            AstKind::TaggedTemplateExpression(node) => {
                Finding::rules_out_if(!platform::is_template_tag(&node.tag), Objection::NotATag)
            }
            _ => values::of_node(names, kind),
        };
        self.finding = self.finding.or_worse(finding);
    }
}

impl Search<'_, '_> {
    fn of_sequence(&self, sequence: &SequenceExpression<'_>) -> Finding {
        let [dropped @ .., _] = sequence.expressions.as_slice() else { return Finding::None };
        let assigns = |operand: &Expression<'_>| {
            matches!(
                operand.without_parentheses(),
                Expression::AssignmentExpression(_) | Expression::UpdateExpression(_)
            )
        };
        let is_idiom =
            dropped.iter().all(assigns) && sequence.expressions.last().is_some_and(assigns);
        let is_habit = self.broken.names().uses_comma_statements || is_idiom;
        Finding::unless_habit(
            is_habit && !dropped.iter().any(is_discarded),
            Objection::CommaOperator,
        )
    }

    fn of_statements(&self, statements: &[Statement<'_>]) -> Finding {
        let is_jump = |statement: &Statement<'_>| {
            matches!(
                statement,
                Statement::ReturnStatement(_)
                    | Statement::BreakStatement(_)
                    | Statement::ContinueStatement(_)
                    | Statement::ThrowStatement(_)
            )
        };
        let is_hoisted = |statement: &Statement<'_>| {
            matches!(
                statement,
                Statement::FunctionDeclaration(_)
                    | Statement::EmptyStatement(_)
                    | Statement::BreakStatement(_)
            )
        };
        let is_unreachable = statements.windows(2).any(|pair| {
            is_jump(&pair[0])
                && !is_hoisted(&pair[1])
                && meets(pair[0].span().merge(pair[1].span()), &self.near)
        });
        let has_bare_block = statements.iter().any(|statement| matches!(statement, Statement::BlockStatement(block) if [block.span.start, block.span.end - 1].into_iter().any(|brace| meets(Span::sized(brace, 1), &self.near))));
        Finding::rules_out_if(is_unreachable, Objection::Unreachable).or_worse(if has_bare_block {
            Finding::unless_habit(self.broken.names().uses_bare_blocks, Objection::BareBlock)
        } else {
            Finding::None
        })
    }
}

fn is_empty(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.is_empty(),
        _ => matches!(statement, Statement::EmptyStatement(_)),
    }
}

/// An empty block that is longer than its braces and a few spaces holds a comment.
fn has_comment(statement: &Statement<'_>) -> bool {
    statement.span().size() > 4
}

/// Whether the last thing that `expression` does is to compute a value, with no effect.
fn is_discarded(expression: &Expression<'_>) -> bool {
    match expression.without_parentheses() {
        Expression::LogicalExpression(node) => is_discarded(&node.right),
        Expression::ConditionalExpression(node) => {
            is_discarded(&node.consequent) && is_discarded(&node.alternate)
        }
        Expression::SequenceExpression(node) => node.expressions.last().is_some_and(is_discarded),
        Expression::UnaryExpression(node) => match node.operator {
            UnaryOperator::Delete | UnaryOperator::Void => false,
            _ => is_discarded(&node.argument),
        },
        Expression::StaticMemberExpression(node) => !platform::forces_layout(&node.property.name),
        Expression::Identifier(_)
        | Expression::ThisExpression(_)
        | Expression::ComputedMemberExpression(_)
        | Expression::BinaryExpression(_)
        | Expression::ArrayExpression(_)
        | Expression::ObjectExpression(_)
        | Expression::TemplateLiteral(_)
        | Expression::ArrowFunctionExpression(_)
        | Expression::FunctionExpression(_) => true,
        other => other.is_literal(),
    }
}
