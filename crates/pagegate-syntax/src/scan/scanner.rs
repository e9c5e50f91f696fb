use std::ops::Range;

use oxc_syntax::identifier::is_identifier_part;

use super::{Bracket, Kind, Token, line_end};

/// An iterator over the tokens of any text, comments included. It never fails: a string that is
/// not closed ends with its line, so that the lines after a fault are still read as code.
#[derive(Clone)]
pub struct Scanner<'a> {
    pub(super) code: &'a str,
    pub(super) jsx: bool,
    pub(super) at: usize,
    /// What each open `{`, template and JSX element returns to.
    pub(super) nesting: Vec<Nest>,
    /// For each open `(`, whether it follows `if`, `for` or `while`, so that a statement comes next.
    pub(super) parentheses: Vec<bool>,
    /// The last token that is no comment.
    pub(super) previous: Range<usize>,
    /// Whether an operand can come next, which makes `/` a regular expression and `<` a JSX tag.
    pub(super) expects_operand: bool,
    pub(super) after_line_break: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Nest {
    Braces,
    Template,
    JsxOpeningTag,
    JsxClosingTag,
    JsxChildren,
    /// Of a JSX tag, with the number of `(` that were open at their start.
    TypeArguments(usize),
}

/// The ASCII bytes that can be part of a name or a number.
const IN_WORDS: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Whether `character` can be part of a name or a number.
pub fn is_word_character(character: char) -> bool {
    is_identifier_part(character)
}

impl<'a> Scanner<'a> {
    pub fn new(code: &'a str, jsx: bool) -> Self {
        Self {
            code,
            jsx,
            at: 0,
            nesting: Vec::new(),
            parentheses: Vec::new(),
            previous: 0..0,
            expects_operand: true,
            after_line_break: true,
        }
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.code.as_bytes()[self.at..]
    }

    fn character(&self) -> Option<char> {
        self.code[self.at..].chars().next()
    }

