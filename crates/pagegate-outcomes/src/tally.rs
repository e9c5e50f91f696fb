//! Gathers records, and counts each Run once.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    num::{NonZeroU32, NonZeroU64},
};

use pagegate_contract::record::{CaseStatus, Record};
use pagegate_core::DeliveryClass;
use rayon::slice::ParallelSliceMut;
use serde::Deserialize;

use crate::{
    Breakdown, Gap, Query, Report,
    evidence::{Observation, examine},
    group::GroupBuilder,
    labels::LabelStore,
    read::StoredRecord,
    task::{End, Task},
};

/// The records read so far. Their order counts only among the Runs of a case that have the same
/// time, or none.
#[derive(Debug, Default)]
pub struct Tally {
    query: Query,
    runs: Vec<Run>,
    gate_versions: HashMap<Digest, String>,
    labels: LabelStore,
    next_place: u64,
    pub(crate) malformed: u64,
    pub(crate) has_replay: bool,
    pub(crate) has_acceptance: bool,
}

/// From 1973 to 9999. A smaller number is in seconds, or is no time at all.
const TIMES: std::ops::Range<f64> = 1e11..2.5e14;

/// Ids are held as digests, so that memory does not depend on their length.
pub(crate) type Digest = NonZeroU64;

/// The fields are in this order so that, of one Run's records, the least flattering sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    id: [Digest; 2],
    evidence: Result<Observation, Gap>,
    pub(crate) gate_version: Option<Digest>,
    case: Option<Digest>,
    case_end: CaseEnd,
    /// 0.1.0 and a later version export one Run, and only the later gives its time.
    is_untimed: bool,
    at: u64,
    pub(crate) labels: Option<Digest>,
    /// It need only differ within one case.
    pub(crate) attempt: Option<NonZeroU32>,
    /// Among all that was read.
    place: u64,
}

/// What is known of a case. Where its records differ, the first of these holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CaseEnd {
    NotSucceeded,
    Succeeded,
    Unknown,
}

impl Tally {
    pub fn new(query: Query) -> Self {
        Self { query, ..Self::default() }
    }

    /// Adds a record of this build. It is judged as if it had been stored and read back.
    pub fn add(&mut self, record: &Record) {
        let json = serde_json::to_string(record).expect("a record has no map keys to refuse");
        let stored = StoredRecord::deserialize(&mut serde_json::Deserializer::from_str(&json));
        if !stored.is_ok_and(|stored| self.add_stored(&stored)) {
            self.malformed += 1;
        }
    }

    /// `false` if `record` names no Run.
    pub(crate) fn add_stored(&mut self, record: &StoredRecord<'_>) -> bool {
        let Some(id) = record.run_id.id() else { return false };
        let examined = examine(record);
        let gate_version = examined.ok().and_then(|(_, version)| version).map(|version| {
            let key = digest(version);
            self.gate_versions.entry(key).or_insert_with(|| version.to_owned());
            key
        });
        let case_end = match record.case_status.known() {
            Some(CaseStatus::Succeeded) => CaseEnd::Succeeded,
            None if record.case_status.is_absent() => CaseEnd::Unknown,
            _ => CaseEnd::NotSucceeded,
        };
        // A status without an id is that of a case with only this Run.
        let id = [digest(&id), digest((1, &id))];
        let unnamed_case = (case_end != CaseEnd::Unknown).then_some(id[1]);
        let at = record.at.amount().filter(|at| TIMES.contains(at));
        self.runs.push(Run {
            id,
            evidence: examined.map(|(observation, _)| observation),
            gate_version,
            case: record.case_id.id().map(digest).or(unnamed_case),
            case_end,
            is_untimed: at.is_none(),
            at: at.unwrap_or_default() as u64,
            labels: record.labels.object().and_then(|it| self.labels.add(it, &self.query.labels)),
            attempt: record
                .attempt_id
                .id()
                .and_then(|it| NonZeroU32::new(digest(it).get() as u32 | 1)),
            place: self.next_place,
        });
        self.next_place += 1;
        true
    }

