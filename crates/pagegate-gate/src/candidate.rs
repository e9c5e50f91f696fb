use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pagegate_core::{Files, Selection, name_of};

use crate::project::{Project, with_real_folder};

/// One entry page, the local code that it loads or imports, and any related files that are added
/// here. Nothing is read until a [`Gate`](crate::Gate) is given it.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub(crate) project: Project,
    pub(crate) selection: Selection,
    /// `None` if any file may be repaired.
    pub(crate) repairable: Option<HashSet<PathBuf>>,
}

impl Candidate {
    /// The page `entry` in the folder `root`. No file outside that folder is read or written,
    /// whether a path or a symbolic link leads there.
    pub fn on_disk(root: impl Into<PathBuf>, entry: impl Into<PathBuf>) -> Self {
        Self::new(Project::confined_to(root.into()), &entry.into())
    }

    /// A page that is not on disk. Its `name` should end in `.html`, or in a script's extension.
    pub fn in_memory(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Project::default(), &name.into()).with_page_bytes(bytes)
    }

    /// The page at `page`, as the command line finds its project. Relative paths start at
    /// `current_dir`.
    ///
    /// With a `root`, this is [`on_disk`](Self::on_disk). Without, names start at `current_dir` if
    /// the page is under it, else at the page's folder; and the page may also load what is in the
    /// rest of its own repository or package.
    pub fn at(page: impl AsRef<Path>, root: Option<&Path>, current_dir: impl AsRef<Path>) -> Self {
        let current_dir = current_dir.as_ref();
        let page = with_real_folder(&current_dir.join(page));
        let start = match root {
            Some(root) => real_or_given(&current_dir.join(root)),
            // A folder that the page's real path starts with is real too.
            None if page.starts_with(current_dir) => current_dir.to_owned(),
            None => Some(real_or_given(current_dir))
                .filter(|current_dir| page.starts_with(current_dir))
                .unwrap_or_else(|| page.parent().unwrap_or(&page).to_owned()),
        };
        let entry = page.strip_prefix(&start).unwrap_or(&page).to_owned();
        let project =
            if root.is_some() { Project::confined_to(start) } else { Project::around(page, start) };
        Self::new(project, &entry)
    }

    fn new(project: Project, entry: &Path) -> Self {
        let selection = Selection { entry: project.locate(entry), related: Vec::new() };
        Self { project, selection, repairable: None }
    }

    /// Adds files to check whether or not the page loads them, as absolute paths or from the
    /// root. Paths without the extension of a script are passed over.
    #[must_use]
    pub fn with_related(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.selection.related.extend(paths.into_iter().map(|it| self.project.locate(&it.into())));
        self
    }

    /// Adds a file that is held in memory: a related script, or one such as `package.json`.
    #[must_use]
    pub fn with_file(mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        let path = self.project.locate(&name.into());
        self.project.hold(&path, bytes.into());
        self.selection.related.push(path);
        self
    }

    /// Takes the page from `bytes`, such as an editor's buffer, and its scripts from the project.
    /// The gate then writes nothing to disk.
    #[must_use]
    pub fn with_page_bytes(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.project.hold(&self.selection.entry, bytes.into());
        self
    }

    /// Lets a fix change none but these files, which are named from the root and by no link. A
    /// fault in another blocks the page.
    #[must_use]
    pub fn repairing_only(self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { repairable: Some(paths.into_iter().map(Into::into).collect()), ..self }
    }

    /// The folder from which a report's file names start, unless all is in memory.
    pub fn root(&self) -> Option<&Path> {
        self.project.given_root()
    }

    /// The page's path from the root.
    pub fn entry(&self) -> &Path {
        &self.selection.entry
    }

    /// The page's folder, unless the page is in memory or outside the project.
    pub(crate) fn folder_on_disk(&self) -> Option<PathBuf> {
        let found =
            self.project.find(self.entry()).ok().filter(|it| !self.project.holds(&it.real))?;
        Some(self.project.path_of(&found.real).parent()?.to_owned())
    }

    /// The page's name in a report.
    pub fn page_name(&self) -> String {
        name_of(self.entry())
    }
}

fn real_or_given(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
