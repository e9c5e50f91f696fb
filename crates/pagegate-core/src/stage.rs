//! Stages patches in memory, within the budget, with a check of the whole candidate after each.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use pagegate_contract::{
    CheckReason, CheckResult, CheckStatus, Diagnostic, Level, MAX_EDITED_CHARACTERS, MAX_PATCHES,
};
use pagegate_model::{Gatherer, PageFile};
use pagegate_repair::{Objection, Patch, Proposal, Refusal};
use pagegate_syntax::{Fault, SourceFile};

use crate::check::{Checked, Findings};
use crate::consult::Consultant;
use crate::diagnosis::{Diagnosis, Pass};
use crate::draft::Draft;
use crate::ledger::Ledger;
use crate::visit::Visit;
use crate::{Cache, Deliberation, Host, Obstacle, Repair, Settings, Verified, wire};

/// From this many bytes on, hashing costs several times what starting a thread does.
const WORTH_A_THREAD: usize = 512 << 10;

/// One delivery's checks and patches.
pub(crate) struct Stage<'a> {
    host: &'a dyn Host,
    consultant: Consultant<'a>,
    settings: &'a Settings,
    gatherer: Gatherer<'a>,
    deadline: Duration,
    pub(crate) ledger: Ledger,
    /// The latest check, which is of the draft if there is one.
    pub(crate) checked: Checked,
    /// The hash of the files as the latest check saw them, if it has been worked out.
    hash: Option<String>,
    draft: Option<Draft>,
    /// The faults that have been patched.
    diagnosis: Diagnosis,
    /// The judge's answer to the latest check's first fault, if there has been one.
    proposal: Option<Proposal>,
    /// Why its safe patch could not be staged.
    hindrance: Option<String>,
    pub(crate) deliberations: Vec<Deliberation>,
    visit: Option<Visit>,
}

impl<'a> Stage<'a> {
    /// Reads and checks the candidate as it is.
    pub(crate) fn begin(
        mut gatherer: Gatherer<'a>,
        settings: &'a Settings,
        host: &'a dyn Host,
        cache: &'a Cache,
    ) -> Self {
        let start = host.now();
        let mut model = gatherer.outline();
        let (sources, mut hash) = (model.sources(), None);
        let mut judge = || gatherer.judge_scripts(&mut model);
        if sources.iter().map(|file| file.text().bytes().len()).sum::<usize>() < WORTH_A_THREAD {
            judge();
        } else {
            host.both(&mut judge, &mut || hash = Some(wire::candidate_hash(&sources)));
        }
        let (checked, ledger) = (Checked::of(model, &gatherer, settings), Ledger::default());
        let mut stage = Self {
            host,
            consultant: Consultant::new(cache),
            settings,
            gatherer,
            deadline: Duration::ZERO,
            ledger,
            checked,
            hash,
            draft: None,
            diagnosis: Diagnosis::default(),
            proposal: None,
            hindrance: None,
            deliberations: Vec::new(),
            visit: None,
        };
        stage.deadline = stage.end_check(start).saturating_add(host.repair_time());
        stage
    }

    /// Hashes a candidate that is not broken, since that is part of its check, and gives the time.
    fn end_check(&mut self, start: Duration) -> Duration {
        let Checked { model, findings } = &self.checked;
        if findings.errors.is_empty() {
            self.hash.get_or_insert_with(|| wire::candidate_hash(&model.sources()));
        }
        let end = self.host.now();
        self.ledger.check(start..end, findings.status(), findings.blocking_count());
        end
    }

    /// Patches a broken candidate until it passes. Only files that `may_change` are patched.
    pub(crate) fn repair(
        &mut self,
        may_change: &dyn Fn(&Path) -> bool,
    ) -> Result<Repair, Obstacle> {
        let patch_until_it_passes = AssertUnwindSafe(|| {
            while self.checked.findings.status() != CheckStatus::Pass {
                self.stage_one(may_change)?;
            }
            self.in_time()?;
            Ok(self.draft.as_ref().expect("it passes only after a patch").to_repair())
        });
        let repair = catch_unwind(patch_until_it_passes).unwrap_or(Err(Obstacle::InternalError))?;
        self.visit().map(|()| repair)
    }

