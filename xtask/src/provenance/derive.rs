//! `provenance derive`: makes a publishable fixture from a private page and its reference.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use pagegate_contract::{CheckStatus, Validation};
use xshell::{Shell, cmd};

use super::{
    edits::{self, Change},
    record::{self, Origin, Originals, Record, Repair},
    redact::Redactor,
};
use crate::{
    cargo,
    files::{self, FileDigest},
    workspace,
};

const BROKEN: &str = "broken.html";
const REFERENCE: &str = "reference.html";

/// Make a publishable fixture from a private page and its repaired reference.
///
/// Embedded images become one pixel. Long runs of base64, e-mail addresses, phone numbers and the
/// strings that you list are masked, so that lines and columns hold. Nothing is written unless
/// pagegate finds the same first error and the new reference passes. Names, addresses and keys are
/// found only if you list them, so read the result before you publish it.
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The private, broken page. Git must ignore it.
    #[arg(long, value_name = "FILE")]
    original: PathBuf,
    /// The same page, repaired. Git must ignore it.
    #[arg(long, value_name = "FILE")]
    reference: PathBuf,
    /// The fixture's folder, in the same repository.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A further string to mask, such as a name. May be repeated.
    #[arg(long, value_name = "STRING")]
    replace: Vec<String>,
    /// Strings to mask, one a line. Git must ignore the file.
    #[arg(long, value_name = "FILE")]
    replace_from: Option<PathBuf>,
    /// What the page is, for the provenance record.
    #[arg(long, default_value = "Derived from a private page.")]
    description: String,
    /// Confirm the error positions with this pagegate instead of building one.
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

/// How many faults pagegate finds in a page, and the first of them. A fault hides those after it in
/// its script, so their places are compared by the changed lines.
#[derive(PartialEq)]
struct Faults {
    count: u32,
    code: String,
    line: usize,
    column: u32,
}

impl Args {
    /// Writes nothing unless all is well, and gives the fixture's folder.
    pub(super) fn run(self) -> Result<PathBuf> {
        for name in [BROKEN, REFERENCE, record::FILE_NAME] {
            let path = self.out.join(name);
            ensure!(!path.exists(), "{} exists already; remove it first", path.display());
        }
        let original = read_private(&self.original)?;
        let original_reference = read_private(&self.reference)?;
        let private_changes = edits::changes(&original, &original_reference)?;
        ensure!(!private_changes.is_empty(), "the original and its reference are the same");

        let binary = self.binary()?;
        let faults =
            find_faults(&binary, &original)?.context("the original has no syntax error")?;
        if let Some(Faults { code, line, .. }) = find_faults(&binary, &original_reference)? {
            bail!("the reference is broken too: {code} on line {line}");
        }

        let redactor = Redactor::new(&self.listed_strings()?)?;
        let changed_lines = private_changes.iter().map(|change| change.line);
        let fixed_lines = changed_lines.chain([faults.line]).collect();
        let (broken, replaced) = redactor.redact(&original, &fixed_lines);
        let (reference, _) = redactor.redact(&original_reference, &fixed_lines);

        let changes = edits::changes(&broken, &reference)?;
        ensure!(
            changes.iter().map(Change::place).eq(private_changes.iter().map(Change::place))
                && find_faults(&binary, &broken)? == Some(faults)
                && find_faults(&binary, &reference)?.is_none(),
            "masking would move, add or hide an error; is a listed string a part of the code?"
        );

        let record = Record {
            schema_version: record::SCHEMA_VERSION,
            origin: Origin::Derived,
            description: self.description.clone(),
            files: vec![
                FileDigest::new(BROKEN, broken.as_bytes()),
                FileDigest::new(REFERENCE, reference.as_bytes()),
            ],
            repairs: vec![Repair {
                broken: BROKEN.into(),
                reference: REFERENCE.into(),
                edits: changes.iter().map(Change::to_edit).collect(),
            }],
            originals: Some(Originals {
                broken: self.describe_original(&self.original, &original, &redactor)?,
                reference: self.describe_original(
                    &self.reference,
                    &original_reference,
                    &redactor,
                )?,
            }),
            replaced: Some(replaced),
            lists_one_pair_only: false,
        };
        files::write(&self.out.join(BROKEN), &broken)?;
        files::write(&self.out.join(REFERENCE), &reference)?;
        files::write(&self.out.join(record::FILE_NAME), files::to_json(&record)?)?;
        println!("Replaced: {}", serde_json::to_string(&record.replaced)?);
        println!("Read the pages in {} before you publish them.", self.out.display());
        Ok(self.out)
    }

