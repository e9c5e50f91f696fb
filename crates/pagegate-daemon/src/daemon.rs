//! The daemon's state. `runs` and `upkeep` hold what it does.

use pagegate_outcomes::Telemetry;
use pagegate_run::{Agents, DaemonSettings, Runner};
use tokio::runtime::Handle;

use crate::{data_dir::DataDir, live::LiveRuns, store::Store, token::Token};

/// What every request and every Run shares.
pub(crate) struct Daemon {
    pub(crate) url: String,
    pub(crate) token: Option<Token>,
    pub(crate) settings: DaemonSettings,
    pub(crate) agents: Agents,
    pub(crate) runner: Runner,
    pub(crate) telemetry: Telemetry,
    pub(crate) data_dir: DataDir,
    pub(crate) store: Store,
    pub(crate) live: LiveRuns,
    /// Runs are started from the store's thread too.
    pub(crate) runtime: Handle,
}
