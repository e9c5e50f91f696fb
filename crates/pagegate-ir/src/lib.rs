//! What a script does, in a form that outlives its syntax tree.
//!
//! A page's scripts are parsed one at a time, on any thread, and pages share them. To follow calls
//! from one script into another, each is lowered from oxc's tree and semantic model into a flat
//! [`Program`] with few kinds of node. It holds no text, only places in the code.

mod lower;
mod node;
mod program;

pub use lower::lower;
pub use node::{Kind, Logic, Member, Node, Operator, Role, Tree};
pub use program::{Binding, Function, Program, Symbol};
