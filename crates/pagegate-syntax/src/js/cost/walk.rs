//! Follows every way in which the parser might cut code into tokens, and prices the dearest.

use oxc_span::SourceType;

use super::budget::{Budget, too_much_work};
use super::reader::Reader;
use super::stack::MAX_USED;
use crate::js::{Cause, Rejection};

/// A wrong reading soon runs into an error or falls in with the right one, so real code has two
/// or three at a time.
const MOST_READERS: usize = 16;
const STEPS_TO_SCAN_A_TOKEN: u64 = 10;

/// Charges the parser's rereading, and fails if it could need more stack or memory than it may have.
pub(super) fn walk(code: &str, dialect: SourceType, budget: &mut Budget) -> Result<(), Rejection> {
    let mut readers = vec![Reader::new(code, dialect.is_jsx(), dialect.is_typescript())];
    let mut has_finished = false;
    // The reader that is furthest behind goes next, so that readers meet wherever they agree.
    while let Some(index) = (0..readers.len()).min_by_key(|&it| readers[it].scanner.position()) {
        let (at, depth) = (readers[index].scanner.position(), readers[index].depth() as u64);
        if readers.len() > 1 {
            let steps = (STEPS_TO_SCAN_A_TOKEN + depth) * readers.len() as u64;
            budget.charge(steps).map_err(|_| too_much_work(at))?;
            let (before, after) = readers.split_at_mut(index + 1);
            if after
                .iter_mut()
                .any(|other| other.scanner.position() == at && other.absorb(&before[index]))
            {
                readers.swap_remove(index);
                continue;
            }
        }
        if let Some(rival) = readers[index].rival() {
            readers.push(rival);
        }
        if readers.len() > MOST_READERS {
            let message =
                "too many `/` and `<` here can be read in two ways to bound the parser's work";
            return Err(Rejection::new(Cause::Limit, at..at, message));
        }
        let Some(step) = readers[index].step() else {
            has_finished = true;
            readers.swap_remove(index);
            continue;
        };
        budget.charge(step.rereading).map_err(|_| too_much_work(step.start))?;
        if step.stack > MAX_USED {
            let message =
                format!("the code nests or chains past the stack limit of {} MiB", MAX_USED >> 20);
            return Err(Rejection::new(Cause::Limit, step.start..step.start, message));
        }
        budget.reserve_for_tokens(step.memory, step.start)?;
        // The last reader goes on, should the parser get past what looks fatal.
        if step.is_fatal && (readers.len() > 1 || has_finished) {
            readers.swap_remove(index);
        }
    }
    Ok(())
}
