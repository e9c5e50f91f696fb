//! One module for each subcommand, each with its arguments and a `run`.

mod check;
mod completions;
mod export;
mod fix;
mod hook;
mod report;
mod rules;
mod run;
mod serve;
mod worker;

use crate::Exit;

/// Checks AI-written HTML pages as a browser would, repairs what has exactly one right repair,
/// and blocks the rest.
#[derive(Debug, clap::Parser)]
#[command(name = "pagegate", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    Check(check::Args),
    Fix(fix::Args),
    Run(run::Args),
    Serve(serve::Args),
    Hook(hook::Args),
    Export(export::Args),
    Report(report::Args),
    Rules(rules::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self.command {
            Command::Check(args) => args.run(),
            Command::Fix(args) => args.run(),
            Command::Run(args) => args.run(),
            Command::Serve(args) => args.run(),
            Command::Hook(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Rules(args) => args.run(),
            Command::Completions(args) => args.run(),
            Command::Worker(args) => args.run(),
        }
    }
}
