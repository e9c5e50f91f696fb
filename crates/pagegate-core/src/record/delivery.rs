//! The one definition of a recovery and a block, shared by records and reports.

use pagegate_contract::{Action, CheckStatus, RunStatus};

/// The evidence from which a delivery's outcome follows.
#[derive(Debug, Clone, Copy)]
pub struct Delivery {
    /// How the Run ended.
    pub run_status: RunStatus,
    /// The first check's.
    pub initial_status: CheckStatus,
    /// Whether the last check passed.
    pub finally_passed: bool,
    /// What the gate decided.
    pub action: Action,
    /// The patches that were written.
    pub committed_patch_count: u32,
}

/// What happened to one page, from the least flattering to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DeliveryClass {
    /// Broken, and not delivered.
    Blocked,
    /// Broken, and delivered as it was.
    Warned,
    /// Broken and allowed, but with no proof that a repair reached the user.
    Unproven,
    /// It would be recovered, were its case known to have succeeded.
    CaseUnknown,
    /// Not all of it could be checked.
    Incomplete,
    /// It passed at once.
    Clean,
    /// Its repair reached the user.
    Recovered,
    /// It was not judged.
    Skipped,
}

impl Delivery {
    /// What the evidence shows, whatever a record claims.
    pub fn outcome(self) -> DeliveryClass {
        let repair_arrived = self.committed_patch_count > 0
            && self.finally_passed
            && self.run_status == RunStatus::Succeeded;
        match (self.initial_status, self.action) {
            (CheckStatus::Skipped, _) => DeliveryClass::Skipped,
            (CheckStatus::Pass, _) => DeliveryClass::Clean,
            (CheckStatus::Incomplete, _) => DeliveryClass::Incomplete,
            (CheckStatus::Repairable, Action::Fail) => DeliveryClass::Blocked,
            (CheckStatus::Repairable, Action::Warn) => DeliveryClass::Warned,
            (CheckStatus::Repairable, Action::Allow) if repair_arrived => DeliveryClass::Recovered,
            (CheckStatus::Repairable, Action::Allow) => DeliveryClass::Unproven,
        }
    }
}
