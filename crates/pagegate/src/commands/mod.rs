//! One module for each subcommand, each with its arguments and a `run`.

#[cfg(not(all(unix, feature = "daemon")))]
mod absent;
mod check;
mod completions;
mod explain;
mod export;
mod fix;
pub(crate) mod hook;
mod report;
mod rules;
#[cfg(unix)]
mod run;
#[cfg(all(unix, feature = "daemon"))]
mod serve;
mod trust;
#[cfg(unix)]
mod worker;

#[cfg(not(all(unix, feature = "daemon")))]
use self::absent as serve;
#[cfg(not(unix))]
use self::{absent as run, absent as worker};
use crate::exit::Exit;

/// Checks AI-written HTML pages as a browser would, repairs what has exactly one right repair,
/// and blocks the rest.
#[derive(Debug, clap::Parser)]
#[command(name = "pagegate", version, max_term_width = 100)]
#[command(after_help = "\
Examples:
  pagegate check site/                    Check every page in a folder
  pagegate fix index.html                 Repair what has one right repair
  pagegate run -- my-agent 'Make a clock' Run an agent, then gate its page
  pagegate hook install claude            Have an agent's pages checked as it writes them

Exit codes:
  0  Every page can be delivered
  1  A page is broken, or its check is incomplete
  2  Wrong use, or pagegate itself failed")]
pub(crate) struct Cli {
    /// When to colour the output; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: clap::ColorChoice,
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
    Trust(trust::Args),
    Export(export::Args),
    Report(report::Args),
    Rules(rules::Args),
    Explain(explain::Args),
    Completions(completions::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<Exit> {
        match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
        .write_global();
        match self.command {
            Command::Check(args) => args.run(),
            Command::Fix(args) => args.run(),
            Command::Run(args) => args.run(),
            Command::Serve(args) => args.run(),
            Command::Hook(args) => args.run(),
            Command::Trust(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Report(args) => args.run(),
            Command::Rules(args) => args.run(),
            Command::Explain(args) => args.run(),
            Command::Completions(args) => args.run(),
            Command::Worker(args) => args.run(),
        }
    }
}
