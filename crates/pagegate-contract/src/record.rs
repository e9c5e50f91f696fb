//! Content-free outcome records. Beside its ids and its labels, a record is closed enums and
//! numbers.
//!
//! These types are what this build writes. A report does not read through them, since it must
//! also take what other gates and later versions wrote.

use crate::{
    CheckStatus, DiagnosticCode, Finalization, Labels, Level, OutcomeName, RepairMode, RepairRule,
    RunStatus, Timings,
};

wire_struct! {
    /// How one terminal Run ended. It is stored as one JSON line.
    Record {
        pub run_id: String,
        /// When it ended, in milliseconds since the Unix epoch. Absent in records of 0.1.0.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub at: Option<u64>,
        /// The caller's own: at most 64, with names of up to 64 bytes and values of up to 256. None
        /// may be named `day` or `week`.
        #[serde(default, skip_serializing_if = "Labels::is_empty")]
        #[cfg_attr(feature = "openapi", schema(value_type = std::collections::BTreeMap<String, String>))]
        pub labels: Labels,
        /// The task that the Run belongs to, in 1 to 256 bytes. A hook makes one for each page and turn.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_id: Option<String>,
        /// How that task ended, if that is known. A page that is gated on its own is the whole task,
        /// which succeeds when the page is delivered. For an agent's Run, whoever evaluates adds it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_status: Option<CaseStatus>,
        /// Shared by the pages of one call, which are one attempt at their task and not its retries.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub attempt_id: Option<String>,
        /// Absent when the gate did not run.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub deliverable_syntax: Option<DeliverableSyntax>,
    }
}

wire_struct! {
    /// What the gate found and did in one Run.
    DeliverableSyntax {
        pub schema_version: RecordSchema,
        pub terminal_run_status: RunStatus,
        /// The last check's status.
        pub status: CheckStatus,
        /// Absent for Runs of 0.1.0, as are the next two.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub outcome: Option<OutcomeName>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub level: Option<Level>,
        /// The codes of the errors that the page arrived with, repaired or not.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub fault_codes: Option<Vec<DiagnosticCode>>,
        pub checked_file_count: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub finalization: Option<Finalization>,
        pub check_count: u32,
        pub repairable_check_count: u32,
        pub initial_diagnostic_count: u32,
        pub latest_diagnostic_count: u32,
        pub safe_fix_proposal_count: u32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub repair_executor: Option<RepairMode>,
        /// The rules of staged patches, committed or not.
        pub applied_repair_rules: Vec<RepairRule>,
        #[serde(flatten)]
        pub timings: Timings,
        pub repair_outcome: RepairOutcome,
        /// 0 or 1, for dashboards that sum. Absent without a `finalization`: unknown is not zero.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub recovered_delivery_count: Option<u32>,
        /// 0 or 1, and absent in the same case.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub blocked_broken_delivery_count: Option<u32>,
    }
}

wire_enum! { RecordSchema { V1 = "deliverable-syntax-telemetry-v1" } }
wire_enum! { CaseStatus { Succeeded, Failed, Canceled } }

wire_enum! {
    /// What became of repair in one Run.
    RepairOutcome {
        /// The entry is no web page.
        NotApplicable,
        /// The page passed at once.
        NotNeeded,
        /// A repair was committed and the Run succeeded.
        Repaired,
        /// Repair stopped at its limit of patches, characters or time.
        Exhausted,
        Unresolved,
    }
}
