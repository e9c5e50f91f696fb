//! Holds a folder of fixtures against its provenance records.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{
    edits,
    record::{self, Originals, Record, Repair},
};
use crate::files::{self, FileDigest};

/// Pages, and the code files that they load.
const FIXTURE_EXTENSIONS: [&str; 10] =
    ["html", "htm", "xhtml", "svg", "js", "mjs", "cjs", "jsx", "ts", "tsx"];

#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) problems: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) files: usize,
    pub(super) originals: usize,
    pub(super) lines: usize,
}

pub(super) fn folder(root: &Path) -> Result<Findings> {
    let published = published_files(root)?;
    let records: Vec<_> =
        published.iter().filter(|path| path.ends_with(record::FILE_NAME)).collect();
    ensure!(!records.is_empty(), "there is no {} under {}", record::FILE_NAME, root.display());

    let mut findings = Findings::default();
    let mut listed = BTreeSet::new();
    let mut partly_listed = BTreeSet::new();
    for path in records {
        let record = Record::read(path)?;
        let folder = path.parent().unwrap_or(root);
        listed.extend(record.files.iter().map(|file| folder.join(&file.path)));
        if record.lists_one_pair_only {
            partly_listed.insert(folder);
        }
        findings.check_record(folder, &record);
    }
    for path in published.iter().filter(|path| is_fixture(path) && !listed.contains(*path)) {
        let name = path.display();
        if path.parent().is_some_and(|folder| partly_listed.contains(folder)) {
            findings.notes.push(format!("{name} is not checked: the record covers only one pair"));
        } else {
            let entry = serde_json::to_string(&FileDigest::by_name(path, &files::read(path)?))?;
            findings.problems.push(format!("no provenance file lists {name}; its entry: {entry}"));
        }
    }
    Ok(findings)
}

/// What git ignores is never published, and needs no record.
fn published_files(root: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.hidden(false).ignore(false).git_global(false).require_git(false);
    let entries = walk.sort_by_file_path(Path::cmp).build();
    let paths: Result<_, _> = entries.map(|entry| entry.map(ignore::DirEntry::into_path)).collect();
    paths.with_context(|| format!("cannot list {}", root.display()))
}

fn is_fixture(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file() && FIXTURE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

impl Findings {
    fn check_record(&mut self, folder: &Path, record: &Record) {
        let mut results = Vec::new();
        for file in &record.files {
            self.files += 1;
            results.push(check_file(folder, file));
        }
        for repair in &record.repairs {
            self.lines += repair.edits.len();
            results.push(check_repair(folder, record, repair).context(repair.broken.clone()));
        }
        if let Some(originals) = &record.originals {
            results.push(self.check_originals(folder, originals, record.repairs.first()));
        }
        let errors = results.into_iter().filter_map(Result::err);
        self.problems.extend(errors.map(|error| format!("{}: {error:#}", folder.display())));
    }

    fn check_originals(
        &mut self,
        folder: &Path,
        originals: &Originals,
        repair: Option<&Repair>,
    ) -> Result<()> {
        let repair = repair.context("a derived fixture must record its repair")?;
        let mut present = 0;
        for (role, file) in [("original", &originals.broken), ("reference", &originals.reference)] {
            if folder.join(&file.path).is_file() {
                check_file(folder, file)?;
                present += 1;
            } else {
                self.notes.push(format!(
                    "{}: the private {role} (SHA-256 {:.12}) is not present, so it is not checked",
                    folder.display(),
                    file.sha256,
                ));
            }
        }
        self.originals += present;
        if present == 2 {
            let [broken, reference] =
                read_pair(folder, &originals.broken.path, &originals.reference.path)?;
            check_lines(&edits::changes(&broken, &reference)?, repair).context("the originals")?;
        }
        Ok(())
    }
}

fn check_file(folder: &Path, file: &FileDigest) -> Result<()> {
    let mismatch = file.mismatch(&files::read(&folder.join(&file.path))?);
    mismatch.map_or(Ok(()), |mismatch| Err(anyhow::Error::msg(mismatch)))
}

fn check_repair(folder: &Path, record: &Record, repair: &Repair) -> Result<()> {
    for name in [&repair.broken, &repair.reference] {
        ensure!(record.files.iter().any(|file| file.path == *name), "`files` lacks {name}");
    }
    let [broken, reference] = read_pair(folder, &repair.broken, &repair.reference)?;
    let changes = edits::changes(&broken, &reference)?;
    check_lines(&changes, repair)?;
    for (change, edit) in changes.iter().zip(&repair.edits) {
        ensure!(change.is_explained_by(edit), "line {} does not differ as recorded", edit.line);
    }
    Ok(())
}

fn check_lines(changes: &[edits::Change<'_>], repair: &Repair) -> Result<()> {
    let found: Vec<_> = changes.iter().map(|change| change.line).collect();
    let recorded: Vec<_> = repair.edits.iter().map(|edit| edit.line).collect();
    ensure!(found == recorded, "lines {found:?} differ from the reference; recorded: {recorded:?}");
    Ok(())
}

fn read_pair(folder: &Path, broken: &str, reference: &str) -> Result<[String; 2]> {
    let read = |name| {
        let path = folder.join(name);
        files::text(&path, &files::read(&path)?).map(str::to_owned)
    };
    Ok([read(broken)?, read(reference)?])
}
