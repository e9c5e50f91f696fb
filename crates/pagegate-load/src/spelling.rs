//! The name that was likely meant.

use pagegate_syntax::{Fault, quoted};

/// Longer names are not typed by hand, and would be slow to compare.
const LONGEST_NAME: usize = 60;

/// Adds a hint if one of `known` is within a slip of `name`.
pub(crate) fn suggest<'a>(fault: Fault, name: &str, known: impl Iterator<Item = &'a str>) -> Fault {
    match nearest(name, known) {
        Some(meant) => fault.hint(format!("Did you mean {}?", quoted(meant))),
        None => fault,
    }
}

pub(crate) fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    let (wanted, most) = (plain(name), (name.len() / 4).min(2));
    // A slip leaves the first letter or the last as it was.
    let ends = |name: &str| {
        [name.bytes().next(), name.bytes().last()].map(|it| it.map(|it| it.to_ascii_lowercase()))
    };
    let shares_an_end = |it: &str| ends(it).iter().zip(ends(name)).any(|(a, b)| *a == b);
    let is_near = |it: &str| {
        it.len() <= LONGEST_NAME && it.len().abs_diff(name.len()) <= most + 1 && shares_an_end(it)
    };
    let similar = known.filter(|it| *it != name && is_near(it));
    let distances = similar.map(|it| (strsim::osa_distance(&wanted, &plain(it)), it));
    let close = distances.filter(|(distance, _)| *distance <= most);
    close
        .min_by_key(|&(distance, it)| (distance, strsim::osa_distance(name, it), it))
        .map(|(_, meant)| meant)
}
