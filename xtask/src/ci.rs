//! `ci`: the checks that every change must pass, the same on each CI system.

use std::{process::ExitCode, time::Instant};

use anyhow::Result;

use crate::{cargo, workspace};

/// Run rustfmt, clippy and the tests.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

/// Each step's name and its arguments to cargo.
const STEPS: [(&str, &str); 3] = [
    ("format", "fmt --all --check"),
    ("clippy", "clippy --workspace --all-targets --locked -- --deny warnings"),
    ("test", "xtask test"),
];

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::shell()?.current_dir();
        let mut passed = true;
        for (name, arguments) in STEPS {
            eprintln!("==> {name}: cargo {arguments}");
            let started = Instant::now();
            let step = cargo::command(&root, arguments.split(' ')).env("NEXTEST_PROFILE", "ci");
            let status = step.unchecked().run()?.status;
            eprintln!("<== {name}: {status} after {} s", started.elapsed().as_secs());
            passed &= status.success();
        }
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
