//! `types`: writes the packages' types and their reference from the Rust ones, by way of their JSON schemas.

mod markdown;
mod python;
mod shape;
mod typescript;

use std::process::ExitCode;

use anyhow::Result;

use crate::{files, workspace};

const NOTICE: &str = "Generated from crates/pagegate-contract by `cargo xtask types`. Do not edit.";

/// Generate the TypeScript and Python types of the packages, and the reference of all wire types.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if they are not current.
    #[arg(long)]
    check: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let (root, definitions) = (workspace::root()?, shape::definitions::<shape::Calls>()?);
        let outputs = [
            ("packages/npm/src/types.d.ts", typescript::write(&definitions)),
            ("packages/python/pagegate/types.py", python::write(&definitions)),
            (
                "docs/reference/types.md",
                markdown::write(&shape::definitions::<shape::Everything>()?),
            ),
        ];
        let mut are_current = true;
        for (path, text) in outputs {
            if !self.check {
                files::write(&root.join(path), text)?;
            } else if files::read(&root.join(path))? != text.as_bytes() {
                println!("{path} is out of date; run `cargo xtask types`");
                are_current = false;
            }
        }
        Ok(crate::exit_code(are_current))
    }
}
