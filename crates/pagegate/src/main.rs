//! The command line: arguments in, rendering out.

mod batch;
mod commands;
mod config;
mod exit;
mod folder;
mod records;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let cli = commands::Cli::try_parse().unwrap_or_else(|it| commands::hook::exit_on_misuse(&it));
    match cli.run() {
        Ok(exit) => ExitCode::from(exit as u8),
        // Only a command that just prints may stop here. One that has a verdict to give writes
        // through a `Pipe`, and carries on.
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            for line in format!("pagegate: {error:#}").lines() {
                writeln!(io::stderr(), "{}", pagegate_render::harmless_line(line)).ok();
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