    fn previous_text(&self) -> &'a [u8] {
        &self.code.as_bytes()[self.previous.clone()]
    }

    fn take(&mut self, length: usize, kind: Kind) -> (Kind, bool) {
        self.at += length;
        (kind, false)
    }

    #[inline]
    pub(super) fn skip_space(&mut self) {
        match self.rest() {
            [b'!'..=b'~', ..] => {}
            [b' ', b'!'..=b'~', ..] => self.at += 1,
            _ => self.skip_any_space(),
        }
    }

    fn skip_any_space(&mut self) {
        loop {
            let (mut length, mut breaks_line) = (0, false);
            for byte in self.rest() {
                match byte {
                    b' ' | b'\t' | 0x0b | 0x0c => {}
                    b'\n' | b'\r' => breaks_line = true,
                    _ => break,
                }
                length += 1;
            }
            self.at += length;
            self.after_line_break |= breaks_line;
            let is_space = |it: char| (it.is_whitespace() && it != '\u{85}') || it == '\u{feff}';
            if !self.skip_beyond_ascii(is_space) {
                return;
            }
        }
    }

    #[inline]
    pub(super) fn skip_word(&mut self) {
        loop {
            self.at += self.rest().iter().take_while(|&&it| IN_WORDS[usize::from(it)]).count();
            if !self.skip_beyond_ascii(is_word_character) {
                return;
            }
        }
    }

    /// Steps over the next character, if it is not ASCII and `fits`.
    #[inline(always)]
    fn skip_beyond_ascii(&mut self, fits: fn(char) -> bool) -> bool {
        matches!(self.rest(), [0x80..=0xff, ..])
            && self.character().filter(|&it| fits(it)).map(|it| self.at += it.len_utf8()).is_some()
    }

    /// The first byte alone chooses the arm, so that this compiles to one jump.
    #[inline(always)]
    fn code_token(&mut self) -> (Kind, bool) {
        let rest = self.rest();
        let second = rest.get(1).copied().unwrap_or_default();
        match rest[0] {
            b'(' => self.take(1, Kind::Open(Bracket::Round)),
            b')' => self.take(1, Kind::Close(Bracket::Round)),
            b'[' => self.take(1, Kind::Open(Bracket::Square)),
            b']' => self.take(1, Kind::Close(Bracket::Square)),
            b'{' => self.open_braces(1),
            b'}' => {
                self.nesting.pop();
                self.take(1, Kind::Close(Bracket::Curly))
            }
            b';' | b',' | b':' | b'~' => self.take(1, Kind::Punctuation),
            quote @ (b'\'' | b'"') => self.string(quote),
            b'`' => {
                self.nesting.push(Nest::Template);
                self.take(1, Kind::TemplateStart)
            }
            b'.' if second.is_ascii_digit() => self.number(),
            b'/' if matches!(second, b'/' | b'*') => self.comment(),
            b'/' if self.expects_operand => self.regex(),
            b'<' if rest.starts_with(b"<!--") => self.comment(),
            b'-' if self.after_line_break && rest.starts_with(b"-->") => self.comment(),
            b'<' if self.jsx
                && self.expects_operand
                && (second.is_ascii_alphabetic() || second == b'>') =>
            {
                self.nesting.push(Nest::JsxOpeningTag);
                self.take(1, Kind::JsxMarkup)
            }
            b'.' | b'/' | b'<' | b'-' | b'=' | b'>' | b'!' | b'?' | b'+' | b'*' | b'%' | b'&'
            | b'|' | b'^' => self.take(operator_length(rest), Kind::Punctuation),
            b'\\' if second != b'u' => self.take(1, Kind::Stray),
            b'@' => self.take(1, Kind::Stray),
            b'_' | b'$' | b'#' | b'\\' | b'a'..=b'z' | b'A'..=b'Z' => {
                self.at += 1;
                self.skip_word();
                (Kind::Word, false)
            }
            b'0'..=b'9' => self.number(),
            _ => self.word_or_stray(Kind::Word),
        }
    }

    fn word_or_stray(&mut self, word: Kind) -> (Kind, bool) {
        let start = self.at;
        self.skip_word();
        if self.at > start {
            return (word, false);
        }
        self.take(self.character().map_or(0, char::len_utf8), Kind::Stray)
    }

    fn open_braces(&mut self, length: usize) -> (Kind, bool) {
        self.nesting.push(Nest::Braces);
        self.take(length, Kind::Open(Bracket::Curly))
    }

    fn number(&mut self) -> (Kind, bool) {
        let start = self.at;
        self.skip_word();
        if self.rest().first() == Some(&b'.') {
            self.at += 1;
            self.skip_word();
        }
        let so_far = &self.code[start..self.at];
        let in_exponent = so_far.ends_with(['e', 'E']) && !so_far.contains(['x', 'X']);
        if in_exponent && matches!(self.rest(), [b'+' | b'-', b'0'..=b'9', ..]) {
            self.at += 1;
            self.skip_word();
        }
        (Kind::Number, false)
    }

    /// Steps over a backslash and the byte, or CRLF, that it escapes.
    fn skip_escape(&mut self) {
        self.at += if self.rest().starts_with(b"\\\r\n") { 3 } else { self.rest().len().min(2) };
    }

    fn string(&mut self, quote: u8) -> (Kind, bool) {
        self.at += 1;
        loop {
            let rest = self.rest();
            let run = memchr::memchr3(quote, b'\\', b'\n', rest).unwrap_or(rest.len());
            self.at += memchr::memchr(b'\r', &rest[..run]).unwrap_or(run);
            match self.rest().first() {
                Some(b'\\') => self.skip_escape(),
                Some(&byte) if byte == quote => return self.take(1, Kind::String),
                _ => return (Kind::String, true),
            }
        }
    }

    fn regex(&mut self) -> (Kind, bool) {
        self.at += 1;
        let mut in_class = false;
        loop {
            match *self.rest() {
                [] | [b'\n' | b'\r', ..] => return (Kind::Regex, true),
                [b'\\', next, ..] if next != b'\n' && next != b'\r' => self.at += 1,
                [b'[', ..] => in_class = true,
                [b']', ..] => in_class = false,
                [b'/', ..] if !in_class => {
                    self.at += 1;
                    self.skip_word();
                    return (Kind::Regex, false);
                }
                _ => {}
            }
            self.at += 1;
        }
    }

    fn comment(&mut self) -> (Kind, bool) {
        if !self.rest().starts_with(b"/*") {
            self.at = line_end(self.code, self.at);
            return (Kind::Comment, false);
        }
        let close = memchr::memmem::find(&self.rest()[2..], b"*/");
        let length = close.map_or(self.rest().len(), |at| at + 4);
        self.after_line_break |= memchr::memchr2(b'\n', b'\r', &self.rest()[..length]).is_some();
        self.at += length;
        (Kind::Comment, close.is_none())
    }

    fn template_token(&mut self) -> (Kind, bool) {
        if self.rest().starts_with(b"${") {
            return self.open_braces(2);
        }
        if self.rest().starts_with(b"`") {
            self.nesting.pop();
            return self.take(1, Kind::TemplateEnd);
        }
        loop {
            self.at += memchr::memchr3(b'`', b'$', b'\\', self.rest()).unwrap_or(self.rest().len());
            match self.rest() {
                [] => return (Kind::TemplateText, true),
                [b'`', ..] | [b'$', b'{', ..] => return (Kind::TemplateText, false),
                [b'\\', ..] => self.skip_escape(),
                _ => self.at += 1,
            }
        }
    }

    fn jsx_tag_token(&mut self) -> (Kind, bool) {
        match *self.rest() {
            [b'/', b'/' | b'*', ..] => self.comment(),
            [b'/', b'>', ..] => {
                self.nesting.pop();
                self.take(2, Kind::JsxMarkup)
            }
            [b'>', ..] => {
                if self.nesting.pop() == Some(Nest::JsxOpeningTag) {
                    self.nesting.push(Nest::JsxChildren);
                }
                self.take(1, Kind::JsxMarkup)
            }
            [b'{', ..] => self.open_braces(1),
            [quote @ (b'\'' | b'"'), ..] => {
                let close = memchr::memchr(quote, &self.rest()[1..]);
                self.at += close.map_or(self.rest().len(), |at| at + 2);
                (Kind::JsxText, close.is_none())
            }
            [b'=' | b'.' | b':' | b'-', ..] => self.take(1, Kind::JsxMarkup),
            _ => self.word_or_stray(Kind::JsxMarkup),
        }
    }

    fn jsx_child_token(&mut self) -> (Kind, bool) {
        match self.rest() {
            [b'{', ..] => self.open_braces(1),
            [b'<', b'/', ..] => {
                self.nesting.pop();
                self.nesting.push(Nest::JsxClosingTag);
                self.take(2, Kind::JsxMarkup)
            }
            [b'<', ..] => {
                self.nesting.push(Nest::JsxOpeningTag);
                self.take(1, Kind::JsxMarkup)
            }
            // One token for each line, so that the indentation of the next line is seen.
            rest => {
                let length =
                    rest.iter().position(|byte| matches!(byte, b'{' | b'<' | b'\n' | b'\r'));
                self.take(length.unwrap_or(rest.len()), Kind::JsxText)
            }
        }
    }

    /// Ends the token that began at `start`.
    #[inline(always)]
    pub(super) fn emit(&mut self, kind: Kind, start: usize, unterminated: bool) -> Token {
        let token =
            Token { kind, start, end: self.at, leads_line: self.after_line_break, unterminated };
        if kind != Kind::Comment {
            self.expects_operand = self.operand_can_follow(token);
            self.previous = token.range();
            self.after_line_break = false;
        }
        token
    }

    #[inline(always)]
    fn operand_can_follow(&mut self, token: Token) -> bool {
        let text = || &self.code.as_bytes()[token.range()];
        match token.kind {
            Kind::Word => is_operator_word(text()) && !matches!(self.previous_text(), b"." | b"?."),
            Kind::Open(Bracket::Round) => {
                self.parentheses.push(matches!(self.previous_text(), b"if" | b"for" | b"while"));
                true
            }
            Kind::Close(Bracket::Round) => self.parentheses.pop().unwrap_or(false),
            Kind::Open(_) | Kind::Close(Bracket::Curly) | Kind::Stray => true,
            Kind::Punctuation => !matches!(text(), b"++" | b"--"),
            _ => false,
        }
    }
}

