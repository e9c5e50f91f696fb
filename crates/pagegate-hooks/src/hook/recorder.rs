//! Gives each state of a page one record, and links those of one turn as one case.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use pagegate_contract::{Attribution, CaseId, record::Record};
use pagegate_gate::{Report, new_id};

use crate::work::Entry;

pub(super) struct Recorder<'a> {
    attribution: &'a Attribution,
    /// For each page, the hash and the case of its last record.
    latest: HashMap<PathBuf, (String, CaseId)>,
    /// The pages of one event are one attempt at a case that the user named.
    attempt_id: Option<String>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(attribution: &'a Attribution, journal: Vec<Entry>) -> Self {
        let latest = journal.into_iter().filter_map(|entry| match entry {
            Entry::Recorded { page, hash, case_id } => Some((page, (hash, case_id))),
            _ => None,
        });
        Self {
            attribution,
            latest: latest.collect(),
            attempt_id: attribution.case_id.is_some().then(new_id),
        }
    }

    pub(super) fn is_new(&self, page: &Path, checked: &Report) -> bool {
        self.latest
            .get(page)
            .is_none_or(|(hash, _)| *hash != checked.validation.result.candidate_hash)
    }

    /// The record of a `fixed` page, and what the journal must keep of it.
    pub(super) fn record(&self, page: &Path, checked: &Report, fixed: &Report) -> (Record, Entry) {
        let known = self.attribution.case_id.as_ref().or(self.latest.get(page).map(|(_, id)| id));
        // Random, since an id made from the path would tell of it.
        let case_id =
            known.cloned().unwrap_or_else(|| new_id().try_into().expect("an id is short"));
        let attribution =
            Attribution { case_id: Some(case_id.clone()), ..self.attribution.clone() };
        let record =
            Record { attempt_id: self.attempt_id.clone(), ..fixed.record(new_id(), &attribution) };
        let on_disk = if fixed.repair().is_some() { fixed } else { checked };
        let hash = on_disk.validation.result.candidate_hash.clone();
        (record, Entry::Recorded { page: page.to_owned(), hash, case_id })
    }
}
