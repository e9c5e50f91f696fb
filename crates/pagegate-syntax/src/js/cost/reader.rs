//! One way of cutting code into tokens, with the stack and the rereading that it would cost.

use super::backtracking::{
    READS_AFTER_ASYNC, is_call, may_be_read_twice, may_spell, price_to_reread, starts_type,
};
use super::memory;
use super::stack::{self, BYTE_PRICE, OPENER_PRICE};
use crate::scan::{Bracket, ExactScanner, Kind, Token, is_reserved_word};

/// Prices only what can be open at one time: not text, and not the statements and list items that
/// have ended.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    code: &'a str,
    pub(super) scanner: ExactScanner<'a>,
    memory: u64,
    /// How many `)` in a row have just been read.
    closers: u64,
    frame: Frame,
    outer_frames: Vec<Frame>,
    previous: &'a str,
    before_previous: &'a str,
}

/// A bracket that is open, or the top level. Its prices are of stack, from the script's start.
#[derive(Clone, Copy, Default)]
struct Frame {
    bracket: Option<Bracket>,
    /// The price now.
    open: usize,
    /// The price at the start of a statement.
    at_statement: usize,
    /// The price at the start of a list's item, which is within any `if`, loop or label.
    at_item: usize,
    /// The highest price so far. A later operator puts all that deeper in the tree.
    peak: usize,
    is_past_comma: bool,
    /// Whether the parser may be reading a type around this bracket.
    has_types: bool,
    /// Whether this statement has had an `as`.
    is_in_cast: bool,
    /// Each `do` that still waits for its `while`.
    loops: usize,
    /// How often the tokens directly inside are read, but for the attempts below.
    reads: u64,
    /// Each `<` that may still turn out to open type arguments.
    angles: u64,
    /// The same around this bracket. Within a type they only add up, since no `<` there is a guess.
    outer_angles: u64,
    /// Each `? (`, which may turn out to start an arrow function with a return type.
    conditionals: u64,
    /// Each `infer A extends`, whose constraint may turn out to start a conditional type.
    infers: u32,
}

/// What one token costs.
pub(super) struct Step {
    pub(super) start: usize,
    pub(super) stack: usize,
    pub(super) rereading: u64,
    /// Of all the tokens so far.
    pub(super) memory: u64,
    /// The parser cannot get past it, if this reading is the parser's.
    pub(super) is_fatal: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(code: &'a str, jsx: bool, has_types: bool) -> Self {
        let scanner = ExactScanner::new(code, jsx);
        let frame = Frame { reads: 1, has_types, ..Frame::default() };
        Self {
            code,
            scanner,
            memory: 0,
            closers: 0,
            frame,
            outer_frames: Vec::new(),
            previous: ";",
            before_previous: "",
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.outer_frames.len()
    }

    pub(super) fn rival(&mut self) -> Option<Self> {
        let scanner = self.scanner.rival()?;
        Some(Self { scanner, outer_frames: self.outer_frames.clone(), ..*self })
    }

    /// Takes over the costs of `other`, if from here on the two would read the same.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        let brackets = |it: &'_ Self| it.frames().map(|frame| frame.bracket).collect::<Vec<_>>();
        let is_same =
            self.scanner.is_in_step_with(&other.scanner) && brackets(self) == brackets(other);
        if is_same {
            self.memory = self.memory.max(other.memory);
            self.closers = self.closers.max(other.closers);
            let own = self.outer_frames.iter_mut().chain([&mut self.frame]);
            own.zip(other.frames()).for_each(|(own, other)| own.absorb(other));
        }
        is_same
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.outer_frames.iter().chain([&self.frame])
    }

