//! The steps that throw. The walk asks a check when a step cannot succeed with the values that it
//! has, and the check looks for any way in which those may be wrong.

pub(crate) mod absent_element;
pub(crate) mod absent_member;
pub(crate) mod bad_color;
pub(crate) mod before_initialization;
pub(crate) mod constant;
pub(crate) mod early_drawing;
pub(crate) mod not_a_function;
pub(crate) mod not_defined;
pub(crate) mod unassigned;

use pagegate_syntax::Fault;

use crate::page::Site;

/// Gives `fault` a label at `declaration`, if there is one.
fn with_declaration(fault: Fault, declaration: Option<Site<'_>>) -> Fault {
    match declaration {
        Some(declaration) => declaration.label(fault, "declared here"),
        None => fault,
    }
}
