//! `fix --out DIR`: the files of replies and rows, on disk.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pagegate_gate::{Report, Submission};
use pagegate_render::Row;

use super::select::{Choice, ChosenPage};

pub(super) struct Out {
    folder: PathBuf,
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
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), has_several_inputs })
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
        files.into_iter().chain(page).try_for_each(|(name, content)| {
            let file = inside.join(name);
            (self.replace(&file, content.bytes()))
                .with_context(|| format!("cannot write {}", self.folder.join(&file).display()))
        })
    }

    /// A model chose the name, so no link on the way is followed.
    fn replace(&self, file: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut folder = self.folder.clone();
        for name in file.parent().into_iter().flatten() {
            folder.push(name);
            if folder.is_symlink() {
                return Err(io::Error::other(format!("{} is a symbolic link", folder.display())));
            }
        }
        fs::create_dir_all(&folder)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut temporary = builder.prefix(".pagegate-out-").tempfile_in(&folder)?;
        temporary.write_all(bytes)?;
        let path = self.folder.join(file);
        if let Some(old) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.persist(path).map(drop).map_err(|failure| failure.error)
    }
}

fn folder_of(input: &ChosenPage) -> PathBuf {
    input.names().collect::<PathBuf>().with_extension("")
}
