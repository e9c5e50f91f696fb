//! Turns the paths on the command line into pages, each with its settings.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use pagegate_gate::{Settings, is_code_file, is_page_file};

use super::{Options, walk};
use crate::config::Config;

pub(super) const STDIN: &str = "-";

pub(super) struct Page {
    /// As it was given or found; `-` for standard input.
    pub(super) path: PathBuf,
    pub(super) settings: Settings,
}

#[derive(Default)]
pub(super) struct Selection {
    /// In the order of the arguments, and in path order within a folder.
    pub(super) pages: Vec<Page>,
    /// Folders that could not be read.
    pub(super) failures: Vec<String>,
}

struct Selector<'a> {
    options: &'a Options,
    current_dir: &'a Path,
    excluded: Gitignore,
    configs: HashMap<PathBuf, Rc<Config>>,
    seen: HashSet<PathBuf>,
    selection: Selection,
}

/// Any wrong argument or setting is found here, before a page is touched.
pub(super) fn select(options: &Options, current_dir: &Path) -> Result<Selection> {
    validate(options)?;
    let mut excluded = GitignoreBuilder::new(current_dir);
    for glob in &options.exclude {
        excluded.add_line(None, glob).context("--exclude")?;
    }
    let mut selector = Selector {
        options,
        current_dir,
        excluded: excluded.build().context("--exclude")?,
        configs: HashMap::new(),
        seen: HashSet::new(),
        selection: Selection::default(),
    };
    selector.config_of(current_dir)?;
    for path in &options.paths {
        selector.add_argument(path)?;
    }
    Ok(selector.selection)
}

fn validate(options: &Options) -> Result<()> {
    let reads_stdin = options.paths.iter().any(|path| path == STDIN);
    ensure!(!reads_stdin || options.paths.len() == 1, "`-` cannot be mixed with other paths");
    ensure!(reads_stdin || options.stdin_filename.is_none(), "--stdin-filename needs the path `-`");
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

impl Selector<'_> {
    fn add_argument(&mut self, path: &Path) -> Result<()> {
        if path == STDIN {
            let stands_for = self.options.stdin_filename.as_deref().unwrap_or(path);
            let config = self.config_of(&self.folder_of(stands_for))?;
            self.selection.pages.push(Page { path: path.to_owned(), settings: config.gate() });
            return Ok(());
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                let (pages, failures) = walk::pages_under(path, !self.options.no_ignore);
                self.selection.failures.extend(failures);
                let mut pages = pages.iter().map(|page| page.strip_prefix(".").unwrap_or(page));
                pages.try_for_each(|page| self.add_page(page, true))
            }
            // A page that is missing gets a verdict. Anything else is a slip of the hand.
            Err(error) if !is_page_file(&path.to_string_lossy()) => {
                Err(error).with_context(|| format!("cannot read {}", path.display()))
            }
            _ => self.add_page(path, self.options.force_exclude),
        }
    }

    fn add_page(&mut self, path: &Path, may_exclude: bool) -> Result<()> {
        let absolute = self.current_dir.join(path);
        let config = self.config_of(&self.folder_of(path))?;
        let is_excluded = || config.is_excluded(&absolute) || self.matches_exclude_flag(&absolute);
        if !(may_exclude && is_excluded()) && self.seen.insert(absolute) {
            self.selection.pages.push(Page { path: path.to_owned(), settings: config.gate() });
        }
        Ok(())
    }

    fn matches_exclude_flag(&self, absolute: &Path) -> bool {
        let relative = absolute.strip_prefix(self.current_dir).unwrap_or(absolute);
        let mut paths = relative.ancestors().take_while(|path| path.file_name().is_some());
        paths.any(|path| self.excluded.matched(path, path != relative).is_ignore())
    }

    fn folder_of(&self, page: &Path) -> PathBuf {
        self.current_dir.join(page.parent().unwrap_or(page))
    }

    /// Each page has the settings nearest to it, so that it gets one verdict however it is named.
    fn config_of(&mut self, folder: &Path) -> Result<Rc<Config>> {
        let explicit = self.options.config.as_deref();
        let folder = if explicit.is_some() { self.current_dir } else { folder };
        if !self.configs.contains_key(folder) {
            self.configs.insert(folder.to_owned(), Rc::new(Config::load(explicit, folder)?));
        }
        Ok(self.configs[folder].clone())
    }
}
