//! The ways to run the parser, and which of them each grammar allows.

use oxc_diagnostics::OxcDiagnostic;
use oxc_span::SourceType;

use super::{Cause, Rejection};
use crate::Grammar;

#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    pub(super) source_type: SourceType,
    pub(super) reader: Reader,
}

/// The program that reads the code, and so decides what is wrong with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    V8,
    /// Babel or a bundler, for JavaScript with JSX.
    Compiler,
    /// Babel in a browser, which strips Flow's annotations by default. oxc has no Flow parser,
    /// so they are read as the TypeScript that they resemble.
    Flow,
    TypeScript,
}

impl Dialect {
    /// Whether an error is one of syntax. From 2000 on, TypeScript's are those of its type
    /// checker, which do not stop a page from being built. Nor does 18007, a comma in a JSX value.
    pub(super) fn counts(self, error: &OxcDiagnostic) -> bool {
        let number = error.code.number.as_deref().and_then(|number| number.parse::<u32>().ok());
        match number {
            Some(2000..8000) => self.reader != Reader::TypeScript,
            number => number != Some(18007),
        }
    }
}

/// The result of the first dialect of `grammar` that accepts, else the rejection of the
/// one that got furthest.
pub(super) fn first_that_accepts<T>(
    grammar: Grammar,
    mut attempt: impl FnMut(Dialect) -> Result<T, Rejection>,
) -> Result<T, Rejection> {
    let (script, module) = (SourceType::mjs().with_script(true), SourceType::mjs());
    let (source_type, reader) = match grammar {
        Grammar::Classic | Grammar::ImportMap => (script, Reader::V8),
        Grammar::Module => (module, Reader::V8),
        // CommonJS is a function's body, as a handler is.
        Grammar::Handler | Grammar::CommonJs => (SourceType::cjs(), Reader::V8),
        // Babel reads every script as a module.
        Grammar::Jsx | Grammar::AnyJavaScript => (module.with_jsx(true), Reader::Compiler),
        Grammar::BundledJavaScript => (module, Reader::Compiler),
        Grammar::TypeScript => (SourceType::ts().with_module(true), Reader::TypeScript),
        Grammar::Tsx => (SourceType::tsx().with_module(true), Reader::TypeScript),
        Grammar::TypeDeclarations => (SourceType::d_ts(), Reader::TypeScript),
    };
    let first = match attempt(Dialect { source_type, reader }) {
        Err(rejection) if rejection.cause != Cause::Limit => rejection,
        settled => return settled,
    };
    let (source_type, reader) = match grammar {
        Grammar::AnyJavaScript => (SourceType::cjs().with_jsx(true), Reader::Compiler),
        Grammar::BundledJavaScript => (SourceType::cjs(), Reader::Compiler),
        Grammar::Jsx if first.cause == Cause::Syntax => {
            (SourceType::tsx().with_module(true), Reader::Flow)
        }
        Grammar::TypeScript if first.cause == Cause::Early => {
            (SourceType::ts().with_script(true), Reader::TypeScript)
        }
        _ => return Err(first),
    };
    attempt(Dialect { source_type, reader }).map_err(|second| {
        let progress =
            |it: &Rejection| (it.cause == Cause::Limit, it.cause != Cause::Syntax, it.span.start);
        if progress(&second) > progress(&first) { second } else { first }
    })
}

/// What a parse is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Verdict,
    /// The caller compares trees, so none may be made up.
    Tree,
}
