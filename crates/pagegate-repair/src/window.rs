//! The few statements around a fault, cut out so that they parse alone.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use pagegate_syntax::scan::{Bracket, Kind, Scanner, Token};
use pagegate_syntax::with_program;

use crate::broken_script::{BrokenScript, token_of_error};
use crate::reading::{EditKind, Reading};

/// More bytes than the parser reads past an error before it reports it.
const LOOK_AHEAD: usize = 2000;

/// Where a trial starts: at a statement or a list item, inside a stand-in for what surrounds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    /// An offset into the code.
    pub(crate) start: usize,
    context: Context,
    /// The token that opens the context.
    opener: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Context {
    TopLevel,
    Block,
    Switch,
    Array,
    Object,
}

impl Context {
    fn of(broken: &BrokenScript<'_>, opener: usize) -> Option<Self> {
        let starts_value =
            matches!(broken.text_before(opener), "=" | "(" | "," | "[" | ":" | "return");
        if broken.opens_block(opener) {
            let keyword = broken
                .brackets
                .partner(opener.saturating_sub(1))
                .map(|head| broken.text_before(head));
            return Some(if keyword == Some("switch") { Self::Switch } else { Self::Block });
        }
        match broken.text(opener) {
            "[" if starts_value => Some(Self::Array),
            "{" if starts_value && broken.kind(opener - 1) != Some(Kind::JsxMarkup) => {
                Some(Self::Object)
            }
            _ => None,
        }
    }

    /// The stand-in's text before and after the window.
    fn wrapper(self) -> (&'static str, &'static str) {
        match self {
            Self::TopLevel => ("", ""),
            Self::Block => ("async function* _() {", "\n}"),
            Self::Switch => ("async function* _() { switch (_) { case _:", "\n} }"),
            Self::Array => ("async function* _() { _ = [", "\n] }"),
            Self::Object => ("async function* _() { _ = {", "\n} }"),
        }
    }

    fn closer(self) -> Option<Kind> {
        match self {
            Self::TopLevel => None,
            Self::Array => Some(Kind::Close(Bracket::Square)),
            _ => Some(Kind::Close(Bracket::Curly)),
        }
    }

    /// Whether a statement or an item starts at `next`, both tokens being directly in this context.
    fn splits(self, code: &str, previous: &Token, next: &Token) -> bool {
        let is_punctuation =
            |text: &str| previous.kind == Kind::Punctuation && previous.text(code) == text;
        if matches!(self, Self::Array | Self::Object) {
            return is_punctuation(",");
        }
        let word = if next.kind == Kind::Word { next.text(code) } else { "" };
        let ends_operand = matches!(
            previous.kind,
            Kind::Close(_) | Kind::String | Kind::Number | Kind::TemplateEnd
        );
        match word {
            "else" | "catch" | "finally" | "while" | "in" | "instanceof" | "from" | "as"
            | "satisfies" => false,
            "const" | "let" if next.leads_line && ends_operand => true,
            "" => is_punctuation(";") && !matches!(next.text(code), ";"),
            _ => {
                is_punctuation(";")
                    || (previous.kind == Kind::Close(Bracket::Curly)
                        && (next.leads_line || word == "function"))
            }
        }
    }
}

/// A window's text with a reading applied, wrapped so that it parses alone.
pub(crate) struct Excerpt {
    pub(crate) text: String,
    /// The tokens of the body. Like every offset here, theirs are into `text`.
    pub(crate) tokens: Vec<Token>,
    /// `text` without the wrapper.
    pub(crate) body: Range<usize>,
    /// The end of the first token after both the fault and the edits.
    pub(crate) must_reach: usize,
    start: usize,
}

impl Excerpt {
    /// Where an offset of the unedited code lies in the excerpt.
    pub(crate) fn locate(&self, reading: &Reading, offset: usize) -> usize {
        reading.after_edits(offset) + self.body.start - self.start
    }

    /// Where each edit's text lies in the excerpt.
    pub(crate) fn edited(&self, reading: &Reading) -> Vec<Range<usize>> {
        let ends = reading
            .edits
            .iter()
            .map(|edit| (self.locate(reading, edit.range.end), edit.text.len()));
        ends.map(|(end, length)| end - length..end).collect()
    }