    pub(super) fn step(&mut self) -> Option<Step> {
        let was_after_operand = self.scanner.is_after_operand();
        let was_before_operand = self.scanner.is_before_operand();
        let token = self.scanner.next()?;
        let is_text =
            matches!(token.kind, Kind::JsxText | Kind::Number | Kind::String | Kind::TemplateText);
        let text = if is_text { "" } else { token.text(self.code) };
        if self.starts_statement(token, text, was_after_operand) {
            self.frame.start_statement();
        }
        let may_be_operator = !was_before_operand && !token.leads_line;
        self.frame.is_in_cast |= token.kind == Kind::Word && may_be_operator && starts_type(text);
        if self.frame.may_be_type() && !matches!(token.kind, Kind::JsxMarkup | Kind::Regex) {
            self.frame.track_types(text, [self.before_previous, self.previous]);
        }
        let mut is_fatal = token.unterminated || (token.kind == Kind::Stray && text != "@");
        match token.kind {
            Kind::Open(bracket) => self.enter(bracket, token),
            Kind::Close(bracket) => is_fatal = !self.leave(bracket),
            Kind::Word => self.frame.add_word(text, self.previous),
            _ => self.frame.add_sign(text),
        }
        self.memory += memory::price_of(
            token.kind,
            token.text(self.code),
            [self.before_previous, self.previous],
        );
        self.before_previous = std::mem::replace(&mut self.previous, text);
        self.frame.peak = self.frame.peak.max(self.frame.open);
        let price = price_to_reread(self.scanner.position() - token.start);
        let reads = self.frame.reads_here();
        let rereading =
            (reads - 1).saturating_mul(price).saturating_add(reads.saturating_mul(self.closers));
        self.closers = if text == ")" { self.closers + 1 } else { 0 };
        Some(Step {
            start: token.start,
            stack: self.frame.open,
            rereading,
            memory: self.memory,
            is_fatal,
        })
    }

    /// A word directly after an operand starts a statement, or is an error.
    fn starts_statement(&mut self, token: Token, text: &str, was_after_operand: bool) -> bool {
        let follows_operand = self.previous == "}"
            || (was_after_operand && token.leads_line && !leads_on(self.previous));
        let may_start = self.previous == ";" || (token.kind == Kind::Word && follows_operand);
        if text == "while" && self.frame.loops > 0 {
            self.frame.loops -= usize::from(may_start);
            return false;
        }
        may_start && !carries_on(text)
    }

    fn enter(&mut self, bracket: Bracket, token: Token) {
        let is_condition = is_reserved_word(self.previous) && is_call(self.previous.as_bytes());
        let is_list = bracket == Bracket::Round;
        let readings = if is_list && may_spell(self.previous, "async") {
            READS_AFTER_ASYNC
        } else {
            let may_be_parameters = is_list && self.frame.may_be_type() && !is_condition;
            1 + u64::from(
                may_be_parameters && may_be_read_twice(self.code.as_bytes(), token.start, true),
            )
        };
        let is_key = bracket == Bracket::Square
            && self.frame.bracket == Some(Bracket::Curly)
            && !matches!(self.previous, ":" | "<" | "|" | "&" | "=>");
        let holds_types = readings == 1
            && !is_key
            && (self.frame.conditionals, self.frame.infers) == (0, 0)
            && self.previous != "import";
        let (reads, outer_angles) = match holds_types {
            true => (self.frame.reads, self.frame.outer_angles + self.frame.angles),
            false => (self.frame.reads_here(), 0),
        };
        let open = self.frame.open + BYTE_PRICE + OPENER_PRICE;
        let inner = Frame {
            bracket: Some(bracket),
            open,
            at_statement: open,
            at_item: open,
            outer_angles,
            has_types: self.frame.may_be_type(),
            reads: reads.saturating_mul(readings),
            ..Frame::default()
        };
        self.outer_frames.push(std::mem::replace(&mut self.frame, inner));
    }

    fn leave(&mut self, bracket: Bracket) -> bool {
        let Some(outer) = self.outer_frames.pop_if(|_| self.frame.bracket == Some(bracket)) else {
            return false;
        };
        self.frame = Frame { open: self.frame.peak, ..outer };
        true
    }
}

