use oxc_ast::ast::{
    Argument, ArrayExpressionElement, AssignmentExpression, AssignmentOperator, BinaryExpression,
    BinaryOperator, CallExpression, ChainElement, Expression, LogicalOperator, MemberExpression,
    ObjectMethodKind, ObjectPropertyKind, PropertyKey, SpreadElement, TemplateLiteral,
    UnaryExpression, UnaryOperator, UpdateOperator,
};
use oxc_span::{GetSpan, Span};

use super::Lowering;
use crate::{Kind, Logic, Member, Operator, Role};

impl Lowering<'_> {
    pub(super) fn value_as(&mut self, role: Role, expression: &Expression<'_>) {
        self.with_role(role, |it| it.value(expression));
    }

    pub(super) fn value_or_undefined(&mut self, expression: Option<&Expression<'_>>, span: Span) {
        match expression {
            Some(expression) => self.value(expression),
            None => self.leaf(Kind::Undefined, span),
        }
    }

    pub(super) fn value(&mut self, expression: &Expression<'_>) {
        use Expression as E;
        let span = expression.span();
        match expression {
            E::Identifier(name) => self.reference(name),
            E::NumericLiteral(number) => self.number(number.value, span),
            E::StringLiteral(string) => self.text(string.value, span.shrink(1)),
            E::BooleanLiteral(boolean) => self.leaf(Kind::Boolean(boolean.value), span),
            E::NullLiteral(_) => self.leaf(Kind::Null, span),
            E::ThisExpression(_) => self.leaf(Kind::This, span),
            E::Super(_) => self.leaf(Kind::Super, span),
            E::TemplateLiteral(template) => self.template(Kind::Binary(Operator::Add), template),
            E::ParenthesizedExpression(inner) => self.value(&inner.expression),
            E::StaticMemberExpression(_)
            | E::ComputedMemberExpression(_)
            | E::PrivateFieldExpression(_) => self.member(expression.to_member_expression()),
            E::CallExpression(call) => self.call(call),
            E::NewExpression(new) => self.invoke(Kind::New, span, &new.callee, &new.arguments),
            E::ChainExpression(chain) => {
                self.node(Kind::Chain, span, |it| match &chain.expression {
                    ChainElement::CallExpression(call) => it.call(call),
                    ChainElement::TSNonNullExpression(inner) => it.value(&inner.expression),
                    member => it.member(member.to_member_expression()),
                })
            }
            E::ArrayExpression(array) => self.node(Kind::Array, span, |it| {
                for element in &array.elements {
                    match element {
                        ArrayExpressionElement::SpreadElement(spread) => it.spread(spread),
                        ArrayExpressionElement::Elision(_) => it.leaf(Kind::Spread, span),
                        value => it.value(value.to_expression()),
                    }
                }
            }),
            E::ObjectExpression(object) => self.node(Kind::Object, span, |it| {
                object.properties.iter().for_each(|property| it.property(property));
            }),
            E::FunctionExpression(function) => self.function_expression(function),
            E::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            E::ClassExpression(class) => self.class(class),
            E::AssignmentExpression(assignment) => self.assignment(assignment),
            E::UpdateExpression(update) => {
                let is_up = update.operator == UpdateOperator::Increment;
                // To subtract is to make a number, as `++` does and `+=` does not.
                self.node(Kind::Primitive, span, |it| {
                    it.node(Kind::Update(Operator::Subtract), span, |it| {
                        it.simple_target(&update.argument);
                        it.number(if is_up { -1.0 } else { 1.0 }, span);
                    });
                });
            }
            E::UnaryExpression(unary) => self.unary(unary),
            E::BinaryExpression(binary) => self.binary(binary),
            E::LogicalExpression(logical) => {
                let logic = match logical.operator {
                    LogicalOperator::And => Logic::And,
                    LogicalOperator::Or => Logic::Or,
                    LogicalOperator::Coalesce => Logic::Coalesce,
                };
                self.values(Kind::Logical(logic), span, [&logical.left, &logical.right]);
            }
            E::ConditionalExpression(choice) => self.node(Kind::If, span, |it| {
                it.value_as(Role::Tested, &choice.test);
                it.value(&choice.consequent);
                it.value(&choice.alternate);
            }),
            E::SequenceExpression(sequence) => {
                self.values(Kind::Block, span, &sequence.expressions)
            }
            E::AwaitExpression(wait) => self.values(Kind::Await, span, [&wait.argument]),
            E::YieldExpression(give) => self.values(Kind::Await, span, &give.argument),
            E::TaggedTemplateExpression(tagged) => {
                self.node(Kind::Call { is_optional: false }, span, |it| {
                    it.value_as(Role::Callee, &tagged.tag);
                    it.node(Kind::Spread, span, |it| it.template(Kind::Opaque, &tagged.quasi));
                });
            }
            E::ImportExpression(import) => self.values(Kind::Import, span, [&import.source]),
            E::PrivateInExpression(test) => self.values(Kind::Primitive, span, [&test.right]),
            E::JSXElement(element) => self.jsx_element(element),
            E::JSXFragment(fragment) => self.jsx_fragment(fragment),
            _ => self.leaf(Kind::Opaque, span),
        }
    }

    pub(super) fn values<'e, 'a: 'e>(
        &mut self,
        kind: Kind,
        span: Span,
        expressions: impl IntoIterator<Item = &'e Expression<'a>>,
    ) {
        self.node(kind, span, |it| expressions.into_iter().for_each(|value| it.value(value)));
    }

    pub(super) fn member(&mut self, member: &MemberExpression<'_>) {
        let is_optional = member.optional();
        let (name, place) = match member {
            MemberExpression::StaticMemberExpression(it) => {
                (it.property.name.len(), it.property.span)
            }
            MemberExpression::PrivateFieldExpression(it) => {
                (it.field.name.len() + 1, it.field.span)
            }
            MemberExpression::ComputedMemberExpression(computed) => {
                return self.node(Kind::Index { is_optional }, computed.span, |it| {
                    it.value_as(Role::Base, &computed.object);
                    it.value_as(Role::Key, &computed.expression);
                });
            }
        };
        self.is_readable &= name == place.size() as usize;
        let kind = Kind::Member { name_length: place.size(), is_optional };
        self.node(kind, member.span(), |it| it.value_as(Role::Base, member.object()));
    }

    pub(super) fn key(&mut self, key: &PropertyKey<'_>) {
        self.with_role(Role::Key, |it| match key {
            PropertyKey::StaticIdentifier(name) => it.text(name.name, name.span),
            PropertyKey::StaticStringLiteral(string) => {
                it.text(string.value, string.span.shrink(1))
            }
            PropertyKey::StaticNumericLiteral(number) => it.number(number.value, number.span),
            PropertyKey::StaticBigIntLiteral(number) => it.leaf(Kind::Opaque, number.span),
            PropertyKey::PrivateIdentifier(name) => it.leaf(Kind::Text, name.span),
            computed => it.value(computed.to_expression()),
        });
    }

    fn property(&mut self, property: &ObjectPropertyKind<'_>) {
        let span = property.span();
        match property {
            ObjectPropertyKind::ObjectProperty(data) => {
                self.node(Kind::Property(Member::Data), span, |it| {
                    it.key(&data.key);
                    it.value(&data.value);
                });
            }
            ObjectPropertyKind::MethodProperty(method) => {
                let is_plain = method.kind == ObjectMethodKind::Method;
                let member = if is_plain { Member::Data } else { Member::Accessor };
                self.node(Kind::Property(member), span, |it| {
                    it.key(&method.key);
                    it.function_expression(&method.value);
                });
            }
            ObjectPropertyKind::SpreadProperty(spread) => self.spread(spread),
        }
    }

    fn spread(&mut self, spread: &SpreadElement<'_>) {
        self.values(Kind::Spread, spread.span, [&spread.argument]);
    }

    fn template(&mut self, kind: Kind, template: &TemplateLiteral<'_>) {
        let text = |it: &mut Self, index: usize| {
            let piece = &template.quasis[index];
            it.text(piece.value.cooked.unwrap_or("\\".into()), piece.span);
        };
        if template.expressions.is_empty() {
            return text(self, 0);
        }
        self.node(kind, template.span, |it| {
            text(it, 0);
            for (index, expression) in template.expressions.iter().enumerate() {
                it.value_as(
                    if kind == Kind::Opaque { Role::Value } else { Role::Tested },
                    expression,
                );
                text(it, index + 1);
            }
        });
    }

    fn call(&mut self, call: &CallExpression<'_>) {
        let kind = Kind::Call { is_optional: call.optional };
        self.invoke(kind, call.span, &call.callee, &call.arguments);
    }

    fn invoke(
        &mut self,
        kind: Kind,
        span: Span,
        callee: &Expression<'_>,
        arguments: &[Argument<'_>],
    ) {
        self.node(kind, span, |it| {
            it.value_as(Role::Callee, callee);
            for argument in arguments {
                match argument {
                    Argument::SpreadElement(spread) => it.spread(spread),
                    value => it.value(value.to_expression()),
                }
            }
        });
    }

    fn assignment(&mut self, assignment: &AssignmentExpression<'_>) {
        let kind = match assignment.operator {
            AssignmentOperator::Assign => Kind::Assign,
            other => {
                other.to_binary_operator().map_or(Kind::AssignIf, |it| Kind::Update(operator(it)))
            }
        };
        self.node(kind, assignment.span, |it| {
            it.target(&assignment.left);
            it.value(&assignment.right);
        });
    }

    fn unary(&mut self, unary: &UnaryExpression<'_>) {
        let (span, operand) = (unary.span, &unary.argument);
        let (kind, role) = match (unary.operator, operand) {
            (UnaryOperator::UnaryNegation, Expression::NumericLiteral(number)) => {
                return self.number(-number.value, span);
            }
            (UnaryOperator::Void, _) => {
                return self.node(Kind::Block, span, |it| {
                    it.value_as(Role::Dropped, operand);
                    it.leaf(Kind::Undefined, span);
                });
            }
            (UnaryOperator::LogicalNot, _) => (Kind::Not, Role::Tested),
            (UnaryOperator::Typeof, _) => (Kind::TypeOf, Role::Tested),
            (UnaryOperator::Delete, _) => (Kind::Delete, Role::Target),
            _ => (Kind::Primitive, Role::Tested),
        };
        self.node(kind, span, |it| it.value_as(role, operand));
    }

    /// A chain of one operator is one node, so that a long sum does not make a deep tree.
    fn binary(&mut self, binary: &BinaryExpression<'_>) {
        self.node(Kind::Binary(operator(binary.operator)), binary.span, |it| it.operands(binary));
    }

    fn operands(&mut self, binary: &BinaryExpression<'_>) {
        match &binary.left {
            Expression::BinaryExpression(left) if left.operator == binary.operator => {
                self.operands(left)
            }
            left => self.value_as(Role::Tested, left),
        }
        self.value_as(Role::Tested, &binary.right);
    }
}

fn operator(operator: BinaryOperator) -> Operator {
    match operator {
        BinaryOperator::Addition => Operator::Add,
        BinaryOperator::Subtraction => Operator::Subtract,
        BinaryOperator::Multiplication => Operator::Multiply,
        BinaryOperator::Division => Operator::Divide,
        BinaryOperator::Remainder => Operator::Remainder,
        BinaryOperator::LessThan => Operator::Less,
        BinaryOperator::LessEqualThan => Operator::LessOrEqual,
        BinaryOperator::GreaterThan => Operator::Greater,
        BinaryOperator::GreaterEqualThan => Operator::GreaterOrEqual,
        BinaryOperator::Equality => Operator::Equal,
        BinaryOperator::Inequality => Operator::NotEqual,
        BinaryOperator::StrictEquality => Operator::Identical,
        BinaryOperator::StrictInequality => Operator::NotIdentical,
        _ => Operator::Other,
    }
}
