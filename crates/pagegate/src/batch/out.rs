//! A folder that gets something of each input: its files for `--out`, or its screenshot.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use pagegate_gate::{Report, Submission};
use pagegate_render::Row;

use super::select::{Choice, ChosenPage, STDIN};
use crate::folder::Folder;

pub(super) struct Out {
    folder: Folder,
    /// Each input then has a folder of its own.
    has_several_inputs: bool,
    /// A name then starts with that of the folder that the input was found in.
    has_several_folders: bool,
}

impl Out {
    pub(super) fn new(folder: &Path, choice: &Choice) -> Result<Self> {
        let has_several_inputs = choice.pages.len() > 1 || !choice.folders.is_empty();
        let has_several_folders = choice.named_folders > 1;
        let mut taken = HashSet::new();
        for name in choice.pages.iter().map(|it| name_of(it, has_several_folders)) {
            ensure!(
                !taken.contains(&name),
                "two inputs would be written to {}",
                folder.join(name).display()
            );
            taken.insert(name);
        }
        Ok(Self { folder: Folder::make(folder)?, has_several_inputs, has_several_folders })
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
        let mut inside = if self.has_several_inputs {
            name_of(input, self.has_several_folders)
        } else {
            PathBuf::new()
        };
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
        let mut name = if input.path == *STDIN {
            "stdin".into()
        } else {
            name_of(input, self.has_several_folders)
        };
        name.extend(row.map(|row| row.number.to_string()));
        self.folder.write(&name.with_added_extension("png"), image)
    }
}

fn name_of(input: &ChosenPage, is_whole: bool) -> PathBuf {
    let parts = if is_whole { &input.path } else { &input.inside }.components();
    parts.filter(|it| matches!(it, Component::Normal(_))).collect::<PathBuf>().with_extension("")
}
