//! A report for people. `answer` and this file have the rows and wording that text and HTML share.

mod answer;
mod html;
mod text;

use std::{cmp::Reverse, collections::BTreeMap};

use pagegate_contract::Refusal;

use crate::{Gap, Group, Report, Timing};

/// Shown where a figure does not exist. It is never shown as zero.
const NO_FIGURE: &str = "n/a";
const TERMS: &str = "In Open Design's terms";
const TERMS_CAPTION: &str =
    "For comparison with that gate. These count every attempt as a Run, and each version apart.";

/// A headline figure, which is never shown without its counts.
struct Share {
    label: &'static str,
    percent: String,
    counts: String,
}

struct OutcomeRow {
    label: &'static str,
    count: u64,
}

impl Report {
    /// Where every record went.
    fn accounting(&self) -> Vec<(&'static str, u64)> {
        let eligible = self.groups.iter().map(|group| group.eligible_observed).sum();
        let rows =
            [("Eligible", eligible), ("Skipped", self.skipped), ("Unobserved", self.unobserved)];
        let left_out = [
            ("With no time", self.untimed),
            ("Repeated records", self.duplicates),
            ("Malformed lines", self.malformed),
        ];
        rows.into_iter().chain(left_out.into_iter().filter(|(_, count)| *count > 0)).collect()
    }

    fn gaps(&self) -> Vec<(&'static str, u64)> {
        let label = |gap| match gap {
            Gap::NoGateResult => "The gate did not run",
            Gap::UnknownSchema => "Unknown schema",
            Gap::UnknownStatus => "No known terminal status",
            Gap::IncompleteSummary => "Partial or unknown summary",
        };
        most_first(&self.unobserved_reasons.iter().map(|(gap, n)| (label(*gap), *n)).collect())
    }
}

impl Group {
    fn title(&self) -> String {
        match &self.gate_version {
            Some(version) => format!("pagegate {version}"),
            None => "No gate version".to_owned(),
        }
    }

    fn subtitle(&self) -> String {
        format!("{}, summary version {}", self.repair_engine, self.summary_version)
    }

    fn shares(&self) -> [Share; 2] {
        let share = |label, whole, of: &str| Share {
            label,
            percent: percent(self.recovered, whole),
            counts: format!("{} of {} {of} recovered", number(self.recovered), number(whole)),
        };
        [
            share("Coverage", self.initially_broken, "broken pages"),
            share("Contribution", self.eligible_observed, "eligible Runs"),
        ]
    }

    /// The rows add up to the eligible Runs. The rare ones appear only when they happened.
    fn outcomes(&self) -> Vec<OutcomeRow> {
        let usual = [
            ("Passed at once", self.clean),
            ("Recovered", self.recovered),
            ("Blocked", self.blocked),
            ("Incomplete check", self.incomplete),
        ];
        let rare = [
            ("Delivered broken", self.warned),
            ("Allowed, no recovery", self.unproven),
            ("Repaired, case end unknown", self.case_unknown),
        ];
        let rows = usual.into_iter().chain(rare.into_iter().filter(|(_, count)| *count > 0));
        rows.map(|(label, count)| OutcomeRow { label, count }).collect()
    }

    /// Open Design's names for these mislead: it calls a cut-off page an ambiguous diagnostic.
    fn refusals_in_words(&self) -> Vec<(&'static str, u64)> {
        let words = |name: &str| match name.parse() {
            Ok(Refusal::UnsupportedSyntaxError) => "The code has no one right repair",
            Ok(Refusal::AmbiguousDiagnostic) => "The page is cut off, missing or not whole",
            Ok(Refusal::MultipleFiles) => "Several files are broken",
            Ok(Refusal::FileUnreadable) => "A file cannot be read",
            Ok(Refusal::PathOutsideProject) => "A file is outside the project",
            Err(_) => "Unknown",
        };
        most_first(&self.refusals).into_iter().map(|(name, count)| (words(name), count)).collect()
    }

    fn retries(&self) -> Option<String> {
        let cases = count(self.saved_by_retry, "blocked case was", "blocked cases were");
        (self.saved_by_retry > 0).then(|| format!("Beside these, {cases} saved by a retry."))
    }

    /// Those that some Run has.
    fn timings(&self) -> Vec<(&'static str, Timing)> {
        let all = [
            ("Check of a clean page", self.clean_checker_ms),
            ("Recovery, first check to end", self.recovered_window_ms),
            ("Block, first check to end", self.blocked_window_ms),
        ];
        all.into_iter().filter(|(_, timing)| timing.n > 0).collect()
    }
}

fn most_first(counts: &BTreeMap<&'static str, u64>) -> Vec<(&'static str, u64)> {
    let mut rows: Vec<_> = counts.iter().map(|(name, count)| (*name, *count)).collect();
    rows.sort_by_key(|(_, count)| Reverse(*count));
    rows
}

/// Rounded down, so that only all of them is 100%. Only none of them is 0%.
fn percent(part: u64, whole: u64) -> String {
    match (part * 1000).checked_div(whole) {
        None => NO_FIGURE.to_owned(),
        Some(0) if part > 0 => "<0.1%".to_owned(),
        Some(tenths) => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

/// `1,234,567`.
fn number(value: u64) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// `1 task`, `2 tasks`.
pub(crate) fn count(value: u64, one: &str, many: &str) -> String {
    format!("{} {}", number(value), if value == 1 { one } else { many })
}

fn milliseconds(value: Option<f64>) -> String {
    match value {
        None => NO_FIGURE.to_owned(),
        Some(value @ ..1.0) => format!("{value:.3} ms"),
        Some(value @ ..100.0) => format!("{value:.2} ms"),
        Some(value) => format!("{} ms", number(value.round() as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_all_or_none() {
        assert_eq!(percent(99_999, 100_000), "99.9%");
        assert_eq!(percent(1, 100_000), "<0.1%");
        assert_eq!(percent(0, 7), "0.0%");
        assert_eq!(percent(0, 0), "n/a");
    }

    #[test]
    fn thousands_are_separated() {
        assert_eq!([0, 999, 1_000, 12_003_040].map(number), ["0", "999", "1,000", "12,003,040"]);
    }
}
