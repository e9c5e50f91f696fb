//! The one way in which pagegate goes through a folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use ignore::{DirEntry, WalkBuilder, WalkState};

/// The ignore file that only pagegate reads.
pub const IGNORE_FILE: &str = ".pagegateignore";

/// Whether to pass over the folder at this path from the top of a walk.
type FolderTest = dyn Fn(&Path) -> bool + Send + Sync;

/// A search of a folder. It enters no dot-folders, linked folders, `node_modules` or Python's
/// virtual environments, unless it starts in one.
#[derive(Default, Clone)]
pub struct Walk {
    reads_ignore_files: bool,
    enters_dot_folders: bool,
    is_excluded: Option<Arc<FolderTest>>,
    deadline: Option<Instant>,
}

/// What a [`Walk`] found, in no order.
#[derive(Debug)]
pub struct Walked<T> {
    /// What was made of each file that was wanted.
    pub files: Vec<T>,
    /// The folders that it entered.
    pub folders: Vec<PathBuf>,
    /// What could not be read on the way.
    pub failures: Vec<String>,
}

enum Find<T> {
    File(T),
    Folder(PathBuf),
    Failure(String),
}

impl Walk {
    /// Whether to pass over what `.gitignore`, `.ignore`, `.pagegateignore` and git's own exclude
    /// files match.
    #[must_use]
    pub fn reading_ignore_files(self, reads_ignore_files: bool) -> Self {
        Self { reads_ignore_files, ..self }
    }

    /// Enters dot-folders, but not `.git`, nor any folder that is tagged as a cache.
    #[must_use]
    pub fn entering_dot_folders(self) -> Self {
        Self { enters_dot_folders: true, ..self }
    }

    /// Passes over each folder whose path from the top `is_excluded`.
    #[must_use]
    pub fn excluding(self, is_excluded: impl Fn(&Path) -> bool + Send + Sync + 'static) -> Self {
        Self { is_excluded: Some(Arc::new(is_excluded)), ..self }
    }

    /// Stops at `deadline`, with what it has.
    #[must_use]
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Offers `select` the path of everything under `top` that is no folder.
    pub fn run<T: Send>(
        &self,
        top: &Path,
        select: impl Fn(&Path) -> Option<T> + Sync,
    ) -> Walked<T> {
        self.run_in_each(&[top], select)
    }

    /// Goes through one folder after the other, as [`run`](Self::run) does, and through none twice.
    pub fn run_in_each<T: Send>(
        &self,
        tops: &[impl AsRef<Path>],
        select: impl Fn(&Path) -> Option<T> + Sync,
    ) -> Walked<T> {
        let (sender, receiver) = mpsc::channel();
        let visit = |entry: Result<DirEntry, ignore::Error>| {
            let found = match entry {
                Ok(entry) if is_folder(&entry) => Some(Find::Folder(entry.into_path())),
                Ok(entry) => select(entry.path()).map(Find::File),
                Err(error) => error.is_io().then(|| Find::Failure(error.to_string())),
            };
            found.map(|found| sender.send(found));
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late { WalkState::Quit } else { WalkState::Continue }
        };
        let mut walked = Walked { files: Vec::new(), folders: Vec::new(), failures: Vec::new() };
        for top in tops.iter().map(AsRef::as_ref) {
            if walked.folders.iter().any(|folder| folder == top) {
                continue;
            }
            // Threads take a millisecond to start and stop, which only matching patterns pays for.
            if self.reads_ignore_files {
                self.builder(top).build_parallel().run(|| Box::new(visit));
            } else {
                self.builder(top).build().map(visit).find(|state| *state == WalkState::Quit);
            }
            for found in receiver.try_iter() {
                match found {
                    Find::File(file) => walked.files.push(file),
                    Find::Folder(folder) => walked.folders.push(folder),
                    Find::Failure(failure) => walked.failures.push(failure),
                }
            }
        }
        walked
    }

    fn builder(&self, top: &Path) -> WalkBuilder {
        let mut builder = WalkBuilder::new(top);
        builder.standard_filters(self.reads_ignore_files).hidden(false);
        if self.reads_ignore_files {
            // In a repository, git's rules end at its top. Elsewhere a .gitignore counts all the same.
            builder.require_git(is_in_repository(top)).add_custom_ignore_filename(IGNORE_FILE);
        }
        let (top, is_excluded) = (top.to_owned(), self.is_excluded.clone());
        let enters_dot_folders = self.enters_dot_folders;
        builder.filter_entry(move |entry| {
            let inside = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            let is_excluded = || is_excluded.as_ref().is_some_and(|test| test(inside));
            !(is_folder(entry)
                && (is_not_the_projects_own(entry, enters_dot_folders) || is_excluded()))
        });
        builder
    }
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

fn is_not_the_projects_own(folder: &DirEntry, enters_dot_folders: bool) -> bool {
    let name = folder.file_name();
    (name.as_encoded_bytes().starts_with(b".") && !enters_dot_folders)
        || name == ".git"
        || (enters_dot_folders && folder.path().join("CACHEDIR.TAG").exists())
        || name == "node_modules"
        || name == "venv"
        || folder.path().join("pyvenv.cfg").exists()
}

fn is_in_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| real.ancestors().any(|it| it.join(".git").exists()))
}
