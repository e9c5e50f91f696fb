use std::fmt::{self, Display};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use pagegate_contract::embed::{Answer, Input, Options, Verb};
use pagegate_contract::{CheckReason, MAX_REPAIR_TIME};
use pagegate_core::{Browser, Call, Engine, Goal, Host};

use crate::temporary::sweep_in_passing;
use crate::{Cache, Candidate, Misuse, Outline, Report, Settings, Submission};

/// A debug build is many times slower, and should still come to the verdict of a release build.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 60 } else { 1 };

/// Checks, repairs and commits candidates. Unless it is given a cache it keeps nothing between
/// calls, and threads can share it either way.
#[derive(Clone)]
pub struct Gate {
    settings: Settings,
    system: System,
    cache: Option<Arc<Cache>>,
}

/// The system's threads, date and browser, with a monotonic clock that a test may replace.
#[derive(Clone)]
struct System {
    clock: Arc<dyn Fn() -> Duration + Send + Sync>,
    repair_time: Duration,
    browser: Option<Arc<dyn Browser>>,
}

impl Gate {
    /// A gate on the system's monotonic clock.
    pub fn new(settings: Settings) -> Self {
        let origin = Instant::now();
        let (clock, repair_time) = (Arc::new(move || origin.elapsed()), MAX_REPAIR_TIME * SLOWNESS);
        let system = System { clock, repair_time, browser: None };
        Self { settings, system, cache: None }
    }

    /// Measures the repair budget and the timings on `clock`, the time since any fixed moment.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        let (clock, repair_time) = (Arc::new(clock), MAX_REPAIR_TIME);
        Self { system: System { clock, repair_time, ..self.system }, ..self }
    }

    /// What loads pages at the level `browser`, such as `pagegate_browser::Chromium`. At any other
    /// level it is left alone.
    #[must_use]
    pub fn with_browser(self, browser: Arc<dyn Browser>) -> Self {
        Self { system: System { browser: Some(browser), ..self.system }, ..self }
    }

    /// For a batch of pages: a script that several of them load is then read and judged once.
    #[must_use]
    pub fn with_cache(self, cache: Arc<Cache>) -> Self {
        Self { cache: Some(cache), ..self }
    }

    /// Gives the verdict, and writes nothing. It looks for no repair, so a broken page is blocked.
    pub fn check(&self, candidate: &Candidate) -> Report {
        self.run(candidate, Goal::Check)
    }

    /// Gives the verdict of [`check`](Self::check), and what [`fix`](Self::fix) would do: either
    /// [`Report::repair`], or [`Report::obstacle`] and a refusal's hints. It writes nothing, so a
    /// page that could be repaired is not yet deliverable.
    pub fn preview(&self, candidate: &Candidate) -> Report {
        self.run(candidate, Goal::Preview)
    }

    /// Repairs the candidate if it needs it, and decides on its delivery.
    ///
    /// A file on disk is replaced atomically, or left as it is. A file in memory is committed by
    /// handing it back in [`Report::repair`].
    pub fn fix(&self, candidate: &Candidate) -> Report {
        let report = self.run(candidate, Goal::Fix(candidate));
        candidate.folder_on_disk().inspect(|folder| sweep_in_passing(folder));
        report
    }

    /// [`preview`](Self::preview) or [`fix`](Self::fix), for a reply or for files in memory.
    pub fn submit(&self, submission: &Submission, verb: Verb) -> Report {
        self.with_engine(|engine| engine.submit(submission, verb))
    }

    /// The result that the packages give. Each of `options` takes the place of this gate's setting.
    pub fn answer(&self, verb: Verb, input: Input, options: Options) -> Result<Answer, Misuse> {
        Ok(Call::new(verb, input, options, self.settings.clone())?.answer(&self.system, new_id()))
    }

    /// The result of such a call that could not be finished, because of `cause`.
    pub fn withhold_answer(
        &self,
        verb: Verb,
        input: Input,
        options: Options,
        cause: impl Display,
    ) -> Result<Answer, Misuse> {
        let call = Call::new(verb, input, options, self.settings.clone())?;
        Ok(call.withhold(&self.system, new_id(), cause))
    }

    /// The decision on a delivery that could not be checked at all.
    pub fn withhold(&self, reason: CheckReason, message: impl Display) -> Report {
        self.with_engine(|engine| engine.withhold(reason, message))
    }

    /// Finds the candidate's files, which costs less than a report does, and hands them to `look`.
    /// `None` if pagegate failed on them.
    pub fn outline<T>(
        &self,
        candidate: &Candidate,
        look: impl FnOnce(Outline<'_>) -> T,
    ) -> Option<T> {
        self.with_engine(|engine| engine.outline(&candidate.project, &candidate.selection, look))
    }

    /// Whether a check would find no error and no warning.
    pub fn is_spotless(&self, candidate: &Candidate) -> bool {
        self.outline(candidate, |it| it.is_spotless()).unwrap_or(false)
    }

    fn run(&self, candidate: &Candidate, goal: Goal<'_>) -> Report {
        self.with_engine(|engine| engine.run(&candidate.project, &candidate.selection, goal))
    }

    fn with_engine<T>(&self, work: impl FnOnce(Engine<'_>) -> T) -> T {
        let cache = self.cache.clone().unwrap_or_default();
        work(Engine { settings: &self.settings, host: &self.system, cache: &cache })
    }
}

/// An id like no other, such as a record needs for its Run.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

impl Host for System {
    fn now(&self) -> Duration {
        (self.clock)()
    }

    fn repair_time(&self) -> Duration {
        self.repair_time
    }

    fn epoch_millis(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
    }

    fn browser(&self) -> Option<&dyn Browser> {
        self.browser.as_deref()
    }

    fn both(&self, main: &mut dyn FnMut(), ahead: &mut (dyn FnMut() + Send)) {
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, ahead).ok();
            main();
        });
    }
}

impl Default for Gate {
    fn default() -> Self {
        Self::new(Settings::default())
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Gate").field("settings", &self.settings).finish_non_exhaustive()
    }
}
