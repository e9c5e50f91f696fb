//! Content-free outcome records. Beside its two ids, a record is closed enums and numbers.
//!
//! These types are what this build writes. A report does not read through them, since it must
//! also take what other gates and later versions wrote.

use crate::{CheckStatus, Finalization, RepairMode, RepairRule, RunStatus, Timings};

wire_struct! {
    /// How one terminal Run ended. It is stored as one JSON line.
    Record {
        pub run_id: String,
        /// The evaluated task that the Run belongs to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_id: Option<String>,
        /// How that task ended. Only whoever ran the evaluation knows, so the daemon leaves it out.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub case_status: Option<CaseStatus>,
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
