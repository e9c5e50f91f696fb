//! The fields of a stored record that are evidence. The counts that a record claims, such as
//! `recoveredDeliveryCount`, are not among them.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Loose;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct StoredRecord<'a> {
    pub(crate) run_id: Loose<'a>,
    pub(crate) at: Loose<'a>,
    pub(crate) labels: Loose<'a, BTreeMap<String, Loose<'a>>>,
    pub(crate) attempt_id: Loose<'a>,
    pub(crate) case_id: Loose<'a>,
    pub(crate) case_status: Loose<'a>,
    pub(crate) deliverable_syntax: Loose<'a, StoredSyntax<'a>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct StoredSyntax<'a> {
    pub(crate) schema_version: Loose<'a>,
    pub(crate) terminal_run_status: Loose<'a>,
    pub(crate) status: Loose<'a>,
    pub(crate) outcome: Loose<'a>,
    pub(crate) level: Loose<'a>,
    pub(crate) fault_codes: Loose<'a>,
    pub(crate) finalization: Loose<'a, StoredSummary<'a>>,
    pub(crate) checker_duration_ms: Loose<'a>,
    pub(crate) repair_to_terminal_duration_ms: Loose<'a>,
    pub(crate) repair_to_delivery_duration_ms: Loose<'a>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(crate) struct StoredSummary<'a> {
    pub(crate) summary_version: Loose<'a>,
    pub(crate) repair_engine: Loose<'a>,
    pub(crate) gate_version: Loose<'a>,
    pub(crate) initial_status: Loose<'a>,
    pub(crate) action: Loose<'a>,
    pub(crate) reason: Loose<'a>,
    pub(crate) refusal: Loose<'a>,
    pub(crate) staged_patch_count: Loose<'a>,
    pub(crate) committed_patch_count: Loose<'a>,
    pub(crate) committed_repair_rules: Loose<'a>,
}
