//! The modules that a script needs in order to run.

use oxc_ast::ast::{
    Expression, ImportDeclaration, ImportDeclarationSpecifier, ImportExpression, Program, Statement,
};
use oxc_semantic::Scoping;

/// The specifiers of the static imports and re-exports. One with attributes names JSON or CSS.
pub(super) fn of<'a>(
    program: &'a Program<'a>,
    scoping: &'a Scoping,
) -> impl Iterator<Item = Box<str>> + 'a {
    let has_types = program.source_type.is_typescript();
    program.body.iter().filter_map(move |statement| {
        let (source, attributes, is_erased) = match statement {
            Statement::ImportDeclaration(it) => {
                (&it.source, &it.with_clause, has_types && is_only_for_types(it, scoping))
            }
            Statement::ExportAllDeclaration(it) => {
                (&it.source, &it.with_clause, it.export_kind.is_type())
            }
            Statement::ExportFromDeclaration(it) => {
                let all_types = !it.specifiers.is_empty()
                    && it.specifiers.iter().all(|name| name.export_kind.is_type());
                (&it.source, &it.with_clause, it.export_kind.is_type() || all_types)
            }
            _ => return None,
        };
        let is_data = attributes.as_ref().is_some_and(|it| !it.with_entries.is_empty());
        (!is_erased && !is_data).then(|| source.value.as_str().into())
    })
}

/// The specifier of an `import()`, if it is a literal and names code.
pub(super) fn of_call(call: &ImportExpression<'_>) -> Option<Box<str>> {
    let specifier = match call.source.without_parentheses() {
        Expression::StringLiteral(literal) => literal.value,
        Expression::TemplateLiteral(template) => template.single_quasi()?,
        _ => return None,
    };
    call.options.is_none().then(|| specifier.as_str().into())
}

/// TypeScript drops an import unless one of its names is used as a value.
fn is_only_for_types(import: &ImportDeclaration<'_>, scoping: &Scoping) -> bool {
    let is_used_as_value = |name: &ImportDeclarationSpecifier<'_>| {
        scoping.get_resolved_references(name.local().symbol_id()).any(|it| it.is_value())
    };
    import.import_kind.is_type()
        || import.specifiers.as_ref().is_some_and(|names| !names.iter().any(is_used_as_value))
}
