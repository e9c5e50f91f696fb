//! What one stored record proves.

use std::marker::PhantomData;

use pagegate_contract::{
    Action, CheckStatus, DiagnosticCode, FinalizationReason, Level, MAX_PATCHES, OutcomeName,
    Refusal, RepairEngine, RepairRule, RunStatus, SUMMARY_VERSION, api::ToolStatus,
    record::RecordSchema,
};
use pagegate_core::{Delivery, DeliveryClass};
use strum::VariantArray;

use crate::read::{Loose, StoredRecord, StoredSummary, StoredSyntax};

const MAX_VERSION_BYTES: usize = 64;

/// Why a record is unobserved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// The summary is missing, partial, inconsistent, or of an unknown version, engine or rule.
    IncompleteSummary,
    /// The Run's or the check's status is missing, unknown or not terminal.
    UnknownStatus,
    UnknownSchema,
    /// The gate did not run: the agent failed, touched no page, or the gate was off.
    NoGateResult,
}

/// A record with a complete summary. A million of these are held at once, so it is small.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Observation {
    pub(crate) outcome: DeliveryClass,
    pub(crate) reason: Named<FinalizationReason>,
    pub(crate) refusal: Named<Refusal>,
    pub(crate) rules: Set<RepairRule>,
    pub(crate) codes: Set<DiagnosticCode>,
    pub(crate) level: Option<Level>,
    /// Whether a working page reached the user, whatever became of its case.
    pub(crate) is_delivered: bool,
    /// Whether it was only checked, and has a safe repair.
    pub(crate) is_fixable: bool,
    /// The bits of the one timing that belongs to this outcome. They sort as the number does.
    milliseconds: Option<u64>,
}

/// A field that explains an outcome but does not decide it.
///
/// A record keeps its place in the figures when this is unknown: dropping a block for its reason
/// would raise the coverage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Named<T> {
    Known(T),
    Unknown,
    Absent,
}

/// Members of a closed enum, a bit for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Set<T>(u64, PhantomData<T>);

/// The observation in `record`, and the gate version that made it.
pub(crate) fn examine<'a>(
    record: &'a StoredRecord<'_>,
) -> Result<(Observation, Option<&'a str>), Gap> {
    if record.deliverable_syntax.is_absent() {
        return Err(Gap::NoGateResult);
    }
    let syntax = record.deliverable_syntax.object();
    let syntax = syntax
        .filter(|syntax| syntax.schema_version.known::<RecordSchema>().is_some())
        .ok_or(Gap::UnknownSchema)?;
    // The Agent tool's statuses are the check's and `exhausted`.
    let status: ToolStatus = syntax.status.known().ok_or(Gap::UnknownStatus)?;
    if status == ToolStatus::Skipped {
        return Ok((Observation::SKIPPED, None));
    }
    let run_status = syntax
        .terminal_run_status
        .known()
        .filter(|status| !matches!(status, RunStatus::Queued | RunStatus::Running))
        .ok_or(Gap::UnknownStatus)?;
    let observe = |summary| Some((observe(syntax, summary, run_status)?, gate_version(summary)?));
    syntax.finalization.object().and_then(observe).ok_or(Gap::IncompleteSummary)
}

/// `None` unless the summary is complete.
fn observe(
    syntax: &StoredSyntax<'_>,
    summary: &StoredSummary<'_>,
    run_status: RunStatus,
) -> Option<Observation> {
    summary.repair_engine.known::<RepairEngine>()?;
    let staged = summary.staged_patch_count.count()?;
    let committed = summary.committed_patch_count.count()?;
    let rules = summary
        .committed_repair_rules
        .list()?
        .iter()
        .map(Loose::known)
        .collect::<Option<Set<_>>>()?;
    let is_complete = summary.summary_version.count()? == SUMMARY_VERSION
        && committed <= staged
        && staged <= MAX_PATCHES
        && (committed > 0) == (rules != Set::EMPTY);
    let delivery = Delivery {
        run_status,
        initial_status: summary.initial_status.known()?,
        finally_passed: syntax.status.known() == Some(CheckStatus::Pass),
        action: summary.action.known()?,
        committed_patch_count: committed,
    };
    let outcome = delivery.outcome();
    let milliseconds = match outcome {
        DeliveryClass::Clean => syntax.checker_duration_ms.amount(),
        _ => (syntax.repair_to_terminal_duration_ms.amount())
            .or(syntax.repair_to_delivery_duration_ms.amount()),
    };
    is_complete.then_some(Observation {
        outcome,
        reason: Named::of(&summary.reason),
        refusal: Named::of(&summary.refusal),
        rules,
        codes: syntax
            .fault_codes
            .list()
            .unwrap_or_default()
            .iter()
            .filter_map(Loose::known)
            .collect(),
        level: syntax.level.known(),
        is_delivered: delivery.finally_passed
            && (run_status, delivery.action) == (RunStatus::Succeeded, Action::Allow),
        is_fixable: syntax.outcome.known() == Some(OutcomeName::Fixable),
        milliseconds: milliseconds.map(f64::to_bits),
    })
}

/// The version may be absent. It is the only text that a report repeats, so it must look like a
/// version: anything else gives `None`.
fn gate_version<'a>(summary: &'a StoredSummary<'_>) -> Option<Option<&'a str>> {
    if summary.gate_version.is_absent() {
        return Some(None);
    }
    let text = summary.gate_version.text()?;
    let is_version = text.len() <= MAX_VERSION_BYTES
        && text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
    is_version.then_some(Some(text))
}

impl Observation {
    const SKIPPED: Self = Self {
        outcome: DeliveryClass::Skipped,
        reason: Named::Absent,
        refusal: Named::Absent,
        rules: Set::EMPTY,
        codes: Set::EMPTY,
        level: None,
        is_delivered: false,
        is_fixable: false,
        milliseconds: None,
    };

    pub(crate) fn is_initially_broken(self) -> bool {
        !matches!(
            self.outcome,
            DeliveryClass::Clean | DeliveryClass::Incomplete | DeliveryClass::Skipped
        )
    }

    pub(crate) fn milliseconds(self) -> Option<f64> {
        self.milliseconds.map(f64::from_bits)
    }
}

impl<T: std::str::FromStr + Into<&'static str>> Named<T> {
    fn of(field: &Loose<'_>) -> Self {
        match field {
            Loose::Absent => Self::Absent,
            _ => field.known().map_or(Self::Unknown, Self::Known),
        }
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        match self {
            Self::Known(member) => Some(member.into()),
            Self::Unknown => Some("unknown"),
            Self::Absent => None,
        }
    }
}

impl<T: VariantArray + Copy> Set<T> {
    pub(crate) const EMPTY: Self = Self(0, PhantomData);

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = T> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|bits| *bits != 0).map(|bits| T::VARIANTS[bits.trailing_zeros() as usize])
    }
}

impl<T: VariantArray + PartialEq> FromIterator<T> for Set<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        const { assert!(T::VARIANTS.len() <= u64::BITS as usize) };
        let index = |member: T| T::VARIANTS.iter().position(|it| *it == member);
        Self(
            members.into_iter().filter_map(index).fold(0, |bits, index| bits | 1 << index),
            PhantomData,
        )
    }
}
