//! A folder that gets something of each input: its files for `--out`, or its screenshot.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pagegate_gate::{Report, Submission};
use pagegate_render::Row;

use super::select::{Choice, ChosenPage, STDIN};
use crate::folder::Folder;

pub(super) struct Out {
    folder: Folder,
    /// Each input then has a folder of its own.
    has_several_inputs: bool,
}

impl Out {
    pub(super) fn new(folder: &Path, choice: &Choice) -> Result<Self> {
        let has_several_inputs = choice.pages.len() > 1 || !choice.folders.is_empty();
        let mut taken = HashSet::new();
        for name in choice.pages.iter().map(folder_of) {
            ensure!(
                !taken.contains(&name),
                "two inputs would be written to {}",
                folder.join(name).display()
            );
            taken.insert(name);
        }
        Ok(Self { folder: Folder::make(folder)?, has_several_inputs })
    }

    /// Writes nothing of a page that is blocked. The page comes last, so its files are there first.
    pub(super) fn write(
        &self,
        input: &ChosenPage,
        row: Option<Row>,
        submission: Submission,
        report: &Report,
    ) -> Result<()> {
        let Some(entry) = submission.entry().filter(|_| report.is_deliverable()).map(str::to_owned)
        else {
            return Ok(());
        };
        let mut inside = if self.has_several_inputs { folder_of(input) } else { PathBuf::new() };
        inside.extend(row.map(|row| row.number.to_string()));
        let mut files = submission.into_files(report);
        let page = files.remove_entry(&entry);
        let mut files = files.into_iter().chain(page);
        files.try_for_each(|(name, content)| self.folder.write(&inside.join(name), content.bytes()))
    }

    /// Its name is the input's, with a row's number inside it.
    pub(super) fn write_screenshot(
        &self,
        input: &ChosenPage,
        row: Option<Row>,
        report: &Report,
    ) -> Result<()> {
        let Some(image) = report.screenshot() else { return Ok(()) };
        let mut name = if input.path == *STDIN { "stdin".into() } else { folder_of(input) };
        name.extend(row.map(|row| row.number.to_string()));
        self.folder.write(&name.with_added_extension("png"), image)
    }
}

fn folder_of(input: &ChosenPage) -> PathBuf {
    input.names().collect::<PathBuf>().with_extension("")
}
