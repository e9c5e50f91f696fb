//! Gathers records, and counts each Run once.

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    num::NonZeroU64,
};

use pagegate_contract::record::{CaseStatus, Record};
use rayon::slice::ParallelSliceMut;
use serde::Deserialize;

use crate::{
    Gap, Report,
    delivery::DeliveryClass,
    evidence::{Observation, examine},
    read::StoredRecord,
    report::GroupBuilder,
};

/// The records read so far. The report does not depend on their order.
#[derive(Debug, Default)]
pub struct Tally {
    runs: Vec<Run>,
    gate_versions: HashMap<Digest, String>,
    pub(crate) malformed: u64,
    pub(crate) has_replay: bool,
    pub(crate) has_acceptance: bool,
}

/// Ids are held as digests, so that memory does not depend on their length.
type Digest = NonZeroU64;

/// The fields are in this order so that, of one Run's records, the least flattering sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    id: [Digest; 2],
    evidence: Result<Observation, Gap>,
    gate_version: Option<Digest>,
    case: Option<Digest>,
    case_end: CaseEnd,
}

/// What is known of a case. Where its records differ, the first of these holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CaseEnd {
    NotSucceeded,
    Succeeded,
    Unknown,
}

impl Tally {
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
            let key = digest(0, version);
            self.gate_versions.entry(key).or_insert_with(|| version.to_owned());
            key
        });
        let case_end = match record.case_status.known() {
            Some(CaseStatus::Succeeded) => CaseEnd::Succeeded,
            None if record.case_status.is_absent() => CaseEnd::Unknown,
            _ => CaseEnd::NotSucceeded,
        };
        // A status without an id is that of a case with only this Run.
        let unnamed_case = || (case_end != CaseEnd::Unknown).then(|| digest(1, &id));
        self.runs.push(Run {
            id: [digest(0, &id), digest(1, &id)],
            evidence: examined.map(|(observation, _)| observation),
            gate_version,
            case: record.case_id.id().map(|case| digest(0, &case)).or_else(unnamed_case),
            case_end,
        });
        true
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.runs.extend(other.runs);
        self.gate_versions.extend(other.gate_versions);
        self.has_replay |= other.has_replay;
        self.has_acceptance |= other.has_acceptance;
    }

    /// The figures.
    pub fn report(mut self) -> Report {
        self.apply_case_ends();
        let read = self.runs.len();
        self.runs.par_sort_unstable();
        self.runs.dedup_by_key(|run| run.id);

        let mut report = Report {
            runs: self.runs.len() as u64,
            duplicates: (read - self.runs.len()) as u64,
            malformed: self.malformed,
            replay: self.has_replay,
            ..Report::default()
        };
        let mut groups: BTreeMap<_, GroupBuilder> = BTreeMap::new();
        for run in &self.runs {
            match run.evidence {
                Err(gap) => report.count_unobserved(gap),
                Ok(Observation { outcome: DeliveryClass::Skipped, .. }) => report.skipped += 1,
                Ok(observation) => groups.entry(run.gate_version).or_default().count(observation),
            }
        }
        let version_of = |key: Option<Digest>| key.map(|key| self.gate_versions[&key].clone());
        report.groups = groups.into_iter().map(|(key, it)| it.build(version_of(key))).collect();
        report.finish(self.has_acceptance)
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

fn digest(seed: u8, text: &str) -> Digest {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, text));
    Digest::new(hash).unwrap_or(Digest::MAX)
}
