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
    /// With the test that a broken candidate's result must meet; otherwise it is only checked.
    Fix(&'a dyn Fn(&CheckResult) -> bool),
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
    /// `may_repair` accepts the result of its first check.
    pub fn fix_if(
        &self,
        candidate: &Candidate,
        may_repair: impl Fn(&CheckResult) -> bool,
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
        let (mut stage, first) = Stage::begin(candidate, self.settings.limits, &*self.clock);
        let is_broken = first.status == CheckStatus::Repairable;
        let goal = match goal {
            Goal::Fix(may_repair) if is_broken && !may_repair(&first) => Goal::Check,
            goal => goal,
        };
        let mut report = report_of(first, &stage.ledger);
        match goal {
            Goal::Check => {}
            _ if !is_broken => {
                report.obstacle =
                    (!report.is_deliverable()).then(|| Reason::CheckIncomplete.into());
            }
            Goal::Preview => preview(&mut stage, &mut report),
            Goal::Fix(_) => self.repair(candidate, &mut stage, &mut report),
        }
        report.sources = stage.originals();
        if let Goal::Fix(_) = goal {
            report.validation.metrics = stage.ledger.metrics(Some((self.clock)()));
            self.finalize(&mut report, &stage.ledger);
        }
        report
    }

    /// Turns the report of a first, failed check into that of the repair.
    fn repair(&self, candidate: &Candidate, stage: &mut Stage<'_>, report: &mut Report) {
        let (mut result, unwritten) = match stage.repair() {
            Ok(passed) => {
                let start = (self.clock)();
                let committed = commit_draft(candidate, stage);
                stage.ledger.commit(start..(self.clock)());
                match committed {
                    Ok(()) => report.repair = stage.draft.as_ref().map(|draft| draft.to_repair()),
                    Err(CommitError::Conflict) => {
                        report.obstacle = Some(Reason::CommitConflict.into());
                    }
                    Err(_) => report.obstacle = Some(Reason::CommitFailed.into()),
                }
                (passed, committed.err().map(|error| error.to_string()))
            }
            Err(obstacle) if stage.checked.status() == CheckStatus::Pass => {
                report.obstacle = Some(obstacle);
                (stage.checked.result(), Some(obstacle.reason.to_string().replace('_', " ")))
            }
            Err(obstacle) => {
                report.obstacle = Some(obstacle);
                (stage.result_on_disk(), None)
            }
        };
        // The last check passed and has no diagnostic to give, but the file is still broken.
        if let Some(cause) = unwritten {
            let fault = report.diagnostics()[0].clone();
            result.diagnostics.push(Diagnostic {
                code: "FILE_NOT_COMMITTED".to_owned(),
                message: format!("{}; its repair was not written: {cause}", fault.message),
                ..fault
            });
        }
        report.validation.result = result;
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

/// Adds what a repair would come to. The report stays that of the first check.
fn preview(stage: &mut Stage<'_>, report: &mut Report) {
    match stage.repair() {
        Ok(_) => report.repair = stage.draft.as_ref().map(|draft| draft.to_repair()),
        Err(obstacle) => {
            report.obstacle = Some(obstacle);
            let diagnostics = &mut report.validation.result.diagnostics;
            // The fault that stops the repair may lie behind one that a patch has cleared.
            if let Some(blocking) = stage.blocking_diagnostic() {
                let place = |it: &Diagnostic| (it.file.clone(), it.line, it.column);
                diagnostics.retain(|it| place(it) != place(&blocking));
                let at = diagnostics.partition_point(|it| place(it) < place(&blocking));
                diagnostics.insert(at, blocking);
            }
        }
    }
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
