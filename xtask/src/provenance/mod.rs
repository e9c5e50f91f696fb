//! `provenance`: where each published page comes from, and that it is still that page.

mod check;
mod derive;
mod edits;
mod record;
mod redact;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;

use crate::workspace;

/// Check every fixture against its provenance.json.
#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Args {
    #[command(subcommand)]
    task: Option<Task>,
    /// The folder to check [default: the project's fixtures/]
    folder: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum Task {
    Derive(derive::Args),
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let folder = match (self.task, self.folder) {
            (Some(Task::Derive(args)), _) => args.run()?,
            (None, Some(folder)) => folder,
            (None, None) => workspace::root()?.join("fixtures"),
        };
        let findings = check::folder(&folder)?;
        for note in &findings.notes {
            println!("note: {note}");
        }
        for problem in &findings.problems {
            println!("problem: {problem}");
        }
        let check::Findings { files, originals, lines, .. } = findings;
        let passed = findings.problems.is_empty();
        println!(
            "{}: checked {files} files, {originals} private originals and {lines} changed lines",
            if passed { "PASS" } else { "FAIL" },
        );
        Ok(crate::exit_code(passed))
    }
}
