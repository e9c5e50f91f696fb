//! What the hook does at each event.

mod guard;
mod pages;
mod recorder;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::SystemTime,
};

use pagegate_contract::{Attribution, Level, record::Record};
use pagegate_gate::{Browser, Cache, Candidate, Gate, Settings, sweep_temporaries};
use pagegate_trust::{Changes, Watch};

use self::pages::Writing;
use crate::{
    Agent, Event,
    finding::{Finding, Findings, fingerprint},
    message::{Writer, joined},
    protocol::{Background, Cause, Kind, Reply},
    work::{Baseline, Entry, FileState, Session, Survey},
};

/// The turns asked for in a row from an agent that never says that a stop is a repeated one.
const MAX_ASKED_TURNS: usize = 3;

/// The answer to one event, in the making.
pub struct Hook<'a> {
    event: &'a Event,
    session: Session,
    named_config: Option<PathBuf>,
    survey: OnceLock<Survey>,
    watch: Option<Watch>,
    /// What the event itself has shown of changes to the gate.
    revealed: Changes,
    cache: Arc<Cache>,
    answer: Answer,
}

/// What the user has asked for.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    /// The settings for the file at an absolute path, or `None` if it is to be left alone.
    pub settings_for: &'a (dyn Fn(&Path) -> Option<Settings> + Sync),
    /// Loads pages when the agent stops, if their settings ask for that.
    pub browser: &'a Arc<dyn Browser>,
    /// Asks for [`Answer::records`]. Without a case, each page is one until the turn ends.
    pub attribution: Option<&'a Attribution>,
}

/// What came of an event.
#[derive(Debug, Default)]
pub struct Answer {
    /// For standard output, with exit code 0.
    pub json: Option<String>,
    /// For standard error: what the user must learn, from an agent that cannot tell them.
    pub log: Option<String>,
    /// One for each state of a page that the gate had not decided on before.
    pub records: Vec<Record>,
    /// Why the session's state could not be kept. The reply holds all the same.
    pub state_error: Option<io::Error>,
}

impl<'a> Hook<'a> {
    /// Notes that the agent is at work, so that configs which are read from now on are read as
    /// they were before that work. `named_config` is absolute.
    pub fn open(event: &'a Event, named_config: Option<PathBuf>) -> Self {
        let mut hook = Self {
            event,
            session: Session::of(event),
            named_config,
            survey: OnceLock::new(),
            watch: None,
            revealed: Changes::default(),
            cache: Arc::default(),
            answer: Answer::default(),
        };
        hook.enter_watch();
        hook
    }

    /// The folder in which the session began.
    pub fn project(&self) -> &Path {
        &self.session.folders[0]
    }

    /// Checks and repairs what the event calls for.
    pub fn answer(mut self, policy: Policy<'_>) -> Answer {
        if let Some(folder) = self.session.entered.clone() {
            self.note(&Entry::Entered(folder));
        }
        let reply = match &self.event.kind {
            Kind::Begin(cause) => self.begin(policy, *cause),
            Kind::Wrote { files, can_answer } => self.after_write(policy, files, *can_answer),
            Kind::Stop { is_repeated, background } => self.stop(policy, *is_repeated, *background),
        };
        Answer { json: reply.to_json(self.event).map(|json| json.to_string()), ..self.answer }
    }

    /// What the user changed between two turns is not the agent's. But a prompt can also come in
    /// the middle of the work, or after an interruption, and then that work is still to be judged.
    fn begin(&mut self, policy: Policy<'_>, cause: Cause) -> Reply {
        let journal = self.session.journal();
        let is_idle = journal.iter().all(|entry| matches!(entry, Entry::Entered(_)));
        if cause == Cause::NewSession || (cause != Cause::Notification && is_idle) {
            self.restart(policy, self.baseline(&journal));
        }
        if matches!(cause, Cause::Prompt | Cause::Notification) {
            self.note(&Entry::Prompted);
        }
        Reply { for_model: None, for_user: self.notices(&self.revealed) }
    }

    fn after_write(&mut self, policy: Policy<'_>, files: &[PathBuf], can_answer: bool) -> Reply {
        if can_answer && let Some(pending) = self.take_pending() {
            return Reply { for_model: Some(pending), for_user: None };
        }
        let written: BTreeSet<_> =
            files.iter().filter(|it| is_gated(policy, it)).cloned().collect();
        for file in &written {
            self.note(&Entry::Wrote { file: file.clone(), at: SystemTime::now() });
        }
        let findings = self.gate_pages(policy, &written, |_| Writing::MayGoOn);
        let faults = self.writer(&findings).after_write();
        match joined(faults.into_iter().chain(self.config_notes())) {
            Some(text) if !can_answer => self.note(&Entry::Pending(text)),
            for_model => return Reply { for_model, for_user: None },
        }
        Reply::default()
    }

