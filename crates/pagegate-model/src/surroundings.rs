//! What the folders around a page say about it. None of it depends on where the root was put.

use std::path::{Path, PathBuf};

use crate::bundler::Bundler;
use crate::{FileError, Files, normalize};

/// The folders in which frameworks and site generators keep their templates.
#[rustfmt::skip]
const TEMPLATE_FOLDERS: [&str; 13] = [
    "templates", "_templates", "views", "layouts", "_layouts", "includes", "_includes", "partials", "shortcodes",
    "themes", "jinja2", "tmpl", "tpl",
];

/// The last word of a template's own name, as in `mail.tpl.html` or `report_template.html`.
const TEMPLATE_WORDS: [&str; 7] = ["template", "component", "tmpl", "tpl", "jinja", "jinja2", "j2"];

/// Ends the way up, should [`Files`] have no outside.
const MOST_FOLDERS: usize = 256;

pub(crate) struct Surroundings {
    /// From the page's folder up to the top of its own project.
    own_folders: Vec<PathBuf>,
    pub(crate) bundler: Option<Bundler>,
}

impl Surroundings {
    pub(crate) fn of(files: &dyn Files, page: &Path) -> Self {
        let folders = folders_around(files, page);
        let packages = || folders.iter().filter(|(_, is_package)| *is_package);
        // In a workspace, the bundler may be a dependency of a package further up.
        let mut tops = folders.iter().take(1).chain(packages());
        let bundler = tops.find_map(|(folder, _)| Bundler::of(files, folder));
        let own = folders.iter().position(|(_, is_package)| *is_package);
        let own_folders = folders.iter().take(own.map_or(usize::MAX, |last| last + 1));
        Self { own_folders: own_folders.map(|(folder, _)| folder.clone()).collect(), bundler }
    }

    /// The file that an address which starts with `/` means. No file says which folder a server
    /// publishes, so of the page's own folders it is one that has the file: the outermost that
    /// also has a front page, else the nearest.
    pub(crate) fn at_site_root(&self, files: &dyn Files, path: &str) -> PathBuf {
        let path = normalize(Path::new(path));
        let mut having =
            self.own_folders.iter().filter(|it| files.has(&normalize(&it.join(&path))));
        let nearest = having.next();
        let site = having.rfind(|folder| files.has(&folder.join("index.html"))).or(nearest);
        let public = || {
            let folders = self.own_folders.iter().filter(|_| self.bundler.is_some());
            folders.map(|folder| folder.join("public").join(&path)).find(|it| files.has(it))
        };
        let in_site = |folder: &PathBuf| normalize(&folder.join(&path));
        site.map(in_site).or_else(public).or(self.own_folders.first().map(in_site)).unwrap_or(path)
    }
}

/// Whether the file's name, or a folder between it and the top of its project, is a template's.
pub(crate) fn is_a_templates_place(files: &dyn Files, path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    if TEMPLATE_WORDS.contains(&stem.rsplit(['.', '_', '-']).next().unwrap_or_default()) {
        return true;
    }
    let whole_path = normalize(&files.root().unwrap_or(Path::new("")).join(path));
    let names = whole_path.iter().rev().skip(1);
    let folders = std::iter::successors(Some(parent(path)), |folder| Some(parent(folder)));
    let is_top =
        |folder: &Path| ["package.json", ".git"].iter().any(|it| files.has(&folder.join(it)));
    let mut inside = names.zip(folders).take_while(|(_, folder)| !is_top(folder));
    inside.any(|(name, _)| TEMPLATE_FOLDERS.iter().any(|it| name.eq_ignore_ascii_case(it)))
}

/// Each folder from the page's up to the top of the repository, and whether it is a package's.
fn folders_around(files: &dyn Files, page: &Path) -> Vec<(PathBuf, bool)> {
    let mut folders = Vec::new();
    let mut folder = parent(page);
    while folders.len() < MOST_FOLDERS {
        let manifest = files.find(&folder.join("package.json"));
        if matches!(manifest, Err(FileError::Outside)) && folder.starts_with("..") {
            break;
        }
        let (is_top, next) = (files.has(&folder.join(".git")), parent(&folder));
        folders.push((folder, manifest.is_ok()));
        if is_top {
            break;
        }
        folder = next;
    }
    folders
}

pub(crate) fn parent(path: &Path) -> PathBuf {
    normalize(&path.join(".."))
}
