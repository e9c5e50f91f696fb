//! Wire types and closed enums of pagegate.
//!
//! The names on the wire are those of Open Design's deliverable syntax gate, so that its
//! manifests, clients and dashboards work with pagegate.

#[macro_use]
mod macros;

pub mod api;
mod attribution;
mod check;
mod code;
mod content;
pub mod embed;
pub mod record;
mod rule;
mod summary;
mod time_span;

pub use attribution::{Attribution, CaseId, Labels};
pub use check::{
    CheckReason, CheckResult, CheckStatus, Checker, Diagnostic, DiagnosticSource, Label, Level,
    NotInspected, OnBroken, Severity,
};
pub use code::DiagnosticCode;
pub use content::Content;
pub use rule::RepairRule;
pub use summary::{
    Action, Finalization, FinalizationReason, GateVersion, Metrics, MetricsSchema, OutcomeName,
    Refusal, RepairEngine, RepairMode, RepairState, RunStatus, Timings, Validation,
    ValidationSchema, ValidationSource,
};
pub use time_span::TimeSpan;

/// The most patches that one delivery may stage.
pub const MAX_PATCHES: u32 = 8;
/// The most characters that one delivery may insert, delete or replace.
pub const MAX_EDITED_CHARACTERS: usize = 32;
/// The time that one delivery may spend on repair, from the end of its first failed check.
pub const MAX_REPAIR_TIME: std::time::Duration = std::time::Duration::from_secs(1);
/// The version of [`Finalization`] that this build writes.
pub const SUMMARY_VERSION: u32 = 1;
