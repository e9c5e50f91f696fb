//! Counts and times the work on one delivery. Every time is a reading of the host's clock.

use std::ops::Range;
use std::time::Duration;

use pagegate_contract::{
    CheckStatus, DiagnosticCode, Metrics, MetricsSchema, RepairMode, RepairRule, Timings,
};

#[derive(Debug, Default, Clone)]
pub(crate) struct Ledger {
    checks: Vec<CheckEntry>,
    /// Each proposal's time, and its rule if it was staged.
    proposals: Vec<(Duration, Option<RepairRule>)>,
    commit: Duration,
    /// The codes of the faults that have been patched.
    pub(crate) patched: Vec<DiagnosticCode>,
}

#[derive(Debug, Clone)]
struct CheckEntry {
    time: Range<Duration>,
    status: CheckStatus,
    diagnostics: usize,
}

impl Ledger {
    pub(crate) fn check(&mut self, time: Range<Duration>, status: CheckStatus, diagnostics: usize) {
        self.checks.push(CheckEntry { time, status, diagnostics });
    }

    /// A browser's verdict is the last part of the latest check.
    pub(crate) fn visit(&mut self, length: Duration, status: CheckStatus, diagnostics: usize) {
        if let Some(CheckEntry { time, .. }) = self.checks.pop() {
            self.check(time.start..time.end + length, status, diagnostics);
        }
    }

    pub(crate) fn proposal(&mut self, time: Range<Duration>, staged: Option<RepairRule>) {
        self.proposals.push((length(&time), staged));
    }

    pub(crate) fn commit(&mut self, time: Range<Duration>) {
        self.commit = length(&time);
    }

    pub(crate) fn initial_status(&self) -> Option<CheckStatus> {
        self.checks.first().map(|check| check.status)
    }

    pub(crate) fn staged_patch_count(&self) -> u32 {
        self.staged().count() as u32
    }

    fn staged(&self) -> impl Iterator<Item = (Duration, RepairRule)> {
        self.proposals.iter().filter_map(|&(time, rule)| Some((time, rule?)))
    }

    /// `terminal` is when the delivery was decided; there is none if the page was only checked.
    pub(crate) fn metrics(&self, terminal: Option<Duration>) -> Metrics {
        let diagnostics = |check: Option<&CheckEntry>| check.map_or(0, |it| it.diagnostics as u32);
        let mut rules = Vec::new();
        for (_, rule) in self.staged() {
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
        Metrics {
            schema: MetricsSchema::V1,
            check_count: self.checks.len() as u32,
            repairable_check_count: self.checks_with(CheckStatus::Repairable).count() as u32,
            initial_diagnostic_count: diagnostics(self.checks.first()),
            latest_diagnostic_count: diagnostics(self.checks.last()),
            safe_fix_proposal_count: self.proposals.len() as u32,
            repair_executor: Some(RepairMode::HostSafeFixer),
            applied_repair_rules: rules,
            fault_codes: None,
            timings: self.timings(terminal),
        }
    }

    fn checks_with(&self, status: CheckStatus) -> impl Iterator<Item = &CheckEntry> {
        self.checks.iter().filter(move |check| check.status == status)
    }

    fn timings(&self, terminal: Option<Duration>) -> Timings {
        let start_of = |status| self.checks_with(status).next().map(|check| check.time.start);
        let since_first_failure =
            |end: Option<Duration>| Some(length(&(start_of(CheckStatus::Repairable)?..end?)));
        let repair = total(self.staged().map(|(time, _)| time)).map(|time| time + self.commit);
        Timings {
            checker_duration_ms: ms(total(self.checks.iter().map(|check| length(&check.time)))),
            safe_fix_proposal_duration_ms: ms(total(self.proposals.iter().map(|it| it.0))),
            repair_duration_ms: ms(repair),
            repair_window_duration_ms: ms(since_first_failure(start_of(CheckStatus::Pass))),
            repair_to_terminal_duration_ms: ms(since_first_failure(terminal)),
            repair_to_delivery_duration_ms: ms(since_first_failure(terminal)),
        }
    }
}

fn length(time: &Range<Duration>) -> Duration {
    time.end.saturating_sub(time.start)
}

/// `None`, and not zero, where there is nothing to add.
fn total(times: impl Iterator<Item = Duration>) -> Option<Duration> {
    times.reduce(Duration::saturating_add)
}

fn ms(time: Option<Duration>) -> Option<f64> {
    time.map(|time| time.as_nanos() as f64 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn during(start: u64, end: u64) -> Range<Duration> {
        Duration::from_millis(start)..Duration::from_millis(end)
    }

    fn one_patch_staged() -> Ledger {
        let mut ledger = Ledger::default();
        ledger.check(during(100, 101), CheckStatus::Repairable, 2);
        ledger.proposal(during(110, 112), Some(RepairRule::NormalizeMismatchedStringQuote));
        ledger.check(during(120, 124), CheckStatus::Repairable, 1);
        ledger
    }

    #[test]
    fn each_timing_of_a_recovery_has_its_scope() {
        let mut ledger = one_patch_staged();
        ledger.proposal(during(130, 138), Some(RepairRule::NormalizeMismatchedStringQuote));
        ledger.check(during(140, 156), CheckStatus::Pass, 0);
        ledger.commit(during(160, 192));
        let expected = Timings {
            checker_duration_ms: Some(1.0 + 4.0 + 16.0),
            safe_fix_proposal_duration_ms: Some(2.0 + 8.0),
            repair_duration_ms: Some(2.0 + 8.0 + 32.0),
            repair_window_duration_ms: Some(40.0),
            repair_to_terminal_duration_ms: Some(100.0),
            repair_to_delivery_duration_ms: Some(100.0),
        };
        assert_eq!(ledger.metrics(Some(Duration::from_millis(200))).timings, expected);
    }

    #[test]
    fn a_refusal_is_proposal_time_but_not_repair_time() {
        let mut ledger = one_patch_staged();
        ledger.proposal(during(130, 138), None);
        let timings = ledger.metrics(Some(Duration::from_millis(150))).timings;
        assert_eq!(timings.safe_fix_proposal_duration_ms, Some(10.0));
        assert_eq!(timings.repair_duration_ms, Some(2.0));
        assert_eq!(timings.repair_window_duration_ms, None);
        assert_eq!(timings.repair_to_terminal_duration_ms, Some(50.0));
    }

    #[test]
    fn a_clean_page_has_only_checker_time() {
        let mut ledger = Ledger::default();
        ledger.check(during(5, 8), CheckStatus::Pass, 0);
        let expected = Timings { checker_duration_ms: Some(3.0), ..Timings::default() };
        assert_eq!(ledger.metrics(Some(Duration::from_millis(9))).timings, expected);
    }
}