    /// How far the text is valid, given the parser's error. An open string is reported at its
    /// start, but only goes wrong where its line ends.
    pub(crate) fn valid_up_to(&self, error: usize) -> usize {
        let open_string = self.tokens.last().filter(|token| {
            token.start == error && token.kind == Kind::String && token.unterminated
        });
        open_string.map_or(error.min(self.body.end), |token| token.end)
    }

    /// Where an offset of the excerpt that is past the edits lies in the unedited code.
    pub(crate) fn to_code(&self, reading: &Reading, offset: usize) -> usize {
        reading.before_edits(offset + self.start - self.body.start)
    }
}

pub(crate) enum Cut {
    Excerpt(Excerpt),
    /// The tokens alone show that the reading does not get past the fault.
    Malformed,
    /// The reading closes the window's context before the fault, so it needs a wider window.
    Overflows,
}

impl Window {
    const WHOLE_SCRIPT: Self = Self { start: 0, context: Context::TopLevel, opener: None };

    /// Applies `reading` and ends the text at the first statement or item boundary after the
    /// fault, and no earlier than `least_end`. Also gives the number of bytes read.
    pub(crate) fn cut(
        &self,
        broken: &BrokenScript<'_>,
        reading: &Reading,
        least_end: usize,
    ) -> (Cut, usize) {
        /// Most windows end within this many bytes, and then the rest need not be copied.
        const FIRST_TRY: usize = 8 << 10;
        let fault_end = broken.error.max(reading.end()).max(least_end);
        let near = broken.code.ceil_char_boundary(fault_end + FIRST_TRY);
        match self.cut_within(broken, reading, least_end..near) {
            (Cut::Excerpt(_), scanned)
                if near < broken.code.len() && self.start + scanned + 16 >= near =>
            {
                self.cut_within(broken, reading, least_end..broken.code.len())
            }
            result => result,
        }
    }

    fn cut_within(
        &self,
        broken: &BrokenScript<'_>,
        reading: &Reading,
        ends: Range<usize>,
    ) -> (Cut, usize) {
        let (before, after) = self.context.wrapper();
        let mut text = String::with_capacity(before.len() + ends.end - self.start + 64);
        text.push_str(before);
        let mut copied = self.start;
        for edit in &reading.edits {
            text.push_str(&broken.code[copied..edit.range.start]);
            text.push_str(&edit.text);
            copied = edit.range.end;
        }
        text.push_str(&broken.code[copied..ends.end]);

        let locate = |offset: usize| reading.after_edits(offset) + before.len() - self.start;
        let past = locate(broken.error.max(reading.end()));
        let least_end = locate(ends.start.max(broken.error + 1));
        let edit_end = locate(reading.end());
        let mends_quote = reading.kind == EditKind::Delimiter;
        let mut tokens: Vec<Token> = Vec::new();
        let mut open: Vec<Kind> = Vec::new();
        let mut must_reach = None;
        let mut end = text.len();
        for mut token in Scanner::new(&text[before.len()..], broken.grammar.has_jsx()) {
            token.start += before.len();
            token.end += before.len();
            if token.kind == Kind::Comment {
                continue;
            }
            let scanned = token.end - before.len();
            if open.is_empty() {
                let closes_context = Some(token.kind) == self.context.closer();
                if closes_context && token.start < past {
                    return (Cut::Overflows, scanned);
                }
                let splits = must_reach.is_some()
                    && token.start >= least_end
                    && tokens.last().is_some_and(|last| self.context.splits(&text, last, &token));
                if closes_context || splits {
                    end = token.start;
                    break;
                }
            }
            let is_malformed = match token.kind {
                Kind::Open(bracket) => {
                    open.push(Kind::Close(bracket));
                    false
                }
                Kind::Close(_) => open.pop() != Some(token.kind),
                _ => token.unterminated && token.end < text.len(),
            };
            // The parser stopped in what this reading makes a later string, which may have a fault of its own.
            if mends_quote
                && token.kind == Kind::String
                && (edit_end + 1..past).contains(&token.start)
                && past < token.end
            {
                must_reach = must_reach.or(Some(token.start));
            }
            if is_malformed && must_reach.is_none() {
                return (Cut::Malformed, scanned);
            }
            must_reach = must_reach.or((token.start >= past).then_some(token.end));
            tokens.push(token);
            if is_malformed {
                end = token.end;
                break;
            }
        }
        text.truncate(end);
        text.push_str(after);
        let must_reach = must_reach.unwrap_or(usize::MAX);
        let excerpt =
            Excerpt { text, tokens, body: before.len()..end, must_reach, start: self.start };
        (Cut::Excerpt(excerpt), end - before.len())
    }
}

