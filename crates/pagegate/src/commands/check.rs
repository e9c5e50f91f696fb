use crate::batch::{self, Mode};

/// Check pages, and write nothing
///
/// Each page is checked with the local scripts that it loads. A broken page is shown with the
/// cause, and with whether `pagegate fix` can repair it.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  pagegate check                          Every page under the current folder
  pagegate check index.html --related lib/util.js
  generate | pagegate check -             A page on standard input
  pagegate check --reply answer.md        The page in a model's reply
  pagegate check runs.jsonl --field answer --reply --by model
  pagegate check site --format sarif > pagegate.sarif")]
pub(crate) struct Args {
    #[command(flatten)]
    options: batch::Options,
}

impl Args {
    pub(crate) fn run(self) -> anyhow::Result<crate::exit::Exit> {
        batch::run(&self.options, Mode::Check, None, false)
    }
}
