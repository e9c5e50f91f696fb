//! The command line: arguments in, rendering out.

mod commands;
mod config;

use std::{io, process::ExitCode};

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
    match commands::Cli::parse().run() {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("pagegate: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
