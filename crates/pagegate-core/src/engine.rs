//! One candidate, from its files to its report.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pagegate_contract::embed::Verb;
use pagegate_contract::{
    CheckReason, CheckResult, CheckStatus, Diagnostic, DiagnosticCode, Metrics, Validation,
    ValidationSchema, ValidationSource,
};
use pagegate_model::{Gatherer, PageKind};

use crate::check::Findings;
use crate::commit::InMemory;
use crate::ledger::Ledger;
use crate::stage::Stage;
use crate::submission::PagelessReply;
use crate::{
    Cache, CommitError, Destination, Files, Host, Obstacle, Outcome, Outline, Report, Selection,
    Settings, Severity, SkipReason, Submission, name_of, wire,
};

/// The gate, over any files.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    /// What the user chose.
    pub settings: &'a Settings,
    /// The clocks.
    pub host: &'a dyn Host,
    /// What other pages of the batch have left.
    pub cache: &'a Cache,
}

/// How far a call goes.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// The verdict alone.
    Check,
    /// The verdict, and the repair or the refusal that a fix would come to.
    Preview,
    /// Repair, commit, and decide on the delivery.
    Fix(&'a dyn Destination),
}

impl Engine<'_> {
    /// Never fails or panics: whatever goes wrong is a report that blocks the page.
    pub fn run(&self, files: &dyn Files, selection: &Selection, goal: Goal<'_>) -> Report {
        let gate = || self.with_gatherer(files, selection, |gatherer| self.gate(gatherer, goal));
        catch_unwind(AssertUnwindSafe(gate)).unwrap_or_else(|_| {
            let (page, message) = (name_of(&selection.entry), "pagegate failed on this page");
            let result = wire::not_checked(CheckReason::CheckerError, &page, message);
            let is_delivery = matches!(goal, Goal::Fix(_));
            self.unchecked(Outcome::Blocked(Obstacle::InternalError), result, is_delivery)
        })
    }

    /// The same for files in memory, where a repair is committed by being in the report.
    pub fn submit(&self, submission: &Submission, verb: Verb) -> Report {
        match &submission.entry {
            Ok(entry) => {
                let selection = Selection { entry: entry.into(), related: Vec::new() };
                let goal = if verb == Verb::Fix { Goal::Fix(&InMemory) } else { Goal::Preview };
                self.run(&submission.as_files(), &selection, goal)
            }
            Err(pageless) => Engine { settings: &submission.settings_from(self.settings), ..*self }
                .refuse(pageless, verb),
        }
    }

    pub(crate) fn give_up(
        &self,
        submission: &Submission,
        verb: Verb,
        cause: impl Display,
    ) -> Report {
        let result = wire::not_checked(CheckReason::CheckerError, submission.page_name(), cause);
        let outcome = Outcome::Blocked(Obstacle::Incomplete);
        self.unchecked(outcome, result, verb == Verb::Fix)
    }

    fn refuse(&self, PagelessReply { reply, fault }: &PagelessReply, verb: Verb) -> Report {
        let (start, sources, mut ledger) =
            (self.host.now(), vec![reply.clone()], Ledger::default());
        let mut findings = Findings::default();
        let (faults, obstacle) = match fault.code.gap() {
            Some(_) => (&mut findings.gaps, Obstacle::Incomplete),
            None => (&mut findings.errors, Obstacle::NoSafeMarkupPatch),
        };
        faults.push(fault.clone());
        let result = wire::checked(&findings, &sources, &[], wire::candidate_hash(&sources));
        ledger.check(start..self.host.now(), result.status, 1);
        let outcome = Outcome::Blocked(obstacle);
        Report { sources, ..self.report(outcome, result, &ledger, verb == Verb::Fix) }
            .with_feedback()
    }

    /// The decision on a delivery that could not be checked at all.
    pub fn withhold(&self, reason: CheckReason, message: impl Display) -> Report {
        let result = wire::not_checked(reason, "", message);
        self.unchecked(Outcome::Blocked(Obstacle::Incomplete), result, true)
    }

    /// Finds the candidate's files, and hands them to `look`. `None` if pagegate failed on them.
    pub fn outline<T>(
        &self,
        files: &dyn Files,
        selection: &Selection,
        look: impl FnOnce(Outline<'_>) -> T,
    ) -> Option<T> {
        let outline = |mut gatherer: Gatherer<'_>| {
            let (model, check) = (gatherer.outline(), || self.run(files, selection, Goal::Check));
            look(Outline { model, gatherer, settings: self.settings, check: &check })
        };
        catch_unwind(AssertUnwindSafe(|| self.with_gatherer(files, selection, outline))).ok()
    }

    fn with_gatherer<T>(
        &self,
        files: &dyn Files,
        selection: &Selection,
        work: impl FnOnce(Gatherer<'_>) -> T,
    ) -> T {
        let is_error = |code| self.settings.codes.severity(code) == Severity::Error;
        let Settings { limits, level, .. } = *self.settings;
        work(Gatherer::new(files, selection, limits, level, &self.cache.files, &is_error))
    }

    fn gate(&self, gatherer: Gatherer<'_>, goal: Goal<'_>) -> Report {
        let mut stage = Stage::begin(gatherer, self.settings, self.host, self.cache);
        let is_delivery = matches!(goal, Goal::Fix(_));
        let skip =
            |reason| self.unchecked(Outcome::Skipped(reason), wire::skipped(reason), is_delivery);
        match stage.checked.model.kind {
            PageKind::Template => return skip(SkipReason::Template),
            PageKind::Other => return skip(SkipReason::NotWeb),
            PageKind::Plain | PageKind::Bundled | PageKind::Script => {}
        }
        // A preview tells of the first check alone.
        let mut ledger = stage.ledger.clone();
        let (outcome, mut result) = match (stage.checked.findings.status(), goal) {
            (CheckStatus::Pass, _) => {
                let outcome = stage.visit().map_or_else(Outcome::Blocked, |()| Outcome::Clean);
                ledger = stage.ledger.clone();
                (outcome, stage.result())
            }
            (CheckStatus::Incomplete, _) => {
                (Outcome::Blocked(Obstacle::Incomplete), stage.result())
            }
            (_, Goal::Check) => (Outcome::Blocked(Obstacle::NotAttempted), stage.result()),
            (_, Goal::Preview) => {
                let result = stage.result();
                (stage.repair(&|_| true).map_or_else(Outcome::Blocked, Outcome::Fixable), result)
            }
            (_, Goal::Fix(destination)) => {
                let fixed = self.fix(&mut stage, destination);
                ledger = stage.ledger.clone();
                fixed
            }
        };
        let (mut sources, deliberations) =
            (stage.originals(), std::mem::take(&mut stage.deliberations));
        let visit = stage.take_visit(matches!(outcome, Outcome::Repaired(_)));
        let (mut blocking, mut screenshot) = (0, None);
        // Should the diagnosis fail, the check's own faults still stand.
        if result.status == CheckStatus::Repairable
            && let Ok(mut diagnosis) = catch_unwind(AssertUnwindSafe(|| stage.diagnose()))
        {
            let is_gap = |it: &Diagnostic| {
                it.code.parse().is_ok_and(|it: DiagnosticCode| it.gap().is_some())
            };
            let gaps = result.diagnostics.into_iter().filter(is_gap);
            (result.diagnostics, blocking) = diagnosis.diagnostics();
            result.diagnostics.extend(gaps);
            sources.extend(diagnosis.files().cloned());
        }
        if let Some((visit, files)) = visit {
            if visit.findings.blocking_count() > 0 {
                blocking = result.diagnostics.len();
            }
            visit.add_to(&mut result, &files);
            sources.extend(visit.other_files);
            screenshot = visit.screenshot;
        }
        Report {
            sources,
            deliberations,
            blocking,
            screenshot,
            ..self.report(outcome, result, &ledger, is_delivery)
        }
        .with_feedback()
    }

    fn fix(&self, stage: &mut Stage<'_>, destination: &dyn Destination) -> (Outcome, CheckResult) {
        let fault = stage.first_error().expect("the candidate is broken");
        let (obstacle, cause) = match stage.repair(&|real| destination.may_change(real)) {
            Ok(repair) => {
                let start = self.host.now();
                let verified = stage.verified().ok_or(CommitError::Conflict);
                let committed = verified.and_then(|verified| destination.commit(&verified));
                stage.ledger.commit(start..self.host.now());
                match committed {
                    Ok(()) => return (Outcome::Repaired(repair), stage.result()),
                    Err(error @ CommitError::Conflict) => {
                        (Obstacle::CommitConflict, error.to_string())
                    }
                    Err(error) => (Obstacle::CommitFailed, error.to_string()),
                }
            }
            // The patched faults are still in the file.
            Err(obstacle) if stage.is_held_by_browser() => {
                let result =
                    CheckResult { status: CheckStatus::Repairable, ..stage.result_as_read() };
                return (Outcome::Blocked(obstacle), result);
            }
            Err(obstacle) if stage.checked.findings.status() == CheckStatus::Pass => {
                let reason = obstacle.reason().map(|it| it.to_string().replace('_', " "));
                (obstacle, reason.unwrap_or_default())
            }
            Err(obstacle) => return (Outcome::Blocked(obstacle), stage.result_as_read()),
        };
        // The last check passed and has no diagnostic to give, but the file is still broken.
        let mut passed = stage.result();
        passed.diagnostics.push(Diagnostic {
            code: DiagnosticCode::FileNotCommitted.to_string(),
            message: format!("{}; its repair was not written: {cause}", fault.message),
            ..fault
        });
        (Outcome::Blocked(obstacle), passed)
    }

    fn unchecked(&self, outcome: Outcome, result: CheckResult, is_delivery: bool) -> Report {
        self.report(outcome, result, &Ledger::default(), is_delivery).with_feedback()
    }

    fn report(
        &self,
        outcome: Outcome,
        result: CheckResult,
        ledger: &Ledger,
        is_delivery: bool,
    ) -> Report {
        let was_checked = ledger.initial_status().is_some();
        let terminal = (is_delivery && was_checked).then(|| self.host.now());
        let fault_codes = Some(wire::fault_codes(&result, ledger));
        let mut validation = Validation {
            schema: ValidationSchema::V1,
            source: ValidationSource::RunFinalizer,
            outcome: Some(outcome.name()),
            result: CheckResult { level: Some(self.settings.level), ..result },
            checked_at: self.host.epoch_millis(),
            metrics: Metrics { fault_codes, ..ledger.metrics(terminal) },
            finalization: None,
            repair_state: None,
        };
        if is_delivery {
            wire::finalize(&mut validation, &outcome, ledger, self.settings.on_broken);
        }
        Report {
            validation,
            outcome,
            sources: Vec::new(),
            deliberations: Vec::new(),
            blocking: 0,
            screenshot: None,
        }
    }
}
