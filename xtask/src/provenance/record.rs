//! The `provenance.json` format, and Open Design's, which is read too.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pagegate_contract::RepairRule;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::{self, FileDigest};

pub(super) const FILE_NAME: &str = "provenance.json";
pub(super) const SCHEMA_VERSION: u32 = 1;

/// Describes files in its own folder. All paths are relative to that folder.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Record {
    pub(super) schema_version: u32,
    pub(super) origin: Origin,
    pub(super) description: String,
    pub(super) files: Vec<FileDigest>,
    #[serde(default)]
    pub(super) repairs: Vec<Repair>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) originals: Option<Originals>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) replaced: Option<Replaced>,
    /// Open Design's format has room for one pair of pages, and none for others in its folder.
    #[serde(skip)]
    pub(super) lists_one_pair_only: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    Synthetic,
    Derived,
}

/// A broken file, its repaired reference, and all that differs between them.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Repair {
    pub(super) broken: String,
    pub(super) reference: String,
    pub(super) edits: Vec<Edit>,
}

/// Replacing `before` by `after`, once, turns the broken line into the reference's.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Edit {
    pub(super) line: usize,
    pub(super) before: String,
    pub(super) after: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) rule: Option<RepairRule>,
}

/// The private pages behind the record's first repair. An empty path is not known.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Originals {
    pub(super) broken: FileDigest,
    pub(super) reference: FileDigest,
}

/// How many things of each kind were taken out of the broken original.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Replaced {
    pub(super) images: usize,
    pub(super) encoded_data: usize,
    pub(super) email_addresses: usize,
    pub(super) phone_numbers: usize,
    pub(super) listed_strings: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OpenDesignRecord {
    source_case: String,
    original_sha256: String,
    original_bytes: usize,
    reference_sha256: String,
    reference_bytes: usize,
    sanitized_file: String,
    sanitized_sha256: String,
    sanitized_bytes: usize,
    sanitized_reference_file: String,
    sanitized_reference_sha256: String,
    sanitized_reference_bytes: usize,
    edits: Vec<Edit>,
}

impl Record {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let content = files::read(path)?;
        let fields: Value = files::parse_json(path, &content)?;
        if fields.get("sanitizedFile").is_some() {
            return files::parse_json::<OpenDesignRecord>(path, &content).map(Self::from);
        }
        let name = path.display();
        let version = fields.get("schemaVersion");
        let version = version.with_context(|| format!("{name} has no schemaVersion"))?;
        ensure!(*version == SCHEMA_VERSION, "{name} has version {version}, which is not known");
        let record: Self = files::parse_json(path, &content)?;
        ensure!(
            (record.origin == Origin::Derived) == record.originals.is_some(),
            "{name} must have `originals` exactly when its origin is `derived`"
        );
        Ok(record)
    }
}

impl From<OpenDesignRecord> for Record {
    fn from(record: OpenDesignRecord) -> Self {
        let digest = |path: &str, sha256, bytes| FileDigest { path: path.into(), sha256, bytes };
        let (broken, reference) = (record.sanitized_file, record.sanitized_reference_file);
        Self {
            schema_version: SCHEMA_VERSION,
            origin: Origin::Derived,
            description: record.source_case,
            files: vec![
                digest(&broken, record.sanitized_sha256, record.sanitized_bytes),
                digest(
                    &reference,
                    record.sanitized_reference_sha256,
                    record.sanitized_reference_bytes,
                ),
            ],
            repairs: vec![Repair { broken, reference, edits: record.edits }],
            originals: Some(Originals {
                broken: digest("", record.original_sha256, record.original_bytes),
                reference: digest("", record.reference_sha256, record.reference_bytes),
            }),
            replaced: None,
            lists_one_pair_only: true,
        }
    }
}
