//! The least that any checker built on oxc must do: parse each script, run the semantic pass, and
//! hash the page. The scripts are found beforehand, and the arena is used again.

use std::hint::black_box;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use pagegate_syntax::{Grammar, Markup, Text};
use sha2::{Digest, Sha256};

pub(super) struct Floor {
    page: Text,
    scripts: Vec<(String, SourceType)>,
    allocator: Allocator,
}

impl Floor {
    pub(super) fn of(page: &[u8]) -> Self {
        let page = Text::of_page(page);
        let parsed = Markup::parse(page.as_str());
        let scripts = parsed.scripts().iter().filter_map(|script| {
            let source_type = match script.grammar {
                Grammar::ImportMap => return None,
                Grammar::Classic => SourceType::mjs().with_script(true),
                Grammar::Handler => SourceType::cjs(),
                other => {
                    SourceType::mjs().with_jsx(other.has_jsx()).with_typescript(other.has_types())
                }
            };
            Some((script.code(page.as_str()).as_str().to_owned(), source_type))
        });
        Self { scripts: scripts.collect(), allocator: Allocator::default(), page }
    }

    pub(super) fn run(&mut self) {
        let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
        for (code, source_type) in &self.scripts {
            self.allocator.reset();
            let parsed =
                Parser::new(&self.allocator, code, *source_type).with_options(options).parse();
            black_box(SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program));
        }
        black_box(Sha256::digest(self.page.bytes()));
    }
}
