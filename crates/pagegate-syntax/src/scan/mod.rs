//! A tolerant scanner for broken JavaScript, and what its brackets and indentation say.
//!
//! oxc gives no tokens after a fatal error, so diagnostics and repair find their places here.
//! Nothing in this module gives a verdict: where JavaScript needs a parser to tell a regular
//! expression from a division, or a block from an object, it guesses from the token before.

mod brackets;
mod exact;
mod layout;
mod lines;
mod rescan;
mod scanner;
#[cfg(test)]
mod scanner_tests;
mod token;

pub use brackets::{Brackets, Imbalance, imbalance};
pub(crate) use exact::ExactScanner;
pub use layout::{Flaw, FlawKind, Layout};
pub use lines::{indent_at, line_end, line_start, line_starts};
pub use rescan::Rescanner;
pub use scanner::{Scanner, is_word_character};
pub use token::{Bracket, Kind, Token, is_reserved_word};

/// The tokens of `code`, without its comments.
pub fn tokens(code: &str, jsx: bool) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(code.len() / 6);
    tokens.extend(Scanner::new(code, jsx).filter(|token| token.kind != Kind::Comment));
    tokens
}
