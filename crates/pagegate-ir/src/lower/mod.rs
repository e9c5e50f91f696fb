//! From oxc's tree to a [`Program`], in one pass.

mod expressions;
mod functions;
mod jsx;
mod patterns;
mod statements;

use oxc_ast::ast;
use oxc_semantic::{Scoping, SymbolFlags};
use oxc_span::Span;

use crate::{Binding, Kind, Node, Program, Role, Symbol};

/// About the code that one node stands for.
const BYTES_OF_A_NODE: usize = 6;

/// `scoping` may be left out for code that declares nothing. The result is `None` for TypeScript,
/// and for code whose names cannot be read from its text, since they have escapes.
pub fn lower(tree: &ast::Program<'_>, scoping: Option<&Scoping>) -> Option<Program> {
    let is_strict = tree.source_type.is_strict() || tree.has_use_strict_directive();
    let mut lowering = Lowering {
        program: Program { is_strict, ..Program::default() },
        scoping,
        slots: vec![0; scoping.map_or(1, Scoping::scopes_len)],
        uses_arguments: false,
        uses_this: false,
        is_readable: !tree.source_type.is_typescript(),
    };
    lowering.program.nodes.reserve(tree.source_text.len() / BYTES_OF_A_NODE);
    scoping.inspect(|scoping| lowering.add_symbols(scoping));
    lowering.program.slots = lowering.slots[0];
    lowering.node(Kind::Block, tree.span, |it| it.body(&tree.body));
    lowering.is_readable.then_some(lowering.program)
}

struct Lowering<'s> {
    program: Program,
    scoping: Option<&'s Scoping>,
    /// The variables that each function's scope owns.
    slots: Vec<u32>,
    /// Of the innermost function that is no arrow.
    uses_arguments: bool,
    uses_this: bool,
    is_readable: bool,
}

impl Lowering<'_> {
    fn add_symbols(&mut self, scoping: &Scoping) {
        // A scope comes after its parent.
        let mut owners: Vec<u32> = Vec::with_capacity(scoping.scopes_len());
        for scope in scoping.scope_descendants_from_root() {
            let parent =
                scoping.scope_parent_id(scope).filter(|_| !scoping.scope_flags(scope).is_var());
            owners.push(parent.map_or(scope.index() as u32, |parent| owners[parent.index()]));
        }
        let symbols = scoping.symbol_ids().map(|id| {
            let (scope, span) = (scoping.symbol_scope_id(id), scoping.symbol_span(id));
            let owner = owners[scope.index()];
            let slot = self.slots[owner as usize];
            self.slots[owner as usize] += 1;
            self.is_readable &= scoping.symbol_name(id).len() == span.size() as usize;
            Symbol {
                span: span.start..span.end,
                binding: binding_of(scoping.symbol_flags(id)),
                owner,
                slot,
                is_top_level: scope == scoping.root_scope_id(),
                is_used: !scoping.symbol_is_unused(id),
            }
        });
        self.program.symbols = symbols.collect();
    }

    #[inline]
    fn leaf(&mut self, kind: Kind, span: Span) {
        let Span { start, end, .. } = span;
        self.uses_this |= matches!(kind, Kind::This | Kind::Super);
        self.program.nodes.push(Node { kind, role: Role::Value, start, end, size: 1 });
    }

    #[inline]
    fn node(&mut self, kind: Kind, span: Span, children: impl FnOnce(&mut Self)) {
        let index = self.program.nodes.len();
        self.leaf(kind, span);
        children(self);
        self.program.nodes[index].size = (self.program.nodes.len() - index) as u32;
    }

    /// Gives a role to the one node that `add` adds.
    #[inline]
    fn with_role(&mut self, role: Role, add: impl FnOnce(&mut Self)) {
        let index = self.program.nodes.len();
        add(self);
        self.program.nodes[index].role = role;
        if role == Role::Target && matches!(self.program.nodes[index].kind, Kind::Member { .. }) {
            self.program.assigned_members.push(index as u32);
        }
    }

    fn number(&mut self, value: f64, span: Span) {
        self.leaf(Kind::Number(self.program.numbers.len() as u32), span);
        self.program.numbers.push(value.to_bits());
    }

    /// An escape is longer than what it stands for.
    fn text<'t>(&mut self, value: impl Into<oxc_str::JSStr<'t>>, span: Span) {
        let value = value.into().as_bytes();
        let is_literal = value.len() == span.size() as usize && !value.contains(&b'\\');
        self.leaf(if is_literal { Kind::Text } else { Kind::EscapedText }, span);
    }

    fn reference(&mut self, name: &ast::IdentifierReference<'_>) {
        let reference = self.scoping.zip(name.reference_id.get());
        match reference.and_then(|(scoping, id)| scoping.get_reference(id).symbol_id()) {
            Some(symbol) => self.leaf(Kind::Local(symbol.index() as u32), name.span),
            None if name.name == "undefined" => self.leaf(Kind::Undefined, name.span),
            None if name.name == "arguments" => {
                self.uses_arguments = true;
                self.leaf(Kind::Opaque, name.span);
            }
            None => {
                self.is_readable &= name.name.len() == name.span.size() as usize;
                self.program.globals.push(self.program.nodes.len() as u32);
                self.leaf(Kind::Global, name.span);
            }
        }
    }

    fn declared_name(&mut self, name: &ast::BindingIdentifier<'_>) {
        self.leaf(Kind::Local(name.symbol_id().index() as u32), name.span);
    }
}

/// That of a function is set where the function is lowered.
fn binding_of(flags: SymbolFlags) -> Binding {
    if flags.intersects(SymbolFlags::Function | SymbolFlags::CatchVariable) {
        Binding::Unclear
    } else if flags.contains(SymbolFlags::Import) {
        Binding::Import
    } else if flags.contains(SymbolFlags::ConstVariable) {
        Binding::Constant
    } else if flags.intersects(SymbolFlags::BlockScopedVariable | SymbolFlags::Class) {
        Binding::Let
    } else {
        Binding::Variable
    }
}
