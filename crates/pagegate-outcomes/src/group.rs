//! Open Design's figures, which count Runs.
//!
//! A Run is eligible if its record has a known schema and check status, a terminal status and a
//! complete summary, and its entry is a web page. Any other is `skipped` or `unobserved`, and is in
//! no figure: missing evidence is not zero.

use std::collections::BTreeMap;

use pagegate_contract::{DiagnosticCode, RepairEngine, SUMMARY_VERSION};
use pagegate_core::DeliveryClass;
use serde::Serialize;

use crate::evidence::Observation;

/// The eligible Runs of one version.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    pub summary_version: u32,
    pub repair_engine: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate_version: Option<String>,
    /// `clean`, `incomplete` and `initially_broken` together.
    pub eligible_observed: u64,
    /// Passed at once.
    pub clean: u64,
    /// Had an incomplete first check.
    pub incomplete: u64,
    /// The five counts below together.
    pub initially_broken: u64,
    /// Had a patch committed, passed, were allowed and succeeded, as did their case if they have one.
    pub recovered: u64,
    /// Ended with the action `fail`.
    pub blocked: u64,
    /// Delivered broken, with a warning.
    pub warned: u64,
    /// Allowed, but nothing was committed, or the last check, the Run or its case did not succeed.
    pub unproven: u64,
    /// Repaired, in a case whose end no record gives.
    pub case_unknown: u64,
    /// Cases whose first Run, which is in this group, was blocked and whose last was delivered. It
    /// is no part of `recovered`.
    pub saved_by_retry: u64,
    /// `recovered` over `initially_broken`.
    pub coverage: Option<f64>,
    /// `recovered` over `eligible_observed`.
    pub contribution: Option<f64>,
    /// A name from a later version counts as `unknown`: to drop its Run would raise the coverage.
    pub reasons: BTreeMap<&'static str, u64>,
    pub refusals: BTreeMap<&'static str, u64>,
    /// For each rule, the recovered deliveries that used it.
    pub rule_hits: BTreeMap<&'static str, u64>,
    /// For each code, the initially broken Runs that had it.
    pub fault_codes: BTreeMap<&'static str, u64>,
    /// `checkerDurationMs` of the clean Runs. The three timings are never pooled.
    pub clean_checker_ms: Timing,
    /// `repairToTerminalDurationMs`, or its older name, of the recovered Runs.
    pub recovered_window_ms: Timing,
    /// The same of the blocked Runs.
    pub blocked_window_ms: Timing,
}

/// Percentiles by nearest rank, over the `n` Runs that have the timing.
#[derive(Debug, Default, Clone, Copy, PartialEq, Serialize)]
pub struct Timing {
    pub n: u64,
    pub p50: Option<f64>,
    pub p95: Option<f64>,
}

#[derive(Default)]
pub(crate) struct GroupBuilder {
    group: Group,
    clean_checker_ms: Vec<f64>,
    recovered_window_ms: Vec<f64>,
    blocked_window_ms: Vec<f64>,
}

/// 0.10.0 is newer than 0.9.0, and than 0.10.0-beta.
pub(crate) fn version_order(version: &str) -> (Vec<u64>, bool, String) {
    let release = version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    let numbers = release.split('.').map_while(|number| number.parse().ok()).collect();
    (numbers, !version.contains('-'), version.to_owned())
}

impl GroupBuilder {
    pub(crate) fn count(&mut self, observation: Observation) {
        let group = &mut self.group;
        let (count, timings) = match observation.outcome {
            DeliveryClass::Clean => (&mut group.clean, Some(&mut self.clean_checker_ms)),
            DeliveryClass::Recovered => (&mut group.recovered, Some(&mut self.recovered_window_ms)),
            DeliveryClass::Blocked => (&mut group.blocked, Some(&mut self.blocked_window_ms)),
            DeliveryClass::Warned => (&mut group.warned, None),
            DeliveryClass::Unproven => (&mut group.unproven, None),
            DeliveryClass::CaseUnknown => (&mut group.case_unknown, None),
            DeliveryClass::Incomplete => (&mut group.incomplete, None),
            DeliveryClass::Skipped => return,
        };
        *count += 1;
        if let Some(timings) = timings {
            timings.extend(observation.milliseconds());
        }
        count_each(&mut group.reasons, observation.reason.name());
        count_each(&mut group.refusals, observation.refusal.name());
        if observation.is_initially_broken() {
            count_each(
                &mut group.fault_codes,
                observation.codes.iter().map(DiagnosticCode::as_str),
            );
        }
        if observation.outcome == DeliveryClass::Recovered {
            count_each(&mut group.rule_hits, observation.rules.iter().map(Into::into));
        }
    }

    pub(crate) fn count_saved_by_retry(&mut self) {
        self.group.saved_by_retry += 1;
    }

    pub(crate) fn build(self, gate_version: Option<String>) -> Group {
        let Group { clean, incomplete, recovered, blocked, warned, unproven, .. } = self.group;
        let initially_broken = recovered + blocked + warned + unproven + self.group.case_unknown;
        let eligible_observed = clean + incomplete + initially_broken;
        let share_of = |whole| (whole > 0).then(|| recovered as f64 / whole as f64);
        Group {
            summary_version: SUMMARY_VERSION,
            repair_engine: RepairEngine::HostSafeFixer2.into(),
            gate_version,
            eligible_observed,
            initially_broken,
            coverage: share_of(initially_broken),
            contribution: share_of(eligible_observed),
            clean_checker_ms: Timing::of(self.clean_checker_ms),
            recovered_window_ms: Timing::of(self.recovered_window_ms),
            blocked_window_ms: Timing::of(self.blocked_window_ms),
            ..self.group
        }
    }
}

fn count_each(
    counts: &mut BTreeMap<&'static str, u64>,
    names: impl IntoIterator<Item = &'static str>,
) {
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
}

impl Timing {
    fn of(mut samples: Vec<f64>) -> Self {
        let n = samples.len();
        let mut percentile = |percent: usize| {
            let index = (n * percent).div_ceil(100).checked_sub(1)?;
            Some(*samples.select_nth_unstable_by(index, f64::total_cmp).1)
        };
        Self { n: n as u64, p50: percentile(50), p95: percentile(95) }
    }
}
