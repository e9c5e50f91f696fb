//! Calls that cannot be meant: of something that is no function, or with the wrong arguments.

use oxc_ast::ast::{Argument, Expression};

use super::values::{usage_of, value_of};
use crate::finding::{Finding, Objection};
use crate::names::{Names, Usage};
use crate::platform::{self, Value};

pub(super) fn of_call(
    names: &Names<'_>,
    callee: &Expression<'_>,
    arguments: &[Argument<'_>],
    is_new: bool,
) -> Finding {
    let count = (!arguments.iter().any(Argument::is_spread)).then_some(arguments.len());
    let calls_callback = |argument: &Argument<'_>| matches!(argument, Argument::CallExpression(call) if matches!(call.callee, Expression::FunctionExpression(_)));
    if arguments.iter().any(calls_callback) {
        return Finding::RulesOut(Objection::CalledCallback);
    }
    // p5's `map` takes a value and two ranges, and has only its name from an array's.
    if matches!(count, Some(5 | 6))
        && callee
            .as_member_expression()
            .is_some_and(|it| it.static_property_name() == Some("map".into()))
    {
        return Finding::None;
    }
    if let Expression::ArrowFunctionExpression(arrow) = callee.without_parentheses() {
        let takes_more = arrow.params.rest.is_some()
            || count.is_none_or(|count| count <= arrow.params.items.len());
        return Finding::rules_out_if(!takes_more, Objection::ArgumentCount);
    }
    let usage = usage_of(names, callee);
    let is_own = match callee {
        Expression::StaticMemberExpression(member) => {
            matches!(member.object, Expression::ThisExpression(_))
        }
        _ => true,
    };
    let own_function =
        usage.filter(|usage| usage.parameters.is_some() && !usage.is_rebound && is_own);
    let is_redefined = usage.is_some_and(|usage| usage.parameters.is_some());

    if let Some(usage) = own_function {
        return count.map_or(Finding::None, |count| of_own_function(usage, count));
    }
    if let Some(function) =
        platform::function(callee).filter(|function| function.has_fixed_owner || !is_redefined)
    {
        let takes_numbers = function.takes_numbers;
        let is_no_number = |argument: &Expression<'_>| {
            matches!(
                value_of(argument),
                Some(Value::Boolean | Value::Array | Value::Object | Value::Function)
            )
        };
        let has_bad_argument =
            takes_numbers && arguments.iter().filter_map(Argument::as_expression).any(is_no_number);
        return Finding::rules_out_if(
            !is_new && count.is_some_and(|count| !function.arguments.contains(&count)),
            Objection::ArgumentCount,
        )
        .or_worse(Finding::rules_out_if(has_bad_argument, Objection::NumberExpected));
    }
    of_callee(names, callee, usage.filter(|_| !is_new)).or_worse(Finding::doubts_if(
        usage.zip(count).is_some_and(|(usage, count)| breaks_habit(usage, count)),
        Objection::UnusualArgumentCount,
    ))
}

fn of_callee(names: &Names<'_>, callee: &Expression<'_>, usage: Option<&Usage>) -> Finding {
    let is_data = match callee.without_parentheses() {
        Expression::CallExpression(inner) => {
            !names.has_curried_functions || platform::function(&inner.callee).is_some()
        }
        Expression::NewExpression(_)
        | Expression::RegExpLiteral(_)
        | Expression::ThisExpression(_)
        | Expression::BinaryExpression(_) => true,
        Expression::Identifier(name) if platform::is_data(&name.name) => {
            usage.is_none_or(|usage| usage.calls == 0)
        }
        // In vector libraries `length` is a method.
        Expression::StaticMemberExpression(member)
            if member.property.name == "length"
                && platform::VECTOR_TYPES.iter().any(|name| names.count(name) > 0) =>
        {
            false
        }
        Expression::StaticMemberExpression(member) if platform::is_data(&member.property.name) => {
            usage.is_none_or(|usage| usage.calls == 0 && usage.parameters.is_none())
        }
        other => {
            value_of(other).is_some_and(|value| value != Value::Function)
                && usage.is_none_or(|usage| usage.calls == 0)
                || usage.is_some_and(|usage| {
                    (usage.is_data || usage.is_number)
                        && usage.calls == 0
                        && usage.parameters.is_none()
                        && !is_platform_function(other)
                })
        }
    };
    Finding::rules_out_if(is_data, Objection::NotAFunction)
}

/// A script's own `size` or `filter` says nothing about the platform's method of that name, and
/// `Number` or `Date` can be called although it has properties.
fn is_platform_function(callee: &Expression<'_>) -> bool {
    match callee {
        Expression::StaticMemberExpression(member) => platform::knows(&member.property.name),
        Expression::Identifier(name) => {
            platform::knows(&name.name) && name.name.starts_with(char::is_uppercase)
        }
        _ => false,
    }
}

fn of_own_function(usage: &Usage, count: usize) -> Finding {
    let Some(parameters) = &usage.parameters else { return Finding::None };
    if parameters.contains(&count) || usage.arguments.contains(&count) {
        Finding::None
    } else if count > *parameters.end()
        || breaks_habit(usage, count)
        || (count == 0 && *parameters.start() > 1)
    {
        Finding::RulesOut(Objection::ArgumentCount)
    } else {
        // A trailing argument is often left out even if it has no default.
        Finding::Doubts(Objection::ArgumentCount)
    }
}

/// Whether several other calls all agree on another number of arguments.
fn breaks_habit(usage: &Usage, count: usize) -> bool {
    const SEVERAL: usize = 3;
    usage.arguments.len() >= SEVERAL
        && usage.arguments.iter().all(|&other| other == usage.arguments[0] && other != count)
}
