//! The nodes of a program. Each comes before its children, so a subtree is a slice.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Node {
    pub kind: Kind,
    pub role: Role,
    pub(crate) start: u32,
    pub(crate) end: u32,
    /// The nodes of its subtree, itself included.
    pub(crate) size: u32,
}

/// What a node does. The children are given in brackets.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Undefined,
    Null,
    Boolean(bool),
    /// An index into the program's numbers.
    Number(u32),
    /// A string, a piece of a template or a key, whose value is the code that it spans.
    Text,
    /// The same with escapes, so that its value is not known.
    EscapedText,
    /// Runs its children, and gives some string, number or boolean.
    Primitive,
    /// Runs its children, and hands their values to code that is not followed.
    Opaque,

    /// A name that the script declares, as an index into its symbols.
    Local(u32),
    /// A name that it does not declare.
    Global,
    This,
    Super,
    /// \[object\]. The name ends the node.
    Member {
        name_length: u32,
        is_optional: bool,
    },
    /// \[object, key\]
    Index {
        is_optional: bool,
    },
    /// \[expression\], which an optional link in it may cut short.
    Chain,
    /// \[callee, arguments...\]
    Call {
        is_optional: bool,
    },
    /// \[callee, arguments...\]
    New,

    /// \[elements...\]
    Array,
    /// \[properties...\]
    Object,
    /// \[key, value\]
    Property(Member),
    /// \[value\]; in a pattern, \[target\]. With no child it is a hole in an array.
    Spread,
    /// \[parameters, body\], with an index into the program's functions.
    Function(u32),
    /// \[own name or undefined, parent or undefined, properties...\]
    Class,
    /// \[component or tag, attributes, children...\], in JSX.
    Element,

    /// \[target, value\]
    Assign,
    /// \[target, value\], which also ends the time in which the names cannot be used.
    Declare,
    /// \[target, operand\], as in `+=` and `++`.
    Update(Operator),
    /// \[target, value\], as in `||=`.
    AssignIf,
    /// \[target\]
    Delete,
    /// \[targets...\], with `Undefined` for a hole.
    ArrayPattern,
    /// \[properties...\]
    ObjectPattern,
    /// \[target, value\]
    Default,

    /// \[operands...\], from left to right.
    Binary(Operator),
    /// \[left, right\]
    Logical(Logic),
    /// \[operand\]
    Not,
    /// \[operand\]
    TypeOf,
    /// \[operand\], of an `await` or a `yield`.
    Await,
    /// \[address\], of an `import()`.
    Import,

    /// \[statements or expressions...\]; its value is the last one's.
    Block,
    /// \[function\], which has had its name since its scope began.
    Hoisted,
    /// \[test, then, otherwise\], as a statement or an expression.
    If,
    /// \[test, body, update\]
    Loop {
        tests_first: bool,
    },
    /// \[an assignment or a declaration of an opaque value, collection, body\]
    ForEach {
        takes_keys: bool,
    },
    /// \[value, cases...\]
    Switch,
    /// \[test, statements\]
    Case {
        is_default: bool,
    },
    /// \[value\]
    Return,
    Break,
    Continue,
    /// A `break` or `continue` with a label.
    Jump,
    /// \[value\]
    Throw,
    /// Children that may run, and whose errors may be caught.
    Guarded,
    /// \[object, body\], in which no name means what it seems to.
    With,
}

/// What a node's parent does with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Keeps its value or passes it on.
    Value,
    /// Ignores its value.
    Dropped,
    /// Gives its value to the function's caller.
    Returned,
    /// Only compares its value, or asks whether it is true.
    Tested,
    /// Reads or writes one of its properties.
    Base,
    Callee,
    /// Writes to it.
    Target,
    /// Names a property by it.
    Key,
}

/// A property of an object, a class or a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Member {
    /// In a class, a field of each instance.
    Data,
    Method,
    Accessor,
    Constructor,
    Static,
    StaticAccessor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Identical,
    NotIdentical,
    /// One whose result is not worked out.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Coalesce,
}

impl Node {
    /// Its place in the code.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The place of a member's name; of any other node, all of it.
    #[inline]
    pub fn name_span(&self) -> Range<usize> {
        match self.kind {
            Kind::Member { name_length, .. } => {
                (self.end - name_length) as usize..self.end as usize
            }
            _ => self.span(),
        }
    }

    /// The nodes of its subtree, itself included.
    #[inline]
    pub fn size(&self) -> usize {
        self.size as usize
    }
}

/// A node with its descendants.
#[derive(Debug, Clone, Copy)]
pub struct Tree<'a>(&'a [Node]);

impl<'a> Tree<'a> {
    /// The subtree of the first of `nodes`.
    #[inline]
    pub fn at(nodes: &'a [Node]) -> Self {
        Self(&nodes[..nodes[0].size()])
    }

    #[inline]
    pub fn nodes(self) -> &'a [Node] {
        self.0
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let (child, after) = rest.split_at(rest.first()?.size());
            rest = after;
            Some(Self(child))
        })
    }

    /// Its first children, of which its kind has at least so many.
    #[inline]
    pub fn parts<const N: usize>(self) -> [Self; N] {
        let mut children = self.children();
        std::array::from_fn(|_| children.next().expect("the node's kind has this child"))
    }

    #[inline]
    pub fn first(self) -> Self {
        Self::at(&self.0[1..])
    }
}

impl std::ops::Deref for Tree<'_> {
    type Target = Node;

    #[inline]
    fn deref(&self) -> &Node {
        &self.0[0]
    }
}
