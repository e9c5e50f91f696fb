//! The memory that flat code takes: its tree, its scopes, and a report for each early error, of
//! which oxc keeps every one. The prices are the most that a token was measured to use.

use crate::js::{Cause, Rejection};
use crate::scan::Kind;

/// With the file's own copies, this keeps a check within 1 GiB.
const MAX_USED: u64 = 840 << 20;

const LITERAL: u64 = 45;
const SIGN: u64 = 55;
const SCOPE: u64 = 400;
const NAME: u64 = 160;
const REPORT: u64 = 400;
/// On top of its token. The report of a name that is declared twice has two labels.
const DECLARATION: u64 = 690;

/// The bytes that one token may take. `before` are the two before it, where they are words or signs.
pub(super) fn price_of(kind: Kind, text: &str, before: [&str; 2]) -> u64 {
    match kind {
        Kind::Word if text.starts_with('#') || before[1] == "#" => NAME + REPORT,
        Kind::Word if before[1] == "." => SIGN,
        Kind::Word if matches!(text, "true" | "false" | "null" | "this") => SIGN,
        Kind::Word if may_be_misplaced(text) => NAME + REPORT,
        Kind::Word | Kind::Regex => NAME,
        Kind::Number | Kind::String if may_be_octal(text) => SIGN + REPORT,
        Kind::Number | Kind::String => LITERAL,
        Kind::Open(_) | Kind::TemplateText => 2 * SIGN,
        _ if text == "=>" => SCOPE,
        // An object may not have the default values of a pattern.
        _ if text == "=" && before[0] == "," => NAME + REPORT,
        _ => SIGN,
    }
}

/// Fails if the tokens of a script, at this price, and its declarations could take too much.
pub(super) fn limit(tokens: u64, declarations: u32, at: usize) -> Result<(), Rejection> {
    if tokens + u64::from(declarations) * DECLARATION <= MAX_USED {
        return Ok(());
    }
    let message = "the code has so many tokens that judging it could take over 1 GiB";
    Err(Rejection::new(Cause::Limit, at..at, message))
}

/// The words that are an error in some places, and short enough to be one millions of times.
#[rustfmt::skip]
fn may_be_misplaced(word: &str) -> bool {
    matches!(
        word,
        "await" | "break" | "continue" | "delete" | "eval" | "let" | "package" | "private" | "public" | "static"
            | "super" | "with" | "yield"
    )
}

/// Strict code forbids `01` and `"\1"`.
fn may_be_octal(literal: &str) -> bool {
    let bytes = literal.as_bytes();
    matches!(bytes, [b'0', b'0'..=b'9', ..])
        || memchr::memchr_iter(b'\\', bytes)
            .any(|at| bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
}
