//! A stack that oxc cannot overflow, which would abort the process.
//!
//! Every level of recursion consumes some text, so a price for each byte bounds the stack. It is
//! only reserved: memory is used as far as the code really nests.

use oxc_span::SourceType;

use super::too_deep;
use crate::js::Rejection;
use crate::scan::{Bracket, Kind, Scanner};

/// The prices are what a level was measured to use on x86-64. Unoptimised frames are larger.
const FRAME_SCALE: usize = if cfg!(debug_assertions) { 8 } else { 1 };
const OPENER_PRICE: usize = 1900 * FRAME_SCALE;
const OPERATOR_PRICE: usize = 700 * FRAME_SCALE;
/// For the letters of `do`, `new`, `else` and their like.
const LETTER_PRICE: usize = 100 * FRAME_SCALE;
const BASE: usize = (64 << 10) * FRAME_SCALE;

/// Up to here, every byte is priced as an opener and the code is not read at all.
const MAX_UNREAD: usize = 256 << 20;
/// The most that code may really use.
const MAX_USED: usize = 640 << 20;
/// More is reserved, for other compilers and processors.
const MARGIN: usize = 2;
const MAX_RESERVED: usize = 2 << 30;

fn price(bytes: &[u8]) -> usize {
    const PRICES: [u16; 256] = {
        let mut prices = [0; 256];
        let mut byte = 0;
        while byte < 128 {
            prices[byte as usize] = match byte {
                b'(' | b'[' | b'{' | b'<' => OPENER_PRICE,
                b')' | b']' | b'}' | b',' | b';' | b'\'' | b'"' | b'_' => 0,
                b'a'..=b'z' => LETTER_PRICE,
                _ if u8::is_ascii_punctuation(&byte) => OPERATOR_PRICE,
                _ => 0,
            } as u16;
            byte += 1;
        }
        prices
    };
    bytes.iter().map(|&byte| usize::from(PRICES[usize::from(byte)])).sum()
}

/// The stack on which `code` can be parsed and its tree walked.
pub(in crate::js) fn stack_needed(code: &str, source_type: SourceType) -> Result<usize, Rejection> {
    let unread = code.len().saturating_mul(OPENER_PRICE);
    if unread <= MAX_UNREAD {
        return Ok(BASE + MARGIN * unread);
    }
    let worst = price(code.as_bytes());
    if worst > MAX_USED {
        limit_open_constructs(code, source_type, worst)?;
    }
    Ok(BASE + worst.saturating_mul(MARGIN).min(MAX_RESERVED))
}

/// Prices only what can be open at one time: neither text, nor brackets that have closed.
fn limit_open_constructs(
    code: &str,
    source_type: SourceType,
    worst: usize,
) -> Result<(), Rejection> {
    // The scanner guesses what a `/` or a JSX `<` starts. Real code never has this many openers,
    // so here a guess is not trusted to have found the strings that hold them.
    let is_dense = worst / code.len() > OPENER_PRICE / 4;
    let mut open = 0;
    let mut before_brackets = Vec::new();
    for token in Scanner::new(code, source_type.is_jsx()) {
        let text = &code.as_bytes()[token.range()];
        let is_guess = matches!(token.kind, Kind::Regex | Kind::JsxMarkup)
            || (token.kind == Kind::Punctuation && matches!(text, b"/" | b"/="));
        match token.kind {
            Kind::Open(bracket) => {
                open += OPERATOR_PRICE;
                before_brackets.push((open, bracket));
                open += price(text);
            }
            Kind::Close(_) => open = before_brackets.pop().map_or(open, |(before, _)| before),
            // Nothing outlasts an item of a list, but for TypeScript's `<a, b>`.
            Kind::Punctuation if text == b"," && !source_type.is_typescript() => {
                if let Some((before, Bracket::Round | Bracket::Square)) = before_brackets.last() {
                    open = before + OPENER_PRICE;
                }
            }
            Kind::Comment | Kind::JsxText | Kind::Number | Kind::String | Kind::TemplateText => {}
            _ => open += price(text),
        }
        if open > MAX_USED || (is_dense && is_guess) {
            return Err(too_deep(token.start));
        }
    }
    Ok(())
}

/// Runs `work` on this thread, on a new stack if less than `size` is left of its own.
pub(in crate::js) fn on_stack<T>(size: usize, work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(size, size, work)
}

/// Runs `work` on a stack that scripts of up to `length` bytes can share, since each new stack
/// costs system calls.
pub(crate) fn with_stack_for<T>(length: usize, work: impl FnOnce() -> T) -> T {
    on_stack(2 * BASE + MARGIN * length.saturating_mul(OPENER_PRICE).min(MAX_UNREAD), work)
}
