//! How often oxc reads the same code.
//!
//! It reads what follows `async (` up to three times: as arguments, as parameters if `await` is
//! among them, and as arguments again if that fails. In types it tries type arguments at each `<`,
//! and a function's parameters at `(a = ...`. Nested, each of these is exponential, and it frees
//! nothing that a failed attempt built. At each `)` it also steps through all the parentheses that
//! stand directly inside, which is quadratic.

use std::sync::LazyLock;

use memchr::memchr_iter;
use memchr::memmem::Finder;

use crate::scan::{ExactScanner, Kind, is_word_character};

/// Priced for the memory that it keeps.
const STEPS_TO_REREAD_A_TOKEN: u64 = 100;
/// A string or a comment of this length costs as much as one more token.
const BYTES_FOR_A_TOKEN: usize = 32;
/// Past this many steps for each byte, a walk over all the tokens is both cheaper and closer.
const MOST_STEPS_FOR_A_BYTE: u64 = 20;

/// How often the arguments of `async` may be read.
pub(super) const READS_AFTER_ASYNC: u64 = 3;

/// A quick bound for JavaScript, as long as no attempt holds another. Some may be in strings, so
/// `None` proves nothing.
pub(super) fn few_steps(code: &str, jsx: bool) -> Option<u64> {
    // To make one costs more than to search a handler with it.
    static FINDERS: LazyLock<[Finder<'_>; 4]> =
        LazyLock::new(|| ["\\u", "as", "infer", "satisfies"].map(Finder::new));
    let ([escape, letters_as, infer, satisfies], bytes) = (&*FINDERS, code.as_bytes());
    let after = |text: &'static Finder<'_>| {
        text.find_iter(bytes).map(move |at| &code[at + text.needle().len()..])
    };
    let has_word = |word| after(word).any(|rest| !rest.starts_with(is_word_character));
    if after(escape)
        .any(|rest| ["006", "007", "{0", "{6", "{7"].iter().any(|it| rest.starts_with(it)))
    {
        return None;
    }
    let (mut attempts, mut has_cast) = (Vec::new(), has_word(satisfies));
    for at in letters_as.find_iter(bytes) {
        match &bytes[at + "as".len()..] {
            [b'y', b'n', b'c', rest @ ..] => match rest.trim_ascii_start() {
                list @ [b'(', ..] => attempts.push(bytes.len() - list.len()),
                [b'/' | 0x0b | 0x80..=0xff, ..] => return None,
                _ => {}
            },
            [b'a'..=b'z' | b'A'..=b'Z', ..] => {}
            _ => has_cast |= !bytes[..at].last().is_some_and(u8::is_ascii_alphabetic),
        }
    }
    if has_cast {
        // `infer` starts an attempt of its own.
        if has_word(infer) {
            return None;
        }
        attempts.extend(memchr_iter(b'(', bytes).filter(|&at| may_be_read_twice(bytes, at, false)));
    }

    let most = (bytes.len() as u64 + 1000) * MOST_STEPS_FOR_A_BYTE;
    let mut steps = doubled_parentheses(bytes).pow(2) / 2;
    for at in attempts {
        let mut scanner = ExactScanner::new(&code[at..], jsx);
        let mut depth = 0;
        while let Some(token) = scanner.next() {
            depth += i32::from(matches!(token.kind, Kind::Open(_)));
            depth -= i32::from(matches!(token.kind, Kind::Close(_)));
            steps += (READS_AFTER_ASYNC - 1) * price_to_reread(scanner.position() - token.start);
            let word = if token.kind == Kind::Word { token.text(&code[at..]) } else { "" };
            if steps > most
                || starts_type(word)
                || word == "async"
                || (depth > 0 && scanner.rival().is_some())
            {
                return None;
            } else if depth == 0 || token.unterminated {
                break;
            }
        }
    }
    (steps <= most).then_some(steps)
}

/// At least the number of `(` whose next token is another.
fn doubled_parentheses(code: &[u8]) -> u64 {
    // Without branches, this compiles to vector instructions.
    let may_be_doubled = |(&first, &next): (&u8, &u8)| {
        let may_be_trivia = (next as i8 <= b' ' as i8) | (next == b'/') | (next == b'<');
        u8::from((first == b'(') & (may_be_trivia | (next == b'(')))
    };
    let chunks = code.chunks(192).zip(code.get(1..).unwrap_or_default().chunks(192));
    chunks.map(|(a, b)| u64::from(a.iter().zip(b).map(may_be_doubled).sum::<u8>())).sum()
}

/// oxc reads the type after these words in JavaScript too, and only then reports it.
pub(super) fn starts_type(word: &str) -> bool {
    may_spell(word, "as") || may_spell(word, "satisfies")
}

/// oxc takes a keyword that has escapes in it for that keyword, and reports that later too.
pub(super) fn may_spell(word: &str, keyword: &str) -> bool {
    word == keyword || word.contains('\\')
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
