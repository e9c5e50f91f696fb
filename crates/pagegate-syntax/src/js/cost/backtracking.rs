//! How often oxc reads the same code.
//!
//! At `(a = ...` it first tries the parameters of an arrow function, and reads the code again if
//! no `=>` follows; nested, that is quadratic. In TypeScript it also tries type arguments at each
//! `<`, and nested, that is exponential. It frees nothing that a failed attempt built.

use memchr::memchr_iter;
use memchr::memmem::find_iter;

use crate::scan::{ExactScanner, Kind, is_word_character};

/// Priced for the memory that it keeps.
const STEPS_TO_REREAD_A_TOKEN: u64 = 100;
/// A string or a comment of this length costs as much as one more token.
const BYTES_FOR_A_TOKEN: usize = 32;
/// Past this many steps for each byte, a walk over all the tokens is both cheaper and closer.
const MOST_STEPS_FOR_A_BYTE: u64 = 20;

/// A quick bound for JavaScript: one more reading of each attempt, up to its closer. Some may be
/// in strings, so `None` proves nothing.
pub(super) fn few_steps(code: &str, jsx: bool) -> Option<u64> {
    if may_infer(code) {
        return None;
    }
    let bytes = code.as_bytes();
    let most = (bytes.len() as u64 + 1000) * MOST_STEPS_FOR_A_BYTE;
    let mut steps = 0;
    for at in memchr_iter(b'(', bytes).filter(|&at| may_be_read_twice(bytes, at, false)) {
        let mut scanner = ExactScanner::new(&code[at..], jsx);
        let mut depth = 0;
        while let Some(token) = scanner.next() {
            depth += i32::from(matches!(token.kind, Kind::Open(_)));
            depth -= i32::from(matches!(token.kind, Kind::Close(_)));
            steps += price_to_reread(scanner.position() - token.start);
            if steps > most
                || (token.kind == Kind::Word && starts_type(token.text(&code[at..])))
                || (depth > 0 && scanner.rival().is_some())
            {
                return None;
            } else if depth == 0 || token.unterminated {
                break;
            }
        }
    }
    Some(steps)
}

/// oxc reads the type after these words in JavaScript too, and only then reports it.
pub(super) fn starts_type(word: &str) -> bool {
    may_spell(word, "as") || may_spell(word, "satisfies")
}

/// oxc takes a keyword that has escapes in it for that keyword, and reports that later too.
pub(super) fn may_spell(word: &str, keyword: &str) -> bool {
    word == keyword || word.contains('\\')
}

/// Whether the word `infer`, which starts an attempt of its own, may stand anywhere.
fn may_infer(code: &str) -> bool {
    let after = |text: &'static str| {
        find_iter(code.as_bytes(), text).map(move |at| &code[at + text.len()..])
    };
    after("infer").any(|rest| !rest.starts_with(is_word_character))
        || after("\\u")
            .any(|rest| ["006", "007", "{0", "{6", "{7"].iter().any(|it| rest.starts_with(it)))
}

/// For a token that takes up so many `bytes`, with what follows it.
pub(super) fn price_to_reread(bytes: usize) -> u64 {
    STEPS_TO_REREAD_A_TOKEN * (1 + bytes / BYTES_FOR_A_TOKEN) as u64
}

/// Whether the `(` at `at` can start an attempt that reaches a nested expression. Attempts that
/// end sooner do not add up, since none of them holds another.
pub(super) fn may_be_read_twice(code: &[u8], at: usize, has_types: bool) -> bool {
    if is_call(&code[..at]) {
        return false;
    }
    let rest = &code[at + 1..];
    let (mut in_object, mut has_annotation, mut previous) = (false, false, b'(');
    for (index, &byte) in rest.iter().enumerate() {
        let starts_key = in_object && matches!(previous, b'{' | b',');
        match (byte, &rest[index + 1..]) {
            (b')', _) => return false,
            (b'=', [b'=' | b'>', ..]) => return has_annotation,
            (b'=' | b'@', _) | (b'/', [b'/' | b'*', ..]) => return true,
            (b'<', [b'!', b'-', ..]) | (b'-', [b'-', b'>', ..]) => return true,
            (b'[' | b'\'' | b'"', _) if starts_key => return true,
            (b'{', _) => in_object = true,
            (b':', _) => has_annotation |= has_types,
            (b'?', tail) if matches!(tail.trim_ascii_start(), [b':' | b',' | b'=' | b'/', ..]) => {}
            (b'[' | b']' | b'}' | b',' | b'.' | b'$' | b'_' | b'\\', _) => {}
            (b'+' | b'-', _) if matches!(previous, b'e' | b'E') && in_object => {}
            _ if byte.is_ascii_punctuation() => return has_annotation,
            // What may be white space leaves `previous` as it is.
            _ if !byte.is_ascii_graphic() => continue,
            _ => {}
        }
        previous = byte;
    }
    false
}

/// Whether a `(` after `before` is certain to hold arguments or a function's parameters.
pub(super) fn is_call(before: &[u8]) -> bool {
    let length = before.iter().rev().take(10).take_while(|it| it.is_ascii_lowercase()).count();
    #[rustfmt::skip]
    let comes_before_an_operand = matches!(
        &before[before.len() - length..],
        b"" | b"as" | b"async" | b"case" | b"default" | b"do" | b"else" | b"extends" | b"in" | b"is"
            | b"keyof" | b"new" | b"of" | b"readonly" | b"return" | b"satisfies" | b"throw" | b"yield"
    );
    // Those letters may be the end of an escape that spells a keyword.
    let may_end_escape = match &before[..before.len() - length] {
        rest @ ([.., b'0'..=b'9' | b'}'] | [.., b'0'..=b'9', b'A'..=b'F']) => {
            rest.iter().rev().take(16).any(|&byte| byte == b'\\')
        }
        _ => false,
    };
    !comes_before_an_operand && !may_end_escape
}
