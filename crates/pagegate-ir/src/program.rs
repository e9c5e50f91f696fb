//! A lowered script, with its names and functions.

use std::ops::Range;

use crate::{Node, Tree};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    pub(crate) nodes: Vec<Node>,
    /// As bits, which can be compared.
    pub(crate) numbers: Vec<u64>,
    /// In the order of oxc's symbol ids.
    pub symbols: Vec<Symbol>,
    pub functions: Vec<Function>,
    /// The nodes of the kind `Global`, as indexes.
    pub(crate) globals: Vec<u32>,
    /// Likewise, those of the kind `Member` that are written to.
    pub(crate) assigned_members: Vec<u32>,
    /// The variables of the top level, those of its blocks included.
    pub slots: u32,
    pub is_strict: bool,
}

/// A name that the script declares.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub span: Range<u32>,
    pub binding: Binding,
    /// The scope of the function whose call holds its value, or [`Program::TOP_SCOPE`].
    pub owner: u32,
    /// Its place among the variables of that call.
    pub slot: u32,
    /// It is in the script's outermost scope, not in a block.
    pub is_top_level: bool,
    pub is_used: bool,
}

/// How a name gets its first value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// A `var` or a parameter.
    Variable,
    /// A `let` or a class.
    Let,
    Constant,
    Import,
    /// An index into the program's functions.
    Function(u32),
    /// The name by which a function expression knows itself.
    OwnName,
    /// A function in a block, or a caught error.
    Unclear,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Function {
    pub(crate) node: u32,
    pub scope: u32,
    /// Its parameters and variables.
    pub slots: u32,
    /// The symbol that names it.
    pub symbol: Option<u32>,
    pub is_arrow: bool,
    pub is_async: bool,
    /// It is no arrow, and has a `this` or a `super` of its own.
    pub uses_this: bool,
    pub is_strict: bool,
    /// It is a generator or uses `arguments`, so that a call of it cannot be followed.
    pub is_irregular: bool,
}

impl Program {
    pub const TOP_SCOPE: u32 = 0;

    pub fn top_level(&self) -> Tree<'_> {
        Tree::at(&self.nodes)
    }

    pub fn tree_of(&self, function: &Function) -> Tree<'_> {
        Tree::at(&self.nodes[function.node as usize..])
    }

    pub fn number(&self, index: u32) -> f64 {
        f64::from_bits(self.numbers[index as usize])
    }

    /// Each use of a name that the script does not declare.
    pub fn globals(&self) -> impl Iterator<Item = &Node> {
        self.globals.iter().map(|&index| &self.nodes[index as usize])
    }

    pub fn assigned_members(&self) -> impl Iterator<Item = &Node> {
        self.assigned_members.iter().map(|&index| &self.nodes[index as usize])
    }

    /// About the memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.symbols) + size_of_val(&*self.functions)
    }
}

impl Symbol {
    pub fn place(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}
