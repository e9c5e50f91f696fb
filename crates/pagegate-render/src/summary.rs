//! The closing line.

use std::collections::BTreeMap;
use std::fmt;

use pagegate_core::{Obstacle, Outcome, Report};

use crate::view::count;

/// What the summary counts a page under, in the order in which it tells them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Heading {
    Passed,
    Repaired,
    Warned,
    Broken,
    Fixable,
    Incomplete,
    Skipped,
    /// A row of a data set that has no page.
    Malformed,
}

#[derive(Debug, Default)]
pub(crate) struct Tally(BTreeMap<Heading, usize>);

impl Heading {
    pub(crate) fn of(report: &Report) -> Self {
        match report.outcome() {
            Outcome::Clean => Self::Passed,
            Outcome::Repaired(_) => Self::Repaired,
            Outcome::Fixable(_) => Self::Fixable,
            Outcome::Skipped(_) => Self::Skipped,
            Outcome::Blocked(_) if report.is_waived() => Self::Warned,
            Outcome::Blocked(Obstacle::Incomplete) => Self::Incomplete,
            Outcome::Blocked(_) => Self::Broken,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Repaired => "repaired",
            Self::Warned => "delivered with a warning",
            Self::Fixable => "fixable with `pagegate fix`",
            Self::Broken => "broken",
            Self::Incomplete => "incomplete",
            Self::Skipped => "skipped",
            Self::Malformed => "malformed or without the field",
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Passed => "Clean",
            Self::Repaired => "Repaired",
            Self::Warned => "Warned",
            Self::Fixable => "Fixable",
            Self::Broken => "Blocked",
            Self::Incomplete => "Incomplete",
            Self::Skipped => "Skipped",
            Self::Malformed => "Malformed",
        }
    }
}

impl Tally {
    pub(crate) fn add(&mut self, heading: Heading) {
        *self.0.entry(heading).or_default() += 1;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub(crate) fn of(&self, heading: Heading) -> usize {
        self.0.get(&heading).copied().unwrap_or_default()
    }

    /// Those that have a page.
    pub(crate) fn headings(&self) -> impl Iterator<Item = Heading> {
        self.0.keys().copied()
    }

    pub(crate) fn all_deliverable(&self) -> bool {
        let blocking = [Heading::Fixable, Heading::Broken, Heading::Incomplete, Heading::Malformed];
        !blocking.iter().any(|heading| self.0.contains_key(heading))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return write!(
                formatter,
                "No pages found: there is no .html or .htm file that is not hidden, ignored or \
                 excluded."
            );
        }
        let pages = count(self.total(), "page", "pages");
        let parts: Vec<_> = self.0.iter().map(|(it, n)| format!("{n} {}", it.words())).collect();
        write!(formatter, "Checked {pages}: {}.", parts.join(", "))
    }
}
