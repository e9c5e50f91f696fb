//! `ci`: the checks that every change must pass, the same on each CI system.

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

use anyhow::{Result, ensure};
use comfy_table::{Table, presets};

use crate::{cargo, workspace};

/// Run rustfmt, clippy, the tests, provenance and both replay manifests.
///
/// Every step runs, even after one has failed. Receipts go to target/receipts.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Also build the packages, and run the tests that need the programs that .ci/install provides.
    #[arg(long)]
    outside: bool,
    /// Also accept and score the product on this folder of outside data.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

struct Step {
    name: &'static str,
    /// The arguments to cargo, less a last one that is a path.
    command: &'static str,
    path: Option<PathBuf>,
    /// Another system that it checks the code for.
    target: Option<&'static str>,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let data = self.data.as_deref().map(std::path::absolute).transpose()?;
        if let Some(data) = &data {
            ensure!(data.is_dir(), "{} is not a folder", data.display());
        }

        let mut table = Table::new();
        table.load_style(presets::ASCII_MARKDOWN).set_header(["Step", "Result", "Seconds"]);
        let mut all_passed = true;
        for Step { name, command, path, target } in steps(self.outside, data.as_deref()) {
            eprintln!("\n==> {name}: cargo {command}");
            let started = Instant::now();
            let arguments = command.split(' ').map(PathBuf::from).chain(path);
            let mut step = cargo::command(&root, arguments);
            // Clippy links nothing, so the C code of dependencies needs no compiler for that system.
            if let Some(target) = target.filter(|_| name != std::env::consts::OS) {
                step = step.env(format!("CC_{target}"), "true").env(format!("AR_{target}"), "true");
            }
            if let Some(data) = &data {
                step = step.env("PAGEGATE_TEST_DATA", data);
            }
            let passed = step.unchecked().run()?.status.success();
            let seconds = started.elapsed().as_secs().to_string();
            table.add_row([name, if passed { "ok" } else { "FAILED" }, &seconds]);
            all_passed &= passed;
        }
        println!("\n{table}");
        Ok(crate::exit_code(all_passed))
    }
}

fn steps(outside: bool, data: Option<&Path>) -> Vec<Step> {
    let step = |name, command| Step { name, command, path: None, target: None };
    let step_for = |target, name, command| Step { target: Some(target), ..step(name, command) };
    let step_on = |name, command, path: PathBuf| Step { path: Some(path), ..step(name, command) };
    let mut steps = vec![
        step("format", "fmt --all --check"),
        step("clippy", "clippy --workspace --all-targets --locked -- --deny warnings"),
        step(
            "no features",
            "clippy --package pagegate --no-default-features --locked -- --deny warnings",
        ),
        step(
            "wasm",
            "clippy --package pagegate-core --package pagegate-wasm --target wasm32-unknown-unknown --locked -- --deny warnings",
        ),
        step_for(
            "aarch64-apple-darwin",
            "macos",
            "clippy --workspace --all-targets --locked --target aarch64-apple-darwin -- --deny warnings",
        ),
        // The tests and the other tasks need Unix.
        step_for(
            "x86_64-pc-windows-gnu",
            "windows",
            "clippy --package pagegate --locked --target x86_64-pc-windows-gnu -- --deny warnings",
        ),
        step(
            "python",
            "clippy --package pagegate-python --all-features --locked -- --deny warnings",
        ),
        step("types", "xtask types --check"),
        // The fuzz targets are a workspace of their own.
        step("fuzz format", "fmt --manifest-path crates/pagegate-fuzz/Cargo.toml --check"),
        step(
            "fuzz clippy",
            "clippy --manifest-path crates/pagegate-fuzz/Cargo.toml -- --deny warnings",
        ),
        step("tests", "xtask test"),
        step("provenance", "xtask provenance"),
        step("replay", "xtask accept --out target/receipts/replay"),
        step("verify", "xtask verify target/receipts/replay"),
        step_on(
            "boundaries",
            "xtask accept --out target/receipts/boundaries --fixture-manifest",
            "fixtures/boundaries.manifest.json".into(),
        ),
    ];
    if outside {
        steps.push(step("packages", "xtask package"));
        steps.push(step("outside tests", "xtask test --outside"));
    }
    if let Some(data) = data {
        steps.extend([
            step_on("order page provenance", "xtask provenance", data.join("order-page")),
            step_on(
                "order page replay",
                "xtask accept --out target/receipts/order-page --fixture-manifest",
                data.join("order-page/replay.manifest.json"),
            ),
            step_on("scores", "xtask eval", data.into()),
            step_on("mutations", "xtask eval --mutations --mutants 300", data.into()),
            step_on("several faults", "xtask eval --several-faults", data.into()),
        ]);
    }
    steps
}
