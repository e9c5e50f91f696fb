//! A stack that oxc cannot overflow, which would abort the process.
//!
//! Every level of recursion consumes some text, so a price for each byte bounds the stack. It is
//! only reserved: memory is used as far as the code really nests.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use corosensei::stack::DefaultStack;
use oxc_span::SourceType;

use crate::js::{Cause, Rejection};
use crate::scan::{Kind, Scanner};

/// The prices are the most that a byte was measured to use on x86-64. Unoptimised frames are
/// larger, those of the regular-expression parser by this much.
const FRAME_SCALE: usize = if cfg!(debug_assertions) { 8 } else { 1 };
/// For any byte: `a?a?a?` and `a=a=a=` are the dearest without brackets.
const BYTE_PRICE: usize = 380 * FRAME_SCALE;
/// On top of that, for `(`, `[`, `{` and `<`.
const OPENER_PRICE: usize = 1500 * FRAME_SCALE;
const BASE: usize = (64 << 10) * FRAME_SCALE;

/// The most that code may really use.
const MAX_USED: usize = 640 << 20;
/// More is reserved, for other compilers and processors.
const MARGIN: usize = 2;
const MIN_RESERVED: usize = 16 << 20;
const MAX_RESERVED: usize = 2 << 30;

/// Mapping a stack costs a third of an ordinary check, so a thread keeps its own. Filling much of
/// one takes time, so dropping it after slow work gives that memory back.
const MAX_TIME_ON_A_KEPT_STACK: Duration = Duration::from_millis(10);

thread_local! {
    /// Each with its size. There are several where one parse runs inside another's visitor.
    static SPARE_STACKS: RefCell<Vec<(usize, DefaultStack)>> = const { RefCell::new(Vec::new()) };
}

fn count_openers(code: &str) -> usize {
    // Counted in single bytes and without branches, this compiles to vector instructions.
    let is_opener = |&byte: &u8| u8::from((byte == b'(') | (byte | 0x20 == b'{') | (byte == b'<'));
    let chunks = code.as_bytes().chunks(192);
    chunks.map(|chunk| usize::from(chunk.iter().map(is_opener).sum::<u8>())).sum()
}

/// The stack on which `code` can be parsed and its tree walked.
pub(in crate::js) fn stack_needed(code: &str, source_type: SourceType) -> Result<usize, Rejection> {
    let openers = count_openers(code);
    let worst =
        code.len().saturating_mul(BYTE_PRICE).saturating_add(openers.saturating_mul(OPENER_PRICE));
    if worst > MAX_USED {
        limit_open_constructs(code, source_type, openers > code.len() / 3)?;
    }
    Ok(BASE + worst.saturating_mul(MARGIN).min(MAX_RESERVED))
}

/// A bracket that is open, or the top level.
#[derive(Clone, Copy)]
struct Frame {
    /// The price of what stays open once the bracket closes.
    outside: usize,
    /// The price up to and with the bracket.
    inside: usize,
    holds_statements: bool,
}

/// Prices only what can be open at one time: not text, and not the brackets, statements and list
/// items that have ended.
///
/// The scanner guesses what a `/` or a JSX `<` starts. Real code is never dense with openers, so
/// in code that is, a guess is not trusted to have found the strings that hold them.
fn limit_open_constructs(
    code: &str,
    source_type: SourceType,
    is_dense: bool,
) -> Result<(), Rejection> {
    let mut frame = Frame { outside: 0, inside: 0, holds_statements: true };
    let mut outer_frames = Vec::new();
    let (mut open, mut previous) = (0, "");
    for token in Scanner::new(code, source_type.is_jsx()).filter(|it| it.kind != Kind::Comment) {
        let text = token.text(code);
        match token.kind {
            Kind::Open(_) => {
                outer_frames.push(frame);
                let outside = open + BYTE_PRICE;
                let holds_statements = text == "{" && !matches!(previous, "=" | "(" | "[" | ",");
                frame = Frame { outside, inside: outside + OPENER_PRICE, holds_statements };
                open = frame.inside;
            }
            Kind::Close(_) => {
                if let Some(outer) = outer_frames.pop() {
                    open = std::mem::replace(&mut frame, outer).outside;
                }
            }
            Kind::Word if frame.holds_statements && starts_statement(previous, text) => {
                open = frame.inside + BYTE_PRICE;
            }
            // In TypeScript, `a<b, ` is still open.
            Kind::Punctuation if text == "," => {
                if !frame.holds_statements && !source_type.is_typescript() {
                    open = frame.inside;
                }
            }
            Kind::JsxText | Kind::Number | Kind::String | Kind::TemplateText => {}
            Kind::Word => open += BYTE_PRICE,
            _ => open += text.len() * BYTE_PRICE + count_openers(text) * OPENER_PRICE,
        }
        let is_guess = matches!(token.kind, Kind::Regex | Kind::JsxMarkup)
            || (token.kind == Kind::Punctuation && text.starts_with('/'));
        if open > MAX_USED || (is_dense && is_guess) {
            let limit = MAX_USED >> 20;
            let message = format!("the code nests or chains past the stack limit of {limit} MiB");
            return Err(Rejection::new(Cause::Limit, token.start..token.start, message));
        }
        previous = text;
    }
    Ok(())
}

#[rustfmt::skip]
fn starts_statement(previous: &str, word: &str) -> bool {
    matches!(previous, ";" | "}")
        && !matches!(
            word,
            "as" | "catch" | "else" | "extends" | "finally" | "in" | "instanceof" | "satisfies" | "while"
        )
}

/// Runs `work` on this thread, on a stack of at least `size` bytes.
pub(in crate::js) fn on_stack<T>(size: usize, work: impl FnOnce() -> T) -> Result<T, Rejection> {
    let spare =
        SPARE_STACKS.with_borrow_mut(Vec::pop).filter(|(spare_size, _)| *spare_size >= size);
    let (size, mut stack) = match spare {
        Some(spare) => spare,
        None => {
            let size = size.max(MIN_RESERVED).next_power_of_two().min(BASE + MAX_RESERVED);
            let stack = DefaultStack::new(size).map_err(|error| {
                let message =
                    format!("cannot reserve {} MiB for the parser's stack: {error}", size >> 20);
                Rejection::new(Cause::Crash, 0..0, message)
            })?;
            (size, stack)
        }
    };
    let started = Instant::now();
    let result = corosensei::on_stack(&mut stack, work);
    if started.elapsed() < MAX_TIME_ON_A_KEPT_STACK {
        SPARE_STACKS.with_borrow_mut(|spares| spares.push((size, stack)));
    }
    Ok(result)
}
