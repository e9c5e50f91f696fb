//! The `[daemon]` table.

use std::num::NonZero;

use pagegate_run::TimeSpan;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DaemonSettings {
    /// Runs whose agents work at once, each in a project of its own.
    pub max_parallel_runs: NonZero<usize>,
    /// Runs that may wait for their turn. One more is answered with 429.
    pub max_queued_runs: usize,
    pub max_body_bytes: usize,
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
            max_output_bytes: 2 << 20,
            keep_runs_for: None,
        }
    }
}
