//! What the folders around a page say about it. None of it depends on where the root was put.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::bundler::{Bundler, read};
use crate::{FileError, Files, normalize};

/// The folders in which frameworks and site generators keep their templates.
#[rustfmt::skip]
const TEMPLATE_FOLDERS: [&str; 13] = [
    "templates", "_templates", "views", "layouts", "_layouts", "includes", "_includes", "partials", "shortcodes",
    "themes", "jinja2", "tmpl", "tpl",
];

/// The last word of a template's own name, as in `mail.tpl.html` or `report_template.html`.
const TEMPLATE_WORDS: [&str; 7] = ["template", "component", "tmpl", "tpl", "jinja", "jinja2", "j2"];

/// The files by which a folder is known to have a build or a server of its own.
#[rustfmt::skip]
const PROJECT_FILES: [&str; 27] = [
    "package.json", "tsconfig.json", "deno.json", "Cargo.toml", "go.mod", "pubspec.yaml", "elm.json", "Makefile",
    "CMakeLists.txt", "pyproject.toml", "setup.py", "requirements.txt", "__init__.py", "app.py", "main.py",
    "server.py", "server.js", "server.mjs", "composer.json", "index.php", "Gemfile", "_config.yml", "pom.xml",
    "build.gradle", "Program.cs", "config.xml", "Dockerfile",
];

/// The folders that a build or a package manager fills.
#[rustfmt::skip]
const MADE_FOLDERS: [&str; 12] = [
    "dist", "build", "out", "pkg", "target", "generated", "node_modules", "bower_components", "vendor", "_framework",
    "_static", "socket.io",
];

/// Programs that add scripts or globals to a page, as `package.json` names them.
#[rustfmt::skip]
const HOSTS: [&str; 11] = [
    "electron", "nw", "cordova", "capacitor", "tauri", "vscode", "react-scripts", "angular", "vue/cli", "ember",
    "neutralino",
];

/// What besides a browser may have a hand in a page.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    /// It lies where templates do, so it may be a part of another page.
    pub is_among_templates: bool,
    /// A bundler, an app's shell or an extension's browser may add scripts, globals and elements.
    pub has_host: bool,
    /// It is in an npm package, whose server may resolve the names of other packages.
    pub has_packages: bool,
}

/// Ends the way up, should [`Files`] have no outside.
const MOST_FOLDERS: usize = 256;

pub(crate) struct Surroundings {
    /// From the page's folder up to the top of its own project.
    own_folders: Vec<PathBuf>,
    pub(crate) bundler: Option<Bundler>,
    /// Whether a build or a server has a hand in the page. A page may lack many files.
    is_served: OnceCell<bool>,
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
        Self {
            own_folders: own_folders.map(|(folder, _)| folder.clone()).collect(),
            bundler,
            is_served: OnceCell::new(),
        }
    }

    pub(crate) fn setting(&self, files: &dyn Files, page: &Path) -> Setting {
        let mentions = |folder, name, words: &[&str]| {
            read(files, folder, name).is_some_and(|file| {
                let mut strings = file.text().as_str().split('"');
                strings
                    .any(|it| words.iter().any(|word| it.trim_start_matches('@').starts_with(word)))
            })
        };
        let has_shell = self.own_folders.iter().any(|folder| {
            mentions(folder, "package.json", &HOSTS)
                || mentions(folder, "manifest.json", &["manifest_version"])
                || ["appsscript.json", "src-tauri", "__init__.py"]
                    .iter()
                    .any(|it| files.has(&folder.join(it)))
        });
        Setting {
            is_among_templates: is_a_templates_place(files, page),
            has_host: self.bundler.is_some() || has_shell,
            has_packages: self.own_folders.iter().any(|it| files.has(&it.join("package.json"))),
        }
    }

    /// Whether the outermost of the page's own folders shows that it is the top of a project.
    pub(crate) fn is_marked(&self, files: &dyn Files) -> bool {
        let is_top = |top: &PathBuf| {
            [".git", "package.json", "pagegate.toml"].iter().any(|it| files.has(&top.join(it)))
        };
        self.own_folders.last().is_some_and(is_top)
    }

    /// Whether a server or a build may give `page` the file at `path`, which is not there.
    pub(crate) fn may_supply(&self, files: &dyn Files, page: &Path, path: &Path) -> bool {
        let has_source = ["ts", "tsx", "jsx", "coffee", "c", "cpp"]
            .iter()
            .any(|it| files.has(&path.with_extension(it)));
        let is_project =
            |folder: &PathBuf| PROJECT_FILES.iter().any(|it| files.has(&folder.join(it)));
        let is_served =
            || self.own_folders.iter().any(is_project) || is_a_templates_place(files, page);
        self.bundler.is_some()
            || has_source
            || path.iter().any(is_made_folder)
            || *self.is_served.get_or_init(is_served)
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

/// Whether a build or a package manager fills the folders of this name.
pub(crate) fn is_made_folder(name: &OsStr) -> bool {
    MADE_FOLDERS.iter().any(|it| name == *it)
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
