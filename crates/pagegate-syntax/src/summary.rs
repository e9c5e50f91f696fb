//! What the rest of a page needs to know of a script that compiles.

use std::ops::Range;

use pagegate_ir::Program;

/// A script's effect on the page around it. It follows from the code and the grammar alone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    /// The top-level names of a script that may share them, in source order.
    pub(crate) declarations: Vec<Declaration>,
    /// The code that it imports or re-exports, `import("literal")` included.
    pub imports: Vec<Import>,
    pub exports: Exports,
    /// What it does. `None` at the level `syntax`, and for code that is not followed.
    pub program: Option<Program>,
    pub for_babel: BabelSyntax,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Import {
    pub specifier: Box<str>,
    /// Of the specifier, in the script's code.
    pub span: Range<usize>,
    /// It is an `import()`, so the script runs without it.
    pub is_dynamic: bool,
    /// It is an `export * from`.
    pub exports_all: bool,
    /// Without those that a compiler drops.
    pub names: Vec<ImportedName>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImportedName {
    /// As the other module exports it; `None` for all its names as one object.
    pub name: Option<Box<str>>,
    pub span: Range<usize>,
    /// The symbol that it gets, unless it is only passed on.
    pub symbol: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Exports {
    /// Types among them, but not what an `export * from` adds.
    pub names: Vec<Export>,
    /// It may have others, as CommonJS has.
    pub is_open: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Export {
    pub name: Box<str>,
    /// The script's own symbol that it stands for.
    pub symbol: Option<u32>,
}

/// The first place of each kind of syntax that Babel takes only in some versions or settings.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BabelSyntax {
    pub jsx: Option<Range<usize>>,
    /// A `>` or a `}` in JSX text.
    pub loose_text: Option<Range<usize>>,
    pub annotation: Option<Range<usize>>,
    /// An import that is not erased, or an export.
    pub import_or_export: Option<Range<usize>>,
    /// A top-level `await`, or `import.meta`.
    pub only_in_modules: Option<Range<usize>>,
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
