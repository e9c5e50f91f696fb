use std::fmt::{self, Display};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use pagegate_contract::{
    Action, CheckReason, CheckResult, CheckStatus, Diagnostic, Finalization,
    FinalizationReason as Reason, GateVersion, MAX_PATCHES, RepairEngine, RepairMode, RepairState,
    SUMMARY_VERSION, Validation, ValidationSchema, ValidationSource,
};
use pagegate_syntax::is_page_file;

use crate::check::unchecked;
use crate::commit::{CommitError, commit};
use crate::draft::Draft;
use crate::ledger::Ledger;
use crate::problem::about_file;
use crate::stage::Stage;
use crate::{Candidate, Obstacle, OnBroken, Report, Settings};

/// A monotonic clock: the time since any fixed moment.
pub(crate) type Clock = dyn Fn() -> Duration + Send + Sync;

/// Checks, repairs and commits candidates. It keeps nothing between calls, so threads can share it.
#[derive(Clone)]
pub struct Gate {
    settings: Settings,
    clock: Arc<Clock>,
}

/// How far a call goes.
#[derive(Clone, Copy)]
enum Goal<'a> {
    Check,
    Preview,
    /// With the test that a broken candidate's files must meet; otherwise it is only checked.
    Fix(&'a dyn Fn(&[&str]) -> bool),
}

impl Gate {
    /// A gate on the system's monotonic clock.
    pub fn new(settings: Settings) -> Self {
        let origin = Instant::now();
        Self { settings, clock: Arc::new(move || origin.elapsed()) }
    }

    /// Measures the repair budget and the timings on `clock`, the time since any fixed moment.
    #[must_use]
    pub fn with_clock(self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// Gives the verdict, and writes nothing.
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
        self.run(candidate, Goal::Fix(&|_| true))
    }

    /// As [`fix`](Self::fix), but a broken candidate is left alone, and gives `None`, unless
    /// `may_repair` accepts the names of its files.
    pub fn fix_if(
        &self,
        candidate: &Candidate,
        may_repair: impl Fn(&[&str]) -> bool,
    ) -> Option<Report> {
        let report = self.run(candidate, Goal::Fix(&may_repair));
        report.validation.finalization.is_some().then_some(report)
    }

    /// The decision on a delivery that could not be checked at all.
    pub fn withhold(&self, reason: CheckReason, message: impl Display) -> Report {
        let report = not_checked(reason, "", message, Reason::CheckIncomplete);
        self.without_check(report, Goal::Fix(&|_| true))
    }

    fn run(&self, candidate: &Candidate, goal: Goal<'_>) -> Report {
        if !is_page_file(&candidate.entry.to_string_lossy()) {
            let skipped = unchecked(CheckStatus::Skipped, CheckReason::NonWebDeliverable);
            return self.without_check(report_of(skipped, &Ledger::default()), goal);
        }
        catch_unwind(AssertUnwindSafe(|| self.judge(candidate, goal))).unwrap_or_else(|_| {
            let (page, message) = (candidate.page_name(), "pagegate failed on this page");
            let why = CheckReason::CheckerError;
            self.without_check(not_checked(why, &page, message, Reason::InternalError), goal)
        })
    }

    fn without_check(&self, mut report: Report, goal: Goal<'_>) -> Report {
        if let Goal::Fix(_) = goal {
            self.finalize(&mut report, &Ledger::default());
        }
        report
    }

    fn judge(&self, candidate: &Candidate, goal: Goal<'_>) -> Report {
        let (mut stage, unbroken) = Stage::begin(candidate, self.settings.limits, &*self.clock);
        let goal = match goal {
            Goal::Fix(may_repair) if unbroken.is_none() && !may_repair(&stage.checked.names()) => {
                Goal::Check
            }
            goal => goal,
        };
        let mut report = match (unbroken, goal) {
            (Some(result), Goal::Check) => report_of(result, &stage.ledger),
            (Some(result), _) => {
                let is_incomplete = result.status == CheckStatus::Incomplete;
                let obstacle = is_incomplete.then(|| Reason::CheckIncomplete.into());
                Report { obstacle, ..report_of(result, &stage.ledger) }
            }
            (None, Goal::Check) => report_of(stage.checked.result(), &stage.ledger),
            (None, Goal::Preview) => preview(&mut stage),
            (None, Goal::Fix(_)) => self.repair(candidate, &mut stage),
        };
        report.sources = stage.originals();
        if let Goal::Fix(_) = goal {
            report.validation.metrics = stage.ledger.metrics(Some((self.clock)()));
            self.finalize(&mut report, &stage.ledger);
        }
        report
    }