    /// Has a browser load a page that has passed its latest check, if the level asks for that.
    pub(crate) fn visit(&mut self) -> Result<(), Obstacle> {
        let model = &self.checked.model;
        let Some((page, _)) = model.page().filter(|_| self.settings.level == Level::Browser) else {
            return Ok(());
        };
        let start = self.host.now();
        let visit = Visit::of(&self.gatherer.site(model), page, self.host.browser(), self.settings);
        let (status, count) = (visit.findings.status(), visit.findings.blocking_count());
        self.ledger.visit(self.host.now().saturating_sub(start), status, count);
        self.visit = Some(visit);
        match status {
            CheckStatus::Repairable => Err(Obstacle::FailsInBrowser),
            CheckStatus::Incomplete if self.draft.is_some() => Err(Obstacle::VerificationFailed),
            CheckStatus::Incomplete => Err(Obstacle::Incomplete),
            CheckStatus::Pass | CheckStatus::Skipped => Ok(()),
        }
    }

    /// The browser's findings, and the files that they are in. Unless the draft `is_committed`,
    /// those are the files as they were read.
    pub(crate) fn take_visit(&mut self, is_committed: bool) -> Option<(Visit, Vec<SourceFile>)> {
        let (mut visit, model) = (self.visit.take()?, &self.checked.model);
        let mut files = if is_committed { model.sources() } else { self.originals() };
        if let Some(draft) = self.draft.as_ref().filter(|_| !is_committed) {
            draft.move_to_original(&mut visit.findings, model.index_of(&draft.real));
        }
        files.extend(visit.other_files.iter().cloned());
        Some((visit, files))
    }

    /// Whether a browser kept back a page that had passed.
    pub(crate) fn is_held_by_browser(&self) -> bool {
        self.visit.as_ref().is_some_and(|it| it.findings.blocking_count() > 0)
    }

    /// Every fault, those that have been patched included. This ends the stage's work.
    pub(crate) fn diagnose(mut self) -> Diagnosis {
        let mut diagnosis = self.diagnosis;
        let pass = Pass {
            gatherer: &mut self.gatherer,
            settings: self.settings,
            consultant: &self.consultant,
        };
        pass.go_on(&mut diagnosis, self.checked, self.proposal, self.hindrance);
        diagnosis
    }

