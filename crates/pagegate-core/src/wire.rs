//! Says an [`Outcome`] and its findings in the names of Open Design's gate.

use std::collections::BTreeSet;
use std::fmt::Display;

use pagegate_contract::{
    Action, CheckReason, CheckResult, CheckStatus, Checker, Diagnostic, DiagnosticCode,
    DiagnosticSource, Finalization, FinalizationReason as Reason, GateVersion, MAX_PATCHES,
    NotInspected, OutcomeName, Refusal, RepairEngine, RepairMode, RepairState, SUMMARY_VERSION,
    Validation,
};
use pagegate_model::{FileProblem, Unseen};
use pagegate_syntax::{Fault, SourceFile};
use sha2::{Digest, Sha256};

use crate::check::Findings;
use crate::ledger::Ledger;
use crate::{Obstacle, OnBroken, Outcome, SkipReason};

impl Outcome {
    /// The outcome in one word.
    pub fn name(&self) -> OutcomeName {
        match self {
            Self::Clean => OutcomeName::Clean,
            Self::Repaired(_) => OutcomeName::Repaired,
            Self::Fixable(_) => OutcomeName::Fixable,
            Self::Blocked(_) => OutcomeName::Blocked,
            Self::Skipped(_) => OutcomeName::Skipped,
        }
    }
}

impl Obstacle {
    /// The `reason` of a finalization. A page that was only checked has none.
    pub fn reason(self) -> Option<Reason> {
        self.on_the_wire().map(|(reason, _)| reason)
    }

    /// The `refusal` that goes with the reason `no_safe_fix`.
    pub fn refusal(self) -> Option<Refusal> {
        self.on_the_wire()?.1
    }

    fn on_the_wire(self) -> Option<(Reason, Option<Refusal>)> {
        let refused = |refusal| (Reason::NoSafeFix, Some(refusal));
        Some(match self {
            Self::NotAttempted => return None,
            Self::Incomplete => (Reason::CheckIncomplete, None),
            Self::NoSafePatch | Self::FailsInBrowser | Self::Untouched => {
                refused(Refusal::UnsupportedSyntaxError)
            }
            Self::NoSafeMarkupPatch => refused(Refusal::AmbiguousDiagnostic),
            Self::MultipleFiles => refused(Refusal::MultipleFiles),
            Self::FileUnreadable => refused(Refusal::FileUnreadable),
            Self::PathOutsideProject => refused(Refusal::PathOutsideProject),
            Self::TooManyPatches => (Reason::AttemptLimitReached, None),
            Self::OverBudget => (Reason::RepairBudgetExceeded, None),
            Self::NoProgress => (Reason::NoProgress, None),
            Self::VerificationFailed => (Reason::VerificationFailed, None),
            Self::CommitConflict => (Reason::CommitConflict, None),
            Self::CommitFailed => (Reason::CommitFailed, None),
            Self::InternalError => (Reason::InternalError, None),
        })
    }
}

/// The result of a check whose `findings` are in `files`, which have this `hash`.
pub(crate) fn checked(
    findings: &Findings,
    files: &[SourceFile],
    unseen: &[Unseen],
    hash: String,
) -> CheckResult {
    let diagnostics = |faults: &[&[Fault]], problems: &[FileProblem]| {
        let faults = faults.iter().copied().flatten().map(|fault| fault.to_diagnostic(files));
        faults.chain(problems.iter().map(|it| about_file(it.code, &it.file, &it.message))).collect()
    };
    let not_inspected = |it: &Unseen| NotInspected { src: it.address.clone(), reason: it.reason };
    let status = findings.status();
    CheckResult {
        checker: Checker::WebSyntax1,
        status,
        reason: findings.gap().filter(|_| status == CheckStatus::Incomplete),
        candidate_hash: hash,
        checked_files: files.iter().map(|file| file.name().to_owned()).collect(),
        diagnostics: diagnostics(&[&findings.errors, &findings.gaps], &findings.file_gaps),
        warnings: Some(diagnostics(&[&findings.warnings], &findings.file_warnings)),
        level: None,
        feedback: None,
        not_inspected: unseen.iter().map(not_inspected).collect(),
    }
}

