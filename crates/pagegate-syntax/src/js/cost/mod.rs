//! Keeps oxc from overflowing the stack, and from using time or memory without end.
//!
//! Each bound first reads the code as bytes. That is nearly free, and it holds however the code is
//! cut into tokens, but it overestimates. Only where it is too high are the tokens scanned.

mod backtracking;
mod stack;

pub(super) use backtracking::charge_backtracking;
pub(super) use stack::{on_stack, stack_needed};

use super::{Cause, Rejection};

/// The deepest syntax tree that is judged. V8 runs out of stack on most constructs before it.
pub(super) const MAX_NESTING: u64 = 10_000;

/// The work that one check may do beyond reading each script once, in steps of a few
/// nanoseconds.
const MAX_STEPS: u64 = 600_000_000;
/// The most for one pass over one script, whose memory is not freed until it ends.
const MAX_STEPS_AT_ONCE: u64 = 300_000_000;
const STEPS_TO_PARSE_A_BYTE: u64 = 15;
const STEPS_TO_BOUND_A_BYTE: u64 = 10;

const MAX_EXPORT_LIST_BYTES: usize = 1 << 20;

/// The work that a check has done so far.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    spent: u64,
}

impl Budget {
    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether so little is spent that no verdict so far has depended on the budget.
    pub(crate) fn is_ample(&self) -> bool {
        self.spent <= MAX_STEPS - MAX_STEPS_AT_ONCE
    }

    /// Charges `steps` only if the budget stays ample.
    pub(crate) fn try_charge(&mut self, steps: u64) -> bool {
        let charged = Self { spent: self.spent.saturating_add(steps) };
        let is_ample = charged.is_ample();
        if is_ample {
            *self = charged;
        }
        is_ample
    }

    pub(super) fn affordable_steps(&self) -> u64 {
        (MAX_STEPS - self.spent).min(MAX_STEPS_AT_ONCE)
    }

    pub(super) fn charge_steps(&mut self, steps: u64) -> Result<(), Rejection> {
        if steps > self.affordable_steps() {
            return Err(too_much_work(0));
        }
        self.spent += steps;
        Ok(())
    }

    /// Charges a parse that has to be done again, having stopped at `offset`.
    pub(super) fn charge_lost_parse(
        &mut self,
        offset: usize,
        length: usize,
    ) -> Result<(), Rejection> {
        // The bounds are worked out again too, over the whole length.
        let steps = offset as u64 * STEPS_TO_PARSE_A_BYTE + length as u64 * STEPS_TO_BOUND_A_BYTE;
        self.charge_steps(steps).map_err(|_| too_much_work(offset))
    }
}

/// The parser builds two reports for each repeated name in an `export { ... }`, which is the one
/// way in which flat code of an allowed size fills a gigabyte.
pub(super) fn limit_export_lists(code: &str) -> Result<(), Rejection> {
    let mut rest = if code.len() > MAX_EXPORT_LIST_BYTES { code } else { "" };
    let mut total = 0;
    while let Some(at) = memchr::memmem::find(rest.as_bytes(), b"export") {
        rest = rest[at + "export".len()..].trim_start();
        if rest.starts_with('{') {
            let length = rest.find('}').unwrap_or(rest.len());
            total += length;
            if total > MAX_EXPORT_LIST_BYTES {
                return Err(too_much_work(code.len() - rest.len()));
            }
            rest = &rest[length..];
        }
    }
    Ok(())
}

pub(super) fn too_deep(at: usize) -> Rejection {
    let message = format!("the code nests deeper than the limit of {MAX_NESTING} levels");
    Rejection::new(Cause::Limit, at..at, message)
}

fn too_much_work(at: usize) -> Rejection {
    let message = "the code's nesting and repetition would take the parser past its work limit";
    Rejection::new(Cause::Limit, at..at, message)
}
