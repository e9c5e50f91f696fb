//! Positive evidence. To be the last reading left is not enough, since the true fault may not be
//! among those listed: with the reading applied, nothing around it may be left unexplained.

mod nesting;
mod scopes;
mod text;

pub(crate) use nesting::unexplained as in_nesting;
pub(crate) use scopes::{names_are_whole, unexplained as in_scopes};
pub(crate) use text::unexplained as in_text;
