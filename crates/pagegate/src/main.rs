//! The command line: arguments in, rendering out.

mod batch;
mod commands;
mod config;
mod render;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// How a command that did its job ended. An `Err` is the third exit code, 2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// Every page can be delivered.
    Deliverable = 0,
    /// A page is broken, or its check is incomplete.
    Blocked = 1,
}

fn main() -> ExitCode {
    let cli = commands::Cli::try_parse().unwrap_or_else(|it| commands::hook::exit_on_misuse(&it));
    match cli.run() {
        Ok(exit) => ExitCode::from(exit as u8),
        // Only a command that just prints may stop here. One that has a verdict to give writes
        // through `render::Pipe`, and carries on.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            for line in format!("pagegate: {error:#}").lines() {
                writeln!(io::stderr(), "{}", render::harmless(line)).ok();
            }
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let from_json = cause.downcast_ref().and_then(serde_json::Error::io_error_kind);
        cause.downcast_ref().map(io::Error::kind).or(from_json) == Some(io::ErrorKind::BrokenPipe)
    })
}
