//! What the hook does at each event.

use std::{
    cell::LazyCell,
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use pagegate_contract::CheckStatus;
use pagegate_gate::{Candidate, Gate, OnBroken, Report, Settings};

use crate::{
    Event,
    finding::{Finding, Findings, Standing, files_of, fingerprint},
    message::{Writer, joined},
    protocol::{Kind, Reply, Stop},
    work::{Baseline, Entry, Session, Sighting, Survey, is_page, pages_loading},
};

/// The turns asked for in a row from an agent that never says that a stop is a repeated one.
const MAX_ASKED_TURNS: usize = 3;

/// Answers an agent's events.
pub struct Hook<'a> {
    pub settings: Settings,
    /// Whether the user has excluded the file at an absolute path.
    pub is_excluded: &'a (dyn Fn(&Path) -> bool + Sync),
    /// Whether to give [`Answer::decisions`].
    pub keeps_records: bool,
}

/// What came of an event.
#[derive(Debug, Default)]
pub struct Answer {
    /// For standard output, with exit code 0.
    pub json: Option<String>,
    /// The gate's decision on each state of a page that it had not decided on before.
    pub decisions: Vec<Report>,
    /// Why the session's state could not be kept. The reply holds all the same.
    pub state_error: Option<io::Error>,
}

/// One event in the making.
struct Call<'a> {
    hook: &'a Hook<'a>,
    event: &'a Event,
    gate: Gate,
    session: Session,
    answer: Answer,
}

impl Hook<'_> {
    /// Checks and repairs what `event` calls for.
    pub fn answer(&self, event: &Event) -> Answer {
        let (gate, session) = (Gate::new(self.settings.clone()), Session::of(event));
        let mut call = Call { hook: self, event, gate, session, answer: Answer::default() };
        let reply = match &event.kind {
            Kind::Begin { is_new_session } => call.begin(*is_new_session),
            Kind::Wrote { files, can_answer } => call.after_write(files, *can_answer),
            Kind::Stop(stop) => call.stop(*stop),
        };
        Answer { json: reply.to_json(event).map(|json| json.to_string()), ..call.answer }
    }
}

