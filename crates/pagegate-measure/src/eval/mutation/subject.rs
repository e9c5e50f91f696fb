//! A working script, with the tokens that the real parser found in it. The product's own scanner
//! is not used, so that its mistakes cannot hide from the score.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{Kind, Parser};
use oxc_span::SourceType;
use pagegate_syntax::{Grammar, Host, Markup, check_code};

/// Scripts shorter than this are mostly one-line loaders, which say little.
const SHORTEST_SCRIPT: usize = 200;

#[derive(Clone)]
pub(super) struct Subject {
    /// The page's file name.
    pub(super) name: String,
    /// The page's text before and after the script's code.
    pub(super) around: (String, String),
    pub(super) code: String,
    pub(super) tokens: Vec<(Kind, Range<usize>)>,
    pub(super) grammar: Grammar,
}

impl Subject {
    /// The inline scripts of a working page.
    pub(super) fn all_in(name: &str, page: &str) -> Vec<Self> {
        let parsed = Markup::parse(page);
        let scripts =
            parsed.scripts().iter().filter(|script| matches!(script.host, Host::Element { .. }));
        scripts
            .filter(|script| script.range.len() >= SHORTEST_SCRIPT)
            .filter_map(|script| {
                let around =
                    (page[..script.range.start].to_owned(), page[script.range.end..].to_owned());
                let empty = Self {
                    name: name.to_owned(),
                    around,
                    code: String::new(),
                    tokens: Vec::new(),
                    grammar: script.grammar,
                };
                empty.with_code(page[script.range.clone()].to_owned())
            })
            .collect()
    }

    /// The same page with other code in the script, if that parses.
    pub(super) fn with_code(&self, code: String) -> Option<Self> {
        let source_type = match self.grammar {
            Grammar::Classic => SourceType::mjs().with_script(true),
            Grammar::Module => SourceType::mjs(),
            Grammar::Jsx => SourceType::unambiguous().with_jsx(true),
            _ => return None,
        };
        let allocator = Allocator::default();
        let parsed =
            Parser::new(&allocator, &code, source_type).with_config(TokensParserConfig).parse();
        let tokens: Vec<_> = parsed
            .tokens
            .iter()
            .map(|token| (token.kind(), token.start() as usize..token.end() as usize))
            .collect();
        let is_sound = parsed.diagnostics.errors().next().is_none() && !tokens.is_empty();
        is_sound.then(|| Self {
            name: self.name.clone(),
            around: self.around.clone(),
            code: code.clone(),
            tokens,
            grammar: self.grammar,
        })
    }

    pub(super) fn is_valid(&self, code: &str) -> bool {
        !code.contains("</script") && check_code(code, self.grammar).is_ok()
    }

    pub(super) fn page_with(&self, code: &str) -> String {
        format!("{}{code}{}", self.around.0, self.around.1)
    }

    /// Each line, with its line break.
    pub(super) fn lines(&self) -> Vec<Range<usize>> {
        let mut end = 0;
        let place = |line: &str| {
            end += line.len();
            end - line.len()..end
        };
        self.code.split_inclusive('\n').map(place).collect()
    }

    /// A run of whole lines.
    pub(super) fn some_lines(
        &self,
        random: &mut fastrand::Rng,
        count: RangeInclusive<usize>,
    ) -> Option<Range<usize>> {
        let lines = self.lines();
        let count = random.usize(count);
        random.choice(lines.windows(count)).map(|run| run[0].start..run[count - 1].end)
    }

    /// The tokens of some kinds. A JSX attribute's value is no JavaScript string, and is left out.
    pub(super) fn tokens_of(&self, kinds: &[Kind]) -> Vec<Range<usize>> {
        let is_jsx_value = |at: usize| {
            self.grammar == Grammar::Jsx
                && self.tokens[at].0 == Kind::Str
                && self.code[..self.tokens[at].1.start].ends_with('=')
        };
        let wanted = (0..self.tokens.len())
            .filter(|&at| kinds.contains(&self.tokens[at].0) && !is_jsx_value(at));
        wanted.map(|at| self.tokens[at].1.clone()).collect()
    }
}

/// How a script's white space is changed before the fault goes in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Layout {
    AsWritten,
    Unindented,
    /// One line in eight is a level too deep or too shallow.
    Ragged,
    /// No comments, and only the spaces and line breaks that the grammar may need.
    Minified,
}

impl Layout {
    pub(super) fn apply<'s>(
        self,
        subject: &'s Subject,
        random: &mut fastrand::Rng,
    ) -> Option<Cow<'s, Subject>> {
        if self == Self::AsWritten {
            return Some(Cow::Borrowed(subject));
        }
        let mut code = String::new();
        let mut end = 0;
        for (_, token) in &subject.tokens {
            let (gap, text) = (&subject.code[end..token.start], &subject.code[token.clone()]);
            let respaced = self.respace(&code, gap, text, random);
            code.extend([respaced.as_str(), text]);
            end = token.end;
        }
        subject.with_code(code + "\n").map(Cow::Owned)
    }

    fn respace(self, before: &str, gap: &str, next: &str, random: &mut fastrand::Rng) -> String {
        let line_break = gap
            .rfind('\n')
            .map(|at| gap.split_at(at + 1))
            .filter(|(_, indent)| indent.trim().is_empty());
        match (self, line_break) {
            (Self::Minified, _) => {
                let is_word = |character: char| {
                    character.is_alphanumeric() || matches!(character, '_' | '$' | '#')
                };
                let may_end_statement = !before
                    .ends_with([';', '{', ',', '(', '[', ':', '=', '?', '&', '|'])
                    && !next.starts_with(['}', ')', ']', '.', '?', ':']);
                let would_merge = (before.ends_with(is_word) && next.starts_with(is_word))
                    || (before.ends_with(['+', '-', '/']) && next.starts_with(['+', '-', '/']));
                let follows_block =
                    before.ends_with('}') && matches!(next, "function" | "if" | "else" | "for");
                let space = if gap.contains('\n') && may_end_statement && !follows_block {
                    "\n"
                } else if would_merge && !gap.is_empty() {
                    " "
                } else {
                    ""
                };
                space.to_owned()
            }
            (Self::Unindented, Some((lines, _))) => lines.to_owned(),
            (Self::Ragged, Some((lines, indent))) => match random.u8(..16) {
                0 => format!("{lines}{indent}  "),
                1 => format!("{lines}{}", indent.get(2..).unwrap_or("")),
                2 if random.bool() => format!("{lines}{}", indent.get(4..).unwrap_or("")),
                _ => gap.to_owned(),
            },
            _ => gap.to_owned(),
        }
    }
}
