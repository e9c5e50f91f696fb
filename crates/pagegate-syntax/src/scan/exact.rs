//! Cuts code into the very tokens that oxc reads, for the bounds on its stack and its work.
//!
//! The tolerant scanner guesses whether a `/` divides, and code can be written to mislead it. This
//! one never guesses. Where only the grammar could tell, it gives a rival that takes the other
//! reading, so the parser's own is always among those that are followed.

use super::scanner::Nest;
use super::{Bracket, Kind, Scanner, Token, is_word_character};

#[derive(Clone)]
pub(crate) struct ExactScanner<'a> {
    inner: Scanner<'a>,
    /// Whether the last token alone tells whether an operand or an operator follows it.
    is_sure: bool,
    /// For each open `(`, whether a statement may follow its closer.
    headers: Vec<bool>,
    /// The place at which a rival has taken the other reading.
    forked_at: Option<usize>,
}

impl<'a> ExactScanner<'a> {
    pub(crate) fn new(code: &'a str, jsx: bool) -> Self {
        let inner = Scanner::new(code, jsx);
        let mut scanner = Self { inner, is_sure: true, headers: Vec::new(), forked_at: None };
        if code.starts_with("#!") {
            scanner.skip_line();
        }
        scanner.skip_trivia();
        scanner
    }

    /// Where the next token starts.
    pub(crate) fn position(&self) -> usize {
        self.inner.at
    }

    /// Whether the last token is certain to have ended an operand.
    pub(crate) fn is_after_operand(&self) -> bool {
        self.is_sure && !self.inner.expects_operand
    }

    /// Whether an operand is certain to come next.
    pub(crate) fn is_before_operand(&self) -> bool {
        self.is_sure && self.inner.expects_operand
    }

    /// Whether the two will give the same tokens from here on.
    pub(crate) fn is_in_step_with(&self, other: &Self) -> bool {
        let (one, two) = (&self.inner, &other.inner);
        (one.at, &one.previous, one.expects_operand, self.is_sure, self.forked_at == Some(one.at))
            == (
                two.at,
                &two.previous,
                two.expects_operand,
                other.is_sure,
                other.forked_at == Some(two.at),
            )
            && (&one.nesting, &one.parentheses, &self.headers)
                == (&two.nesting, &two.parentheses, &other.headers)
    }

    /// A scanner that reads the next token in the other way, if there is one.
    #[inline]
    pub(crate) fn rival(&mut self) -> Option<Self> {
        let rest = self.inner.rest();
        if !matches!(rest, [b'/' | b'<' | b'-', ..]) || self.forked_at == Some(self.inner.at) {
            return None;
        }
        let may_be_comment = self.is_in_code_or_tag() && is_html_comment(rest);
        let may_start_operand = rest[0] == b'/' || (rest[0] == b'<' && self.inner.jsx);
        if !may_be_comment && (!may_start_operand || !self.is_in_code() || self.is_certain()) {
            return None;
        }
        self.forked_at = Some(self.inner.at);
        let mut rival = self.clone();
        if may_be_comment {
            rival.skip_line();
            rival.skip_trivia();
        } else {
            rival.inner.expects_operand = !self.inner.expects_operand;
        }
        Some(rival)
    }

    fn is_certain(&self) -> bool {
        let Scanner { code, at, previous, expects_operand, .. } = &self.inner;
        if !expects_operand {
            // After a line break, a declaration may have ended.
            return self.is_sure && code[previous.end..*at].bytes().all(|byte| byte == b' ');
        }
        let after_angle = code[*at..].strip_prefix('<');
        self.is_sure && after_angle.is_none_or(cannot_be_type_parameters)
    }

    fn is_in_code(&self) -> bool {
        matches!(self.inner.nesting.last(), None | Some(Nest::Braces | Nest::TypeArguments(_)))
    }

    fn is_in_code_or_tag(&self) -> bool {
        !matches!(self.inner.nesting.last(), Some(Nest::Template | Nest::JsxChildren))
    }

    fn skip_line(&mut self) {
        let rest = &self.inner.code[self.inner.at..];
        self.inner.at += rest.find(['\n', '\r', '\u{2028}', '\u{2029}']).unwrap_or(rest.len());
    }

    fn skip_trivia(&mut self) {
        while self.is_in_code_or_tag() {
            self.inner.skip_space();
            match self.inner.rest() {
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => _ = self.inner.next(),
                // oxc takes U+200B and U+0085 for white space.
                [0xe2, 0x80, 0x8b, ..] => self.inner.at += 3,
                [0xc2, 0x85, ..] => self.inner.at += 2,
                _ => break,
            }
        }
        if self.inner.nesting.last() == Some(&Nest::JsxChildren) {
            self.inner.skip_space();
        }
    }

