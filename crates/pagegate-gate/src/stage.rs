//! Stages patches in memory, within the budget, with a verdict on the whole candidate after each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Duration;

use pagegate_contract::{
    CheckReason, CheckResult, CheckStatus, Diagnostic, FinalizationReason as Reason,
    MAX_EDITED_CHARACTERS, MAX_PATCHES, MAX_REPAIR_TIME, Refusal,
};
use pagegate_repair::{Patch, Proposal};
use pagegate_syntax::{Checker, Fault, SourceFile, Verdict};

use crate::check::Checked;
use crate::draft::Draft;
use crate::gate::Clock;
use crate::ledger::Ledger;
use crate::load::Loader;
use crate::{Candidate, Limits, Obstacle};

/// One delivery's checks and patches.
pub(crate) struct Stage<'a> {
    clock: &'a Clock,
    loader: Loader<'a>,
    checker: Checker,
    deadline: Duration,
    pub(crate) ledger: Ledger,
    /// The latest check, which is of the draft if there is one.
    pub(crate) checked: Checked,
    pub(crate) draft: Option<Draft>,
    /// What the last refusal has to say about the latest check's first fault.
    hints: Vec<String>,
}

impl<'a> Stage<'a> {
    /// Reads and checks the candidate as it is. There is a result unless it is broken, since a
    /// repair would have no use for that hash.
    pub(crate) fn begin(
        candidate: &'a Candidate,
        limits: Limits,
        clock: &'a Clock,
    ) -> (Self, Option<CheckResult>) {
        let start = clock();
        let (mut loader, mut checker) = (Loader::new(candidate, limits), Checker::default());
        let checked = Checked::run_and_hash(&mut loader, &mut checker);
        let result = (checked.status() != CheckStatus::Repairable).then(|| checked.result());
        let end = clock();
        let mut ledger = Ledger::default();
        ledger.check(start..end, checked.status(), checked.diagnostic_count());
        let (deadline, hints) = (end.saturating_add(MAX_REPAIR_TIME), Vec::new());
        (Self { clock, loader, checker, deadline, ledger, checked, draft: None, hints }, result)
    }

    /// Patches a broken candidate until it passes, and gives that check's result.
    pub(crate) fn repair(&mut self) -> Result<CheckResult, Obstacle> {
        let patch_until_it_passes = AssertUnwindSafe(|| {
            loop {
                if let Some(passed) = self.stage_one()? {
                    return self.in_time().map(|()| passed);
                }
            }
        });
        catch_unwind(patch_until_it_passes).unwrap_or(Err(Reason::InternalError.into()))
    }

    /// The latest check's result, told in the files as they were read, with a refusal's hints.
    pub(crate) fn result_on_disk(&self) -> CheckResult {
        self.checked.result_in(&self.verdict_on_disk(), &self.originals())
    }

    /// The latest check's first fault, likewise.
    pub(crate) fn first_diagnostic(&self) -> Option<Diagnostic> {
        self.verdict_on_disk().faults.first().map(|fault| fault.to_diagnostic(&self.originals()))
    }

    fn verdict_on_disk(&self) -> Verdict {
        let mut verdict = self.checked.verdict().clone();
        if let Some(fault) = verdict.faults.first_mut() {
            fault.hints.extend_from_slice(&self.hints);
        }
        if let Some(draft) = &self.draft {
            draft.move_to_original(&mut verdict, &self.checked);
        }
        verdict
    }

    /// The latest check's files as they were read.
    pub(crate) fn originals(&self) -> Vec<SourceFile> {
        let mut files = self.checked.snapshot().files.clone();
        if let Some(draft) = &self.draft
            && let Some(index) = self.checked.index_of(&draft.real)
        {
            files[index] = draft.original().clone();
        }
        files
    }

