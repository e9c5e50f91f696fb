//! What the gate did with a delivery. [`Finalization`] and [`Metrics`] are made of closed enums
//! and numbers, so they have no field that could hold a page's text.

use std::{fmt, str::FromStr};

use crate::{CheckResult, CheckStatus, DiagnosticCode, RepairRule};

wire_struct! {
    /// `deliverableSyntaxValidation`: the last check's result and how the gate got there. Decide on
    /// `outcome` or `finalization.action`, since `status` is `pass` for a repair that could not be written.
    Validation {
        pub schema: ValidationSchema,
        pub source: ValidationSource,
        /// Absent in results that 0.1.0 stored.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub outcome: Option<OutcomeName>,
        #[serde(flatten)]
        pub result: CheckResult,
        /// Milliseconds since the Unix epoch.
        pub checked_at: u64,
        pub metrics: Metrics,
        /// Absent when the page was only checked.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub finalization: Option<Finalization>,
        /// Present once a patch is staged.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_state: Option<RepairState>,
    }
}

wire_struct! {
    /// The gate's decision on a delivery.
    Finalization {
        /// With the next two, it lets reports compare like with like.
        pub summary_version: u32,
        pub repair_engine: RepairEngine,
        /// Absent in records of Open Design's gate.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub gate_version: Option<GateVersion>,
        /// The first check's verdict.
        pub initial_status: CheckStatus,
        pub action: Action,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub reason: Option<FinalizationReason>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub refusal: Option<Refusal>,
        /// Includes patches that were later discarded.
        pub staged_patch_count: u32,
        pub committed_patch_count: u32,
        /// Distinct, in order of first use; empty unless committed.
        pub committed_repair_rules: Vec<RepairRule>,
    }
}

wire_struct! {
    /// The work that the gate did.
    Metrics {
        pub schema: MetricsSchema,
        pub check_count: u32,
        /// The checks that found an error.
        pub repairable_check_count: u32,
        /// The faults in the first check.
        pub initial_diagnostic_count: u32,
        /// The faults in the last check.
        pub latest_diagnostic_count: u32,
        /// The faults for which a repair was sought.
        pub safe_fix_proposal_count: u32,
        /// May be absent in results of Open Design's gate.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_executor: Option<RepairMode>,
        /// The rules of staged patches, committed or not.
        pub applied_repair_rules: Vec<RepairRule>,
        /// The codes of the errors that the page arrived with. Absent in results that 0.1.0 stored.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fault_codes: Option<Vec<DiagnosticCode>>,
        #[serde(flatten)]
        pub timings: Timings,
    }
}

wire_struct! {
    /// Fractional milliseconds from a monotonic clock, absent where they do not apply.
    #[derive(Copy, Default)]
    Timings {
        /// The sum of all checks, with their reading and hashing.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub checker_duration_ms: Option<f64>,
        /// Evaluating proposals, refusals included.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub safe_fix_proposal_duration_ms: Option<f64>,
        /// Accepted proposals plus the commit. It overlaps the proposal time: never add them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_duration_ms: Option<f64>,
        /// From the start of the first failed check to the start of the passing one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_window_duration_ms: Option<f64>,
        /// From the start of the first failed check to the terminal, failures included.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_to_terminal_duration_ms: Option<f64>,
        /// The same window under the name that Open Design's dashboards read. No proof of success.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_to_delivery_duration_ms: Option<f64>,
    }
}

wire_struct! {
    /// How much of the Host's patch budget is used.
    RepairState {
        pub attempt: u32,
        pub max_attempts: u32,
        pub mode: RepairMode,
    }
}

wire_enum! { ValidationSchema { V1 = "open-design.deliverable-syntax-tool/v1" } }
wire_enum! { MetricsSchema { V1 = "open-design.deliverable-syntax-metrics/v1" } }
wire_enum! { ValidationSource { RunFinalizer } }
wire_enum! { RepairEngine { HostSafeFixer2 = "host-safe-fixer@2" } }
wire_enum! { RepairMode { HostSafeFixer } }
wire_enum! { RunStatus { Queued, Running, Succeeded, Failed, Canceled } }

wire_enum! {
    /// What became of a page, in one word.
    OutcomeName {
        /// It passed as it was.
        Clean,
        /// A repair was committed.
        Repaired,
        /// A safe repair exists, and was only asked for.
        Fixable,
        /// It is broken, or its check is incomplete.
        Blocked,
        /// It is a server's template, or no web page.
        Skipped,
    }
}

wire_enum! {
    /// Whether the page is delivered.
    Action {
        Allow,
        Fail,
        /// The original is delivered although it is broken, because `on_broken = "warn"`.
        Warn,
    }
}

wire_enum! {
    /// Why a page was not allowed.
    FinalizationReason {
        /// It needs a ninth patch.
        AttemptLimitReached,
        /// It needs more characters or time than the budget has.
        RepairBudgetExceeded,
        /// `refusal` says why.
        NoSafeFix,
        /// A patch led back to bytes that had been checked.
        NoProgress,
        /// The check of the patched page was incomplete.
        VerificationFailed,
        /// Another program changed, replaced or deleted the file. Its change stays.
        CommitConflict,
        /// The file or its folder is not writable, its owner cannot be kept, or the disk is full.
        CommitFailed,
        /// Part of the page was never checked.
        CheckIncomplete,
        /// pagegate panicked.
        InternalError,
    }
}

wire_enum! {
    /// Why there is no safe fix.
    Refusal {
        /// No rule offers a safe patch, the fault has rival readings, or the Run did not touch its file.
        UnsupportedSyntaxError,
        /// An `HTML_` fault that no rule repairs.
        AmbiguousDiagnostic,
        /// The faults are in more than one file.
        MultipleFiles,
        FileUnreadable,
        PathOutsideProject,
    }
}

/// A pagegate version, `major.minor.patch`. It is three numbers so that it cannot carry text.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(into = "String", try_from = "String")]
pub struct GateVersion([u32; 3]);

impl GateVersion {
    /// The version of this build.
    pub fn current() -> Self {
        env!("CARGO_PKG_VERSION").parse().expect("the package version is three numbers")
    }
}

impl FromStr for GateVersion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .map(Self)
            .ok_or("a gate version is major.minor.patch")
    }
}

impl fmt::Display for GateVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(formatter, "{major}.{minor}.{patch}")
    }
}

impl TryFrom<String> for GateVersion {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<GateVersion> for String {
    fn from(version: GateVersion) -> Self {
        version.to_string()
    }
}
