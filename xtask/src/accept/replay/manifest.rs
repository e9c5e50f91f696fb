//! The replay manifest. Its files are read once, so the bytes that are hashed are the bytes run.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use pagegate_contract::{FinalizationReason, Refusal, RepairRule};
use serde::Deserialize;

use crate::files::{self, FileDigest};

/// The name that a fixture's page has in its project.
pub(super) const ENTRY: &str = "index.html";
const MOST_PADDING: usize = 64 << 20;

/// A project's files, by name.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

pub(super) struct Manifest {
    pub(super) digest: FileDigest,
    pub(super) files: Vec<FileDigest>,
    pub(super) fixtures: Vec<Fixture>,
    pub(super) limits: Option<toml::Table>,
}

pub(super) struct Fixture {
    pub(super) entry: Entry,
    /// What the agent writes.
    pub(super) before: Files,
    /// What the project must hold after the Run.
    pub(super) after: Files,
}

#[derive(Deserialize)]
struct Document {
    fixtures: Vec<Entry>,
    /// The daemon's `[limits]`, with the keys of its config file.
    limits: Option<toml::Table>,
}

/// An unknown field is refused, or a misspelt expectation would pass unchecked.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) id: String,
    before: Option<String>,
    after: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// Those of `files` that the gate must repair, and their references.
    #[serde(default)]
    files_after: BTreeMap<String, String>,
    /// The size that the page is brought to with trailing spaces, for fixtures about limits.
    pad_to_bytes: Option<usize>,
    /// Further scripts beside the page, for fixtures about limits.
    blank_scripts: Option<BlankScripts>,
    /// The files that are there before the Run, and that its agent leaves alone.
    #[serde(default)]
    untouched: Vec<String>,
    pub(super) action: Expected,
    pub(super) attempts: Option<u32>,
    pub(super) applied_repair_rules: Option<Vec<RepairRule>>,
    pub(super) finalization_reason: Option<FinalizationReason>,
    pub(super) refusal: Option<Refusal>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct BlankScripts {
    count: usize,
    bytes: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Expected {
    Allow,
    Fail,
    Warn,
    Skip,
}

pub(super) fn read(path: &Path) -> Result<Manifest> {
    let content = files::read(path)?;
    let document: Document = files::parse_json(path, &content)?;
    ensure!(!document.fixtures.is_empty(), "{} has no fixtures", path.display());

    let mut digests = BTreeMap::new();
    let mut read_file = |name: &str| {
        let content = files::read(&path.with_file_name("").join(name))?;
        digests.insert(name.to_owned(), FileDigest::new(name, &content));
        Ok(content)
    };
    let mut ids = BTreeSet::new();
    let mut fixtures = Vec::new();
    for entry in document.fixtures {
        let context = format!("{}, fixture {:?}", path.display(), entry.id);
        ensure!(ids.insert(entry.id.clone()), "{context}: the id is used twice");
        fixtures.push(entry.load(&mut read_file).context(context)?);
    }
    let digest = FileDigest::by_name(path, &content);
    Ok(Manifest {
        digest,
        files: digests.into_values().collect(),
        fixtures,
        limits: document.limits,
    })
}

impl Entry {
    /// A page that the gate should skip is untouched by definition.
    pub(super) fn is_untouched(&self, name: &str) -> bool {
        (self.action == Expected::Skip && name == ENTRY)
            || self.untouched.iter().any(|it| it == name)
    }

    fn validate(&self) -> Result<()> {
        ensure!(!self.id.trim().is_empty(), "the id is empty");
        if self.action == Expected::Skip {
            let expects_summary = self.attempts.is_some_and(|attempts| attempts > 0)
                || self.applied_repair_rules.as_ref().is_some_and(|rules| !rules.is_empty())
                || self.finalization_reason.is_some()
                || self.refusal.is_some();
            ensure!(!expects_summary, "a skipped entry has no patches, rules or reasons");
        } else {
            ensure!(self.before.is_some(), "`before` is missing");
        }
        ensure!(self.action != Expected::Allow || self.after.is_some(), "`allow` needs `after`");
        ensure!(self.pad_to_bytes <= Some(MOST_PADDING), "`padToBytes` is over {MOST_PADDING}");
        let BlankScripts { count, bytes } = self.blank_scripts.unwrap_or_default();
        let blank_bytes = count.saturating_mul(bytes.max(4096));
        ensure!(blank_bytes <= MOST_PADDING, "`blankScripts` take over {MOST_PADDING} bytes");
        for name in &self.untouched {
            ensure!(
                name == ENTRY || self.files.contains_key(name),
                "{name:?} in `untouched` is none of the files"
            );
        }
        for name in self.files.keys() {
            let stays_inside = name.split('/').all(|part| !matches!(part, "" | "." | ".."));
            ensure!(stays_inside, "{name:?} in `files` is not a plain path inside the project");
            ensure!(name != ENTRY, "{ENTRY} is `before`, and cannot be in `files`");
        }
        for name in self.files_after.keys() {
            ensure!(
                self.files.contains_key(name),
                "{name:?} is in `filesAfter` but not in `files`"
            );
        }
        Ok(())
    }

    fn load(self, read_file: &mut impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Fixture> {
        self.validate()?;
        let mut read =
            |page: &Option<String>, others: &BTreeMap<String, String>| -> Result<Files> {
                let page = page.iter().map(|path| (ENTRY, path));
                let named = page.chain(others.iter().map(|(name, path)| (name.as_str(), path)));
                named.map(|(name, path)| Ok((name.to_owned(), read_file(path)?))).collect()
            };
        let mut before = read(&self.before, &self.files)?;
        let BlankScripts { count, bytes } = self.blank_scripts.unwrap_or_default();
        before.extend((0..count).map(|number| (format!("blank-{number}.js"), vec![b' '; bytes])));
        let repaired = read(&self.after, &self.files_after)?;
        let mut after = before.clone();
        if self.action == Expected::Allow {
            after.extend(repaired);
        }
        let size = before.get(ENTRY).map_or(0, Vec::len);
        let padding = self.pad_to_bytes.unwrap_or(size).checked_sub(size);
        let padding = padding.context("the page is larger than `padToBytes`")?;
        for page in [&mut before, &mut after].into_iter().filter_map(|files| files.get_mut(ENTRY)) {
            page.resize(page.len() + padding, b' ');
        }
        Ok(Fixture { entry: self, before, after })
    }
}