    fn binary(&self) -> Result<PathBuf> {
        match &self.binary {
            Some(path) => Ok(path.clone()),
            None => cargo::build(&workspace::root()?, &["build", "-p", "pagegate"], "pagegate"),
        }
    }

    fn listed_strings(&self) -> Result<Vec<String>> {
        let from_file = self.replace_from.as_deref().map(read_private).transpose()?;
        let from_file = from_file.unwrap_or_default();
        let from_file = from_file.trim_start_matches('\u{feff}').lines();
        let strings = from_file.chain(self.replace.iter().map(String::as_str));
        // Punctuation is kept anyway, and at a string's edge it would only narrow the search.
        let strings = strings.map(|text| text.trim_matches(|edge: char| !edge.is_alphanumeric()));
        Ok(strings.filter(|text| !text.is_empty()).map(str::to_owned).collect())
    }

    /// The record is published, so the path in it must tell nothing private either.
    fn describe_original(
        &self,
        path: &Path,
        page: &str,
        redactor: &Redactor,
    ) -> Result<FileDigest> {
        let path = path.canonicalize()?;
        let out = resolve(&self.out)?;
        let shared = out.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(&out);
        ensure!(
            path.ancestors()
                .find(|folder| folder.join(".git").exists())
                .is_some_and(|top| { shared.starts_with(top) }),
            "--out must be in the repository that ignores {}",
            path.display()
        );
        let up: PathBuf = out.strip_prefix(shared)?.iter().map(|_| "..").collect();
        let digest = FileDigest::new(up.join(path.strip_prefix(shared)?), page.as_bytes());
        ensure!(
            redactor.redact(&digest.path, &BTreeSet::new()).0 == digest.path,
            "the path {} would be published and holds private text; rename it",
            digest.path
        );
        Ok(digest)
    }
}

/// The real path of a folder that may not exist yet.
fn resolve(folder: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(folder)?;
    let existing = folder.ancestors().find(|part| part.exists()).unwrap_or(&folder);
    Ok(existing.canonicalize()?.join(folder.strip_prefix(existing)?))
}

/// Reads a file only if git would leave it out of a commit. A tracked file is not ignored.
fn read_private(path: &Path) -> Result<String> {
    let name = path.display();
    let content = files::read(path)?;
    let real = path.canonicalize()?;
    let shell = Shell::new()?;
    shell.change_dir(real.parent().unwrap_or(&real));
    ensure!(
        cmd!(shell, "git check-ignore --quiet -- {real}").output().is_ok(),
        "git does not ignore {name}; move it to a folder named private/ under fixtures/"
    );
    String::from_utf8(content).with_context(|| format!("{name} is not UTF-8"))
}

fn find_faults(binary: &Path, page: &str) -> Result<Option<Faults>> {
    // A page with its photographs may be past the default limits.
    let folder = tempfile::tempdir()?;
    let size = page.len().max(1);
    let limits = format!("[limits]\nmax_file_bytes = {size}\nmax_total_bytes = {size}\n");
    files::write(&folder.path().join("pagegate.toml"), limits)?;
    let check = duct::cmd!(binary, "check", "--format", "json", "-").dir(folder.path());
    let output = check.stdin_bytes(page).unchecked().read();
    let output = output.with_context(|| format!("cannot run {}", binary.display()))?;
    let Validation { result, metrics, .. } =
        serde_json::from_str(&output).context("pagegate gave no verdict")?;
    ensure!(result.status != CheckStatus::Incomplete, "pagegate could not check the whole page");
    Ok(result.diagnostics.into_iter().next().map(|first| Faults {
        count: metrics.initial_diagnostic_count,
        code: first.code,
        line: first.line as usize,
        column: first.column,
    }))
}
