//! The model of one page.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pagegate_contract::{CheckReason, DiagnosticCode};
use pagegate_syntax::{FileScript, Grammar, Judgement, Script, SourceFile, Summary};

use crate::ImportMap;

/// A page and the code that it needs, at one moment.
#[derive(Debug, Default)]
pub struct PageModel {
    pub kind: PageKind,
    /// In the order of their names.
    pub files: Vec<PageFile>,
    /// The page's classic scripts and handlers in the order in which they run, with its other
    /// scripts among them, and then what they import and the related files.
    pub scripts: Vec<PageScript>,
    /// The page's `<script>` elements that hold or load code, in document order.
    pub tags: Vec<PageTag>,
    pub import_map: ImportMap,
    /// Local scripts that are not among `files`, and that leave no gap in the check.
    pub unseen: Vec<Unseen>,
    /// Files that should be among `files`, and are not.
    pub problems: Vec<FileProblem>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PageKind {
    /// A browser gets it as it stands.
    #[default]
    Plain,
    /// A bundler reads it first.
    Bundled,
    /// A server has yet to fill it in, so it has no scripts.
    Template,
    /// The entry is a script, not a page.
    Script,
    /// The entry is neither a page nor a script, and was not read.
    Other,
}

#[derive(Debug, Clone)]
pub struct PageFile {
    pub source: SourceFile,
    /// Its path without links.
    pub real: PathBuf,
}

#[derive(Debug)]
pub struct PageScript {
    /// An index into the model's files.
    pub file: usize,
    pub script: Script,
    /// `None` until it is judged, and if the check stopped before it. Pages share it, so the
    /// file that its fault names means nothing.
    pub judgement: Option<Arc<Judgement>>,
    /// Where each of the imports in its summary leads. They are not followed for a related file.
    pub links: Vec<Link>,
}

#[derive(Debug)]
pub struct PageTag {
    /// The start tag; of a script in SVG, its text.
    pub range: Range<usize>,
    /// As the tag gives it.
    pub grammar: Grammar,
    /// `None` if it holds its code.
    pub address: Option<String>,
    pub link: Link,
}

/// What a tag or an import leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Link {
    /// An index into the model's scripts.
    Script(usize),
    /// A whole URL.
    Remote(String),
    Missing {
        path: PathBuf,
        /// A server or a build may yet supply it, or the caller may not have given it.
        may_be_supplied: bool,
    },
    /// A name that no import map resolves.
    Bare,
    /// A package, an asset, or a file that could not be read.
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Unseen {
    /// As a tag or an import gives it, or the name of a related file.
    pub address: String,
    pub path: PathBuf,
    pub reason: CheckReason,
}

#[derive(Debug, Clone)]
pub struct FileProblem {
    pub code: DiagnosticCode,
    pub file: String,
    pub message: String,
}

impl Link {
    pub fn address(&self) -> Option<&str> {
        if let Self::Remote(address) = self { Some(address) } else { None }
    }

    pub fn script(&self) -> Option<usize> {
        if let Self::Script(script) = self { Some(*script) } else { None }
    }
}

impl PageScript {
    pub(crate) fn new(file: usize, script: Script) -> Self {
        Self { file, script, judgement: None, links: Vec::new() }
    }

    /// `None` unless it is known to compile.
    pub fn summary(&self) -> Option<&Summary> {
        self.judgement.as_ref()?.result.as_ref().ok()
    }
}

impl PageModel {
    /// One of the model's scripts, with its file's text.
    pub fn in_file<'a>(&'a self, script: &'a PageScript) -> FileScript<'a> {
        let text = self.files[script.file].source.text().as_str();
        FileScript { file: script.file, text, script: &script.script }
    }

    /// The page itself, with its index, unless the entry is a script.
    pub fn page(&self) -> Option<(usize, &SourceFile)> {
        self.files.iter().map(|file| &file.source).enumerate().find(|(_, it)| it.markup().is_some())
    }

    /// Whether the entry is one that is judged, and not skipped.
    pub fn is_judged(&self) -> bool {
        !matches!(self.kind, PageKind::Template | PageKind::Other)
    }

    pub fn sources(&self) -> Vec<SourceFile> {
        self.files.iter().map(|file| file.source.clone()).collect()
    }

    pub fn index_of(&self, real: &Path) -> Option<usize> {
        self.files.iter().position(|file| file.real == real)
    }

    /// The files that the page is made of, and those that it would be if they were there.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let seen = self.files.iter().map(|file| file.real.as_path());
        seen.chain(self.unseen.iter().map(|script| script.path.as_path()))
    }

    /// Gives the files their order, which is not the one in which they were found.
    pub(crate) fn sort_files(&mut self) {
        let mut files: Vec<_> = self.files.drain(..).enumerate().collect();
        files.sort_by(|(_, a), (_, b)| a.source.name().cmp(b.source.name()));
        let mut new_index = vec![0; files.len()];
        for (new, (old, file)) in files.into_iter().enumerate() {
            new_index[old] = new;
            self.files.push(file);
        }
        self.scripts.iter_mut().for_each(|script| script.file = new_index[script.file]);
    }
}
