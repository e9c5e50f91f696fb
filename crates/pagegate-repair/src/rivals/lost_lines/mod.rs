//! Lines that an edit lost, and with them one bracket of a pair.

mod comma;
mod missing_closer;
mod surplus_closer;

use crate::broken_script::BrokenScript;
use crate::corroboration::names_are_whole;
use crate::patched::Patched;
use crate::reading::{EditKind, LineDamage, Reading};

pub(super) fn against(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<(LineDamage, usize)> {
    let lost_end = (LineDamage::LostEnd, reading.offset());
    let (trace, damage) = match (reading.kind, reading.bracket) {
        (EditKind::AddCloser, Some(bracket)) => (missing_closer::trace(patched, bracket), lost_end),
        (EditKind::RemoveCloser, Some(bracket)) => {
            let (trace, at) = surplus_closer::trace(broken, reading, patched, bracket);
            (trace, (LineDamage::LostOpening, broken.tokens[at].start))
        }
        (EditKind::Separator, _) => (comma::trace(patched), lost_end),
        _ => return None,
    };
    let stands = match trace {
        Trace::OfSlip => false,
        Trace::OfMiscount => !names_are_whole(broken, patched),
        Trace::None => true,
    };
    stands.then_some(damage)
}

/// What speaks against lost lines at the place of a bracket.
#[derive(Clone, Copy)]
enum Trace {
    /// The rest of the bracket's own line shows that only the bracket is wrong.
    OfSlip,
    /// It stands where authors miscount closers. That will do if no name misses a partner.
    OfMiscount,
    None,
}

impl Trace {
    fn unless(may_be_lost: bool) -> Self {
        if may_be_lost { Self::None } else { Self::OfSlip }
    }
}