/// That of the longest operator with which `code` starts.
#[inline]
fn operator_length(code: &[u8]) -> usize {
    match *code {
        [b'.', b'.', b'.', ..] | [b'=' | b'!', b'=', b'=', ..] => 3,
        [b'.', ..] | [b'?', b'.', b'0'..=b'9', ..] => 1,
        [b'>', b'>', b'>', b'=', ..] => 4,
        [b'>', b'>', b'>', ..] => 3,
        [b'=', b'>', ..] | [b'?', b'.', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => 2,
        [first @ (b'*' | b'<' | b'>' | b'&' | b'|' | b'?'), second, ..] if first == second => {
            2 + usize::from(code.get(2) == Some(&b'='))
        }
        [first, b'=', ..] if first != b'?' => 2,
        _ => 1,
    }
}

/// The keywords that an operand follows.
#[rustfmt::skip]
fn is_operator_word(word: &[u8]) -> bool {
    matches!(
        word,
        b"return" | b"typeof" | b"instanceof" | b"in" | b"of" | b"new" | b"delete" | b"void" | b"throw" | b"case"
            | b"do" | b"else" | b"yield" | b"await" | b"default"
    )
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let nest = self.nesting.last().copied();
        if nest != Some(Nest::Template) {
            self.skip_space();
        }
        if self.at >= self.code.len() {
            return None;
        }
        let start = self.at;
        let (kind, unterminated) = match nest {
            None | Some(Nest::Braces | Nest::TypeArguments(_)) => self.code_token(),
            Some(Nest::Template) => self.template_token(),
            Some(Nest::JsxOpeningTag | Nest::JsxClosingTag) => self.jsx_tag_token(),
            Some(Nest::JsxChildren) => self.jsx_child_token(),
        };
        Some(self.emit(kind, start, unterminated))
    }
}
