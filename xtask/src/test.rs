//! `test`: every test that needs only Rust, through nextest.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};

use crate::{cargo, workspace};

/// Installed where no nextest is found. It builds with the workspace's `rust-version`.
const NEXTEST_VERSION: &str = "0.9.143";

/// Run the tests and the doc tests. Installs nextest under target/ if it is missing.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Run the tests that need outside programs, such as Chromium, in place of the others.
    #[arg(long)]
    outside: bool,
    /// Passed to `cargo nextest run`, such as a part of a test's name. Doc tests are then left out.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    nextest_arguments: Vec<String>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let nextest = find_or_install_nextest(&root)?;
        // The harness's tests deploy this build, which nextest would make anyway.
        let product = cargo::build(&root, &["test", "--workspace", "--no-run"], "pagegate")?;

        let mut arguments = vec!["nextest", "run", "--workspace"];
        if self.outside {
            arguments.extend(["--run-ignored", "only"]);
        }
        arguments.extend(self.nextest_arguments.iter().map(String::as_str));
        let tests = cargo::command(&root, arguments)
            .env("PATH", search_path_with(&nextest)?)
            .env("PAGEGATE_TEST_BINARY", product);
        let mut passed = tests.unchecked().run()?.status.success();

        if !self.outside && self.nextest_arguments.is_empty() {
            let doc_tests = cargo::command(&root, ["test", "--workspace", "--doc"]);
            passed &= doc_tests.unchecked().run()?.status.success();
        }
        Ok(crate::exit_code(passed))
    }
}

/// Gives the folder in which cargo must also look for nextest.
fn find_or_install_nextest(root: &Path) -> Result<PathBuf> {
    let tools = root.join("target/tools");
    let programs = tools.join("bin");
    let probe =
        cargo::command(root, ["nextest", "--version"]).env("PATH", search_path_with(&programs)?);
    if probe.stdout_null().stderr_null().run().is_err() {
        eprintln!("Installing nextest {NEXTEST_VERSION} into {} (once)", tools.display());
        // Unoptimised, it builds several times sooner and still only waits for the tests.
        let install = ["install", "cargo-nextest", "--locked", "--debug", "--version"];
        cargo::command(root, install.into_iter().chain([NEXTEST_VERSION]))
            .env("CARGO_INSTALL_ROOT", &tools)
            .run()
            .context("cannot install nextest")?;
    }
    Ok(programs)
}

fn search_path_with(folder: &Path) -> Result<std::ffi::OsString> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    Ok(std::env::join_paths(std::env::split_paths(&path).chain([folder.to_path_buf()]))?)
}
