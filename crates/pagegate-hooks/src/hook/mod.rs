//! What the hook does at each event.

mod pages;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use pagegate_contract::Validation;
use pagegate_gate::{Candidate, Gate, OnBroken, Settings};

use self::pages::Writing;
use crate::{
    Agent, Event,
    finding::{Finding, fingerprint},
    message::{Writer, joined},
    protocol::{Kind, Reply, Stop},
    work::{Baseline, Entry, FileState, Session, Survey, is_page},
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
    pub decisions: Vec<Validation>,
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
        let gate = Gate::new(self.settings.clone()).with_cache(Arc::default());
        let session = Session::of(event);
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
        let findings = self.gate_pages(&written, &survey, Writing::MayGoOn);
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
        let findings = self.gate_pages(&touched, &survey, Writing::Ended);
        let writer = Writer { findings: &findings, folder: self.event.folder() };

        let asked = journal.iter().filter(|entry| **entry == Entry::AskedForTurn).count();
        let may_ask = stop == Stop::First
            && asked < MAX_ASKED_TURNS
            && self.hook.settings.on_broken == OnBroken::Fail;
        if may_ask && findings.faults().any(Finding::is_held) {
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
            report
                .diagnostics()
                .iter()
                .chain(report.warnings())
                .map(|it| fingerprint(it, &report))
                .collect()
        };
        let baseline = baseline.advance(survey, |scripts| self.loaders(scripts, survey), faults);
        let kept = self.session.restart(&baseline);
        self.answer.state_error = kept.err().or(self.answer.state_error.take());
    }

    /// What an event that could not be answered had to say.
    fn take_pending(&mut self) -> Option<String> {
        if self.event.agent != Agent::Cursor {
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
        FileState::of(file).is_some() && !(self.hook.is_excluded)(file)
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
