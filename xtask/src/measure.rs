//! `eval` and `bench`: builds `pagegate-measure` optimised and hands over to it.

use std::{ffi::OsString, process::ExitCode};

use anyhow::Result;

use crate::{cargo, workspace};

const PROGRAM: &str = "pagegate-measure";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

impl Args {
    /// `beside` names the packages whose programs the subcommand looks for next to its own.
    pub(crate) fn run(self, subcommand: &str, beside: &[&str]) -> Result<ExitCode> {
        let root = workspace::root()?;
        // A build each, so that the product has the features that it ships with.
        for name in beside {
            cargo::build(&root, &["build", "--release", "-p", name], name)?;
        }
        // With the product's features too, it can use most of what was compiled for that.
        let build = ["build", "--release", "-p", "pagegate", "-p", PROGRAM, "--bin", PROGRAM];
        let arguments = [subcommand.into()].into_iter().chain(self.arguments);
        let program = cargo::build(&root, &build, PROGRAM)?;
        let status = duct::cmd(program, arguments).unchecked().run()?.status;
        Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)))
    }
}
