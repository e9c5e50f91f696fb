//! The closing line.

use std::collections::BTreeMap;
use std::fmt;

use pagegate_contract::{Action, CheckStatus};
use pagegate_gate::Report;

use super::count;

/// What became of a page, in the order in which the summary tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Passed,
    Repaired,
    Warned,
    Broken,
    Fixable,
    Incomplete,
    Skipped,
}

#[derive(Debug, Default)]
pub(super) struct Tally(BTreeMap<Verdict, usize>);

impl Verdict {
    pub(super) fn of(report: &Report) -> Self {
        let action = report.validation.finalization.as_ref().map(|it| it.action);
        match (report.validation.result.status, report.is_deliverable(), report.repair()) {
            _ if action == Some(Action::Warn) => Self::Warned,
            (CheckStatus::Skipped, ..) => Self::Skipped,
            (CheckStatus::Incomplete, ..) => Self::Incomplete,
            (_, true, None) => Self::Passed,
            (_, true, Some(_)) => Self::Repaired,
            (_, false, Some(_)) => Self::Fixable,
            (_, false, None) => Self::Broken,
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
        }
    }
}

impl Tally {
    pub(super) fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn all_deliverable(&self) -> bool {
        let blocking = [Verdict::Fixable, Verdict::Broken, Verdict::Incomplete];
        !blocking.iter().any(|verdict| self.0.contains_key(verdict))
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
        let pages = count(self.0.values().sum(), "page", "pages");
        let parts: Vec<_> = self.0.iter().map(|(it, n)| format!("{n} {}", it.words())).collect();
        write!(formatter, "Checked {pages}: {}.", parts.join(", "))
    }
}
