//! The one definition of a recovery and a block, shared by records and reports.

use pagegate_contract::{Action, CheckStatus, RunStatus};

/// The evidence from which a delivery's outcome follows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Delivery {
    pub(crate) run_status: RunStatus,
    pub(crate) initial_status: CheckStatus,
    pub(crate) finally_passed: bool,
    pub(crate) action: Action,
    pub(crate) committed_patch_count: u32,
}

/// What happened to one page, from the least flattering to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DeliveryClass {
    Blocked,
    /// Broken, and delivered as it was.
    Warned,
    /// Broken and allowed, but with no proof that a repair reached the user.
    Unproven,
    /// It would be recovered, were its case known to have succeeded.
    CaseUnknown,
    Incomplete,
    Clean,
    Recovered,
    Skipped,
}

impl Delivery {
    pub(crate) fn outcome(self) -> DeliveryClass {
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
