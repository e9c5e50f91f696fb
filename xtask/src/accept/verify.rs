//! `verify`: holds a receipt against its evidence and against the source at hand.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{
    build::Origin,
    folder::{self, ReceiptFolder},
    receipt::{Receipt, Status, one_line},
};
use crate::{files, source::Identity, workspace};

/// Check a receipt's evidence, and say whether the receipt is for this source.
///
/// Exits 0 only for an intact PASS that was built from the files of this workspace.
#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A report.json, or its folder.
    receipt: PathBuf,
}

impl Args {
    pub(crate) fn run(self) -> Result<ExitCode> {
        let mut path = self.receipt;
        if path.is_dir() {
            path.push(folder::REPORT);
        }
        let report = files::read(&path)?;
        let version = &files::parse_json::<Value>(&path, &report)?["schemaVersion"];
        ensure!(
            *version == Receipt::SCHEMA_VERSION,
            "{} is not a receipt of a known version: its schemaVersion is {version}",
            path.display()
        );
        let receipt: Receipt = files::parse_json(&path, &report)?;
        let path = std::path::absolute(path)?;
        let folder = ReceiptFolder::existing(path.parent().unwrap_or(Path::new("/")))?;

        let damage = find_damage(&folder, &receipt, &report)?;
        let here = Identity::take(&workspace::root()?, &folder.outputs())?;
        let other_source = other_source(&receipt, &here);

        println!("Receipt   {}", receipt.headline());
        if damage.is_empty() {
            println!("Evidence  intact, {} files", receipt.evidence.len());
        }
        for finding in &damage {
            println!("Evidence  DAMAGED: {}", one_line(finding));
        }
        match &other_source {
            None => println!("Source    this source: {}", here.describe()),
            Some(reason) => println!("Source    NOT this source: {}", one_line(reason)),
        }
        let holds = receipt.status == Status::Pass && damage.is_empty() && other_source.is_none();
        Ok(crate::exit_code(holds))
    }
}

fn find_damage(folder: &ReceiptFolder, receipt: &Receipt, report: &[u8]) -> Result<Vec<String>> {
    let mut damage = Vec::new();
    let found = folder.list_evidence()?;
    let mut found: BTreeMap<_, _> = found.iter().map(|file| (&file.path, file)).collect();
    for recorded in &receipt.evidence {
        match found.remove(&recorded.path) {
            Some(file) if file == recorded => {}
            Some(_) => damage.push(format!("{} has changed", recorded.path)),
            None => damage.push(format!("{} is missing", recorded.path)),
        }
    }
    damage.extend(found.keys().map(|path| format!("{path} is not in the receipt")));

    let statement = files::read_json::<Value>(&folder.path(folder::STATEMENT));
    if statement.ok() != Some(receipt.to_statement(report)) {
        damage.push(format!("{} is missing or does not agree with the report", folder::STATEMENT));
    }
    if receipt.verdict() != receipt.status {
        damage.push("the report's status does not follow from its content".into());
    }
    Ok(damage)
}

/// Why the receipt does not speak for `here`. Only the files count, not the commit's name.
fn other_source(receipt: &Receipt, here: &Identity) -> Option<String> {
    match (receipt.build.as_ref().map(|build| &build.origin), &receipt.source_before) {
        (Some(Origin::Supplied), _) => Some("the binary was supplied, not built".into()),
        (None, _) | (_, None) => Some("nothing was built".into()),
        _ if !receipt.source_stable => Some("the source changed while the harness ran".into()),
        (_, Some(source)) => (source.tree_sha256 != here.tree_sha256).then(|| {
            format!("the receipt is for {}; this is {}", source.describe(), here.describe())
        }),
    }
}
