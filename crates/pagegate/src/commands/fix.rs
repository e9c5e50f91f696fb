use std::path::PathBuf;

use crate::batch::{self, Mode};

/// Repair pages that have exactly one right repair, and report the rest
///
/// A file is replaced atomically, and only once the page and all its scripts pass. A page on
/// standard input goes to standard output, repaired or as it came.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pagegate fix                            Every page under the current folder
  pagegate fix --diff index.html          Show the repair, and write nothing
  pagegate fix --diff --explain a.html    The same, and how each fault was judged
  generate | pagegate fix - > index.html  From standard input to standard output
  pagegate fix --reply answer.md --out site   The files of a model's reply
  pagegate fix site --record runs.jsonl   Keep outcomes for `pagegate report`")]
pub(crate) struct Args {
    /// Print the repairs as a unified diff and write nothing; exits 1 while a page is broken
    #[arg(long, conflicts_with = "record")]
    diff: bool,
    /// Also print the readings of each fault, with the reason why each fell (text and JSON)
    #[arg(long)]
    explain: bool,
    /// With --reply or --field: write the files of each page that can be delivered under DIR
    #[arg(long, value_name = "DIR", conflicts_with = "diff", requires = "extracted")]
    #[arg(help_heading = "Replies and data sets")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: batch::Options,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        // Unhandled, a limit on file size would kill the process in the middle of a commit.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
        let mode = if self.diff { Mode::Diff } else { Mode::Fix };
        batch::run(&self.options, mode, self.out.as_deref(), self.explain)
    }
}
