use std::ops::Range;

/// One token, as byte offsets into the scanned code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// A line break stands between this token and the one before it, comments aside.
    pub leads_line: bool,
    /// A string or regular expression that its line ended, or a comment or template text that
    /// the code's end did.
    pub unterminated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number, with any letters that run on from it.
    Number,
    String,
    Regex,
    Comment,
    /// An operator or a separator.
    Punctuation,
    /// `${` is an `Open(Curly)` of two bytes.
    Open(Bracket),
    Close(Bracket),
    TemplateStart,
    TemplateText,
    TemplateEnd,
    /// The angle brackets, names and `=` of a JSX tag.
    JsxMarkup,
    /// JSX text, or an attribute's quoted value. Neither knows backslash escapes.
    JsxText,
    /// A character that has no place in code.
    Stray,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

impl Bracket {
    pub const ALL: [Bracket; 3] = [Bracket::Round, Bracket::Square, Bracket::Curly];

    pub fn opener(self) -> &'static str {
        match self {
            Bracket::Round => "(",
            Bracket::Square => "[",
            Bracket::Curly => "{",
        }
    }

    pub fn closer(self) -> &'static str {
        match self {
            Bracket::Round => ")",
            Bracket::Square => "]",
            Bracket::Curly => "}",
        }
    }
}

impl Token {
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn text<'a>(&self, code: &'a str) -> &'a str {
        &code[self.range()]
    }

    /// Whether this is the `${` of a template.
    pub fn is_placeholder(&self) -> bool {
        self.kind == Kind::Open(Bracket::Curly) && self.end - self.start == 2
    }
}

/// Whether `word` can never be a variable's name in the code that pages hold.
#[rustfmt::skip]
pub fn is_reserved_word(word: &str) -> bool {
    matches!(
        word,
        "await" | "break" | "case" | "catch" | "class" | "const" | "continue" | "debugger" | "default" | "delete"
            | "do" | "else" | "export" | "extends" | "false" | "finally" | "for" | "function" | "if" | "import"
            | "in" | "instanceof" | "let" | "new" | "null" | "return" | "super" | "switch" | "this" | "throw"
            | "true" | "try" | "typeof" | "var" | "void" | "while" | "with" | "yield"
    )
}
