//! Reasons to drop or doubt a reading. Each can be stated in a sentence.
//!
//! To rule out a rival can let a wrong reading win, so that takes something which practically
//! nobody writes. A doubt only costs a refusal, so anything unusual will do.

mod calls;
mod indentation;
mod quotes;
mod shape;
mod text_brackets;
mod values;

pub(crate) use indentation::of_indentation;
pub(crate) use quotes::of_text;
pub(crate) use shape::of_tree;
pub(crate) use text_brackets::unpaired;
pub(crate) use values::is_lone_operand;