pub(crate) fn skipped(reason: SkipReason) -> CheckResult {
    let reason = match reason {
        SkipReason::NotWeb => CheckReason::NonWebDeliverable,
        SkipReason::Template => CheckReason::Template,
    };
    CheckResult { status: CheckStatus::Skipped, reason: Some(reason), ..of_no_files() }
}

pub(crate) fn not_checked(reason: CheckReason, file: &str, message: impl Display) -> CheckResult {
    let diagnostics = vec![about_file(DiagnosticCode::FileNotChecked, file, message)];
    CheckResult {
        status: CheckStatus::Incomplete,
        reason: Some(reason),
        diagnostics,
        ..of_no_files()
    }
}

fn of_no_files() -> CheckResult {
    checked(&Findings::default(), &[], &[], candidate_hash(&[]))
}

/// Adds the decision on a delivery.
pub(crate) fn finalize(
    validation: &mut Validation,
    outcome: &Outcome,
    ledger: &Ledger,
    on_broken: OnBroken,
) {
    let staged = ledger.staged_patch_count();
    let initial_status = ledger.initial_status().unwrap_or(validation.result.status);
    let mut finalization = decision(outcome, initial_status, on_broken);
    finalization.staged_patch_count = staged;
    if matches!(outcome, Outcome::Repaired(_)) {
        finalization.committed_patch_count = staged;
        finalization.committed_repair_rules = validation.metrics.applied_repair_rules.clone();
    }
    validation.finalization = Some(finalization);
    validation.repair_state = (staged > 0).then_some(RepairState {
        attempt: staged,
        max_attempts: MAX_PATCHES,
        mode: RepairMode::HostSafeFixer,
    });
}

/// The decision on a page, before any patch is counted.
pub(crate) fn decision(
    outcome: &Outcome,
    initial_status: CheckStatus,
    on_broken: OnBroken,
) -> Finalization {
    let obstacle = if let Outcome::Blocked(obstacle) = outcome { Some(*obstacle) } else { None };
    Finalization {
        summary_version: SUMMARY_VERSION,
        repair_engine: RepairEngine::HostSafeFixer2,
        gate_version: Some(GateVersion::current()),
        initial_status,
        action: match on_broken {
            _ if outcome.is_sound() => Action::Allow,
            OnBroken::Fail => Action::Fail,
            OnBroken::Warn => Action::Warn,
        },
        reason: obstacle.and_then(Obstacle::reason),
        refusal: obstacle.and_then(Obstacle::refusal),
        staged_patch_count: 0,
        committed_patch_count: 0,
        committed_repair_rules: Vec::new(),
    }
}

/// The codes of the errors that were patched, and of those that remain, each once.
pub(crate) fn fault_codes(result: &CheckResult, ledger: &Ledger) -> Vec<DiagnosticCode> {
    let remaining = result.diagnostics.iter().filter_map(|it| it.code.parse().ok());
    let codes: BTreeSet<_> = ledger.patched.iter().copied().chain(remaining).collect();
    codes.into_iter().collect()
}

/// `files` are in path order.
pub(crate) fn candidate_hash(files: &[SourceFile]) -> String {
    let mut hash = Sha256::new_with_prefix(format!("{}\0", Checker::WebSyntax1));
    for file in files {
        let bytes = file.text().bytes();
        hash.update(format!("file\0{}\0bytes\0{}\0", file.name(), bytes.len()));
        hash.update(bytes);
        hash.update("\0");
    }
    format!("sha256:{}", hex::encode(hash.finalize()))
}

fn about_file(code: DiagnosticCode, file: &str, message: impl Display) -> Diagnostic {
    Diagnostic {
        code: code.to_string(),
        file: file.to_owned(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
        message: message.to_string(),
        source: DiagnosticSource::File,
        labels: Vec::new(),
        hints: Vec::new(),
    }
}
