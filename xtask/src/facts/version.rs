//! Stable version numbers, and the choice of those to probe.

use std::{collections::BTreeSet, fmt};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub(super) u32, pub(super) u32, pub(super) u32);

impl Version {
    /// `None` for a pre-release.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.splitn(3, '.').map(|number| number.parse().ok());
        Some(Self(numbers.next()??, numbers.next()??, numbers.next()??))
    }

    /// Before 1.0, each minor version counts as a major one.
    fn shares_major_with(&self, other: &Self) -> bool {
        self.0 == other.0 && (self.0 > 0 || self.1 == other.1)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// Both ends of each major version, where files come and go. Then the newest patch of each minor
/// one, thinned evenly if that would make more than `limit`. `versions` is ascending.
pub(super) fn sample(versions: &[Version], limit: usize) -> Vec<Version> {
    let majors = versions.chunk_by(Version::shares_major_with);
    let mut chosen: BTreeSet<_> = majors.flat_map(|it| [it[0], it[it.len() - 1]]).collect();
    let minors = versions.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let rest: Vec<_> =
        minors.map(|it| it[it.len() - 1]).filter(|it| !chosen.contains(it)).collect();
    let room = limit.saturating_sub(chosen.len()).min(rest.len());
    chosen.extend((1..=room).map(|step| rest[step * rest.len() / room - 1]));
    chosen.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn versions(text: &str) -> Vec<Version> {
        text.split(' ').filter_map(Version::parse).collect()
    }

    #[test]
    fn only_stable_versions_parse_and_they_sort_by_number() {
        assert_eq!(versions("2.3.0-rc.6 1.2 1.2.3.4 0.10.2"), [Version(0, 10, 2)]);
        assert!(Version::parse("0.99.0") < Version::parse("0.100.0"));
    }

    #[test]
    fn a_sample_has_the_ends_of_majors_and_the_newest_patches() {
        let all = versions("0.1.0 0.1.1 0.1.2 0.2.0 1.0.0 1.0.1 1.0.2 1.1.0 1.1.1 1.2.0 1.2.1");
        assert_eq!(sample(&all, 25), versions("0.1.0 0.1.2 0.2.0 1.0.0 1.0.2 1.1.1 1.2.1"));
    }

    #[test]
    fn a_limit_thins_the_minors_but_keeps_the_ends() {
        let all = versions("1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 1.5.0 2.0.0");
        assert_eq!(sample(&all, 5), versions("1.0.0 1.2.0 1.4.0 1.5.0 2.0.0"));
        assert_eq!(sample(&all, 0), versions("1.0.0 1.5.0 2.0.0"));
    }
}
