//! The `[run]` table: the limits that every Run has, whoever starts it.

use std::time::Duration;

use pagegate_contract::TimeSpan;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunSettings {
    /// The time between SIGTERM and SIGKILL.
    pub grace: TimeSpan,
    /// How long after SIGKILL a process may still be there before it counts as a survivor.
    pub kill_timeout: TimeSpan,
    /// The time that the gate's worker has for one delivery.
    pub gate_timeout: TimeSpan,
    /// The resident memory that the gate's worker may use.
    pub gate_memory_mb: u64,
}

impl Default for RunSettings {
    fn default() -> Self {
        Self {
            grace: TimeSpan::seconds(3),
            kill_timeout: TimeSpan::seconds(5),
            gate_timeout: TimeSpan::seconds(30),
            gate_memory_mb: 1024,
        }
    }
}

impl RunSettings {
    /// The longest that a healthy worker takes to settle a process tree, with room for load.
    pub(crate) fn settling_limit(&self) -> Duration {
        self.grace.0 + self.kill_timeout.0 + Duration::from_secs(10)
    }
}
