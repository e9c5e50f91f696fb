use anyhow::bail;

/// Not on this system: it needs Linux or macOS
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<std::ffi::OsString>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        bail!("`run` and `serve` need Linux or macOS; on Windows, use them in WSL")
    }
}