    /// Reads what the tolerant scanner would read otherwise, if the next token is such.
    fn rare_token(&mut self) -> Option<Kind> {
        let (in_code, in_code_or_tag) = (self.is_in_code(), self.is_in_code_or_tag());
        let inner = &mut self.inner;
        let (nest, previous) = (inner.nesting.last().copied(), &inner.code[inner.previous.clone()]);
        let (in_tag, parentheses) = (nest == Some(Nest::JsxOpeningTag), inner.parentheses.len());
        let in_type_arguments = nest == Some(Nest::TypeArguments(parentheses));
        let kind = match inner.rest() {
            [b'\\', ..] if in_code_or_tag => {
                inner.at += length_of_escape(&inner.code[inner.at..]);
                inner.skip_word();
                return Some(Kind::Word);
            }
            rest if in_code && is_html_comment(rest) => Kind::Punctuation,
            [b'<', ..] if in_type_arguments || (in_tag && previous != "=") => {
                inner.nesting.push(Nest::TypeArguments(parentheses));
                Kind::Punctuation
            }
            [b'>', ..] if in_type_arguments => {
                inner.nesting.pop();
                Kind::Punctuation
            }
            [b'<', b'<' | b'=', ..] if in_code => return None,
            [b'<', ..] if in_tag || (in_code && inner.jsx && inner.expects_operand) => {
                inner.nesting.push(Nest::JsxOpeningTag);
                Kind::JsxMarkup
            }
            // A comment, and not the slash of an end tag.
            [b'<', b'/', b'/' | b'*', ..] if nest == Some(Nest::JsxChildren) => {
                inner.nesting.push(Nest::JsxOpeningTag);
                Kind::JsxMarkup
            }
            // White space may stand on either side of a tag's slash.
            [b'/', ..] if in_tag => {
                let ended = if previous == "<" { 2 } else { 1 };
                inner.nesting.truncate(inner.nesting.len().saturating_sub(ended));
                inner.nesting.push(Nest::JsxClosingTag);
                Kind::JsxMarkup
            }
            _ => return None,
        };
        inner.at += if inner.rest().starts_with(b"--") { 2 } else { 1 };
        Some(kind)
    }

    fn is_sure_after(&mut self, token: Token, previous: &str, was_before_operand: bool) -> bool {
        let text = token.text(self.inner.code);
        // An escape may spell a keyword, and oxc reads on after one.
        let follows_escape =
            || self.inner.code[..token.start].ends_with(previous) && previous.contains('\\');
        match token.kind {
            Kind::Open(Bracket::Round) => {
                let is_header = matches!(previous, "if" | "for" | "while" | "with" | "await");
                self.headers.push(is_header || previous.contains('\\'));
                true
            }
            Kind::Close(Bracket::Round) => self.headers.pop() == Some(false),
            Kind::Close(Bracket::Curly) | Kind::Stray => false,
            Kind::Word => {
                !matches!(text, "of" | "yield" | "await" | "void" | "extends")
                    && !text.contains('\\')
                    && !follows_escape()
            }
            Kind::Punctuation => match text {
                "++" | "--" => false,
                "!" => was_before_operand,
                // oxc reads some types in JavaScript too, and only then reports them.
                _ => !text.bytes().all(|byte| byte == b'>'),
            },
            _ => true,
        }
    }
}

impl Iterator for ExactScanner<'_> {
    type Item = Token;

    /// Gives no comments.
    fn next(&mut self) -> Option<Token> {
        let (start, previous) = (self.inner.at, &self.inner.code[self.inner.previous.clone()]);
        let was_before_operand = self.is_before_operand();
        let is_rare = matches!(self.inner.rest(), [b'\\' | b'<' | b'>' | b'/' | b'-', ..]);
        let token = match is_rare.then(|| self.rare_token()).flatten() {
            Some(kind) => self.inner.emit(kind, start, false),
            None => self.inner.next()?,
        };
        self.is_sure = self.is_sure_after(token, previous, was_before_operand);
        self.skip_trivia();
        Some(token)
    }
}

/// These start a comment in a classic script, and in some places only.
fn is_html_comment(rest: &[u8]) -> bool {
    rest.starts_with(b"<!--") || rest.starts_with(b"-->")
}

