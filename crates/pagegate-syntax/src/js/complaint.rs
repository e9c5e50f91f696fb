//! What oxc's messages mean. Its errors have no codes, so this is the one place that reads their
//! English.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Complaint {
    UnexpectedToken,
    MissingSemicolon,
    /// It names the token that it wanted, and the one that it found.
    Expected(Wanted),
    /// Any other token or name that cannot stand there.
    Misplaced,
    UnterminatedString,
    /// A template, a comment or a regular expression.
    Unterminated,
    InvalidCharacter,
    /// A malformed number or escape.
    Invalid,
    Redeclared,
    AwaitOutsideAsync,
    OnlyInModules,
    TypeScript,
    MissingInitializer,
    MergeMarker,
    FlowPragma,
    LooseJsxText,
    BadAssignmentTarget,
    HugeNumberInRegex,
    /// A rule of the language that needs no special handling.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Closer(char),
    Other,
}

/// The first whose text is in a message decides it. Each has code that brings it about.
#[rustfmt::skip]
const PHRASES: [(&str, Complaint, &str); 23] = [
    ("Expected a semicolon", Complaint::MissingSemicolon, "a b"),
    ("Unexpected token. Did you mean `{'", Complaint::LooseJsxText, "<a>></a>"),
    ("Unexpected token", Complaint::UnexpectedToken, "a = ;"),
    ("Expected `)` but found", Complaint::Expected(Wanted::Closer(')')), "if (a;"),
    ("Expected `]` but found", Complaint::Expected(Wanted::Closer(']')), "a[b;"),
    ("Expected `}` but found", Complaint::Expected(Wanted::Closer('}')), "{ a"),
    ("` but found ", Complaint::Expected(Wanted::Other), "f(a b)"),
    ("Unterminated string", Complaint::UnterminatedString, "a = 'b"),
    ("Unterminated", Complaint::Unterminated, "a = /b"),
    ("Invalid Character", Complaint::InvalidCharacter, "a = “b”"),
    ("` has already been declared", Complaint::Redeclared, "let a, a"),
    ("only allowed within async functions", Complaint::AwaitOutsideAsync, "function f() { await g() }"),
    ("outside a module", Complaint::OnlyInModules, "import 'a'"),
    ("import.meta ", Complaint::OnlyInModules, "import.meta"),
    ("TypeScript", Complaint::TypeScript, "class A implements B {}"),
    ("Missing initializer in const", Complaint::MissingInitializer, "const a;"),
    ("Encountered diff marker", Complaint::MergeMarker, "<<<<<<< a\nb\n=======\nc\n>>>>>>> d"),
    ("Flow is not supported", Complaint::FlowPragma, "// @flow\nlet a: b"),
    ("Cannot assign to this expression", Complaint::BadAssignmentTarget, "1 = a"),
    ("Number is too large", Complaint::HugeNumberInRegex, "/a{99999999999999999999}/"),
    ("Invalid", Complaint::Invalid, "a = 1px"),
    ("Expected", Complaint::Misplaced, "function () {}"),
    ("Identifier", Complaint::Misplaced, "function f(class) {}"),
];

impl Complaint {
    pub(crate) fn of(message: &str) -> Self {
        let known = PHRASES.iter().find(|(phrase, ..)| message.contains(phrase));
        known.map_or(
            if message.starts_with("Unexpected") { Self::Misplaced } else { Self::Other },
            |it| it.1,
        )
    }

    pub(crate) fn is_unterminated(self) -> bool {
        matches!(self, Self::UnterminatedString | Self::Unterminated)
    }

    pub(crate) fn is_invalid(self) -> bool {
        matches!(self, Self::InvalidCharacter | Self::Invalid)
    }
}

/// Of a message that names both, the part about the token that was wanted.
pub(crate) fn expectation(message: &str) -> &str {
    message.split(" but found ").next().unwrap_or(message)
}

#[cfg(test)]
mod tests {
    use oxc_allocator::Allocator;
    use oxc_parser::{ParseOptions, Parser};
    use oxc_semantic::SemanticBuilder;
    use oxc_span::SourceType;

    use super::*;

    #[test]
    fn oxc_still_says_each_phrase() {
        for (phrase, complaint, code) in PHRASES {
            let (arena, source_type) =
                (Allocator::default(), SourceType::mjs().with_script(true).with_jsx(true));
            let options =
                ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
            let parsed = Parser::new(&arena, code, source_type).with_options(options).parse();
            let built = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program);
            let errors = parsed.diagnostics.errors().chain(built.diagnostics.errors());
            let messages: Vec<_> = errors.map(|it| &*it.message).collect();
            let message = messages.iter().find(|it| it.contains(phrase));
            assert_eq!(
                message.map(|it| Complaint::of(it)),
                Some(complaint),
                "{code}: {messages:?}"
            );
        }
    }
}
