//! What the rest of a page needs to know of a script that compiles.

use std::ops::Range;

/// A script's effect on the page around it. It follows from the code and the grammar alone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    /// The top-level names of a classic script or a handler, in source order.
    pub(crate) declarations: Vec<Declaration>,
    /// The specifiers of the code that it imports or re-exports, `import("literal")` included.
    pub imports: Vec<Box<str>>,
}

impl Summary {
    /// Whether the script declares `name` in the scope that a page's scripts share.
    pub fn declares(&self, name: &str) -> bool {
        self.declarations.iter().any(|declaration| *declaration.name == *name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) name: Box<str>,
    /// In the script's code.
    pub(crate) span: Range<usize>,
    pub(crate) binding: Binding,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    /// `let`, `const` or `class`.
    Lexical,
    Function,
    Variable,
}
