//! The page that the goals are set on.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use pagegate_gate::{Candidate, Gate, is_page_file};

const DATA_URL: &str = ";base64,";

/// A broken page and its repair.
pub(super) struct Subject {
    pub(super) name: String,
    pub(super) broken: Vec<u8>,
    pub(super) reference: Vec<u8>,
    pub(super) patches: usize,
}

impl Subject {
    /// The page at `path` or, in a folder, the one with the most patches.
    pub(super) fn at(path: &Path) -> Result<Self> {
        let mut pages = vec![path.to_owned()];
        if path.is_dir() {
            pages = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
            pages.retain(|page| is_page_file(&page.to_string_lossy()));
        }
        let mut subjects = Vec::new();
        for page in pages {
            let bytes =
                fs::read(&page).with_context(|| format!("cannot read {}", page.display()))?;
            let name = page.file_name().unwrap_or_default().to_string_lossy();
            subjects.extend(Self::repaired(&name, bytes));
        }
        let subject = subjects.into_iter().max_by_key(|subject| subject.patches);
        subject.with_context(|| format!("{} has no page that pagegate repairs", path.display()))
    }

    pub(super) fn repaired(name: &str, broken: Vec<u8>) -> Option<Self> {
        let report = Gate::default().preview(&Candidate::in_memory("index.html", &*broken));
        let repair = report.repair()?;
        let (reference, patches) = (repair.after.clone(), repair.patches.len());
        Some(Self { name: name.to_owned(), broken, reference, patches })
    }

    /// The same page with its embedded images grown, until it has about `bytes`.
    pub(super) fn inflated(&self, bytes: usize) -> Result<Self> {
        let page = str::from_utf8(&self.broken).context("the page to inflate is not UTF-8")?;
        let page = match page.contains(DATA_URL) {
            true => page.to_owned(),
            false => format!("{page}<img src=\"data:image/png{DATA_URL}\">"),
        };
        let each = bytes.saturating_sub(page.len()) / page.matches(DATA_URL).count();
        let mut random = fastrand::Rng::with_seed(1);
        let filler: String = (0..each).map(|_| random.alphanumeric()).collect();
        let page = page.replace(DATA_URL, &format!("{DATA_URL}{filler}"));
        Self::repaired(&self.name, page.into()).context("pagegate did not repair the inflated page")
    }
}
