//! What a parser can tell of a file without running it.

use oxc_allocator::Allocator;
use oxc_ast::ast::Statement;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Outline {
    Script {
        globals: Vec<String>,
    },
    /// `specifiers` are those of the static imports and re-exports.
    Module {
        specifiers: Vec<String>,
    },
}

impl Outline {
    /// `None` if the source has a syntax error.
    pub(super) fn of(source: &str) -> Option<Self> {
        let allocator = Allocator::default();
        let options = ParseOptions { build_module_record: true, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, source, SourceType::unambiguous())
            .with_options(options)
            .parse();
        if !parsed.diagnostics.is_empty() {
            return None;
        }
        let statements = &parsed.program.body;
        Some(if statements.iter().any(Statement::is_module_declaration) {
            let requested = parsed.module_record?.requested_modules;
            let mut specifiers: Vec<_> = requested.keys().map(ToString::to_string).collect();
            specifiers.sort();
            Self::Module { specifiers }
        } else {
            Self::Script { globals: statements.iter().flat_map(declared_by).collect() }
        })
    }
}

fn declared_by(statement: &Statement) -> Vec<String> {
    let bindings: Vec<_> = match statement {
        Statement::VariableDeclaration(it) => {
            it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
        }
        Statement::FunctionDeclaration(it) => it.id.iter().collect(),
        Statement::ClassDeclaration(it) => it.id.iter().collect(),
        _ => Vec::new(),
    };
    bindings.iter().map(|it| it.name.to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_static_imports_count() {
        let source = "/** import a from 'comment' */ import 'b'; export * from 'c';
            export { d } from 'd'; import('dynamic'); `import e from 'text'`";
        let specifiers = ["b", "c", "d"].map(String::from).into();
        assert_eq!(Outline::of(source), Some(Outline::Module { specifiers }));
    }

    #[test]
    fn a_script_has_the_names_of_its_top_level() {
        let source = "const { a, x: [b] } = y; class c {} function d() { var no } { let nor }";
        let globals = ["a", "b", "c", "d"].map(String::from).into();
        assert_eq!(Outline::of(source), Some(Outline::Script { globals }));
        assert_eq!(Outline::of("const"), None);
    }
}
