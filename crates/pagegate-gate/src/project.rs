//! A candidate's files, and the rule that none comes from outside the project.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use dunce::canonicalize;
use pagegate_core::{FileError, Files, Found, MemoryFiles, normalize};

use crate::FileStamp;

/// A folder, files in memory, or files in memory in front of a folder.
#[derive(Debug, Clone, Default)]
pub(crate) struct Project {
    /// The folder from which names start.
    root: Option<PathBuf>,
    /// Where the root was only guessed, the page whose own project may reach further up.
    page: Option<PathBuf>,
    /// Few pages need them, so they are found on first use.
    bounds: OnceLock<Option<Bounds>>,
    held: MemoryFiles,
}

/// Two real paths.
#[derive(Debug, Clone)]
struct Bounds {
    root: PathBuf,
    /// Nothing outside this folder is read or written. It is the root, or holds it.
    top: PathBuf,
}

impl Project {
    /// The folder `root`, and nothing outside it.
    pub(crate) fn confined_to(root: PathBuf) -> Self {
        Self { root: Some(root), ..Self::default() }
    }

    /// The folder `root`, and the rest of the repository or package that `page` is in.
    pub(crate) fn around(page: PathBuf, root: PathBuf) -> Self {
        Self { page: Some(page), ..Self::confined_to(root) }
    }

    pub(crate) fn given_root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub(crate) fn hold(&mut self, path: &Path, bytes: Vec<u8>) {
        self.held.insert(path, bytes);
    }

    pub(crate) fn holds(&self, real: &Path) -> bool {
        self.held.holds(real)
    }

    /// `path`, which is absolute or starts at the root, in the form that [`Files`] takes.
    pub(crate) fn locate(&self, path: &Path) -> PathBuf {
        let is_plain = path.components().all(|it| matches!(it, Component::Normal(_)));
        match (!is_plain).then(|| self.bounds()).flatten() {
            Some(Bounds { root, .. }) => relative(&with_real_folder(&root.join(path)), root),
            None => normalize(path),
        }
    }

    fn bounds(&self) -> Option<&Bounds> {
        let find = || {
            let root = canonicalize(self.root.as_ref()?.join(".")).ok()?;
            let own = self.page.as_deref().and_then(top_of_project);
            let top = own.filter(|own| root.starts_with(own)).unwrap_or(&root).to_owned();
            Some(Bounds { root, top })
        };
        self.bounds.get_or_init(find).as_ref()
    }

    /// Resolves the links in `path`. Most paths have none, and cost one call for each name, or one
    /// in all if there is no such file.
    fn follow_links(&self, path: &Path) -> Result<(PathBuf, Metadata), FileError> {
        if path.iter().any(|name| name == "..") {
            return self.resolve(path);
        }
        let look_at = |path| fs::symlink_metadata(self.path_of(path));
        let metadata = look_at(path).map_err(file_error)?;
        let mut folders = path.ancestors().skip(1).take_while(|it| it.file_name().is_some());
        let is_plain = !metadata.is_symlink()
            && folders.all(|folder| look_at(folder).is_ok_and(|it| !it.is_symlink()));
        if is_plain { Ok((path.to_owned(), metadata)) } else { self.resolve(path) }
    }

    fn resolve(&self, path: &Path) -> Result<(PathBuf, Metadata), FileError> {
        let Bounds { root, top } = self.bounds().ok_or(FileError::Missing)?;
        let climbs = path.components().take_while(|it| *it == Component::ParentDir).count();
        let start = root.ancestors().nth(climbs).ok_or(FileError::Outside)?;
        let named = start.join(path.components().skip(climbs).collect::<PathBuf>());
        let inside =
            |path: PathBuf| Some(path).filter(|it| it.starts_with(top)).ok_or(FileError::Outside);
        let target = inside(canonicalize(inside(named)?).map_err(file_error)?)?;
        Ok((relative(&target, root), fs::symlink_metadata(&target).map_err(file_error)?))
    }

    /// Opens a file on disk for reading, unless a link or a pipe has taken its place.
    pub(crate) fn open(&self, found: &Found) -> Result<File, FileError> {
        let mut options = File::options();
        #[cfg(unix)]
        {
            use rustix::fs::OFlags;
            let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY;
            std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags.bits() as i32);
        }
        let file = options.read(true).open(self.path_of(&found.real)).map_err(file_error)?;
        if file.metadata().map_err(file_error)?.is_file() {
            Ok(file)
        } else {
            Err(FileError::NotRegular)
        }
    }

    pub(crate) fn path_of(&self, real: &Path) -> PathBuf {
        let root = if real.starts_with("..") { self.root() } else { self.given_root() };
        // The dot keeps a parent on the path when the root is empty.
        Path::new(".").join(root.unwrap_or(Path::new(""))).join(real)
    }
}

impl Files for Project {
    /// A page that comes from elsewhere than its folder, as from a pipe, may belong to another.
    fn is_whole(&self) -> bool {
        self.held.is_whole() || self.held.is_empty()
    }

    fn find(&self, path: &Path) -> Result<Found, FileError> {
        if self.root.is_none() || self.holds(path) {
            return self.held.find(path);
        }
        let (real, metadata) = self.follow_links(path)?;
        // Opening a pipe may wait for ever, and opening a device may have effects.
        if !metadata.is_file() {
            return Err(FileError::NotRegular);
        }
        let state = (self.path_of(&real), FileStamp::from(&metadata));
        let version = BuildHasherDefault::<DefaultHasher>::new().hash_one(state);
        Ok(Found { real, size: metadata.len(), version: Some(version) })
    }

    fn read(&self, found: &Found, most: u64) -> Result<Vec<u8>, FileError> {
        if self.holds(&found.real) {
            return self.held.read(found, most);
        }
        let mut bytes = Vec::with_capacity(found.size.min(most) as usize + 1);
        self.open(found)?
            .take(most.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(file_error)?;
        Ok(bytes)
    }

    fn root(&self) -> Option<&Path> {
        self.bounds().map(|bounds| bounds.root.as_path())
    }
}

/// The repository that `page` is in, or else the outermost folder that is marked as a project.
fn top_of_project(page: &Path) -> Option<&Path> {
    let folders = || page.ancestors().skip(1);
    let is_marked =
        |it: &&Path| ["pagegate.toml", "package.json"].iter().any(|name| it.join(name).exists());
    folders().find(|it| it.join(".git").exists()).or_else(|| folders().filter(is_marked).last())
}

/// The way from the folder `start` to `path`, both of them absolute.
fn relative(path: &Path, start: &Path) -> PathBuf {
    let shared = path.components().zip(start.components()).take_while(|(a, b)| a == b).count();
    let up = start.components().skip(shared).map(|_| Component::ParentDir);
    normalize(&up.chain(path.components().skip(shared)).collect::<PathBuf>())
}

fn file_error(error: io::Error) -> FileError {
    match error.kind() {
        ErrorKind::NotFound
        | ErrorKind::NotADirectory
        | ErrorKind::InvalidFilename
        | ErrorKind::InvalidInput => FileError::Missing,
        _ => FileError::Unreadable(error.to_string()),
    }
}

/// `path` with the links in its folder resolved. The file itself may be a link, or be missing.
pub fn with_real_folder(path: &Path) -> PathBuf {
    let real = || Some(canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    real().unwrap_or_else(|| path.to_owned())
}
