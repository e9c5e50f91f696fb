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
    // With another first letter, a short name is another word.
    let starts_alike = |it: &str| {
        it.bytes().next().zip(name.bytes().next()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(&b))
    };
    let is_near = |it: &str| {
        it.len() <= LONGEST_NAME && it.len().abs_diff(name.len()) <= most + 1 && starts_alike(it)
    };
    let similar = known.filter(|it| *it != name && is_near(it));
    let distances = similar.map(|it| (strsim::osa_distance(&wanted, &plain(it)), it));
    let may_be_meant = |distance, it: &str| {
        distance == 0 || distance <= most && it.bytes().next() == name.bytes().next()
    };
    let close = distances.filter(|&(distance, it)| may_be_meant(distance, it));
    close
        .min_by_key(|&(distance, it)| (distance, strsim::osa_distance(name, it), it))
        .map(|(_, meant)| meant)
}
