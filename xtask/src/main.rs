//! The project's automation, run as `cargo xtask`. It links no part of the product but the wire
//! types, so that what it witnesses is the built program.

mod cargo;
mod ci;
mod measure;
mod test;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Tests, measures and accepts pagegate.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Test(test::Args),
    Ci(ci::Args),
    /// Score the check and the repairs on a set of pages.
    #[command(disable_help_flag = true)]
    Eval(measure::Args),
    /// Time the library, the command line and the daemon.
    #[command(disable_help_flag = true)]
    Bench(measure::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(args) => args.run(),
        Task::Ci(args) => args.run(),
        Task::Eval(args) => args.run("eval", &[]),
        Task::Bench(args) => args.run("bench", &["pagegate"]),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
