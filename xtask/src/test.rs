//! `test`: every test that needs only Rust, through nextest.

use std::{
    env,
    ffi::{OsStr, OsString},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result};

use crate::{cargo, workspace};

/// Installed where no nextest is found. It builds with the workspace's `rust-version`.
const NEXTEST_VERSION: &str = "0.9.143";
const TOOLS: &str = "target/tools";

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
        let search_path = search_path(&root)?;
        install_nextest_if_missing(&root, &search_path)?;
        // The harness's tests deploy this build, which nextest would make anyway.
        let product = cargo::build(&root, &["test", "--workspace", "--no-run"], "pagegate")?;

        let mut arguments = vec!["nextest", "run", "--workspace"];
        if self.outside {
            arguments.extend(["--run-ignored", "only"]);
        }
        arguments.extend(self.nextest_arguments.iter().map(String::as_str));
        let tests = cargo::command(&root, arguments)
            .env("PATH", search_path)
            .env("PAGEGATE_TEST_BINARY", product);
        let mut passed = tests.unchecked().run()?.status.success();

        if !self.outside && self.nextest_arguments.is_empty() {
            let doc_tests = cargo::command(&root, ["test", "--workspace", "--doc"]);
            passed &= doc_tests.unchecked().run()?.status.success();
        }
        Ok(crate::exit_code(passed))
    }
}

fn install_nextest_if_missing(root: &Path, search_path: &OsStr) -> Result<()> {
    let probe = cargo::command(root, ["nextest", "--version"]).env("PATH", search_path);
    if probe.stdout_null().stderr_null().run().is_ok() {
        return Ok(());
    }
    eprintln!("Installing nextest {NEXTEST_VERSION} into {TOOLS} (once)");
    // Unoptimised and without its updater, it builds several times sooner and runs as well.
    let install = format!(
        "install cargo-nextest@{NEXTEST_VERSION} --locked --debug \
         --no-default-features --features default-no-update"
    );
    cargo::command(root, install.split(' '))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INSTALL_ROOT", root.join(TOOLS))
        .run()
        .context("cannot install nextest")?;
    Ok(())
}

/// The caller's `PATH`, after the folders in which this task and `.ci/install` put programs.
fn search_path(root: &Path) -> Result<OsString> {
    let own = ["bin", "python/bin", "conda/bin"].map(|folder| root.join(TOOLS).join(folder));
    let callers = env::var_os("PATH").unwrap_or_default();
    Ok(env::join_paths(own.into_iter().chain(env::split_paths(&callers)))?)
}
