use std::{
    env,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use pagegate_render::harmless;
use pagegate_trust::{CONFIG_NAME, Ledger, accept};

use crate::{config::Finder, exit::Exit};

/// Accept a pagegate.toml that changed while an agent was at work
///
/// Until then every command goes by what the file held before. Read it first: it can name programs
/// to run, and switch checks off.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The settings file [default: the nearest pagegate.toml]
    file: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        let ledger = Ledger::open();
        let is_known = |file: &PathBuf| file.is_file() || ledger.overrule(file).is_some();
        let file = match &self.file {
            Some(file) => Finder::locate(file)?,
            None => (env::current_dir()?.ancestors().map(|it| it.join(CONFIG_NAME)).find(is_known))
                .context("there is no pagegate.toml in this folder or above it")?,
        };
        let name = file.display();
        ensure!(is_known(&file), "there is no file {name}");
        let said = match accept(&file).with_context(|| format!("{name} is not accepted"))? {
            true => format!("Accepted {name}"),
            false => format!("{name} is already in force"),
        };
        writeln!(io::stdout(), "{}", harmless(&said))?;
        Ok(Exit::Deliverable)
    }
}