    fn repair(&self, candidate: &Candidate, stage: &mut Stage<'_>) -> Report {
        let fault = stage.first_diagnostic().expect("the candidate is broken");
        let (mut passed, obstacle, cause) = match stage.repair() {
            Ok(passed) => {
                let start = (self.clock)();
                let committed = commit_draft(candidate, stage);
                stage.ledger.commit(start..(self.clock)());
                let Err(error) = committed else {
                    let repair = stage.draft.as_ref().map(Draft::to_repair);
                    return Report { repair, ..report_of(passed, &stage.ledger) };
                };
                (passed, error.reason().into(), error.to_string())
            }
            Err(obstacle) if stage.checked.status() == CheckStatus::Pass => {
                (stage.checked.result(), obstacle, obstacle.reason.to_string().replace('_', " "))
            }
            Err(obstacle) => {
                let report = report_of(stage.result_on_disk(), &stage.ledger);
                return Report { obstacle: Some(obstacle), ..report };
            }
        };
        // The last check passed and has no diagnostic to give, but the file is still broken.
        passed.diagnostics.push(Diagnostic {
            code: "FILE_NOT_COMMITTED".to_owned(),
            message: format!("{}; its repair was not written: {cause}", fault.message),
            ..fault
        });
        Report { obstacle: Some(obstacle), ..report_of(passed, &stage.ledger) }
    }

    fn finalize(&self, report: &mut Report, ledger: &Ledger) {
        let Report { validation, obstacle, repair, .. } = report;
        let staged = ledger.staged_patch_count();
        let rules = &validation.metrics.applied_repair_rules;
        validation.finalization = Some(Finalization {
            summary_version: SUMMARY_VERSION,
            repair_engine: RepairEngine::HostSafeFixer2,
            gate_version: Some(GateVersion::current()),
            initial_status: ledger.initial_status().unwrap_or(validation.result.status),
            action: match (&obstacle, self.settings.on_broken) {
                (None, _) => Action::Allow,
                (Some(_), OnBroken::Fail) => Action::Fail,
                (Some(_), OnBroken::Warn) => Action::Warn,
            },
            reason: obstacle.map(|obstacle| obstacle.reason),
            refusal: obstacle.and_then(|obstacle| obstacle.refusal),
            staged_patch_count: staged,
            committed_patch_count: if repair.is_some() { staged } else { 0 },
            committed_repair_rules: if repair.is_some() { rules.clone() } else { Vec::new() },
        });
        validation.repair_state = (staged > 0).then_some(RepairState {
            attempt: staged,
            max_attempts: MAX_PATCHES,
            mode: RepairMode::HostSafeFixer,
        });
    }
}

/// The report of a first, failed check, with what a repair would come to.
fn preview(stage: &mut Stage<'_>) -> Report {
    let mut report = report_of(stage.checked.result(), &stage.ledger);
    let Err(obstacle) = stage.repair() else {
        return Report { repair: stage.draft.as_ref().map(Draft::to_repair), ..report };
    };
    // The fault that stops the repair may lie behind one that a patch has cleared. Where time ran
    // out, the place says more about the machine than about the page.
    if obstacle.reason != Reason::RepairBudgetExceeded
        && let Some(blocking) = stage.first_diagnostic()
    {
        let diagnostics = &mut report.validation.result.diagnostics;
        let place = |it: &Diagnostic| (it.file.clone(), it.line, it.column);
        diagnostics.retain(|it| place(it) != place(&blocking));
        let at = diagnostics.partition_point(|it| place(it) < place(&blocking));
        diagnostics.insert(at, blocking);
    }
    Report { obstacle: Some(obstacle), ..report }
}

fn commit_draft(candidate: &Candidate, stage: &Stage<'_>) -> Result<(), CommitError> {
    let draft = stage.draft.as_ref().expect("a broken candidate passes only after a patch");
    let verified = stage.checked.verified(&draft.real).ok_or(CommitError::Conflict)?;
    let project = &candidate.project;
    if project.holds(&draft.real) {
        Ok(())
    } else if project.inside(&candidate.entry).is_some_and(|page| project.holds(&page)) {
        let source = io::Error::other("the page was not read from disk");
        Err(CommitError::Failed { step: "nothing on disk may be changed", source })
    } else {
        commit(project, draft.original().text().bytes(), &verified)
    }
}

fn not_checked(why: CheckReason, file: &str, message: impl Display, reason: Reason) -> Report {
    let mut result = unchecked(CheckStatus::Incomplete, why);
    result.diagnostics.push(about_file("FILE_NOT_CHECKED", file, message));
    Report { obstacle: Some(Obstacle::from(reason)), ..report_of(result, &Ledger::default()) }
}

fn report_of(result: CheckResult, ledger: &Ledger) -> Report {
    let validation = Validation {
        schema: ValidationSchema::V1,
        source: ValidationSource::RunFinalizer,
        result,
        checked_at: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64),
        metrics: ledger.metrics(None),
        finalization: None,
        repair_state: None,
    };
    Report { validation, repair: None, obstacle: None, sources: Vec::new() }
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
