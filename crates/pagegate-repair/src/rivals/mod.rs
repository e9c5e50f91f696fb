//! Readings that no rule would commit. They are here to stand against the rules' readings: if one
//! of them explains the fault as well, the fault has no one repair.

mod comments;
mod habits;
mod lost_lines;
mod repeated_lines;
mod slips;

pub(crate) use repeated_lines::repeated_near;
pub(crate) use slips::{of as slips, reads_as_code};

use crate::broken_script::BrokenScript;
use crate::patched::Patched;
use crate::reading::{EditKind, Reading, insert};

/// The damage to whole lines that would look like the fault which `reading` repairs. Such damage
/// cannot be undone and tried, so each kind is looked for by its traces around that one reading.
pub(crate) fn lines(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    patched: &Patched,
) -> Option<Reading> {
    // Where the group that the reading closes starts.
    let partner = patched.closed_opener(reading);
    let opener =
        partner.map_or(reading.anchor, |at| patched.tokens[at].start.min(reading.offset()));
    let (damage, at) = comments::against(broken, reading, opener)
        .or_else(|| repeated_lines::against(broken, reading, opener))
        .or_else(|| lost_lines::against(broken, reading, patched))?;
    Some(Reading::of(insert(at, "")).of_kind(EditKind::Lines(damage)))
}
