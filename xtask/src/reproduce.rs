//! `reproduce`: shows that the binary's hash depends on the source, and not on where it is built.

use std::{path::Path, process::ExitCode};

use anyhow::{Context, Result, ensure};

use crate::{
    cargo, files,
    source::{self, Identity},
    workspace,
};

/// They differ in length and depth, so that a path that gets into the binary shows.
const FOLDERS: [&str; 2] = ["first", "another/place/for-the-second"];

/// Build this source twice from nothing, in different folders, and compare the binaries.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let root = workspace::root()?;
        let scratch = tempfile::Builder::new().prefix("pagegate-reproduce-").tempdir()?;
        let folders = FOLDERS.map(|name| scratch.path().join(name));
        let identity = Identity::take(&root, &[])?;
        for folder in &folders {
            source::copy(&root, folder)?;
        }
        ensure!(Identity::take(&root, &[])? == identity, "the source changed while it was copied");

        let hashes = [build(&folders[0])?, build(&folders[1])?];
        println!("Source  {}", identity.describe());
        for (hash, name) in hashes.iter().zip(FOLDERS) {
            println!("Binary  {hash}  built in {name}/");
        }
        let same = hashes[0] == hashes[1];
        if same {
            println!("PASS: both builds gave the same binary");
        } else {
            println!("FAIL: the binaries differ; both are kept in {}", scratch.keep().display());
        }
        Ok(crate::exit_code(same))
    }
}

/// Builds as `accept` does, and gives the binary's hash.
fn build(folder: &Path) -> Result<String> {
    let arguments = cargo::product_build("release").into_iter().chain([cargo::JSON_MESSAGES]);
    // A compiler cache would make the second build a copy of the first.
    let command = cargo::command(folder, arguments).env("RUSTC_WRAPPER", "");
    let messages = cargo::building_in(&folder.join("target"), &command).read();
    let binary = cargo::executable(&messages.context("the build failed")?, "pagegate")?;
    Ok(files::sha256(&files::read(&binary)?))
}