/// Finds windows, and remembers which of them stand in truly for their surroundings.
#[derive(Default)]
pub(crate) struct Windows {
    faithful: RefCell<HashMap<Window, bool>>,
}

impl Windows {
    /// The smallest window that holds the error and the code from `start` to `end`. There is none
    /// if the parser alone does not see the fault, as with a decorator.
    pub(crate) fn around(
        &self,
        broken: &BrokenScript<'_>,
        start: usize,
        end: usize,
    ) -> Option<Window> {
        // An edit between two tokens may belong with the first.
        let first =
            broken.token_at(start.min(broken.error).saturating_sub(1)).min(broken.tokens.len() - 1);
        let window = self.from(broken, first, broken.token_at(end).max(broken.error_token))?;
        if window.start <= start {
            Some(window)
        } else {
            self.wider(broken, window).or_else(|| self.verified(broken, Window::WHOLE_SCRIPT))
        }
    }

    pub(crate) fn wider(&self, broken: &BrokenScript<'_>, window: Window) -> Option<Window> {
        self.from(broken, window.opener?, broken.error_token)
    }

    fn verified(&self, broken: &BrokenScript<'_>, window: Window) -> Option<Window> {
        let mut faithful = self.faithful.borrow_mut();
        faithful.entry(window).or_insert_with(|| is_faithful(broken, window)).then_some(window)
    }

    fn from(&self, broken: &BrokenScript<'_>, mut first: usize, last: usize) -> Option<Window> {
        loop {
            let opener = broken.brackets.open_before(first);
            let context = match opener {
                None => Some(Context::TopLevel),
                Some(opener)
                    if broken.brackets.partner(opener).is_some_and(|closer| closer <= last) =>
                {
                    None
                }
                Some(opener) => Context::of(broken, opener),
            };
            if let Some(context) = context {
                let window =
                    Window { start: item_start(broken, context, opener, first), context, opener };
                if self.verified(broken, window).is_some() {
                    return Some(window);
                }
            }
            match opener {
                Some(opener) => first = opener,
                None => return self.verified(broken, Window::WHOLE_SCRIPT),
            }
        }
    }
}

/// The offset of the statement or item, directly inside `opener`, that holds token `at`.
fn item_start(
    broken: &BrokenScript<'_>,
    context: Context,
    opener: Option<usize>,
    mut at: usize,
) -> usize {
    let first = opener.map_or(0, |opener| opener + 1);
    while at > first && !context.splits(broken.code, &broken.tokens[at - 1], &broken.tokens[at]) {
        at = broken.brackets.partner(at - 1).map_or(at - 1, |partner| partner.min(at - 1));
    }
    broken.tokens[at].start
}

/// Whether the unedited window fails where the whole script does. The context is a guess from
/// tokens, and a wrong one would let wrong readings parse or stop right ones.
fn is_faithful(broken: &BrokenScript<'_>, window: Window) -> bool {
    let (before, _) = window.context.wrapper();
    // The parser stops at the error, so the rest is only copied where nothing smaller will do.
    let reach = if window == Window::WHOLE_SCRIPT { broken.code.len() } else { LOOK_AHEAD };
    let end = broken.code.ceil_char_boundary(broken.line.end.max(broken.error) + reach);
    let text = format!("{before}{}", &broken.code[window.start..end]);
    with_program(&text, broken.grammar, |_| ()).err().is_some_and(|error| {
        (error.offset + window.start)
            .checked_sub(before.len())
            .is_some_and(|at| token_of_error(broken.code, &broken.tokens, at) == broken.error_token)
    })
}
