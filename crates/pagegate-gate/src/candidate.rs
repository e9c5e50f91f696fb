use std::path::{Path, PathBuf};

use crate::project::{Project, with_real_folder};

/// One entry page and its related code files. Nothing is read until a [`Gate`](crate::Gate) is
/// given it.
///
/// The related files are the local scripts that the page loads, and those that are added here.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub(crate) project: Project,
    pub(crate) entry: PathBuf,
    pub(crate) related: Vec<PathBuf>,
    pub(crate) follows_loads: bool,
}

impl Candidate {
    /// The page `entry` in the folder `root`. No file outside that folder is read or written,
    /// whether a path or a symbolic link leads there.
    pub fn on_disk(root: impl Into<PathBuf>, entry: impl Into<PathBuf>) -> Self {
        Self::new(Project::on_disk(root.into()), entry.into())
    }

    /// A page that is not on disk. Its `name` should end in `.html`, or the gate skips it.
    pub fn in_memory(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::new(Project::default(), name.into()).with_page_bytes(bytes)
    }

    /// The page at `page`, as the command line finds its project: `root` if there is one, else
    /// `current_dir` if the page is under it, else the page's folder. Relative paths start at
    /// `current_dir`.
    pub fn at(page: impl AsRef<Path>, root: Option<&Path>, current_dir: impl AsRef<Path>) -> Self {
        let current_dir = current_dir.as_ref();
        let page = with_real_folder(&current_dir.join(page));
        let root = match root {
            Some(root) => real_or_given(&current_dir.join(root)),
            // A folder that the page's real path starts with is real too.
            None if page.starts_with(current_dir) => current_dir.to_owned(),
            None => Some(real_or_given(current_dir))
                .filter(|current_dir| page.starts_with(current_dir))
                .unwrap_or_else(|| page.parent().unwrap_or(&page).to_owned()),
        };
        let entry = page.strip_prefix(&root).unwrap_or(&page).to_owned();
        Self::on_disk(root, entry)
    }

    fn new(project: Project, entry: PathBuf) -> Self {
        Self { project, entry, related: Vec::new(), follows_loads: true }
    }

    /// Adds files to check whether or not the page loads them, as absolute paths or from the
    /// root. Paths without the extension of a script are passed over.
    #[must_use]
    pub fn with_related(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.related.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Adds a related file that is held in memory.
    #[must_use]
    pub fn with_file(mut self, name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        let name = name.into();
        self.project.hold(&name, bytes.into());
        self.with_related([name])
    }

    /// Takes the page from `bytes`, such as an editor's buffer, and its scripts from the project.
    /// The gate then writes nothing to disk.
    #[must_use]
    pub fn with_page_bytes(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.project.hold(&self.entry, bytes.into());
        self
    }

    /// Leaves out the scripts that the page loads, unless they are added as related files.
    #[must_use]
    pub fn related_only(mut self) -> Self {
        self.follows_loads = false;
        self
    }

    /// The folder from which a report's file names start, unless all is in memory.
    pub fn root(&self) -> Option<&Path> {
        self.project.root()
    }

    /// The page's name in a report.
    pub fn page_name(&self) -> String {
        self.project.name(&self.entry)
    }
}

fn real_or_given(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
