//! Values used as what they cannot be: a property of a number, arithmetic on a function.

use oxc_ast::AstKind;
use oxc_ast::ast::{BinaryExpression, Expression};
use oxc_syntax::operator::{BinaryOperator, UnaryOperator};

use crate::finding::{Finding, Objection};
use crate::names::{Names, Usage};
use crate::platform::{self, Value};

pub(super) fn value_of(expression: &Expression<'_>) -> Option<Value> {
    Some(match expression.without_parentheses() {
        Expression::NumericLiteral(_) | Expression::UpdateExpression(_) => Value::Number,
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Value::Text,
        Expression::BooleanLiteral(_) => Value::Boolean,
        Expression::NullLiteral(_) => Value::Nothing,
        Expression::ArrayExpression(_) => Value::Array,
        Expression::ObjectExpression(_) | Expression::JSXElement(_) => Value::Object,
        Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => {
            Value::Function
        }
        Expression::UnaryExpression(node) if node.operator == UnaryOperator::LogicalNot => {
            Value::Boolean
        }
        Expression::UnaryExpression(node) if node.operator.is_arithmetic() => Value::Number,
        Expression::BinaryExpression(node)
            if node.operator.is_equality() || node.operator.is_compare() =>
        {
            Value::Boolean
        }
        Expression::BinaryExpression(node) if is_arithmetic(node.operator) => Value::Number,
        Expression::LogicalExpression(node)
            if value_of(&node.right) == Some(Value::Boolean) && node.operator.is_and() =>
        {
            Value::Boolean
        }
        Expression::StaticMemberExpression(node)
            if node.property.name == "length"
                || node.object.is_specific_id("Math") && node.property.name == "PI" =>
        {
            Value::Number
        }
        Expression::StaticMemberExpression(_)
            if platform::function(expression).is_some_and(|function| function.has_fixed_owner) =>
        {
            Value::Function
        }
        Expression::CallExpression(call) => platform::function(&call.callee)?.result?,
        _ => return None,
    })
}

/// A name, a property or a literal, which needs no parentheses anywhere.
pub(crate) fn is_lone_operand(expression: &Expression<'_>) -> bool {
    expression.is_literal()
        || expression.is_member_expression()
        || matches!(expression, Expression::Identifier(_))
}

/// Operators that only make sense on numbers; `+` also joins text.
fn is_arithmetic(operator: BinaryOperator) -> bool {
    operator.is_arithmetic() && operator != BinaryOperator::Addition
}

/// How the script uses the variable or property that `expression` ends with.
pub(super) fn usage_of<'n>(names: &'n Names<'_>, expression: &Expression<'_>) -> Option<&'n Usage> {
    match expression.without_parentheses() {
        Expression::Identifier(name) => names.variable(&name.name),
        Expression::StaticMemberExpression(member) => names.property(&member.property.name),
        _ => None,
    }
}

pub(super) fn of_node(names: &Names<'_>, kind: AstKind<'_>) -> Finding {
    match kind {
        AstKind::StaticMemberExpression(member) => {
            // A date takes part in arithmetic too, and a vector may share a number's name.
            let is_method =
                names.property(&member.property.name).is_some_and(|usage| usage.calls > 0);
            let value = value_of(&member.object).or_else(|| {
                (!is_method && is_number_name(names, &member.object)).then_some(Value::Number)
            });
            let lacks_it =
                value.is_some_and(|value| !platform::has_member(value, &member.property.name));
            Finding::rules_out_if(lacks_it, Objection::NoSuchProperty)
        }
        AstKind::ComputedMemberExpression(member) => {
            let is_function = usage_of(names, &member.object).is_some_and(|usage| {
                !usage.arguments.is_empty() && usage.dereferences <= 1 && !usage.is_rebound
            }) || platform::function(&member.object).is_some();
            let has_no_elements = is_function
                || is_number_name(names, &member.object)
                || matches!(
                    value_of(&member.object),
                    Some(Value::Number | Value::Boolean | Value::Function | Value::Nothing)
                );
            let is_bad_index = member.expression.is_specific_id("Math")
                || matches!(
                    member.expression,
                    Expression::AssignmentExpression(_) | Expression::SequenceExpression(_)
                )
                || matches!(
                    value_of(&member.expression),
                    Some(Value::Boolean | Value::Array | Value::Object | Value::Function)
                );
            Finding::rules_out_if(has_no_elements, Objection::NoElements)
                .or_worse(Finding::rules_out_if(is_bad_index, Objection::BadIndex))
        }
        AstKind::BinaryExpression(node) => of_operands(node),
        AstKind::LogicalExpression(node) => of_condition(&node.left),
        AstKind::ConditionalExpression(node) => of_condition(&node.test),
        AstKind::SpreadElement(node) => Finding::rules_out_if(
            matches!(value_of(&node.argument), Some(Value::Number | Value::Function)),
            Objection::BadSpread,
        ),
        _ => Finding::None,
    }
}

/// A variable that the script computes with, and whose only dereference is the one being judged.
/// Properties do not count: `x` is a number in one object and a list in the next.
fn is_number_name(names: &Names<'_>, expression: &Expression<'_>) -> bool {
    let is_variable = matches!(expression.without_parentheses(), Expression::Identifier(_));
    usage_of(names, expression).filter(|_| is_variable).is_some_and(|usage| {
        usage.is_number && !usage.is_element && usage.dereferences <= 1 && usage.calls == 0
    })
}

fn of_operands(node: &BinaryExpression<'_>) -> Finding {
    let operands = [value_of(&node.left), value_of(&node.right)];
    let has = |values: &[Value]| operands.iter().flatten().any(|value| values.contains(value));
    let is_null_test = node.operator.is_equality() && (node.left.is_null() || node.right.is_null());
    let is_bad = match node.operator {
        operator if is_arithmetic(operator) => {
            has(&[Value::Text, Value::Array, Value::Object, Value::Function, Value::Nothing])
        }
        operator if operator.is_compare() => {
            has(&[Value::Boolean, Value::Array, Value::Object, Value::Function, Value::Nothing])
        }
        operator if operator.is_equality() => {
            (node.left.is_literal() && node.right.is_literal())
                || (has(&[Value::Nothing]) && !is_null_test)
                || matches!(
                    node.left,
                    Expression::ArrayExpression(_) | Expression::ObjectExpression(_)
                )
        }
        BinaryOperator::Addition => {
            has(&[Value::Object, Value::Function, Value::Nothing])
                || matches!(node.left, Expression::ArrayExpression(_))
        }
        _ => false,
    };
    Finding::rules_out_if(is_bad, Objection::BadOperand)
}

pub(super) fn of_condition(condition: &Expression<'_>) -> Finding {
    let assigns = matches!(condition, Expression::AssignmentExpression(_));
    let condition = condition.without_parentheses();
    let is_constant = matches!(
        condition,
        Expression::StringLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::TemplateLiteral(_)
            | Expression::RegExpLiteral(_)
            | Expression::ArrayExpression(_)
            | Expression::ObjectExpression(_)
            | Expression::FunctionExpression(_)
    );
    Finding::rules_out_if(is_constant, Objection::ConstantTest)
        .or_worse(Finding::doubts_if(assigns, Objection::AssignmentAsTest))
}
