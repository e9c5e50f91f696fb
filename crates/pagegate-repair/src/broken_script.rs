use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use pagegate_syntax::scan::{self, Bracket, Brackets, Kind, Layout, Scanner, Token};
use pagegate_syntax::{Grammar, ParseError, ParseErrorKind, with_program};

use crate::Context;
use crate::names::Names;

/// How far from the error, in bytes, a fault is looked for on a very long line.
const LINE_REACH: usize = 600;
/// How far into the error's own token, which may be a string that never closes.
const TOKEN_REACH: usize = 16 << 10;

/// A broken script and the place of its first error: what rules, rivals and evidence look at.
pub(crate) struct BrokenScript<'a> {
    pub(crate) code: &'a str,
    pub(crate) grammar: Grammar,
    pub(crate) context: &'a dyn Context,
    pub(crate) tokens: Rc<Vec<Token>>,
    pub(crate) brackets: Brackets,
    /// The offset of the token at which the parser stopped, or the code's length.
    pub(crate) error: usize,
    /// That token's index; one past the last where the code ends too early.
    pub(crate) error_token: usize,
    /// The error's line, or the part of it that is within reach.
    pub(crate) line: Range<usize>,
    /// Filled in by `names()`, on first use.
    pub(crate) names: OnceCell<Names<'a>>,
    layout: OnceCell<Layout>,
    /// For each kind of bracket, how many more openers than closers the script has.
    unclosed: [isize; 3],
}

impl<'a> BrokenScript<'a> {
    /// `None` unless the code has a fault of grammar. An error of meaning, such as a name that is
    /// declared twice, has no one repair. `checked` is the check's error, if it got this far.
    pub(crate) fn new(
        code: &'a str,
        grammar: Grammar,
        checked: Option<ParseError>,
        context: &'a dyn Context,
    ) -> Option<Self> {
        // A `return` outside its function is only a sign of a `}` too many, which shows later.
        let checked = checked.filter(|error| !code[error.offset..].starts_with("return"));
        let error = checked.or_else(|| with_program(code, grammar, |_| ()).err())?;
        if error.kind != ParseErrorKind::Syntax || grammar == Grammar::ImportMap {
            return None;
        }
        let tokens = context.tokens(code, grammar.has_jsx());
        let error_token = token_of_error(code, &tokens, error.offset);
        let error = tokens.get(error_token).map_or(code.len(), |token| token.start);
        let on_line = tokens.get(error_token).or(tokens.last()).map_or(0, |token| token.start);
        let start = scan::line_start(code, on_line)
            .max(code.floor_char_boundary(on_line.saturating_sub(LINE_REACH)));
        let token_end = tokens.get(error_token).map_or(code.len(), |token| token.end);
        let reach = token_end.min(error + TOKEN_REACH) + LINE_REACH;
        let end = scan::line_end(code, on_line).min(code.floor_char_boundary(reach));
        let brackets = Brackets::of(&tokens);
        let mut unclosed = [0; 3];
        for token in tokens.iter().filter(|_| !brackets.all_pair_up()) {
            match token.kind {
                Kind::Open(bracket) => unclosed[bracket as usize] += 1,
                Kind::Close(bracket) => unclosed[bracket as usize] -= 1,
                _ => {}
            }
        }
        let (names, layout) = (OnceCell::new(), OnceCell::new());
        Some(Self {
            code,
            grammar,
            context,
            tokens,
            brackets,
            error,
            error_token,
            line: start..end,
            names,
            layout,
            unclosed,
        })
    }

    /// The counts that the brackets at the error suggest, where the script's own is otherwise. A
    /// brace can be put almost anywhere, so none is supposed.
    pub(crate) fn other_counts(&self) -> Vec<(Bracket, isize)> {
        let open = self.brackets.open_before(self.error_token).map(|at| (at, 1));
        let spare = self.brackets.first_unmatched_closer().map(|at| (at, -1));
        let counts = open
            .into_iter()
            .chain(spare)
            .filter_map(|(at, count)| Some((self.bracket(at)?, count)));
        counts
            .filter(|&(bracket, count)| {
                bracket != Bracket::Curly && self.unclosed(bracket) * count <= 0
            })
            .collect()
    }