    /// The draft, if the whole candidate passed with it.
    pub(crate) fn verified(&self) -> Option<Verified<'_>> {
        let passed = self.checked.findings.status() == CheckStatus::Pass;
        let is_checked = |draft: &&Draft| self.checked.model.index_of(&draft.real).is_some();
        self.draft.as_ref().filter(|_| passed).filter(is_checked).map(Draft::verified)
    }

    /// The latest check's result, which is of the draft if there is one.
    pub(crate) fn result(&self) -> CheckResult {
        let Checked { model, findings } = &self.checked;
        let sources = model.sources();
        let hash = self.hash.clone().unwrap_or_else(|| wire::candidate_hash(&sources));
        wire::checked(findings, &sources, &model.unseen, hash)
    }

    /// The latest check's result, told in the files as they were read.
    pub(crate) fn result_as_read(&self) -> CheckResult {
        let originals = self.originals();
        let hash = self.hash.clone().filter(|_| self.draft.is_none());
        let hash = hash.unwrap_or_else(|| wire::candidate_hash(&originals));
        wire::checked(&self.findings_as_read(), &originals, &self.checked.model.unseen, hash)
    }

    /// The latest check's first error, likewise.
    pub(crate) fn first_error(&self) -> Option<Diagnostic> {
        self.findings_as_read().errors.first().map(|fault| fault.to_diagnostic(&self.originals()))
    }

    fn findings_as_read(&self) -> Findings {
        let mut findings = self.checked.findings.clone();
        if let Some(draft) = &self.draft {
            draft.move_to_original(&mut findings, self.checked.model.index_of(&draft.real));
        }
        findings
    }

    /// The latest check's files as they were read.
    pub(crate) fn originals(&self) -> Vec<SourceFile> {
        let mut files = self.checked.model.sources();
        if let Some(draft) = &self.draft
            && let Some(index) = self.checked.model.index_of(&draft.real)
        {
            files[index] = draft.original().clone();
        }
        files
    }

    /// Stages one patch and checks again.
    fn stage_one(&mut self, may_change: &dyn Fn(&Path) -> bool) -> Result<(), Obstacle> {
        let (fault, PageFile { source, real }) = self.next_fault()?;
        if !may_change(&real) {
            return Err(Obstacle::Untouched);
        } else if self.ledger.staged_patch_count() >= MAX_PATCHES {
            return Err(Obstacle::TooManyPatches);
        }
        self.in_time()?;

        let proposal_start = self.host.now();
        let patch = self.propose(&fault, &source);
        let check_start = self.host.now();
        // This parses the patched page, which is the first part of checking it.
        let staged = patch.and_then(|patch| Ok((self.apply(&patch, &source)?, patch)));
        let rule = staged.as_ref().ok().map(|(_, patch)| patch.rule);
        self.ledger.proposal(proposal_start..check_start, rule);
        let (patched, patch) = staged?;
        self.ledger.patched.push(fault.code);

        let model = &self.checked.model;
        self.diagnosis.note(
            model,
            &fault,
            Some(&self.consultant.recover(model, &fault, self.proposal.take())),
        );
        self.diagnosis.edited(&model.files[fault.file], &patch.edits);
        self.gatherer.stage(&real, patched.clone());
        (self.checked, self.hash) = (Checked::anew(&mut self.gatherer, self.settings), None);
        self.draft.get_or_insert_with(|| Draft::new(real, source)).add(&patch, patched);
        self.end_check(check_start);
        if self.checked.findings.status() == CheckStatus::Incomplete {
            return Err(Obstacle::VerificationFailed);
        }
        Ok(())
    }

    /// The fault to repair next and its file, unless no patch could make the candidate pass.
    fn next_fault(&self) -> Result<(Fault, PageFile), Obstacle> {
        let Checked { model, findings } = &self.checked;
        if let Some(problem) = findings.file_gaps.first() {
            return Err(match problem.code.gap() {
                Some(CheckReason::FileUnreadable) => Obstacle::FileUnreadable,
                Some(CheckReason::PathOutsideProject) => Obstacle::PathOutsideProject,
                _ => Obstacle::Incomplete,
            });
        }
        let fault = &findings.errors[0];
        let file = &model.files[fault.file];
        if findings.errors.iter().any(|other| other.file != fault.file)
            || self.draft.as_ref().is_some_and(|draft| draft.real != file.real)
        {
            return Err(Obstacle::MultipleFiles);
        }
        Ok((fault.clone(), file.clone()))
    }

    fn propose(&mut self, fault: &Fault, file: &SourceFile) -> Result<Patch, Obstacle> {
        let is_out_of_time = || self.in_time().is_err();
        let proposal = self.consultant.propose(&self.checked.model, fault, &is_out_of_time);
        let proposal = proposal.ok_or(Obstacle::OverBudget)?;
        let to_original =
            |offset| self.draft.as_ref().map_or(offset, |it| it.original_offset(offset));
        self.deliberations.push(Deliberation::of(
            file.name(),
            fault.span.start,
            &proposal,
            to_original,
        ));

        let spent = self.draft.as_ref().map_or(0, Draft::characters);
        let decision = proposal.decision.clone();
        self.proposal = Some(proposal);
        Err(match decision {
            Ok(patch) if spent + patch.characters <= MAX_EDITED_CHARACTERS => return Ok(patch),
            Ok(_) | Err(Refusal::Doubted(Objection::LargeLayer(_))) => Obstacle::OverBudget,
            Err(_) if fault.code.is_html() => Obstacle::NoSafeMarkupPatch,
            Err(_) => Obstacle::NoSafePatch,
        })
    }

    fn apply(&mut self, patch: &Patch, file: &SourceFile) -> Result<SourceFile, Obstacle> {
        let Some(patched) = file.patched(&patch.edits) else {
            let encoding = file.text().encoding().name();
            self.hindrance = Some(format!(
                "this has a safe repair, but writing it as {encoding} would change other bytes \
                 of the file; declare the encoding that the file is really in"
            ));
            return Err(Obstacle::NoSafePatch);
        };
        let is_old = self.draft.as_ref().is_some_and(|draft| draft.has_been(&patched));
        if is_old || patched.text().bytes() == file.text().bytes() {
            return Err(Obstacle::NoProgress);
        }
        Ok(patched)
    }

    fn in_time(&self) -> Result<(), Obstacle> {
        (self.host.now() <= self.deadline).then_some(()).ok_or(Obstacle::OverBudget)
    }
}
