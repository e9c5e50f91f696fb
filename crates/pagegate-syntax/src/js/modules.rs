//! The modules that a script needs in order to run, and the names that it gives to others.

use oxc_ast::ast::{
    BindingIdentifier, Declaration, ExportDefaultDeclarationKind, Expression, ImportDeclaration,
    ImportDeclarationSpecifier, ImportExpression, ModuleExportName, Program, Statement,
    StringLiteral, WithClause,
};
use oxc_semantic::Scoping;
use oxc_span::{GetSpan, Span};

use super::rejection::range_of;
use crate::summary::{Export, Exports, Import, ImportedName};

/// The static imports and re-exports. `is_compiled` if a browser does not get the code as it is.
pub(super) fn imports(program: &Program<'_>, scoping: &Scoping, is_compiled: bool) -> Vec<Import> {
    let has_types = program.source_type.is_typescript();
    let imports = program.body.iter().filter_map(|statement| match statement {
        Statement::ImportDeclaration(it) => {
            let names = imported_names(it, scoping, is_compiled);
            // TypeScript drops an import unless one of its names is used as a value.
            let is_erased = has_types && it.specifiers.is_some() && names.is_empty();
            let import = of_code(&it.source, it.with_clause.as_deref()).filter(|_| !is_erased)?;
            Some(Import { names, ..import })
        }
        Statement::ExportAllDeclaration(it) if !it.export_kind.is_type() => {
            let import = of_code(&it.source, it.with_clause.as_deref())?;
            let names = it.exported.iter().map(|name| imported(None, name.span(), None)).collect();
            Some(Import { exports_all: it.exported.is_none(), names, ..import })
        }
        Statement::ExportFromDeclaration(it) if !it.export_kind.is_type() => {
            let values = it.specifiers.iter().filter(|name| !name.export_kind.is_type());
            let names: Vec<_> =
                values.map(|it| imported(Some(&it.local.name()), it.local.span(), None)).collect();
            let is_erased = names.is_empty() && !it.specifiers.is_empty();
            let import = of_code(&it.source, it.with_clause.as_deref()).filter(|_| !is_erased)?;
            Some(Import { names, ..import })
        }
        _ => None,
    });
    imports.collect()
}

/// An `import()`, if its specifier is a literal and names code.
pub(super) fn of_call(call: &ImportExpression<'_>) -> Option<Import> {
    let specifier = match call.source.without_parentheses() {
        Expression::StringLiteral(literal) => literal.value,
        Expression::TemplateLiteral(template) => template.single_quasi()?,
        _ => return None,
    };
    let (specifier, span) = (specifier.display().to_string().into(), range_of(call.source.span()));
    call.options.is_none().then(|| Import {
        specifier,
        span,
        is_dynamic: true,
        ..Import::default()
    })
}

pub(super) fn exports(program: &Program<'_>, scoping: &Scoping, is_compiled: bool) -> Exports {
    let mut exports = Exports::default();
    let mut add = |name: &str, symbol| exports.names.push(Export { name: name.into(), symbol });
    let mut is_open = false;
    for statement in &program.body {
        match statement {
            Statement::ExportDeclaration(it) => match (&it.declaration, it.declaration.id()) {
                (Declaration::VariableDeclaration(variables), _) => {
                    let names = variables
                        .declarations
                        .iter()
                        .flat_map(|it| it.id.get_binding_identifiers());
                    names.for_each(|name| add(&name.name, symbol_of(name)));
                }
                (_, Some(name)) => add(&name.name, symbol_of(name)),
                (_, None) => is_open = true,
            },
            Statement::ExportNamedDeclaration(it) => {
                for name in &it.specifiers {
                    let symbol = match &name.local {
                        ModuleExportName::IdentifierReference(local) => local
                            .reference_id
                            .get()
                            .and_then(|id| scoping.get_reference(id).symbol_id()),
                        _ => None,
                    };
                    add(&name.exported.name(), symbol.map(|it| it.index() as u32));
                }
            }
            Statement::ExportFromDeclaration(it) => {
                it.specifiers.iter().for_each(|name| add(&name.exported.name(), None));
            }
            Statement::ExportAllDeclaration(it) => match &it.exported {
                Some(name) => add(&name.name(), None),
                None => is_open |= it.export_kind.is_type() || it.with_clause.is_some(),
            },
            Statement::ExportDefaultDeclaration(it) => {
                let name = match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => it.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => it.id.as_ref(),
                    _ => None,
                };
                add("default", name.and_then(symbol_of));
            }
            Statement::TSExportAssignment(_) => is_open = true,
            _ => {}
        }
    }
    let is_free = |name: &str| scoping.root_unresolved_references().keys().any(|it| *it == name);
    let may_be_commonjs = is_compiled && ["module", "exports", "define"].into_iter().any(is_free);
    Exports { is_open: is_open || may_be_commonjs, ..exports }
}

/// One with attributes names JSON or CSS.
fn of_code(source: &StringLiteral<'_>, attributes: Option<&WithClause<'_>>) -> Option<Import> {
    let is_data = attributes.is_some_and(|it| !it.with_entries.is_empty());
    let (specifier, span) = (source.value.display().to_string().into(), range_of(source.span));
    (!is_data).then(|| Import { specifier, span, ..Import::default() })
}

fn imported_names(
    import: &ImportDeclaration<'_>,
    scoping: &Scoping,
    is_compiled: bool,
) -> Vec<ImportedName> {
    let is_kept = |name: &&ImportDeclarationSpecifier<'_>| {
        let mut uses = scoping.get_resolved_references(name.local().symbol_id());
        !import.import_kind.is_type() && (!is_compiled || uses.any(|it| it.is_value()))
    };
    let names = import.specifiers.iter().flatten().filter(is_kept).map(|specifier| {
        let symbol = symbol_of(specifier.local());
        match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => {
                imported(Some(&it.imported.name()), it.imported.span(), symbol)
            }
            ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => {
                imported(Some("default"), it.span, symbol)
            }
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => {
                imported(None, it.span, symbol)
            }
        }
    });
    names.collect()
}

fn imported(name: Option<&str>, span: Span, symbol: Option<u32>) -> ImportedName {
    ImportedName { name: name.map(Into::into), span: range_of(span), symbol }
}

fn symbol_of(name: &BindingIdentifier<'_>) -> Option<u32> {
    name.symbol_id.get().map(|symbol| symbol.index() as u32)
}