    fn stop(&mut self, policy: Policy<'_>, is_repeated: bool, background: Background) -> Reply {
        let changes = self.changes();
        let notices = self.notices(&changes);
        self.answer.log = notices.clone().filter(|_| self.event.agent == Agent::Cursor);
        if background == Background::Agents {
            self.note(&Entry::Prompted);
            return Reply { for_model: None, for_user: notices };
        }
        let journal = self.session.journal();
        let baseline = self.baseline(&journal);
        let by_tool: BTreeSet<_> = written(&journal).map(|(file, _)| file.as_path()).collect();
        let hidden: Vec<_> =
            changes.hidden.iter().filter_map(|it| FileState::of(&it.page)).collect();
        let seen = self.survey().files.iter().chain(&hidden);
        let seen = seen.filter(|file| baseline.is_touched(file, || self.session.twin(&file.path)));
        let touched = seen.map(|file| file.path.as_path()).chain(by_tool.iter().copied());
        let touched: BTreeSet<_> =
            touched.filter(|it| is_gated(policy, it)).map(Path::to_owned).collect();
        // A hook that ran out of time may have been killed in the middle of a commit.
        let folders: BTreeSet<_> = touched.iter().filter_map(|file| file.parent()).collect();
        folders.into_iter().for_each(sweep_temporaries);
        let findings = self.gate_pages(policy, &touched, |page| match background {
            Background::Commands if !by_tool.contains(page) => Writing::MayGoOn,
            _ => Writing::Ended,
        });
        let writer = self.writer(&findings);

        let in_a_row = journal.iter().rev().take_while(|entry| **entry != Entry::LetGo);
        let asked = in_a_row.filter(|entry| **entry == Entry::AskedForTurn).count();
        if !is_repeated && asked < MAX_ASKED_TURNS && findings.faults().any(Finding::is_held) {
            let for_model = writer.another_turn();
            self.note(&Entry::AskedForTurn);
            self.note(&Entry::Delivered);
            return Reply { for_model, for_user: notices };
        }
        let for_user = joined(writer.notice().into_iter().chain(notices));
        if !findings.is_unfinished {
            if !findings.repairs.is_empty() {
                self.survey.take();
            }
            self.restart(policy, baseline);
        }
        self.restart_watch(background == Background::Commands);
        if background == Background::Commands {
            self.note(&Entry::LetGo);
        }
        Reply { for_model: None, for_user }
    }

    fn baseline(&self, journal: &[Entry]) -> Baseline {
        self.session.baseline().unwrap_or_else(|| {
            let first_write = written(journal).map(|(_, at)| *at).min();
            Baseline::estimate(self.event.transcript.as_deref(), first_write)
        })
    }

    /// Makes the project as it now is the start of the next piece of work.
    fn restart(&mut self, policy: Policy<'_>, baseline: Baseline) {
        let faults = |page: &Path| {
            let Some(gate) = self.gate(policy, page) else { return Vec::new() };
            let report = gate.check(&self.candidate(page));
            let faults = report.diagnostics().iter().chain(report.warnings());
            faults.map(|it| fingerprint(it, &report)).collect()
        };
        let loaders =
            |scripts: &BTreeSet<&Path>| self.loaders(scripts, |it| self.gate(policy, it), |_| true);
        let baseline = baseline.advance(self.survey(), loaders, faults);
        self.keep(self.session.restart(&baseline));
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
        self.keep(self.session.note(entry));
    }

    fn keep(&mut self, stored: io::Result<()>) {
        self.answer.state_error = stored.err().or(self.answer.state_error.take());
    }

    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(&self.session.folders))
    }

    fn writer<'f>(&self, findings: &'f Findings) -> Writer<'f>
    where
        'a: 'f,
    {
        Writer { findings, folder: self.event.folder() }
    }

    fn gate(&self, policy: Policy<'_>, page: &Path) -> Option<Gate> {
        Some(self.gate_with(policy, (policy.settings_for)(page)?, Writing::MayGoOn))
    }

    /// A page is run only once the agent has finished it.
    fn gate_with(&self, policy: Policy<'_>, mut settings: Settings, writing: Writing) -> Gate {
        if settings.level == Level::Browser && writing == Writing::MayGoOn {
            settings.level = Level::Load;
        }
        Gate::new(settings).with_cache(self.cache.clone()).with_browser(policy.browser.clone())
    }

    fn candidate(&self, page: &Path) -> Candidate {
        Candidate::at(page, None, self.session.folder_of(page))
    }
}

fn is_gated(policy: Policy<'_>, file: &Path) -> bool {
    FileState::of(file).is_some() && (policy.settings_for)(file).is_some()
}

fn written(journal: &[Entry]) -> impl Iterator<Item = (&PathBuf, &SystemTime)> {
    journal.iter().filter_map(|entry| match entry {
        Entry::Wrote { file, at } => Some((file, at)),
        _ => None,
    })
}
