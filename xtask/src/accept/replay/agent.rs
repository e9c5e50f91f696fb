//! The stand-in agent. It copies files into its project, and knows nothing of what is expected.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files;

/// The Run's message, which arrives on standard input.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) folder: PathBuf,
    pub(super) names: Vec<String>,
    /// Exit with a failure after copying.
    pub(super) fail: bool,
}

pub(crate) fn run() -> Result<ExitCode> {
    let order: Order = serde_json::from_reader(std::io::stdin().lock())?;
    for name in &order.names {
        files::write(Path::new(name), files::read(&order.folder.join(name))?)?;
    }
    Ok(crate::exit_code(!order.fail))
}
