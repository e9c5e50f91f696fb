//! What the walk knows of a value, and the operators on that.

use oxc_allocator::Allocator;
use pagegate_ir::Operator;

use super::heap::ObjectId;
use super::host::{AbsenceId, HostId};

/// Longer strings are markup or messages, not names.
pub(super) const LONGEST_TEXT: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Value<'a> {
    /// Anything but an object that the walk still follows.
    Unknown,
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
    SomeText,
    /// Some string, number or boolean.
    Primitive,
    /// One that the page's code made, or the window.
    Object(ObjectId),
    /// One that the browser or a library made.
    Host(HostId),
    /// A function of such an object.
    Native {
        owner: HostId,
        name: &'a str,
    },
    /// Null or undefined, if the tables and the markup are all that there is. No branch is chosen
    /// by it, and only a use that throws makes a check ask whether they are.
    Absent(AbsenceId),
}

impl<'a> Value<'a> {
    pub(super) fn is_true(self) -> Option<bool> {
        match self {
            Self::Undefined | Self::Null => Some(false),
            Self::Boolean(value) => Some(value),
            Self::Number(number) => Some(number != 0.0 && !number.is_nan()),
            Self::Text(text) => Some(!text.is_empty()),
            Self::Object(_) | Self::Host(_) => Some(true),
            _ => None,
        }
    }

    pub(super) fn is_nullish(self) -> Option<bool> {
        match self {
            Self::Undefined | Self::Null => Some(true),
            Self::Unknown | Self::Absent(_) | Self::Native { .. } => None,
            _ => Some(false),
        }
    }

    /// The name of the property that it stands for as a key.
    pub(super) fn as_key(self, arena: &'a Allocator) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                Some(arena.alloc_str(&(number as i64).to_string()))
            }
            _ => None,
        }
    }

    pub(super) fn combine(self, operator: Operator, other: Self, arena: &'a Allocator) -> Self {
        use Operator as O;
        let is_text = |it| matches!(it, Self::Text(_) | Self::SomeText);
        let truth = |it: Option<bool>| it.map_or(Self::Primitive, Self::Boolean);
        match (operator, self, other) {
            (O::Identical | O::NotIdentical, ..) => {
                truth(self.is(other).map(|it| it == (operator == O::Identical)))
            }
            (O::Equal | O::NotEqual, ..) => {
                truth(self.equals(other).map(|it| it == (operator == O::Equal)))
            }
            (_, Self::Number(a), Self::Number(b)) => arithmetic(operator, a, b),
            (O::Add, ..) if is_text(self) || is_text(other) => {
                match (self.as_key(arena), other.as_key(arena)) {
                    (Some(a), Some(b)) if a.len() + b.len() <= LONGEST_TEXT => {
                        Self::Text(arena.alloc_concat_strs_array([a, b]))
                    }
                    _ => Self::SomeText,
                }
            }
            _ => Self::Primitive,
        }
    }

    /// `===`
    pub(super) fn is(self, other: Self) -> Option<bool> {
        let is_exact = |it| {
            matches!(
                it,
                Self::Undefined
                    | Self::Null
                    | Self::Boolean(_)
                    | Self::Number(_)
                    | Self::Text(_)
                    | Self::Object(_)
            )
        };
        if is_exact(self) && is_exact(other) {
            Some(self == other)
        } else {
            (self.is_nullish()? != other.is_nullish()?).then_some(false)
        }
    }

    /// `==`
    fn equals(self, other: Self) -> Option<bool> {
        match (self.is_nullish()?, other.is_nullish()?) {
            (false, false) if std::mem::discriminant(&self) == std::mem::discriminant(&other) => {
                self.is(other)
            }
            (false, false) => None,
            (a, b) => Some(a == b),
        }
    }
}

fn arithmetic<'a>(operator: Operator, a: f64, b: f64) -> Value<'a> {
    match operator {
        Operator::Add => Value::Number(a + b),
        Operator::Subtract => Value::Number(a - b),
        Operator::Multiply => Value::Number(a * b),
        Operator::Divide => Value::Number(a / b),
        Operator::Remainder => Value::Number(a % b),
        Operator::Less => Value::Boolean(a < b),
        Operator::LessOrEqual => Value::Boolean(a <= b),
        Operator::Greater => Value::Boolean(a > b),
        Operator::GreaterOrEqual => Value::Boolean(a >= b),
        _ => Value::Primitive,
    }
}
