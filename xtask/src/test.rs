//! `test`: `cargo test` for the whole workspace, with what its tests need to find.

use std::{env, ffi::OsString, path::Path, process::ExitCode};

use anyhow::Result;

use crate::{cargo, workspace};

/// Run the tests, doc tests included.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Run the tests that need outside programs, such as Chromium, in place of the others.
    #[arg(long)]
    outside: bool,
    /// Passed to each test program, such as a part of a test's name, or `--skip NAME`.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    filters: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        // The harness's tests deploy this build, which the tests would make anyway.
        let product = cargo::build(&root, &["test", "--workspace", "--no-run"], "pagegate")?;

        let mut arguments = vec!["test", "--workspace", "--no-fail-fast"];
        if self.outside || !self.filters.is_empty() {
            arguments.push("--tests");
        }
        arguments.push("--");
        arguments.extend(self.outside.then_some("--ignored"));
        arguments.extend(self.filters.iter().map(String::as_str));
        let tests = cargo::command(&root, arguments)
            .env("PATH", search_path(&root)?)
            .env("PAGEGATE_TEST_BINARY", product);
        Ok(crate::exit_code(tests.unchecked().run()?.status.success()))
    }
}

/// The caller's `PATH`, after the folders in which `.ci/install` puts programs.
fn search_path(root: &Path) -> Result<OsString> {
    let own = ["python/bin", "conda/bin"].map(|folder| root.join("target/tools").join(folder));
    let callers = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(own.into_iter().chain(env::split_paths(&callers)))?)
}
