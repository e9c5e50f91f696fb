//! Reads a candidate's files, once each and within the limits.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use pagegate_contract::DiagnosticCode;
use pagegate_syntax::{SourceFile, Text};
use rustc_hash::FxHashMap;

use crate::{FileCache, FileError, FileProblem, Files, Found, Limits};

/// Enough of a file's start to tell whether it is code.
const HEAD_BYTES: u64 = 1024;

/// Later models see the bytes that were first read, or those that were staged. It falls to the
/// commit to notice a change underneath.
pub(crate) struct Reader<'a> {
    pub(crate) files: &'a dyn Files,
    cache: &'a FileCache,
    pub(crate) limits: Limits,
    found: FxHashMap<PathBuf, Found>,
    /// By real path, with the encoding that a script's tag gave.
    read: FxHashMap<PathBuf, (SourceFile, Option<&'static Encoding>)>,
}

/// How a file is decoded.
#[derive(Clone, Copy)]
pub(crate) enum Decoding {
    Page,
    Code(Option<&'static Encoding>),
}

/// The files that a model has so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Admitted {
    pub(crate) files: usize,
    pub(crate) bytes: u64,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(files: &'a dyn Files, cache: &'a FileCache, limits: Limits) -> Self {
        Self { files, cache, limits, found: FxHashMap::default(), read: FxHashMap::default() }
    }

    pub(crate) fn stage(&mut self, real: &Path, file: SourceFile) {
        if let Some((known, _)) = self.read.get_mut(real) {
            *known = file;
        }
    }

    pub(crate) fn find(&mut self, path: &Path) -> Result<Found, FileError> {
        if !self.found.contains_key(path) {
            self.found.insert(path.to_owned(), self.files.find(path)?);
        }
        Ok(self.found[path].clone())
    }

    /// Whether the file only has a script's extension, as a video or a translation in `.ts` does.
    pub(crate) fn is_no_code(&self, found: &Found) -> bool {
        self.files.read(found, HEAD_BYTES).is_ok_and(|head| {
            let head = SourceFile::code("", head, None);
            let text = head.text().as_str();
            text.contains(|it| it < '\t') || text.starts_with("<?xml")
        })
    }

    pub(crate) fn read(
        &mut self,
        name: &str,
        found: &Found,
        decoding: Decoding,
        so_far: Admitted,
    ) -> Result<SourceFile, FileProblem> {
        let decoding = match decoding {
            Decoding::Code(_) if self.files.is_text(found) => Decoding::Code(Some(UTF_8)),
            _ => decoding,
        };
        let encoding = if let Decoding::Code(encoding) = decoding { encoding } else { None };
        let file = match self.read.get(&found.real) {
            Some((known, read_as)) if *read_as == encoding => known.clone(),
            // A patch to the page can change the tags that load a script.
            Some((known, _)) => SourceFile::code(name, known.text().bytes().to_vec(), encoding),
            None => {
                self.within_limits(name, found.size, so_far)?;
                self.fetch(name, found, decoding).map_err(|error| unreadable(name, &error))?
            }
        };
        self.within_limits(name, file.text().bytes().len() as u64, so_far)?;
        self.read.insert(found.real.clone(), (file.clone(), encoding));
        Ok(file.named(name))
    }

    fn fetch(
        &self,
        name: &str,
        found: &Found,
        decoding: Decoding,
    ) -> Result<SourceFile, FileError> {
        let bytes = || self.files.read(found, self.limits.max_file_bytes);
        let encoding = match decoding {
            Decoding::Code(encoding) => encoding,
            Decoding::Page if self.files.is_text(found) => {
                return Ok(SourceFile::page_of(name, Text::decode(bytes()?, UTF_8)));
            }
            Decoding::Page => return Ok(SourceFile::page(name, bytes()?)),
        };
        let decode = || Ok(SourceFile::code(name, bytes()?, encoding));
        // A file that has changed since it was found must not be kept under its old version.
        let whole = || decode().ok().filter(|it| it.text().bytes().len() as u64 == found.size);
        let kept = found.version.and_then(|version| self.cache.text_or(version, encoding, whole));
        kept.map_or_else(decode, Ok)
    }

    fn within_limits(&self, name: &str, size: u64, so_far: Admitted) -> Result<(), FileProblem> {
        let Limits { max_files, max_file_bytes, max_total_bytes } = self.limits;
        let total = size.saturating_add(so_far.bytes);
        let together = "with this file, the page and its scripts are";
        let (code, excess, setting) = if so_far.files >= max_files {
            let excess = format!("{together} more than {max_files} files");
            (DiagnosticCode::FileTooMany, excess, "max_files")
        } else if size > max_file_bytes {
            let excess = format!("the file has {size} bytes, more than {max_file_bytes}");
            (DiagnosticCode::FileTooLarge, excess, "max_file_bytes")
        } else if total > max_total_bytes {
            let excess = format!("{together} {total} bytes, more than {max_total_bytes}");
            (DiagnosticCode::FileTotalTooLarge, excess, "max_total_bytes")
        } else {
            return Ok(());
        };
        let message = format!("{excess}; raise `limits.{setting}` to have it checked");
        Err(FileProblem { code, file: name.to_owned(), message })
    }
}

pub(crate) fn unreadable(name: &str, error: &FileError) -> FileProblem {
    let (code, message) = match error {
        FileError::Outside => (
            DiagnosticCode::PathOutsideProject,
            "the path, or a symbolic link in it, leads outside the project root".to_owned(),
        ),
        _ => (DiagnosticCode::FileUnreadable, format!("the file cannot be read: {error}")),
    };
    FileProblem { code, file: name.to_owned(), message }
}
