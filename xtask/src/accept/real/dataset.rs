//! The real lane's prompts, pinned by hash and row count.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::files::{self, FileDigest};

pub(super) struct Dataset {
    pub(super) digest: FileDigest,
    /// The bytes that were hashed. A runner gets these, not the file as it may be by then.
    pub(super) content: Vec<u8>,
    pub(super) rows: Vec<Row>,
}

#[derive(Deserialize)]
pub(super) struct Row {
    pub(super) eval_id: String,
    pub(super) prompt: String,
}

impl Dataset {
    pub(super) fn read(path: &Path, sha256: &str, expected_rows: usize) -> Result<Self> {
        let name = path.display();
        let content = files::read(path)?;
        let digest = FileDigest::by_name(path, &content);
        ensure!(
            digest.sha256.eq_ignore_ascii_case(sha256),
            "{name} has the SHA-256 {}, not {sha256}",
            digest.sha256
        );

        let mut rows = Vec::new();
        let mut ids = BTreeSet::new();
        let lines = files::text(path, &content)?.lines().zip(1..);
        for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty()) {
            let place = || format!("{name}, line {number}");
            let row: Row = serde_json::from_str(line).with_context(place)?;
            ensure!(!row.eval_id.trim().is_empty(), "{}: `eval_id` is empty", place());
            ensure!(!row.prompt.trim().is_empty(), "{}: `prompt` is empty", place());
            ensure!(ids.insert(row.eval_id.clone()), "{}: `eval_id` is used twice", place());
            rows.push(row);
        }
        ensure!(rows.len() == expected_rows, "{name} has {} rows, not {expected_rows}", rows.len());
        ensure!(!rows.is_empty(), "{name} has no rows");
        Ok(Self { digest, content, rows })
    }
}
