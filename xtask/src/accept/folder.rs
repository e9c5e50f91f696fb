//! The receipt's folder: the report, its other forms, and the evidence behind it.

use std::{
    fs::{self, DirBuilder, File, Permissions},
    io::Write,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{client::Terminal, receipt::Receipt};
use crate::files::{self, FileDigest};

pub(super) const REPORT: &str = "report.json";
const MARKDOWN: &str = "report.md";
pub(super) const STATEMENT: &str = "statement.json";
const EVIDENCE: &str = "evidence";
const ENTRIES: [&str; 4] = [REPORT, MARKDOWN, STATEMENT, EVIDENCE];

pub(super) struct ReceiptFolder {
    path: PathBuf,
}

impl ReceiptFolder {
    /// Makes the folder ready for a new receipt. An older receipt is replaced; nothing else is.
    pub(super) fn open(wanted: Option<&Path>, root: &Path) -> Result<Self> {
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let default = root.join(format!("target/accept/{time}-{}", std::process::id()));
        let path = wanted.unwrap_or(&default);
        Self::prepare(path).with_context(|| format!("cannot write a receipt in {}", path.display()))
    }

    fn prepare(path: &Path) -> Result<Self> {
        fs::create_dir_all(path)?;
        let folder = Self::existing(path)?;
        let report = files::read_json::<Value>(&folder.report());
        let holds_receipt =
            report.is_ok_and(|report| report["harness"]["name"] == Receipt::HARNESS);
        for entry in folder.outputs().iter().filter(|entry| entry.symlink_metadata().is_ok()) {
            ensure!(holds_receipt, "{} is in the way, and is not a receipt's", entry.display());
            if entry.is_dir() { fs::remove_dir_all(entry) } else { fs::remove_file(entry) }?;
        }
        // A folder that holds other things, such as /tmp, keeps its mode. Each entry is private too.
        if fs::read_dir(path)?.next().is_none() {
            fs::set_permissions(path, Permissions::from_mode(0o700))?;
        }
        DirBuilder::new().mode(0o700).create(folder.evidence(""))?;
        Ok(folder)
    }

    pub(super) fn existing(path: &Path) -> Result<Self> {
        let real = path.canonicalize().with_context(|| format!("cannot find {}", path.display()));
        Ok(Self { path: real? })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub(super) fn report(&self) -> PathBuf {
        self.path(REPORT)
    }

    /// All that the harness writes here, which is not source even if the folder is in the tree.
    pub(super) fn outputs(&self) -> [PathBuf; ENTRIES.len()] {
        ENTRIES.map(|name| self.path(name))
    }

    pub(super) fn evidence(&self, name: &str) -> PathBuf {
        self.path(EVIDENCE).join(name)
    }

    pub(super) fn log(&self, name: &str) -> Result<(File, PathBuf)> {
        let path = self.evidence("logs").join(name);
        files::write(&path, "")?;
        Ok((File::options().append(true).open(&path)?, path))
    }

    /// The folder for one case. The number keeps apart ids that differ only in case or in symbols.
    pub(super) fn case(&self, number: usize, id: &str) -> PathBuf {
        let plain = id.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        self.evidence(&format!("cases/{number:03}-{plain:.60}"))
    }

    pub(super) fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.path).unwrap_or(path).display().to_string()
    }

    pub(super) fn list_evidence(&self) -> Result<Vec<FileDigest>> {
        let mut digests = Vec::new();
        for start in
            [MARKDOWN, EVIDENCE].map(|name| self.path(name)).iter().filter(|path| path.exists())
        {
            let mut walk = ignore::WalkBuilder::new(start);
            for entry in walk.standard_filters(false).sort_by_file_path(Path::cmp).build() {
                let path = entry.context("cannot list the evidence")?.into_path();
                if path.is_file() {
                    digests.push(FileDigest::new(self.relative(&path), &files::read(&path)?));
                }
            }
        }
        Ok(digests)
    }

    /// Writes the receipt in each of its forms. The report holds the hashes of the Markdown and
    /// the evidence, and the statement holds the report's.
    pub(super) fn seal(&self, receipt: &mut Receipt) -> Result<()> {
        self.replace(MARKDOWN, &receipt.to_markdown())?;
        receipt.evidence = self.list_evidence()?;
        let report = files::to_json(receipt)?;
        self.replace(STATEMENT, &files::to_json(&receipt.to_statement(report.as_bytes()))?)?;
        self.replace(REPORT, &report)
    }

    /// A temporary file is private from the start, and is renamed only when whole.
    fn replace(&self, name: &str, text: &str) -> Result<()> {
        let write = || -> Result<File> {
            let mut file = tempfile::NamedTempFile::new_in(self.evidence(""))?;
            file.write_all(text.as_bytes())?;
            Ok(file.persist(self.path(name))?)
        };
        write().map(drop).with_context(|| format!("cannot write {}", self.path(name).display()))
    }
}

pub(super) fn save_run(folder: &Path, terminal: &Terminal) -> Result<()> {
    files::write(&folder.join("run.json"), files::to_json(&terminal.json)?)?;
    files::write(&folder.join("events.log"), &terminal.events)
}

/// The last lines of a log, which usually say why its program failed.
pub(super) fn tail(log: &Path) -> String {
    let content = fs::read(log).unwrap_or_default();
    let text = String::from_utf8_lossy(&content);
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    format!("{:.600}", lines[lines.len().saturating_sub(6)..].join(" "))
}
