//! The limits of Runs. Every build reads them, so that one config serves all.

use std::{num::NonZero, time::Duration};

use pagegate_contract::TimeSpan;
use serde::{Deserialize, Serialize};

/// The `[run]` table: what holds for every Run, whoever starts it.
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

/// The `[daemon]` table.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DaemonSettings {
    /// Runs whose agents work at once, each in a project of its own.
    pub max_parallel_runs: NonZero<usize>,
    /// Runs that may wait for their turn. One more is answered with 429.
    pub max_queued_runs: usize,
    pub max_body_bytes: usize,
    /// How long a client may be idle, and how long it has for a request's head and for its body.
    pub client_timeout: TimeSpan,
    /// The output of one Run's agent that is stored as events.
    pub max_output_bytes: u64,
    /// How long a Run is kept after its terminal. Without it, for ever.
    pub keep_runs_for: Option<TimeSpan>,
}

impl Default for DaemonSettings {
    fn default() -> Self {
        Self {
            max_parallel_runs: const { NonZero::new(16).unwrap() },
            max_queued_runs: 2000,
            max_body_bytes: 2 << 20,
            client_timeout: TimeSpan::seconds(10),
            max_output_bytes: 2 << 20,
            keep_runs_for: None,
        }
    }
}
