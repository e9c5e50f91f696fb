//! A fingerprint of a syntax tree that ignores spacing, the choice of quote, redundant
//! parentheses and empty statements.

use std::hash::{DefaultHasher, Hash, Hasher};

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;

use crate::evidence::is_lone_operand;

pub(super) struct Fingerprint {
    pub(super) hash: u64,
    /// Empty statements and parentheses around a lone operand. Of several ways to write one
    /// program, the author's has the fewest.
    pub(super) clutter: usize,
}

pub(super) fn fingerprint(program: &Program<'_>) -> Fingerprint {
    let mut visitor = Visitor::default();
    visitor.visit_program(program);
    Fingerprint { hash: visitor.hasher.finish(), clutter: visitor.clutter }
}

#[derive(Default)]
struct Visitor {
    hasher: DefaultHasher,
    clutter: usize,
}

impl<'a> Visit<'a> for Visitor {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let hasher = &mut self.hasher;
        match kind {
            AstKind::EmptyStatement(_) => return self.clutter += 1,
            AstKind::ParenthesizedExpression(parentheses) => {
                return self.clutter += usize::from(is_lone_operand(&parentheses.expression));
            }
            AstKind::IdentifierName(node) => node.name.as_str().hash(hasher),
            AstKind::IdentifierReference(node) => node.name.as_str().hash(hasher),
            AstKind::BindingIdentifier(node) => node.name.as_str().hash(hasher),
            AstKind::StringLiteral(node) => node.value.as_bytes().hash(hasher),
            AstKind::NumericLiteral(node) => node.value.to_bits().hash(hasher),
            AstKind::RegExpLiteral(node) => node.regex.pattern.text.as_str().hash(hasher),
            AstKind::TemplateElement(node) => node.value.raw.as_str().hash(hasher),
            AstKind::JSXText(node) => node.value.as_str().trim().hash(hasher),
            AstKind::BinaryExpression(node) => node.operator.as_str().hash(hasher),
            AstKind::LogicalExpression(node) => node.operator.as_str().hash(hasher),
            AstKind::AssignmentExpression(node) => node.operator.as_str().hash(hasher),
            AstKind::UnaryExpression(node) => node.operator.as_str().hash(hasher),
            AstKind::UpdateExpression(node) => (node.operator.as_str(), node.prefix).hash(hasher),
            _ => {}
        }
        hasher.write_u8(kind.ty() as u8);
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        if !matches!(kind, AstKind::EmptyStatement(_) | AstKind::ParenthesizedExpression(_)) {
            self.hasher.write_u8(u8::MAX);
        }
    }
}
