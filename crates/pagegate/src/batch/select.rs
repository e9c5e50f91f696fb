//! Turns the paths on the command line into pages, each with its settings.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use pagegate_contract::Level;
use pagegate_gate::{Settings, Walk, is_code_file, is_page_file};
use pagegate_render::Format;

use super::options::{Kind, Options};
use crate::config::{Config, Finder};

pub(super) const STDIN: &str = "-";

pub(super) struct ChosenPage {
    /// As it was given or found; `-` for standard input.
    pub(super) path: PathBuf,
    /// From the folder that was named, if it was found in one.
    pub(super) inside: PathBuf,
    pub(super) settings: Settings,
}

#[derive(Default)]
pub(super) struct Choice {
    /// In the order of the arguments, and in path order within a folder.
    pub(super) pages: Vec<ChosenPage>,
    /// The folders that were searched, those inside others included.
    pub(super) folders: Vec<PathBuf>,
    /// How many of them were named.
    pub(super) named_folders: usize,
    /// Folders that could not be read.
    pub(super) failures: Vec<String>,
}

impl Choice {
    pub(super) fn needs_browser(&self) -> bool {
        self.pages.iter().any(|page| page.settings.level == Level::Browser)
    }
}

/// A folder, and what is excluded in it.
struct Folder {
    real: PathBuf,
    config: Arc<Config>,
    exclude_flags: Arc<Gitignore>,
}

struct Selector<'a> {
    options: &'a Options,
    current_dir: &'a Path,
    exclude_flags: Arc<Gitignore>,
    configs: Finder,
    folders: HashMap<PathBuf, Arc<Folder>>,
    seen: HashSet<PathBuf>,
    choice: Choice,
}

/// Any wrong argument or setting is found here, before a page is touched.
pub(super) fn select(options: &Options, current_dir: &Path) -> Result<Choice> {
    validate(options)?;
    let mut excluded = GitignoreBuilder::new(current_dir);
    for glob in &options.exclude {
        excluded.add_line(None, glob).context("--exclude")?;
    }
    let mut selector = Selector {
        options,
        current_dir,
        exclude_flags: Arc::new(excluded.build().context("--exclude")?),
        configs: Finder::new(options.config.as_deref(), options.level, current_dir)?,
        folders: HashMap::new(),
        seen: HashSet::new(),
        choice: Choice::default(),
    };
    for path in &options.paths {
        selector.add_argument(path)?;
    }
    selector.configs.announce_holds();
    if options.screenshot.is_some() {
        let pages = &mut selector.choice.pages;
        pages.iter_mut().for_each(|page| page.settings.browser.takes_screenshot = true);
        ensure!(
            pages.is_empty() || selector.choice.needs_browser(),
            "--screenshot needs --level browser"
        );
    }
    Ok(selector.choice)
}

fn validate(options: &Options) -> Result<()> {
    let reads_stdin = options.paths.iter().any(|path| path == STDIN);
    ensure!(!reads_stdin || options.paths.len() == 1, "`-` cannot be mixed with other paths");
    ensure!(reads_stdin || options.stdin_filename.is_none(), "--stdin-filename needs the path `-`");
    let names_places = matches!(options.format, Format::Github | Format::Sarif);
    ensure!(
        options.kind() == Kind::Page || !names_places,
        "this --format points into files on disk, and a page from --reply or --field is in none"
    );
    if let Some(set) = options.paths.iter().find(|it| Kind::DataSet.has(it)) {
        ensure!(
            options.kind() != Kind::Reply,
            "{} is a data set; name its field with --field",
            set.display()
        );
    }
    if let Some(root) = &options.root {
        ensure!(root.is_dir(), "--root {} is not a folder", root.display());
    }
    for path in &options.related {
        ensure!(
            is_code_file(&path.to_string_lossy()),
            "--related {} is not a script (.js, .mjs, .cjs, .jsx, .ts or .tsx)",
            path.display()
        );
    }
    Ok(())
}

fn visible(path: &Path, kind: Kind) -> Option<PathBuf> {
    let is_hidden = path.file_name()?.to_string_lossy().starts_with('.');
    (kind.has(path) && !is_hidden && path.is_file()).then(|| path.to_owned())
}

impl Selector<'_> {
    fn add_argument(&mut self, path: &Path) -> Result<()> {
        let kind = self.options.kind();
        if path == STDIN {
            let stands_for = self.options.stdin_filename.as_deref().unwrap_or(path);
            let settings = self.folder_of(stands_for)?.config.gate();
            self.choice.pages.push(ChosenPage {
                path: path.to_owned(),
                inside: path.to_owned(),
                settings,
            });
            return Ok(());
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                let top = self.folder(path)?;
                let is_excluded = move |inside: &Path| top.excludes(&top.real.join(inside), true);
                let walk = Walk::default().reading_ignore_files(!self.options.no_ignore);
                let mut walked = walk.excluding(is_excluded).run(path, |file| visible(file, kind));
                walked.files.sort_unstable();
                walked.failures.sort_unstable();
                self.choice.folders.extend(walked.folders);
                self.choice.named_folders += 1;
                self.choice.failures.extend(walked.failures);
                walked.files.iter().try_for_each(|page| {
                    let inside = page.strip_prefix(path).unwrap_or(page);
                    self.add_page(page.strip_prefix(".").unwrap_or(page), inside, true)
                })
            }
            // A page that is missing gets a verdict. Anything else is a slip of the hand.
            Err(error) if kind != Kind::Page || !is_page_file(&path.to_string_lossy()) => {
                Err(error).with_context(|| format!("cannot read {}", path.display()))
            }
            _ => self.add_page(path, path, self.options.force_exclude),
        }
    }

    fn add_page(&mut self, path: &Path, inside: &Path, may_exclude: bool) -> Result<()> {
        let folder = self.folder_of(path)?;
        let real = folder.real.join(path.file_name().unwrap_or_default());
        if !(may_exclude && folder.excludes(&real, false)) && self.seen.insert(real) {
            let settings = folder.config.gate();
            self.choice.pages.push(ChosenPage {
                path: path.to_owned(),
                inside: inside.to_owned(),
                settings,
            });
        }
        Ok(())
    }

    fn folder_of(&mut self, page: &Path) -> Result<Arc<Folder>> {
        self.folder(page.parent().unwrap_or(page))
    }

    fn folder(&mut self, given: &Path) -> Result<Arc<Folder>> {
        if let Some(folder) = self.folders.get(given) {
            return Ok(folder.clone());
        }
        let absolute = self.current_dir.join(given);
        let real = dunce::canonicalize(&absolute).unwrap_or(absolute);
        let config = self.configs.for_folder(&real)?;
        let folder = Arc::new(Folder { real, config, exclude_flags: self.exclude_flags.clone() });
        self.folders.insert(given.to_owned(), folder.clone());
        Ok(folder)
    }
}

impl ChosenPage {
    /// The names in its path inside the folder, its own last.
    pub(super) fn names(&self) -> impl DoubleEndedIterator<Item = &OsStr> {
        self.inside
            .components()
            .filter(|it| matches!(it, Component::Normal(_)))
            .map(Component::as_os_str)
    }
}

impl Folder {
    fn excludes(&self, real: &Path, is_folder: bool) -> bool {
        let flags = &self.exclude_flags;
        let relative = real.strip_prefix(flags.path()).unwrap_or(real);
        let mut paths = relative.ancestors().take_while(|path| path.file_name().is_some());
        self.config.is_excluded(real)
            || paths.any(|path| flags.matched(path, is_folder || path != relative).is_ignore())
    }
}
