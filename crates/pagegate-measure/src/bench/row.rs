//! One line of the table.

use std::fmt::{self, Display};
use std::time::Duration;

use super::ms;

pub(super) const HEADER: &str = "| Work | pagegate | Beside it | Goal |\n|---|---|---|---|";

pub(super) struct Row {
    work: String,
    measured: String,
    beside: Vec<String>,
    goals: Vec<String>,
}

impl Row {
    pub(super) fn new(work: impl Display, measured: impl Display) -> Self {
        let (work, measured) = (work.to_string(), measured.to_string());
        Self { work, measured, beside: Vec::new(), goals: Vec::new() }
    }

    pub(super) fn beside(mut self, comparison: impl Display) -> Self {
        self.beside.push(comparison.to_string());
        self
    }

    pub(super) fn goal(mut self, goal: impl Display, met: bool) -> Self {
        self.goals.push(format!("{goal}: {}", if met { "met" } else { "**missed**" }));
        self
    }

    /// Adds how many times as fast as `peer` pagegate is, and the least that this must be.
    pub(super) fn faster(
        self,
        peer: &str,
        [ours, theirs]: [Duration; 2],
        least: Option<f64>,
    ) -> Self {
        let ratio = theirs.div_duration_f64(ours);
        let row = self.beside(format!("{ratio:.1}× as fast as {peer} ({})", ms(theirs)));
        match least {
            Some(least) => row.goal(format!("{least}× {peer}"), ratio >= least),
            None => row,
        }
    }

    /// Adds how many times as long as `other` pagegate takes, and the most that this may be.
    pub(super) fn within(
        self,
        other: &str,
        [ours, theirs]: [Duration; 2],
        most: Option<f64>,
    ) -> Self {
        let ratio = ours.div_duration_f64(theirs);
        let row = self.beside(format!("{ratio:.2}× {other} ({})", ms(theirs)));
        match most {
            Some(most) => row.goal(format!("within {most}× of {other}"), ratio <= most),
            None => row,
        }
    }
}

impl Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { work, measured, beside, goals } = self;
        write!(formatter, "| {work} | {measured} | {} | {} |", beside.join("; "), goals.join("; "))
    }
}
