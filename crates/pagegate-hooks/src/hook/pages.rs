//! Takes the files that an agent touched through the gate.

use std::{
    cell::LazyCell,
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use pagegate_contract::{CheckStatus, Diagnostic, DiagnosticCode, Level};
use pagegate_gate::{Candidate, Gate, OnBroken, Outcome, Outline, Report, with_real_folder};
use rayon::prelude::*;

use super::{Hook, Policy, recorder::Recorder, written};
use crate::{
    finding::{Finding, Findings, Standing, files_of, fingerprint},
    work::{Baseline, Session, is_page},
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

/// When a page is loaded in a browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum InBrowser {
    Never,
    Later,
    Now,
}

impl Hook<'_> {
    /// Gates each touched page, and each page that loads a touched script.
    pub(super) fn gate_pages(
        &mut self,
        policy: Policy<'_>,
        touched: &BTreeSet<PathBuf>,
        writing: impl Fn(&Path) -> Writing + Sync,
    ) -> Findings {
        let (mut pages, scripts): (BTreeSet<&Path>, _) =
            touched.iter().map(PathBuf::as_path).partition(|file| is_page(file));
        // Without records, there is nothing to say of a spotless page.
        let gate_of =
            |page: &Path| Some(self.gate_with(policy, (policy.settings_for)(page)?, writing(page)));
        if pages.len() > MANY_PAGES && policy.attribution.is_none() {
            let needs_word = |page: &&Path| {
                gate_of(page).is_some_and(|gate| !gate.is_spotless(&self.candidate(page)))
            };
            pages = pages.into_par_iter().filter(needs_word).collect();
        }
        let loaders =
            self.loaders(&scripts, gate_of, |it| policy.attribution.is_some() || !it.is_spotless());
        pages.extend(loaders.iter().map(PathBuf::as_path));
        let attribution = policy.attribution.filter(|_| !pages.is_empty());
        let recorder = attribution.map(|it| Recorder::new(it, self.session.journal()));

        // Most pages are clean, and then the baseline is never read.
        let event = self.event;
        let baseline = LazyCell::new(|| Session::of(event).baseline());
        let mut findings = Findings::default();
        for page in pages {
            let Some(settings) = (policy.settings_for)(page) else { continue };
            let is_waived = settings.on_broken == OnBroken::Warn;
            let browser = match (settings.level, writing(page)) {
                (Level::Browser, Writing::Ended) => InBrowser::Now,
                (Level::Browser, Writing::MayGoOn) => InBrowser::Later,
                _ => InBrowser::Never,
            };
            let static_gate = self.gate_with(policy, settings.clone(), Writing::MayGoOn);
            let gate = self.gate_with(policy, settings, writing(page));
            let twin = self.session.twin(page);
            let candidate = self.candidate(page);
            let root = candidate.root().expect("the page is on disk");
            let is_inherited = |diagnostic: &Diagnostic, report: &Report| {
                let fault = fingerprint(diagnostic, report);
                let had = |it: &Baseline| {
                    it.had_fault(page, fault)
                        || twin.as_ref().is_some_and(|twin| it.had_fault(twin, fault))
                };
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

            let checked = static_gate.check(&candidate);
            let faults = checked.diagnostics();
            let is_others =
                !faults.is_empty() && !faults.iter().any(|it| concerns_agent(it, &checked));
            if is_others || matches!(checked.outcome(), Outcome::Skipped(_)) {
                continue;
            }
            let has_nothing_new = faults.iter().all(|it| is_inherited(it, &checked));
            let stands = |it: &Diagnostic, standing| {
                writing(page) == Writing::MayGoOn && Standing::of(it, &checked) == standing
            };
            // A repair of a page that is still being written would spoil its next part.
            let is_unfinished = faults.iter().any(|it| stands(it, Standing::EndsEarly));
            let awaits_file = faults.iter().any(|it| stands(it, Standing::AwaitsFile));
            findings.is_unfinished |= (is_unfinished || awaits_file) && !has_nothing_new;
            let report = if is_unfinished || awaits_file {
                checked
            } else {
                self.decide(&gate, browser, page, &candidate, checked, recorder.as_ref())
            };

            let report = Arc::new(report);
            findings.repairs.extend(report.repair().map(|it| (root.to_owned(), it.clone())));
            let errors = report.diagnostics().iter().map(|it| {
                let is_of_browser = it.code.parse().is_ok_and(DiagnosticCode::is_of_browser);
                let is_old = (has_nothing_new && !is_of_browser) || is_inherited(it, &report);
                (it, if is_old { Standing::Inherited } else { Standing::of(it, &report) })
            });
            let warnings = report.warnings().iter().filter(|it| !is_inherited(it, &report));
            for (diagnostic, standing) in errors.chain(warnings.map(|it| (it, Standing::Warning))) {
                let is_early = writing(page) == Writing::MayGoOn
                    && Standing::of(diagnostic, &report) == Standing::AwaitsFile;
                if concerns_agent(diagnostic, &report) && !is_early {
                    findings.add(Finding {
                        root: root.to_owned(),
                        diagnostic: diagnostic.clone(),
                        report: report.clone(),
                        standing,
                        is_excused: is_waived || is_unfinished,
                    });
                }
            }
        }
        findings
    }

    /// Repairs a checked page if it needs it, and runs it if that is due. If records are kept, so
    /// is a decision that is new.
    fn decide(
        &mut self,
        gate: &Gate,
        browser: InBrowser,
        page: &Path,
        candidate: &Candidate,
        checked: Report,
        recorder: Option<&Recorder<'_>>,
    ) -> Report {
        let recorder = recorder.filter(|recorder| recorder.is_new(page, &checked, browser));
        let is_broken = checked.validation.result.status == CheckStatus::Repairable;
        if recorder.is_none() && !is_broken && browser != InBrowser::Now {
            return checked;
        }
        let report = gate.fix(candidate);
        if let Some(recorder) = recorder {
            let (record, entry) = recorder.record(page, &checked, &report, browser);
            self.note(&entry);
            self.answer.records.push(record);
        }
        report
    }

    /// The pages that load or import one of `scripts`, and that pass `keep`. A survey leaves out
    /// ignored files, so the pages beside each script and those that the agent wrote are tried too.
    pub(super) fn loaders(
        &self,
        scripts: &BTreeSet<&Path>,
        gate_of: impl Fn(&Path) -> Option<Gate> + Sync,
        keep: impl Fn(Outline<'_>) -> bool + Sync,
    ) -> Vec<PathBuf> {
        if scripts.is_empty() {
            return Vec::new();
        }
        let folders: BTreeSet<_> = scripts.iter().filter_map(|script| script.parent()).collect();
        let beside = folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten());
        let mut others: Vec<_> = beside.flatten().map(|entry| entry.path()).collect();
        others.extend(written(&self.session.journal()).map(|(file, _)| file.clone()));
        let pages: BTreeSet<_> =
            self.survey().pages().chain(others.iter().map(PathBuf::as_path)).collect();
        let pages: Vec<_> = pages.into_iter().filter(|it| is_page(it) && it.is_file()).collect();
        let scripts: BTreeSet<_> =
            scripts.iter().filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let names: HashSet<_> = scripts.iter().filter_map(|it| it.file_name()).collect();
        let needs_one = |page: &&Path| {
            let candidate = self.candidate(page);
            let root = candidate.root().expect("the page is on disk");
            let is_one = |part: &Path| {
                part.file_name().is_some_and(|it| names.contains(it))
                    && scripts.contains(&with_real_folder(&root.join(part)))
            };
            gate_of(page).is_some_and(|gate| {
                gate.outline(&candidate, |it| it.may_have(is_one) && keep(it)).unwrap_or(true)
            })
        };
        pages.into_par_iter().filter(needs_one).map(Path::to_owned).collect()
    }
}
