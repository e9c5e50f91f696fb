//! Stands in for the commands that this build lacks.

use anyhow::bail;

pub(super) const CAUSE: &str = if cfg!(unix) {
    "this pagegate was built without the feature `daemon`"
} else {
    "Runs and the daemon need Linux or macOS; on Windows, use them in WSL"
};

/// Not in this build
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<std::ffi::OsString>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        bail!(CAUSE)
    }
}
