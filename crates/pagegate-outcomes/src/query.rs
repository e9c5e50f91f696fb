//! What a report is asked.

use serde::Serialize;

const DAY: u64 = 24 * 60 * 60 * 1000;

/// Times are milliseconds since the Unix epoch.
#[derive(Debug, Default, Clone)]
pub struct Query {
    /// Only what ended at or after this.
    pub since: Option<u64>,
    /// Only what ended before this.
    pub until: Option<u64>,
    /// The trend's periods. Without it, days for up to a month, and else weeks.
    pub unit: Option<Unit>,
    /// The labels to split by. With none, each label that has few enough values.
    pub labels: Vec<String>,
}

/// In UTC. A week starts on Monday.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Day,
    Week,
}

impl Query {
    pub(crate) fn is_limited(&self) -> bool {
        self.since.or(self.until).is_some()
    }

    /// What has no time cannot be shown to lie in a window.
    pub(crate) fn covers(&self, at: Option<u64>) -> bool {
        at.map_or(!self.is_limited(), |at| {
            self.since.is_none_or(|since| at >= since) && self.until.is_none_or(|until| at < until)
        })
    }
}

impl Unit {
    /// The first day of the period that has `day`. The epoch was a Thursday.
    pub(crate) fn start_of(self, day: u64) -> u64 {
        if self == Self::Week { day.saturating_sub((day + 3) % 7) } else { day }
    }
}

/// Counted from the epoch.
pub(crate) fn day_of(at: u64) -> u64 {
    at / DAY
}

/// Such as `2027-01-31`.
pub(crate) fn date_of(day: u64) -> String {
    time_of(day * DAY, "%F")
}

pub(crate) fn time_of(at: u64, format: &str) -> String {
    let time = at.try_into().ok().and_then(|at| jiff::Timestamp::from_millisecond(at).ok());
    time.unwrap_or(jiff::Timestamp::MAX).strftime(format).to_string()
}