impl Frame {
    fn reads_here(&self) -> u64 {
        let attempts = 1 + self.outer_angles + self.angles + self.conditionals;
        self.reads.saturating_mul(attempts).saturating_mul(2u64.saturating_pow(self.infers))
    }

    fn may_be_type(&self) -> bool {
        self.has_types || self.is_in_cast
    }

    fn start_statement(&mut self) {
        (self.open, self.at_item) = (self.at_statement, self.at_statement);
        (self.is_past_comma, self.is_in_cast) = (false, false);
        (self.angles, self.conditionals, self.infers) = (0, 0, 0);
    }

    fn add_word(&mut self, word: &str, previous: &str) {
        self.open += BYTE_PRICE;
        if matches!(word, "if" | "else" | "do" | "for" | "while" | "with") && previous != "." {
            (self.at_item, self.is_past_comma) = (self.open, false);
            self.loops += usize::from(word == "do");
        }
    }

    fn add_sign(&mut self, text: &str) {
        self.open = self.open.saturating_add(stack::price_of(text));
        match text {
            // In TypeScript, `a<b, ` is still open.
            "," if self.angles == 0 => (self.open, self.is_past_comma) = (self.at_item, true),
            // The first in a statement may end a label.
            ":" if !self.is_past_comma => self.at_item = self.open,
            // What it decorates may start a line, and is no new statement.
            "@" => (self.at_statement, self.at_item) = (self.open, self.open),
            _ => {}
        }
    }

    fn track_types(&mut self, text: &str, [before_previous, previous]: [&str; 2]) {
        match text {
            "<" | "<<" => self.angles += 1,
            _ if may_spell(text, "extends") && may_spell(before_previous, "infer") => {
                self.infers += 1
            }
            // An expression in a type may guess again, each time that the type is read.
            "=" | "@" | "-" => {
                self.reads = self.reads.saturating_mul(1 + std::mem::take(&mut self.outer_angles));
            }
            ">" | ">>" | ">>>" if previous != "=" => {
                self.angles = self.angles.saturating_sub(text.len() as u64);
            }
            "(" | "async" if previous == "?" => self.conditionals += 1,
            "," => self.conditionals = 0,
            // No type holds these.
            "&&" | "||" | "==" | "===" | "!=" | "!==" | "+" | "/" => self.angles = 0,
            _ => {}
        }
    }

    fn absorb(&mut self, other: &Self) {
        *self = Self {
            bracket: self.bracket,
            open: self.open.max(other.open),
            at_statement: self.at_statement.max(other.at_statement),
            at_item: self.at_item.max(other.at_item),
            peak: self.peak.max(other.peak),
            is_past_comma: self.is_past_comma && other.is_past_comma,
            has_types: self.has_types || other.has_types,
            is_in_cast: self.is_in_cast || other.is_in_cast,
            loops: self.loops.max(other.loops),
            reads: self.reads.max(other.reads),
            outer_angles: self.outer_angles.max(other.outer_angles),
            infers: self.infers.max(other.infers),
            angles: self.angles.max(other.angles),
            conditionals: self.conditionals.max(other.conditionals),
        };
    }
}

/// The words that go on with what stands before them.
#[rustfmt::skip]
fn carries_on(word: &str) -> bool {
    matches!(
        word,
        "as" | "catch" | "else" | "extends" | "finally" | "from" | "implements" | "in" | "instanceof" | "is" | "of"
            | "satisfies" | "with"
    )
}

/// The words that look like an operand, and may wait for one.
#[rustfmt::skip]
fn leads_on(word: &str) -> bool {
    carries_on(word)
        || matches!(
            word,
            "asserts" | "class" | "const" | "enum" | "export" | "function" | "import" | "infer" | "keyof" | "let"
                | "readonly" | "type" | "unique" | "var"
        )
}
