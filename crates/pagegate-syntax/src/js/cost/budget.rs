use super::memory;
use crate::js::{Cause, Rejection};

/// The work that one script may take beyond being read once, in steps of a few nanoseconds. The
/// memory of that work is not freed until the parse ends.
const MAX_STEPS: u64 = 300_000_000;
pub const STEPS_TO_PARSE_A_BYTE: u64 = 15;
const STEPS_TO_BOUND_A_BYTE: u64 = 10;

/// The work that a script has taken so far.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    spent: u64,
    /// The bytes that its tokens may take. A small script is not priced.
    memory: u64,
}

impl Budget {
    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(in crate::js) fn affordable_steps(&self) -> u64 {
        MAX_STEPS - self.spent
    }

    pub(in crate::js) fn charge(&mut self, steps: u64) -> Result<(), Rejection> {
        if steps > self.affordable_steps() {
            return Err(too_much_work(0));
        }
        self.spent += steps;
        Ok(())
    }

    pub(super) fn reserve_for_tokens(&mut self, bytes: u64, at: usize) -> Result<(), Rejection> {
        self.memory = self.memory.max(bytes);
        memory::limit(bytes, 0, at)
    }

    /// Only the tree tells which names are declarations.
    pub(in crate::js) fn admit_declarations(&self, count: u32) -> Result<(), Rejection> {
        memory::limit(self.memory, count, 0)
    }

    /// Charges a parse that has to be done again, having stopped at `offset`.
    pub(in crate::js) fn charge_lost_parse(
        &mut self,
        offset: usize,
        length: usize,
    ) -> Result<(), Rejection> {
        // The bounds are worked out again too, over the whole length.
        let steps = offset as u64 * STEPS_TO_PARSE_A_BYTE + length as u64 * STEPS_TO_BOUND_A_BYTE;
        self.charge(steps).map_err(|_| too_much_work(offset))
    }
}

pub(super) fn too_much_work(at: usize) -> Rejection {
    let message = "the code's nesting and repetition would take the parser past its work limit";
    Rejection::new(Cause::Limit, at..at, message)
}