/// Whether a `<` before `text` must start a JSX tag, and not `<T,>(a) => a` or the like.
fn cannot_be_type_parameters(text: &str) -> bool {
    let after_name = text.trim_start_matches(is_word_character);
    let name = &text[..text.len() - after_name.len()];
    let next = after_name.trim_ascii_start();
    let starts_text =
        |it: char| is_word_character(it) || (it.is_ascii_graphic() && !"(/<-".contains(it));
    match next.strip_prefix('>').map(str::trim_ascii_start) {
        _ if name.is_empty() => text.starts_with('>'),
        _ if matches!(name, "const" | "in" | "out") || next.starts_with("extends") => false,
        Some(child) => {
            child.starts_with(starts_text) || (child.starts_with('<') && !child.starts_with("<!"))
        }
        None => {
            next.starts_with("/>")
                || next.starts_with(|it: char| it.is_ascii_alphabetic() || "{.".contains(it))
        }
    }
}

/// What oxc takes with a backslash in a name: any one character, or the digits in `\u{...}`.
fn length_of_escape(text: &str) -> usize {
    let Some(digits) = text.strip_prefix("\\u{") else {
        return text.chars().take(2).map(char::len_utf8).sum();
    };
    let mut value = 0;
    for (at, character) in digits.char_indices() {
        let Some(digit) = character.to_digit(16) else {
            return "\\u{".len() + at + usize::from(character == '}' && at > 0);
        };
        value = value * 16 + digit;
        if value > u32::from(char::MAX) {
            return "\\u{".len() + at + 1;
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use oxc_allocator::Allocator;
    use oxc_parser::config::TokensParserConfig;
    use oxc_parser::{Kind as ParserKind, Parser};
    use oxc_span::SourceType;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[rustfmt::skip]
    const BEFORE: &[&str] = &[
        "", "a", "a\n", "let a\n", "let a\u{2028}", "a++", "++", "{}", "a={}", "a=function(){}", "function f(){}",
        "if(a)", "a.if(a)", "(a)", "for await(a of b)", "with(a)", "do;while(a)", "yield", "await", "of", "for(a of",
        "typeof", "a.typeof", "a.\u{200b}typeof", "\\u0074ypeof", "t\\u0079peof", "typeo\\u0066", "\\u{69}f(a)", "a\\'",
        "\\u{1", "\\u{FFFFFFF", "class A extends", "a!", "!", "a<b>", "a as void", "a as b<c<d>>", "<a>", "a:", "a=>", "1.",
        "`${a", "let a:", "import 'a'\n", "#!`\n", "//\u{2028}", "a<!--`\n", "\n-->`\n", "a-->", "a/*\u{2028}*/",
    ];

    #[rustfmt::skip]
    const AMBIGUOUS: &[&str] = &[
        "/(a)/1", "/(a)/g", "/'/;(a)//'", "/1+'/(a)'", "<a>'</a>", "<a>(b)</a>", "< a b='\\' / >", "<_>'< /_>",
        "<a b=<c>'</c> />", "<a<b<c>>>'</a>", "<a<(b=c>d)=>e>>'</a>", "<a>'</**//a>", "<T,>(a)=>'</T>'", "<T>(a)=>b",
        "<T/**/extends a>(a)=>b", "<const T>(a)=>b", "<b>(c)", "<a>{`${(b)}`}'</a>", "",
    ];

    const AFTER: &[&str] = &["", "", "", ")a", "}`", "{}"];

    /// Where each reading finds a `(`.
    fn readings(mut scanner: ExactScanner<'_>, mut found: Vec<usize>, all: &mut Vec<Vec<usize>>) {
        loop {
            if let Some(rival) = scanner.rival() {
                readings(rival, found.clone(), all);
            }
            match scanner.next() {
                Some(token) if token.kind == Kind::Open(Bracket::Round) => found.push(token.start),
                Some(_) => {}
                None => return all.push(found),
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn one_reading_is_the_parsers(before in select(BEFORE), middle in select(AMBIGUOUS), after in select(AFTER)) {
            let code = format!("{before} {middle}{after};(z)");
            let script = SourceType::mjs().with_script(true);
            for dialect in [script, script.with_jsx(true), SourceType::mjs(), SourceType::ts(), SourceType::tsx()] {
                let arena = Allocator::default();
                let parsed = Parser::new(&arena, &code, dialect).with_config(TokensParserConfig).parse();
                if parsed.fatal_error {
                    continue;
                }
                let openers = parsed.tokens.iter().filter(|it| it.kind() == ParserKind::LParen);
                let openers: Vec<_> = openers.map(|it| it.start() as usize).collect();
                let mut all = Vec::new();
                readings(ExactScanner::new(&code, dialect.is_jsx()), Vec::new(), &mut all);
                prop_assert!(all.contains(&openers), "{code:?} as {dialect:?}: {openers:?} is not in {all:?}");
            }
        }
    }
}
