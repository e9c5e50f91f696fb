//! The project's automation, run as `cargo xtask`. It links no part of the product but the wire
//! types, so that what it witnesses is the built program.

mod accept;
mod agents;
mod cargo;
mod ci;
mod facts;
mod files;
mod install;
mod measure;
mod package;
mod provenance;
mod reproduce;
mod source;
mod test;
mod types;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Tests, measures and accepts pagegate.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Test(test::Args),
    Ci(ci::Args),
    Accept(Box<accept::Args>),
    Verify(accept::verify::Args),
    Provenance(provenance::Args),
    Reproduce(reproduce::Args),
    TryInstall(install::Args),
    Package(package::Args),
    Types(types::Args),
    Agents(agents::Args),
    Facts(facts::Args),
    /// Score the check and the repairs on a set of pages.
    #[command(disable_help_flag = true)]
    Eval(measure::Args),
    /// Time the library, the command line and the daemon.
    #[command(disable_help_flag = true)]
    Bench(measure::Args),
    /// The replay lane's agent, which only the daemon starts.
    #[command(hide = true)]
    StandInAgent,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(args) => args.run(),
        Task::Ci(args) => args.run(),
        Task::Accept(args) => args.run(),
        Task::Verify(args) => args.run(),
        Task::Provenance(args) => args.run(),
        Task::Reproduce(args) => args.run(),
        Task::TryInstall(args) => args.run(),
        Task::Package(args) => args.run(),
        Task::Types(args) => args.run(),
        Task::StandInAgent => accept::stand_in_agent::run(),
        Task::Agents(args) => args.run(),
        Task::Facts(args) => args.run(),
        Task::Eval(args) => args.run("eval", &[]),
        Task::Bench(args) => args.run("bench", &["pagegate"]),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

/// 0 if what a task looked at is in order, else 1. A task that could not look exits 2.
fn exit_code(passed: bool) -> ExitCode {
    ExitCode::from(u8::from(!passed))
}
