//! The `[daemon]` table, and the default data folder.

use std::{num::NonZero, path::PathBuf};

use pagegate_contract::TimeSpan;
use serde::Deserialize;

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

/// Where a daemon keeps its data unless a flag says otherwise.
pub fn default_data_dir() -> PathBuf {
    let chosen = std::env::var_os("PAGEGATE_DATA_DIR").filter(|path| !path.is_empty());
    chosen.map_or_else(|| dirs::data_dir().unwrap_or_default().join("pagegate"), PathBuf::from)
}