impl Call<'_> {
    /// What the user changed between two turns is not the agent's. But a prompt can also come in
    /// the middle of the work, or after an interruption, and then that work is still to be judged.
    fn begin(&mut self, is_new_session: bool) -> Reply {
        let journal = self.session.journal();
        if is_new_session || journal.is_empty() {
            self.restart(self.baseline(&journal), &Survey::of(&self.session.folders));
        }
        if !is_new_session {
            self.note(&Entry::Prompted);
        }
        Reply::Silence
    }

    fn after_write(&mut self, files: &[PathBuf], can_answer: bool) -> Reply {
        let written: BTreeSet<_> =
            files.iter().filter(|file| self.is_gated(file)).cloned().collect();
        if can_answer && let Some(pending) = self.take_pending() {
            return Reply::Context(pending);
        }
        if written.is_empty() {
            return Reply::Silence;
        }
        for file in &written {
            self.note(&Entry::Wrote { file: file.clone(), at: SystemTime::now() });
        }
        let has_script = written.iter().any(|file| !is_page(file));
        let survey = if has_script { Survey::of(&self.session.folders) } else { Survey::default() };
        let findings = self.gate_pages(&written, &survey, false);
        match (Writer { findings: &findings, folder: self.event.folder() }).after_write() {
            Some(text) if can_answer => return Reply::Context(text),
            Some(text) => self.note(&Entry::Pending(text)),
            None => {}
        }
        Reply::Silence
    }

    fn stop(&mut self, stop: Stop) -> Reply {
        let journal = self.session.journal();
        let baseline = self.baseline(&journal);
        let survey = Survey::of(&self.session.folders);
        let seen = survey.files.iter().filter(|file| baseline.is_touched(file)).map(|it| &it.path);
        let touched = seen.chain(written(&journal).map(|(file, _)| file));
        let touched = touched.filter(|file| self.is_gated(file)).cloned().collect();
        let findings = self.gate_pages(&touched, &survey, true);
        let writer = Writer { findings: &findings, folder: self.event.folder() };

        let asked = journal.iter().filter(|entry| **entry == Entry::AskedForTurn).count();
        let may_ask = stop == Stop::First
            && asked < MAX_ASKED_TURNS
            && self.hook.settings.on_broken == OnBroken::Fail;
        if may_ask && findings.faults.iter().any(Finding::is_held) {
            self.note(&Entry::AskedForTurn);
            self.note(&Entry::Delivered);
            return writer.another_turn();
        }
        // Repairs have changed files since the survey.
        let is_current = findings.repairs.is_empty();
        self.restart(
            baseline,
            &if is_current { survey } else { Survey::of(&self.session.folders) },
        );
        writer.notice()
    }

    /// Gates each touched page, and each page that loads a touched script.
    fn gate_pages(
        &mut self,
        touched: &BTreeSet<PathBuf>,
        survey: &Survey,
        is_stop: bool,
    ) -> Findings {
        let (mut pages, scripts): (BTreeSet<&Path>, _) =
            touched.iter().map(PathBuf::as_path).partition(|file| is_page(file));
        let loaders = self.loaders(&scripts, survey);
        pages.extend(loaders.iter().map(PathBuf::as_path));

        // Most pages are clean, and then the baseline is never read.
        let event = self.event;
        let baseline = LazyCell::new(|| Session::of(event).baseline());
        let mut findings = Findings::default();
        for page in pages {
            let candidate = self.candidate(page);
            let root = candidate.root().expect("the page is on disk");
            // Of a page that only loads a touched script, the rest is not the agent's affair.
            let concerns_agent = |diagnostic: &_| {
                touched.contains(page) || files_of(diagnostic, root).any(|it| touched.contains(&it))
            };
            let mut report = self.gate.check(&candidate);
            let diagnostics = report.diagnostics();
            if !diagnostics.is_empty() && !diagnostics.iter().any(concerns_agent) {
                continue;
            }
            // A repair of a page that is still being written would spoil its next part.
            if is_stop
                || !diagnostics.iter().any(|it| Standing::of(it, &report) == Standing::EndsEarly)
            {
                report = self.decide(&candidate, report);
            }
            findings.repairs.extend(report.repair().map(|it| (root.to_owned(), it.clone())));
            for diagnostic in report.diagnostics().iter().filter(|it| concerns_agent(it)) {
                let had = |it: &Baseline| it.had_fault(page, fingerprint(diagnostic, &report));
                let standing = match baseline.as_ref().is_some_and(had) {
                    true => Standing::Inherited,
                    false => Standing::of(diagnostic, &report),
                };
                findings.add(Finding {
                    root: root.to_owned(),
                    diagnostic: diagnostic.clone(),
                    standing,
                });
            }
        }
        findings
    }

    /// Repairs a checked page if it needs it, and keeps the decision if records are wanted.
    fn decide(&mut self, candidate: &Candidate, checked: Report) -> Report {
        let entry =
            |report: &Report| Entry::Recorded(report.validation.result.candidate_hash.clone());
        let is_to_record =
            self.hook.keeps_records && !self.session.journal().contains(&entry(&checked));
        if !is_to_record && checked.validation.result.status != CheckStatus::Repairable {
            return checked;
        }
        let report = self.gate.fix(candidate);
        if is_to_record {
            self.note(&entry(if report.repair().is_some() { &report } else { &checked }));
            self.answer.decisions.push(report.clone());
        }
        report
    }

    /// The pages that load one of `scripts`. A survey leaves out ignored files, so the pages beside
    /// each script and those that the agent wrote are tried too.
    fn loaders(&self, scripts: &BTreeSet<&Path>, survey: &Survey) -> Vec<PathBuf> {
        if scripts.is_empty() {
            return Vec::new();
        }
        let folders: BTreeSet<_> = scripts.iter().filter_map(|script| script.parent()).collect();
        let beside = folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten());
        let mut others: Vec<_> = beside.flatten().map(|entry| entry.path()).collect();
        others.extend(written(&self.session.journal()).map(|(file, _)| file.clone()));
        let pages: BTreeSet<_> =
            survey.pages().chain(others.iter().map(PathBuf::as_path)).collect();
        let is_wanted = |page: &&Path| is_page(page) && !(self.hook.is_excluded)(page);
        let pages: Vec<_> = pages.into_iter().filter(is_wanted).collect();
        let max_bytes = self.hook.settings.limits.max_file_bytes;
        let loaders = pages_loading(scripts, &pages, max_bytes, &|page| self.candidate(page));
        loaders.into_iter().map(Path::to_owned).collect()
    }

    fn baseline(&self, journal: &[Entry]) -> Baseline {
        self.session.baseline().unwrap_or_else(|| {
            let first_write = written(journal).map(|(_, at)| *at).min();
            Baseline::estimate(self.event.transcript.as_deref(), first_write)
        })
    }

    /// Makes the project as it now is the start of the next piece of work.
    fn restart(&mut self, baseline: Baseline, survey: &Survey) {
        let faults = |page: &Path| {
            if (self.hook.is_excluded)(page) {
                return Vec::new();
            }
            let report = self.gate.check(&self.candidate(page));
            report.diagnostics().iter().map(|it| fingerprint(it, &report)).collect()
        };
        let baseline = baseline.advance(survey, |scripts| self.loaders(scripts, survey), faults);
        let kept = self.session.restart(&baseline);
        self.answer.state_error = kept.err().or(self.answer.state_error.take());
    }

    /// What an event that could not be answered had to say.
    fn take_pending(&mut self) -> Option<String> {
        if self.event.agent != crate::Agent::Cursor {
            return None;
        }
        let journal = self.session.journal();
        let undelivered = journal.rsplit(|entry| *entry == Entry::Delivered).next()?;
        let pending = joined(undelivered.iter().filter_map(|entry| match entry {
            Entry::Pending(text) => Some(text.clone()),
            _ => None,
        }))?;
        self.note(&Entry::Delivered);
        Some(pending)
    }

    fn note(&mut self, entry: &Entry) {
        self.answer.state_error = self.session.note(entry).err().or(self.answer.state_error.take());
    }

    fn is_gated(&self, file: &Path) -> bool {
        Sighting::of(file.to_owned()).is_some() && !(self.hook.is_excluded)(file)
    }

    fn candidate(&self, page: &Path) -> Candidate {
        let folders = &self.session.folders;
        let folder = folders.iter().find(|folder| page.starts_with(folder)).unwrap_or(&folders[0]);
        Candidate::at(page, None, folder)
    }
}

fn written(journal: &[Entry]) -> impl Iterator<Item = (&PathBuf, &SystemTime)> {
    journal.iter().filter_map(|entry| match entry {
        Entry::Wrote { file, at } => Some((file, at)),
        _ => None,
    })
}