    /// Empty tallies for the next parts of the input, in their order, which threads then fill.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Self> + use<> {
        let (query, first) = (self.query.clone(), (self.next_place >> 32) + 1);
        (first..).map(move |part| Self { next_place: part << 32, ..Self::new(query.clone()) })
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.gate_versions.extend(other.gate_versions);
        self.labels.merge(other.labels);
        self.next_place = self.next_place.max(other.next_place);
        self.has_replay |= other.has_replay;
        self.has_acceptance |= other.has_acceptance;
    }

    /// The figures.
    pub fn report(mut self) -> Report {
        let Query { since, until, .. } = self.query;
        let mut report = Report {
            malformed: self.malformed,
            replay: self.has_replay,
            since,
            until,
            ..Report::default()
        };
        self.apply_case_ends();
        self.runs.par_sort_unstable();
        self.runs.dedup_by(|repeated, kept| {
            let is_repeated = repeated.id == kept.id;
            report.duplicates += u64::from(is_repeated && self.query.covers(kept.at()));
            is_repeated
        });

        let mut groups: BTreeMap<_, GroupBuilder> = BTreeMap::new();
        report.untimed = self.runs.iter().filter(|run| run.is_untimed).count() as u64;
        for run in self.runs.iter().filter(|run| self.query.covers(run.at())) {
            report.runs += 1;
            match run.evidence {
                Err(gap) => report.count_unobserved(gap),
                Ok(Observation { outcome: DeliveryClass::Skipped, .. }) => report.skipped += 1,
                Ok(observation) => groups.entry(run.gate_version).or_default().count(observation),
            }
        }

        self.runs.par_sort_unstable_by_key(|run| (run.case, run.at, run.place));
        for task in self.tasks().filter(|task| task.end == End::SavedByRetry) {
            groups.entry(task.first.gate_version).or_default().count_saved_by_retry();
        }
        report.breakdown =
            Breakdown::of(|| self.tasks(), &self.query, &self.labels, &self.gate_versions);
        let version_of = |key: Option<Digest>| key.map(|key| self.gate_versions[&key].clone());
        report.groups = groups.into_iter().map(|(key, it)| it.build(version_of(key))).collect();
        report.finish(self.has_acceptance, &self.query)
    }

    /// Those that began in the window, each with all its Runs: a retry is no task of its own
    /// because the first attempt came just before.
    fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        let cases = self.runs.chunk_by(|a, b| a.case.is_some() && a.case == b.case);
        cases.filter_map(Task::of).filter(|task| self.query.covers(task.first.at()))
    }

    /// Takes back each recovery whose case is not known to have succeeded. Any record of a case
    /// can tell, a repeated or an unobserved one too.
    fn apply_case_ends(&mut self) {
        self.runs.par_sort_unstable_by_key(|run| (run.case, run.case_end));
        let cases = self.runs.chunk_by_mut(|a, b| a.case == b.case);
        for runs in cases.filter(|runs| runs[0].case.is_some()) {
            let instead = match runs[0].case_end {
                CaseEnd::Succeeded => continue,
                CaseEnd::NotSucceeded => DeliveryClass::Unproven,
                CaseEnd::Unknown => DeliveryClass::CaseUnknown,
            };
            let observations = runs.iter_mut().filter_map(|run| run.evidence.as_mut().ok());
            for observation in observations.filter(|it| it.outcome == DeliveryClass::Recovered) {
                observation.outcome = instead;
            }
        }
    }
}

impl Run {
    pub(crate) fn at(&self) -> Option<u64> {
        (!self.is_untimed).then_some(self.at)
    }

    /// `None` unless the gate judged a page.
    pub(crate) fn observation(&self) -> Option<Observation> {
        self.evidence.ok().filter(|it| it.outcome != DeliveryClass::Skipped)
    }
}

pub(crate) fn digest(value: impl Hash) -> Digest {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(value);
    Digest::new(hash).unwrap_or(Digest::MAX)
}
