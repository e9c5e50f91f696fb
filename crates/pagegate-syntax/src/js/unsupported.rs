//! Syntax that oxc's parser accepts and the code's real reader does not.

use oxc_ast::AstKind;
use oxc_ast::ast::{ImportPhase, WithClauseKeyword};
use oxc_span::{GetSpan, Span};

use super::dialect::Reader;

const TYPESCRIPT: &str = "this is TypeScript, not JavaScript";

/// The place and the reason, if `reader` rejects this node.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find(kind: AstKind<'_>, reader: Reader) -> Option<(Span, &'static str)> {
    let in_browser = reader == Reader::V8;
    let lacks_types = matches!(reader, Reader::V8 | Reader::Compiler);
    let lacks_typescript = reader != Reader::TypeScript;
    let message = match kind {
        AstKind::Decorator(_) if in_browser => "browsers do not support decorators",
        AstKind::AccessorProperty(_) if in_browser => "browsers do not support `accessor` fields",
        AstKind::WithClause(it) if in_browser && it.keyword == WithClauseKeyword::Assert => {
            "import attributes start with `with`; browsers no longer support `assert`"
        }
        AstKind::ImportDeclaration(it) if in_browser && it.phase == Some(ImportPhase::Defer) => {
            "browsers do not support `import defer`"
        }
        AstKind::ImportExpression(it) if in_browser && it.phase == Some(ImportPhase::Defer) => {
            "browsers do not support `import.defer`"
        }

        AstKind::Class(it) if lacks_typescript && it.r#abstract => TYPESCRIPT,
        AstKind::MethodDefinition(it)
            if lacks_typescript
                && (it.accessibility.is_some()
                    || it.r#override
                    || it.optional
                    || it.r#type.is_abstract()) =>
        {
            TYPESCRIPT
        }
        AstKind::PropertyDefinition(it)
            if lacks_typescript
                && (it.accessibility.is_some()
                    || it.r#override
                    || it.readonly
                    || it.definite
                    || it.r#type.is_abstract()
                    || (lacks_types && (it.optional || it.declare))) =>
        {
            TYPESCRIPT
        }
        AstKind::FormalParameter(it)
            if lacks_typescript && (it.accessibility.is_some() || it.readonly) =>
        {
            TYPESCRIPT
        }
        AstKind::TSClassImplements(_)
        | AstKind::TSIndexSignature(_)
        | AstKind::TSInterfaceDeclaration(_)
        | AstKind::TSTypeAnnotation(_)
        | AstKind::TSTypeParameterDeclaration(_)
            if lacks_types =>
        {
            TYPESCRIPT
        }
        AstKind::TSAsExpression(_)
        | AstKind::TSEnumDeclaration(_)
        | AstKind::TSExportAssignment(_)
        | AstKind::TSImportEqualsDeclaration(_)
        | AstKind::TSNamespaceExportDeclaration(_)
        | AstKind::TSNonNullExpression(_)
        | AstKind::TSSatisfiesExpression(_)
            if lacks_typescript =>
        {
            TYPESCRIPT
        }
        _ => return None,
    };
    Some((kind.span(), message))
}