    /// Stages one patch and checks again. There is a result once the candidate passes.
    fn stage_one(&mut self) -> Result<Option<CheckResult>, Obstacle> {
        let (fault, file, real) = self.next_fault()?;
        if self.ledger.staged_patch_count() >= MAX_PATCHES {
            return Err(Reason::AttemptLimitReached.into());
        }
        self.in_time()?;

        let proposal_start = (self.clock)();
        let patch = self.propose(&fault, &file);
        let check_start = (self.clock)();
        // This parses the patched page, which is the first part of checking it.
        let staged = patch.and_then(|patch| Ok((self.apply(&patch, &file)?, patch)));
        let rule = staged.as_ref().ok().map(|(_, patch)| patch.rule);
        self.ledger.proposal(proposal_start..check_start, rule);
        let (patched, patch) = staged?;

        self.loader.stage(&real, patched.clone());
        self.checked = Checked::run(&mut self.loader, &mut self.checker);
        self.draft.get_or_insert_with(|| Draft::new(real, file)).add(&patch, patched);
        let status = self.checked.status();
        let passed = (status == CheckStatus::Pass).then(|| self.checked.result());
        self.ledger.check(check_start..(self.clock)(), status, self.checked.diagnostic_count());
        if status == CheckStatus::Incomplete {
            return Err(Reason::VerificationFailed.into());
        }
        Ok(passed)
    }

    /// The fault to repair next and its file, unless no patch could make the candidate pass.
    fn next_fault(&self) -> Result<(Fault, SourceFile, PathBuf), Obstacle> {
        let (snapshot, faults) = (self.checked.snapshot(), &self.checked.verdict().faults);
        if let Some(problem) = snapshot.problems.first() {
            return Err(match problem.reason {
                CheckReason::FileUnreadable => Refusal::FileUnreadable.into(),
                CheckReason::PathOutsideProject => Refusal::PathOutsideProject.into(),
                _ => Reason::CheckIncomplete.into(),
            });
        }
        let fault = &faults[0];
        let real = &snapshot.paths[fault.file];
        if faults.iter().any(|other| other.file != fault.file)
            || self.draft.as_ref().is_some_and(|draft| draft.real != *real)
        {
            return Err(Refusal::MultipleFiles.into());
        }
        Ok((fault.clone(), snapshot.files[fault.file].clone(), real.clone()))
    }

    fn propose(&mut self, fault: &Fault, file: &SourceFile) -> Result<Patch, Obstacle> {
        let out_of_time = || self.in_time().is_err();
        let proposal = pagegate_repair::propose(file.text().as_str(), fault, &out_of_time);
        self.in_time()?;
        match proposal {
            Proposal::Patch(patch) => {
                let spent = self.draft.as_ref().map_or(0, Draft::characters);
                let fits = spent + patch.characters() <= MAX_EDITED_CHARACTERS;
                fits.then_some(patch).ok_or(Reason::RepairBudgetExceeded.into())
            }
            Proposal::Refused { readings } => {
                for reading in readings {
                    let (line, column) = match &self.draft {
                        Some(draft) => draft.original_position(reading.offset),
                        None => file.text().position(reading.offset),
                    };
                    let description = reading.description;
                    self.hints.push(format!("line {line}, column {column}: {description}"));
                }
                Err(if fault.code.is_html() {
                    Refusal::AmbiguousDiagnostic.into()
                } else {
                    Refusal::UnsupportedSyntaxError.into()
                })
            }
        }
    }

    fn apply(&mut self, patch: &Patch, file: &SourceFile) -> Result<SourceFile, Obstacle> {
        let Some(patched) = file.patched(&patch.edits) else {
            let encoding = file.text().encoding().name();
            self.hints.push(format!(
                "this has a safe repair, but writing it as {encoding} would change other bytes \
                 of the file; declare the encoding that the file is really in"
            ));
            return Err(Refusal::UnsupportedSyntaxError.into());
        };
        let is_old = self.draft.as_ref().is_some_and(|draft| draft.has_been(&patched));
        if is_old || patched.text().bytes() == file.text().bytes() {
            return Err(Reason::NoProgress.into());
        }
        Ok(patched)
    }

    fn in_time(&self) -> Result<(), Obstacle> {
        ((self.clock)() <= self.deadline).then_some(()).ok_or(Reason::RepairBudgetExceeded.into())
    }
}