    /// The script as it would count if its one fault were an opener too many of this kind or, for
    /// -1, a closer. Other faults further on spoil the real count.
    pub(crate) fn supposing(mut self, bracket: Bracket, unclosed: isize) -> Self {
        self.unclosed = [0; 3];
        self.unclosed[bracket as usize] = unclosed;
        self
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self.code, &self.tokens))
    }

    /// The text of a token; empty outside the list.
    pub(crate) fn text(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| token.text(self.code))
    }

    pub(crate) fn kind(&self, token: usize) -> Option<Kind> {
        self.tokens.get(token).map(|token| token.kind)
    }

    /// The text of the token before `token`; empty at the start.
    pub(crate) fn text_before(&self, token: usize) -> &'a str {
        self.text(token.wrapping_sub(1))
    }

    /// The first token that ends after `offset`.
    pub(crate) fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end <= offset)
    }

    /// The tokens that start on the error's line.
    pub(crate) fn line_tokens(&self) -> Range<usize> {
        let first_from = |offset: usize| self.tokens.partition_point(|token| token.start < offset);
        first_from(self.line.start)..first_from(self.line.end)
    }

    /// The strings of the error's line in which a quote fault can lie, in order. After such a
    /// fault text and code swap places, and the parser seldom gets through more than a few.
    pub(crate) fn strings_before_error(&self) -> Vec<usize> {
        const MOST: usize = 6;
        let line = self.line_tokens();
        let before = (line.start..line.end.min(self.error_token + 2)).rev();
        let mut strings: Vec<usize> =
            before.filter(|&at| self.tokens[at].kind == Kind::String).take(MOST).collect();
        strings.reverse();
        strings
    }

    /// The first token of the line that holds `token`.
    pub(crate) fn line_leader(&self, token: usize) -> usize {
        (0..=token).rev().find(|&at| self.tokens[at].leads_line).unwrap_or(0)
    }

    /// The backtick that opens the template of which `token` is text or the end.
    pub(crate) fn template_start(&self, token: usize) -> Option<usize> {
        let level = self.brackets.open_before(token);
        (0..token).rev().find(|&at| {
            self.tokens[at].kind == Kind::TemplateStart && self.brackets.open_before(at) == level
        })
    }

    /// The kind of bracket that a token opens or closes.
    pub(crate) fn bracket(&self, token: usize) -> Option<Bracket> {
        match self.kind(token)? {
            Kind::Open(bracket) | Kind::Close(bracket) => Some(bracket),
            _ => None,
        }
    }

    /// How many more openers than closers of a kind the script has.
    pub(crate) fn unclosed(&self, bracket: Bracket) -> isize {
        self.unclosed[bracket as usize]
    }

    /// Whether a bracket could be at fault: they do not all pair up, and the error does not come
    /// from a string or a template, whose text would count as brackets.
    pub(crate) fn may_be_bracket_fault(&self) -> bool {
        let is_open_string =
            |at: usize| self.tokens[at].unterminated && self.tokens[at].kind == Kind::String;
        let is_escaped_operand = self.code[self.error..].starts_with("\\`")
            && matches!(
                self.kind(self.error_token.wrapping_sub(1)),
                Some(Kind::Punctuation | Kind::Open(_))
            );
        !self.line_tokens().any(is_open_string)
            && !is_escaped_operand
            && (!self.brackets.all_pair_up() || self.unclosed != [0; 3])
    }

    /// Whether `token` is a `{` that holds statements, as far as the token before it tells.
    pub(crate) fn opens_block(&self, token: usize) -> bool {
        self.text(token) == "{"
            && self.kind(token.wrapping_sub(1)) != Some(Kind::JsxText)
            && precedes_block(self.text_before(token))
    }

    /// The comments between `token` and the one before it. `token` may be one past the last.
    pub(crate) fn comments_before(&self, token: usize) -> impl Iterator<Item = Range<usize>> {
        let start = token.checked_sub(1).map_or(0, |previous| self.tokens[previous].end);
        let end = self.tokens.get(token).map_or(self.code.len(), |token| token.start);
        Scanner::new(&self.code[start..end], false).map(move |it| start + it.start..start + it.end)
    }

    /// Whether nothing but white space and comments follows `offset`.
    pub(crate) fn is_after_last_token(&self, offset: usize) -> bool {
        self.tokens.last().is_none_or(|last| offset >= last.end)
    }
}

/// Whether a `{` after this token holds statements.
pub(crate) fn precedes_block(token: &str) -> bool {
    matches!(token, "" | ")" | "=>" | ";" | "else" | "try" | "catch" | "finally" | "do")
}

/// The token that an error at `offset` is about. The parser reports a stray backslash at the
/// character after it.
pub(crate) fn token_of_error(code: &str, tokens: &[Token], offset: usize) -> usize {
    let at = tokens.partition_point(|token| token.end <= offset);
    at - usize::from(at > 0 && tokens[at - 1].end == offset && tokens[at - 1].text(code) == "\\")
}
