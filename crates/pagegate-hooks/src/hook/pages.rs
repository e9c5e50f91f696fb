//! Takes the files that an agent touched through the gate.

use std::{
    cell::LazyCell,
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use pagegate_contract::{CheckStatus, Diagnostic};
use pagegate_gate::{Candidate, Outcome, Report, with_real_folder};
use rayon::prelude::*;

use super::{Call, written};
use crate::{
    finding::{Finding, Findings, Standing, files_of, fingerprint},
    work::{Baseline, Entry, Session, Survey, is_page},
};

/// Above this, it pays to start threads and drop the clean pages first. Repairs go one at a time,
/// since pages may share a script.
const MANY_PAGES: usize = 8;

/// Whether the agent may still add to a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Writing {
    MayGoOn,
    Ended,
}

impl Call<'_> {
    /// Gates each touched page, and each page that loads a touched script.
    pub(super) fn gate_pages(
        &mut self,
        touched: &BTreeSet<PathBuf>,
        survey: &Survey,
        writing: Writing,
    ) -> Findings {
        let (mut pages, scripts): (BTreeSet<&Path>, _) =
            touched.iter().map(PathBuf::as_path).partition(|file| is_page(file));
        let loaders = self.loaders(&scripts, survey);
        pages.extend(loaders.iter().map(PathBuf::as_path));
        if pages.len() > MANY_PAGES && !self.hook.keeps_records {
            let needs_word = |page: &&Path| !self.gate.is_spotless(&self.candidate(page));
            pages = pages.into_par_iter().filter(needs_word).collect();
        }
        let mut recorded = self.hook.keeps_records.then(|| self.recorded());

        // Most pages are clean, and then the baseline is never read.
        let event = self.event;
        let baseline = LazyCell::new(|| Session::of(event).baseline());
        let mut findings = Findings::default();
        for page in pages {
            let candidate = self.candidate(page);
            let root = candidate.root().expect("the page is on disk");
            let is_inherited = |diagnostic: &Diagnostic, report: &Report| {
                let had = |it: &Baseline| it.had_fault(page, fingerprint(diagnostic, report));
                baseline.as_ref().is_some_and(had)
            };
            // Of a page that only loads a touched script, the rest is not the agent's affair,
            // unless that script has brought it in.
            let concerns_agent = |diagnostic: &Diagnostic, report: &Report| {
                touched.contains(page)
                    || files_of(diagnostic, root).any(|it| touched.contains(&it))
                    || (baseline.as_ref().is_some_and(|it| it.knows(page))
                        && !is_inherited(diagnostic, report))
            };

            let checked = self.gate.check(&candidate);
            let faults = checked.diagnostics();
            let is_others =
                !faults.is_empty() && !faults.iter().any(|it| concerns_agent(it, &checked));
            if is_others || matches!(checked.outcome(), Outcome::Skipped(_)) {
                continue;
            }
            // An attempt at repair can bring to light an old fault that no check has seen.
            let has_nothing_new = faults.iter().all(|it| is_inherited(it, &checked));
            let ends_early =
                faults.iter().any(|it| Standing::of(it, &checked) == Standing::EndsEarly);
            // A repair of a page that is still being written would spoil its next part.
            let is_unfinished = ends_early && writing == Writing::MayGoOn;
            let report = if is_unfinished {
                checked
            } else {
                self.decide(&candidate, checked, recorded.as_mut())
            };

            findings.repairs.extend(report.repair().map(|it| (root.to_owned(), it.clone())));
            let errors = report.diagnostics().iter().map(|it| {
                let is_old = has_nothing_new || is_inherited(it, &report);
                (it, if is_old { Standing::Inherited } else { Standing::of(it, &report) })
            });
            let warnings = report.warnings().iter().filter(|it| !is_inherited(it, &report));
            for (diagnostic, standing) in errors.chain(warnings.map(|it| (it, Standing::Warning))) {
                if concerns_agent(diagnostic, &report) {
                    findings.add(Finding {
                        root: root.to_owned(),
                        diagnostic: diagnostic.clone(),
                        standing,
                    });
                }
            }
        }
        findings
    }

    /// Repairs a checked page if it needs it. If records are kept, so is a decision that is new.
    fn decide(
        &mut self,
        candidate: &Candidate,
        checked: Report,
        recorded: Option<&mut HashSet<String>>,
    ) -> Report {
        let hash = |report: &Report| report.validation.result.candidate_hash.clone();
        let is_to_record = recorded.is_some_and(|recorded| recorded.insert(hash(&checked)));
        if !is_to_record && checked.validation.result.status != CheckStatus::Repairable {
            return checked;
        }
        let report = self.gate.fix(candidate);
        if is_to_record {
            let on_disk = if report.repair().is_some() { &report } else { &checked };
            self.note(&Entry::Recorded(hash(on_disk)));
            self.answer.decisions.push(report.validation.clone());
        }
        report
    }

    /// The hashes of the candidates that have a record.
    fn recorded(&self) -> HashSet<String> {
        let hash = |entry| if let Entry::Recorded(hash) = entry { Some(hash) } else { None };
        self.session.journal().into_iter().filter_map(hash).collect()
    }

    /// The pages that load or import one of `scripts`. A survey leaves out ignored files, so the pages beside
    /// each script and those that the agent wrote are tried too.
    pub(super) fn loaders(&self, scripts: &BTreeSet<&Path>, survey: &Survey) -> Vec<PathBuf> {
        if scripts.is_empty() {
            return Vec::new();
        }
        let folders: BTreeSet<_> = scripts.iter().filter_map(|script| script.parent()).collect();
        let beside = folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten());
        let mut others: Vec<_> = beside.flatten().map(|entry| entry.path()).collect();
        others.extend(written(&self.session.journal()).map(|(file, _)| file.clone()));
        let pages: BTreeSet<_> =
            survey.pages().chain(others.iter().map(PathBuf::as_path)).collect();
        let is_wanted =
            |page: &&Path| is_page(page) && page.is_file() && !(self.hook.is_excluded)(page);
        let pages: Vec<_> = pages.into_iter().filter(is_wanted).collect();
        let scripts: BTreeSet<_> = scripts.iter().filter_map(|it| it.canonicalize().ok()).collect();
        let names: HashSet<_> = scripts.iter().filter_map(|it| it.file_name()).collect();
        let needs_one = |page: &&Path| {
            let candidate = self.candidate(page);
            let root = candidate.root().expect("the page is on disk");
            self.gate.parts(&candidate).is_none_or(|parts| {
                let mut named =
                    parts.iter().filter(|it| it.file_name().is_some_and(|it| names.contains(it)));
                named.any(|part| scripts.contains(&with_real_folder(&root.join(part))))
            })
        };
        pages.into_par_iter().filter(needs_one).map(Path::to_owned).collect()
    }
}
