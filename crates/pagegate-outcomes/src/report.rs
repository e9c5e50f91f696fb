//! A whole report, and what its reader must know.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;

use crate::breakdown::MOST_VALUES;
use crate::group::version_order;
use crate::render::count;
use crate::{Breakdown, Gap, Group, Query};

/// How often the gate helped. Serialized, it is the output of `pagegate report --format json`.
#[derive(Debug, Default, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    pub breakdown: Breakdown,
    /// One for each comparable version, the newest first. They are never added up.
    pub groups: Vec<Group>,
    pub unobserved: u64,
    pub skipped: u64,
    pub unobserved_reasons: BTreeMap<Gap, u64>,
    /// Distinct Runs: eligible, unobserved and skipped together.
    pub runs: u64,
    /// Runs whose record has no time. In a window they are in no other figure.
    pub untimed: u64,
    /// The window that was asked for, in milliseconds since the Unix epoch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<u64>,
    /// Further records of a Run that is already counted.
    pub duplicates: u64,
    /// Lines that are no record.
    pub malformed: u64,
    /// Whether any source was a receipt of replayed fixtures.
    pub replay: bool,
    /// What a reader must know before trusting the figures.
    pub notes: Vec<String>,
}

impl Report {
    pub(crate) fn count_unobserved(&mut self, gap: Gap) {
        self.unobserved += 1;
        *self.unobserved_reasons.entry(gap).or_default() += 1;
    }

    pub(crate) fn finish(mut self, has_acceptance: bool, query: &Query) -> Self {
        self.groups.sort_by_cached_key(|it| Reverse(it.gate_version.as_deref().map(version_order)));
        let case_unknown: u64 = self.groups.iter().map(|group| group.case_unknown).sum();
        let notes = [
            (
                self.replay,
                "This report includes replayed fixtures and is not production evidence: a fixed \
                 regression set says nothing about coverage or latency in real use.",
            ),
            (
                has_acceptance && !self.replay,
                "This report includes an acceptance run and is not production evidence: that \
                 shows integration, not repair coverage.",
            ),
            (self.malformed > 0, "Malformed lines were left out, and any of them may be a block."),
            (
                case_unknown > 0,
                "Some repaired pages belong to a case with no caseStatus. They count as recovered \
                 only once a record says that the case succeeded.",
            ),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies);
        self.notes = notes.map(|(_, note)| note.to_owned()).collect();
        self.notes.extend(self.notes_on(query));
        self
    }

    fn notes_on(&self, query: &Query) -> Vec<String> {
        let Breakdown { labels, crowded_labels, with_mixed_labels, trend, .. } = &self.breakdown;
        let mut notes = Vec::new();
        let untimed = count(self.untimed, "record has", "records have");
        if self.untimed > 0 && query.is_limited() {
            notes.push(format!("{untimed} no time, and so cannot be in this window. Leave out --since and --until to see all."));
        } else if self.untimed > 0 && (trend.is_some() || query.unit.is_some()) {
            notes.push(format!("{untimed} no time, and so no day or week in the trend."));
        }
        if *with_mixed_labels > 0 {
            notes.push(format!(
                "{} Runs with different labels. A task counts under those of its first Run, so give separate tries, as by several models, a case id each.",
                count(*with_mixed_labels, "task has", "tasks have")
            ));
        }
        let absent = query.labels.iter().filter(|name| !labels.contains_key(*name));
        notes.extend(absent.map(|name| format!("No task has the label {name:?}. A record gets its labels from --label, --label-field or the option `labels`.")));
        notes.extend(crowded_labels.iter().map(|name| {
            format!("The label {name:?} has more than {MOST_VALUES} values. Name it with --by to see them.")
        }));
        notes
    }
}
