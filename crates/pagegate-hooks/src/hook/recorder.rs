//! Gives each state of a page one record, and links those of one turn as one case.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use pagegate_contract::{Attribution, CaseId, CheckStatus, record::Record};
use pagegate_gate::{Report, new_id};

use super::pages::InBrowser;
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

    /// A page that has yet to be run gets no record for passing the static checks.
    pub(super) fn is_new(&self, page: &Path, checked: &Report, browser: InBrowser) -> bool {
        let is_open = browser == InBrowser::Later && checked.outcome().is_sound();
        !is_open
            && self.latest.get(page).is_none_or(|(hash, _)| *hash != state_of(checked, browser))
    }

    /// The record of a `fixed` page, and what the journal must keep of it.
    pub(super) fn record(
        &self,
        page: &Path,
        checked: &Report,
        fixed: &Report,
        browser: InBrowser,
    ) -> (Record, Entry) {
        let known = self.attribution.case_id.as_ref().or(self.latest.get(page).map(|(_, id)| id));
        // Random, since an id made from the path would tell of it.
        let case_id =
            known.cloned().unwrap_or_else(|| new_id().try_into().expect("an id is short"));
        let attribution =
            Attribution { case_id: Some(case_id.clone()), ..self.attribution.clone() };
        let record =
            Record { attempt_id: self.attempt_id.clone(), ..fixed.record(new_id(), &attribution) };
        let on_disk = if fixed.repair().is_some() { fixed } else { checked };
        let hash = state_of(on_disk, browser);
        (record, Entry::Recorded { page: page.to_owned(), hash, case_id })
    }
}

/// The browser's verdict on the same bytes is a new one.
fn state_of(report: &Report, browser: InBrowser) -> String {
    let result = &report.validation.result;
    let is_run = browser == InBrowser::Now && result.status == CheckStatus::Pass;
    format!("{}{}", result.candidate_hash, if is_run { " run" } else { "" })
}
