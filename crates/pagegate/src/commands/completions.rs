use std::io::{self, Write};

use clap::CommandFactory;

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pagegate completions bash > ~/.local/share/bash-completion/completions/pagegate
  pagegate completions zsh > ~/.zfunc/_pagegate
  pagegate completions fish > ~/.config/fish/completions/pagegate.fish")]
pub(crate) struct Args {
    shell: clap_complete::Shell,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "pagegate", &mut script);
        io::stdout().write_all(&script)?;
        Ok(crate::exit::Exit::Deliverable)
    }
}
