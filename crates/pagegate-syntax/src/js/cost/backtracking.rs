//! Bounds how often oxc reads the same code.
//!
//! At `(a = ...` it first tries the parameters of an arrow function, and reads the code again if
//! no `=>` follows; nested, that is quadratic. In TypeScript it also tries type arguments at each
//! `<`, and nested, that is exponential. It frees nothing that a failed attempt built.

use memchr::memchr_iter;
use oxc_span::SourceType;

use super::{Budget, too_much_work};
use crate::js::Rejection;
use crate::scan::{Bracket, Kind, Scanner, Token, is_reserved_word};

/// Priced for the memory that it keeps.
const STEPS_TO_REREAD_A_TOKEN: u64 = 100;
/// A string of this length costs as much as one more token.
const BYTES_FOR_A_TOKEN: usize = 32;
/// Brackets in the strings of real code can make this many attempts seem to stay open.
const STRAY_ATTEMPTS: usize = 4;
const MAX_HIDDEN_REREAD_BYTES: usize = 4 << 20;

pub(in crate::js) fn charge_backtracking(
    code: &str,
    source_type: SourceType,
    budget: &mut Budget,
) -> Result<(), Rejection> {
    let bytes = code.as_bytes();
    if !source_type.is_typescript() {
        let attempts = memchr_iter(b'(', bytes).filter(|&at| may_be_read_twice(bytes, at, false));
        let attempts: Vec<usize> = attempts.collect();
        // At worst, every attempt runs to the end of the script.
        let worst: u64 = attempts.iter().map(|at| (bytes.len() - at) as u64).sum();
        if budget.try_charge(worst.saturating_mul(STEPS_TO_REREAD_A_TOKEN))
            || attempts.iter().all(|&at| try_charge_to_closer(&code[at..], source_type, budget))
        {
            return Ok(());
        }
    }
    let steps = count_rereading(code, source_type, budget.affordable_steps())?;
    budget.charge_steps(steps)
}

/// Charges one more reading of the bracket that `code` starts with. It may be in a string and
/// never close, so a failure proves nothing.
fn try_charge_to_closer(code: &str, source_type: SourceType, budget: &mut Budget) -> bool {
    let mut depth = 0;
    for token in Scanner::new(code, source_type.is_jsx()) {
        depth += i32::from(matches!(token.kind, Kind::Open(_)));
        depth -= i32::from(matches!(token.kind, Kind::Close(_)));
        if !budget.try_charge(price_of(token)) {
            return false;
        } else if depth == 0 {
            break;
        }
    }
    true
}

fn price_of(token: Token) -> u64 {
    STEPS_TO_REREAD_A_TOKEN * (1 + token.range().len() / BYTES_FOR_A_TOKEN) as u64
}

/// Whether the `(` at `at` can start an attempt that reaches a nested expression. Attempts that
/// end sooner do not add up, since none of them holds another.
fn may_be_read_twice(code: &[u8], at: usize, has_types: bool) -> bool {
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
fn is_call(before: &[u8]) -> bool {
    let length = before.iter().rev().take(10).take_while(|it| it.is_ascii_lowercase()).count();
    #[rustfmt::skip]
    let comes_before_an_operand = matches!(
        &before[before.len() - length..],
        b"" | b"as" | b"async" | b"case" | b"default" | b"do" | b"else" | b"extends" | b"in" | b"is"
            | b"keyof" | b"new" | b"of" | b"readonly" | b"return" | b"satisfies" | b"throw" | b"yield"
    );
    !comes_before_an_operand
}

/// How often the tokens inside one bracket are read.
#[derive(Clone, Copy)]
struct Frame {
    reads: u64,
    /// Each `<` that may still turn out to open type arguments.
    angles: u64,
    /// Each `? (`, which may turn out to start an arrow function with a return type.
    conditionals: u64,
}

impl Frame {
    fn new(reads: u64) -> Self {
        Self { reads, angles: 0, conditionals: 0 }
    }

    fn reads_here(self) -> u64 {
        self.reads.saturating_mul(1 + self.angles + self.conditionals)
    }

    fn track_types(&mut self, token: Token, text: &str, previous: &str) {
        match text {
            "<" | "<<" | "infer" if token.kind != Kind::JsxMarkup => self.angles += 1,
            ">" | ">>" | ">>>" if previous != "=" && token.kind != Kind::JsxMarkup => {
                self.angles = self.angles.saturating_sub(text.len() as u64);
            }
            "(" | "async" if previous == "?" => self.conditionals += 1,
            ";" => *self = Self::new(self.reads),
            "," => self.conditionals = 0,
            // No type holds these.
            "&&" | "||" | "==" | "===" | "!=" | "!==" | "+" | "/" => self.angles = 0,
            "const" | "let" | "if" | "return" | "export" | "function"
                if token.leads_line && !matches!(previous, "<" | "," | "." | "=>" | ":") =>
            {
                *self = Self::new(self.reads);
            }
            _ => {}
        }
    }
}

fn count_rereading(code: &str, source_type: SourceType, affordable: u64) -> Result<u64, Rejection> {
    let has_types = source_type.is_typescript();
    let mut frame = Frame::new(1);
    let mut outer_frames = Vec::new();
    let mut previous = "";
    let mut steps = 0u64;
    let mut has_guessed = source_type.is_jsx();
    for token in Scanner::new(code, source_type.is_jsx()) {
        let text = token.text(code);
        has_guessed |= token.kind != Kind::Comment && text.starts_with('/');
        if has_types {
            frame.track_types(token, text, previous);
        }
        match token.kind {
            Kind::Open(bracket) => {
                let reads = frame.reads_here();
                let is_attempt = bracket == Bracket::Round
                    && !is_condition_or_call(previous)
                    && may_be_read_twice(code.as_bytes(), token.start, has_types);
                let again = if has_types { reads } else { 1 };
                outer_frames.push(frame);
                frame = Frame::new(reads.saturating_add(if is_attempt { again } else { 0 }));
            }
            Kind::Close(_) => frame = outer_frames.pop().unwrap_or(frame),
            _ => {}
        }
        steps = steps.saturating_add((frame.reads_here() - 1).saturating_mul(price_of(token)));
        if steps > affordable {
            return Err(too_much_work(token.start));
        }
        if token.kind != Kind::Comment {
            previous = text;
        }
    }
    match has_guessed.then(|| hidden_attempts(code.as_bytes(), has_types)).flatten() {
        Some(at) => Err(too_much_work(at)),
        None => Ok(steps),
    }
}

fn is_condition_or_call(previous: &str) -> bool {
    is_reserved_word(previous) && is_call(previous.as_bytes())
}

/// Where attempts pile up if no quote or slash is believed. After a wrong guess at a `/`, the
/// scanner may take them for a string or a regular expression.
fn hidden_attempts(code: &[u8], has_types: bool) -> Option<usize> {
    let mut open = Vec::new();
    let (mut attempts, mut reread, mut previous) = (0usize, 0, 0);
    memchr::memchr2_iter(b'(', b')', code).find(|&at| {
        reread += attempts.saturating_sub(STRAY_ATTEMPTS) * (at - previous);
        previous = at;
        if code[at] == b'(' {
            open.push(may_be_read_twice(code, at, has_types));
            attempts += usize::from(open[open.len() - 1]);
        } else {
            attempts -= usize::from(open.pop().unwrap_or(false));
        }
        reread > MAX_HIDDEN_REREAD_BYTES
    })
}
