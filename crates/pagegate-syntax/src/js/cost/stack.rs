//! A stack that oxc cannot overflow, which would abort the process.
//!
//! Every level of recursion consumes some text, so a price for each byte bounds the stack. It is
//! only reserved: memory is used as far as the code really nests.

/// The prices are the most that a byte was measured to use on x86-64. Unoptimised frames are
/// larger, those of the regular-expression parser by this much.
const FRAME_SCALE: usize = if cfg!(debug_assertions) { 8 } else { 1 };
/// For any byte: `a?a?a?` and `a=a=a=` are the dearest without brackets.
pub(super) const BYTE_PRICE: usize = 380 * FRAME_SCALE;
/// On top of that, for `(`, `[`, `{` and `<`.
pub(super) const OPENER_PRICE: usize = 1500 * FRAME_SCALE;

/// The most that code may really use.
pub(in crate::js) const MAX_USED: usize = 640 << 20;

pub(in crate::js) use platform::on_stack;

/// The most stack that `code` could need, however it is cut into tokens.
pub(super) fn price_of(code: &str) -> usize {
    // Counted in single bytes and without branches, this compiles to vector instructions.
    let is_opener = |&byte: &u8| u8::from((byte == b'(') | (byte | 0x20 == b'{') | (byte == b'<'));
    let chunks = code.as_bytes().chunks(192);
    let openers: usize = chunks.map(|it| usize::from(it.iter().map(is_opener).sum::<u8>())).sum();
    code.len().saturating_mul(BYTE_PRICE).saturating_add(openers.saturating_mul(OPENER_PRICE))
}

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::cell::RefCell;

    use corosensei::stack::DefaultStack;

    use crate::js::{Cause, Rejection};

    const BASE: usize = (64 << 10) * super::FRAME_SCALE;
    /// More is reserved, for other compilers and processors.
    const MARGIN: usize = 2;
    const MIN_RESERVED: usize = 16 << 20;
    /// Mapping a stack costs a third of an ordinary check, so a thread keeps its own. One on which
    /// code may have filled more than this is dropped, to give that memory back.
    const MAX_KEPT: usize = 128 << 20;

    thread_local! {
        /// Each with its size. There are several where one parse runs inside another's visitor.
        static SPARE_STACKS: RefCell<Vec<(usize, DefaultStack)>> = const { RefCell::new(Vec::new()) };
    }

    /// Runs `work` on this thread, on a stack on which it may use `price` bytes.
    pub(in crate::js) fn on_stack<T>(
        price: usize,
        work: impl FnOnce() -> T,
    ) -> Result<T, Rejection> {
        let needed = BASE + price * MARGIN;
        let spare = SPARE_STACKS.with_borrow_mut(Vec::pop).filter(|(size, _)| *size >= needed);
        let (size, mut stack) = match spare {
            Some(spare) => spare,
            None => {
                let size = needed.max(MIN_RESERVED).next_power_of_two();
                let stack = DefaultStack::new(size).map_err(|error| {
                    let message = format!(
                        "cannot reserve {} MiB for the parser's stack: {error}",
                        size >> 20
                    );
                    Rejection::new(Cause::Crash, 0..0, message)
                })?;
                (size, stack)
            }
        };
        let result = corosensei::on_stack(&mut stack, work);
        if price <= MAX_KEPT {
            SPARE_STACKS.with_borrow_mut(|spares| spares.push((size, stack)));
        }
        Ok(result)
    }
}

/// WebAssembly cannot switch stacks, and need not: there an overflow is a trap, which its host
/// catches.
#[cfg(target_family = "wasm")]
mod platform {
    use crate::js::Rejection;

    pub(in crate::js) fn on_stack<T>(
        _price: usize,
        work: impl FnOnce() -> T,
    ) -> Result<T, Rejection> {
        Ok(work())
    }
}
