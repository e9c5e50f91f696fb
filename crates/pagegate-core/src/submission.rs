//! A page, several files or a reply, all in memory.

use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::Path;

use pagegate_contract::embed::Input;
use pagegate_contract::{Content, DiagnosticCode};
use pagegate_syntax::{Fault, SourceFile, canonical_entry};

use crate::{
    FileError, Files, Found, Limits, MemoryFiles, Misuse, OnBroken, Outcome, Report, Settings,
    name_of, normalize,
};

/// What a page that comes alone is called.
const PAGE_NAME: &str = "index.html";
/// What a fault of the reply itself names as its file.
const REPLY_NAME: &str = "reply";

/// What a caller hands to the gate, when none of it is on disk.
#[derive(Debug, Clone)]
pub struct Submission {
    /// By the names that a report gives them.
    pub(crate) files: BTreeMap<String, Content>,
    pub(crate) entry: Result<String, PagelessReply>,
    /// Whether a file that is not among these does not exist.
    is_whole: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct PagelessReply {
    pub(crate) reply: SourceFile,
    pub(crate) fault: Fault,
}

impl Submission {
    /// One page. It says nothing of the files beside it, so a script that it lacks is no error.
    pub fn page(page: impl Into<Content>) -> Self {
        let files = [(PAGE_NAME.to_owned(), page.into())].into();
        Self { files, entry: Ok(PAGE_NAME.to_owned()), is_whole: false }
    }

    /// A whole project. Without an `entry`, the page is `index.html` or the only one.
    pub fn project(
        given: impl IntoIterator<Item = (String, Content)>,
        entry: Option<&str>,
    ) -> Result<Self, Misuse> {
        let mut files = BTreeMap::new();
        for (path, content) in given {
            let wrong = |why| Misuse::of_value("files", format_args!("{path:?} {why}"));
            let name = inside(&path).ok_or_else(|| wrong("is no path inside the project"))?;
            if files.insert(name, content).is_some() {
                return Err(wrong("is a second name for one file"));
            }
        }
        let entry = match entry {
            Some(entry) => inside(entry).filter(|it| files.contains_key(it)).ok_or_else(|| {
                Misuse::of_value("entry", format_args!("{entry:?} is not among the files"))
            }),
            None => canonical_entry(files.keys()).cloned().ok_or_else(|| {
                Misuse::of_value(
                    "entry",
                    "it is needed, since the files have no index.html and not exactly one page",
                )
            }),
        };
        Ok(Self { files, entry: Ok(entry?), is_whole: true })
    }

    /// The page or the files in a model's reply. If there are none, the gate blocks it.
    pub fn reply(reply: impl Into<Content>, limits: &Limits) -> Self {
        let (reply, most) = (reply.into(), limits.max_total_bytes);
        if reply.bytes().len() as u64 > most {
            let message = format!(
                "the reply has more than {most} bytes; raise `limits.max_total_bytes` to have it checked"
            );
            return Self::without_page(
                "",
                Fault::new(0, DiagnosticCode::FileTotalTooLarge, 0..0, message),
            );
        }
        let decoded;
        let text = match &reply {
            Content::Text(text) => text.trim_start_matches('\u{feff}'),
            Content::Bytes(bytes) => {
                decoded = pagegate_syntax::Text::of_code(&**bytes, None);
                decoded.as_str()
            }
        };
        let extracted = catch_unwind(|| pagegate_reply::extract(text)).unwrap_or_else(|_| {
            Err(Fault::new(
                0,
                DiagnosticCode::JsCheckerError,
                0..0,
                "pagegate failed on this reply",
            )
            .into())
        });
        match extracted {
            Ok(found) => {
                let files = found.files.into_iter().map(|(name, text)| (name, (*text).into()));
                let files: BTreeMap<_, _> = files.collect();
                Self { is_whole: files.len() > 1, files, entry: Ok(found.entry) }
            }
            Err(fault) => Self::without_page(text, *fault),
        }
    }

    fn without_page(reply: &str, fault: Fault) -> Self {
        let reply = SourceFile::code(REPLY_NAME, reply.into(), None);
        Self { files: BTreeMap::new(), entry: Err(PagelessReply { reply, fault }), is_whole: false }
    }

    /// The page's name. `None` for a reply that has no page.
    pub fn entry(&self) -> Option<&str> {
        self.entry.as_deref().ok()
    }

    /// The name that a report's faults of the page have as their file.
    pub fn page_name(&self) -> &str {
        self.entry().unwrap_or(REPLY_NAME)
    }

    /// The files, with the repair that `report` has committed.
    pub fn into_files(mut self, report: &Report) -> BTreeMap<String, Content> {
        if let Outcome::Repaired(repair) = report.outcome()
            && let Some(content) = self.files.get_mut(&repair.file)
        {
            *content = match content {
                Content::Text(_) => Content::text_of(&repair.after),
                Content::Bytes(_) => (*repair.after).into(),
            };
        }
        self.files
    }

    /// With no page there is nothing that a warning could deliver.
    pub(crate) fn settings_from(&self, usual: &Settings) -> Settings {
        let on_broken = if self.entry.is_ok() { usual.on_broken } else { OnBroken::Fail };
        Settings { on_broken, ..usual.clone() }
    }

    pub(crate) fn as_files(&self) -> impl Files {
        let mut held = MemoryFiles::default();
        self.files.iter().for_each(|(name, content)| held.hold(name, content.clone()));
        SubmittedFiles { held, is_whole: self.is_whole }
    }

    pub(crate) fn of(input: Input, limits: &Limits) -> Result<Self, Misuse> {
        match input {
            Input { html: Some(html), files: None, entry: None, reply: None } => {
                Ok(Self::page(html))
            }
            Input { html: None, files: Some(files), entry, reply: None } => {
                Self::project(files, entry.as_deref())
            }
            Input { html: None, files: None, entry: None, reply: Some(reply) } => {
                Ok(Self::reply(reply, limits))
            }
            Input { files: None, entry: Some(_), .. } => {
                Err(Misuse::of_type("entry", "it goes only with files"))
            }
            _ => Err(Misuse::of_type(
                "input",
                "exactly one of html, files and reply must have a value",
            )),
        }
    }
}

/// `path` as a report names it, unless it leads out of the project.
fn inside(path: &str) -> Option<String> {
    let path = normalize(Path::new(&path.replace('\\', "/")));
    (path.file_name().is_some() && !path.starts_with("..")).then(|| name_of(&path))
}

struct SubmittedFiles {
    held: MemoryFiles,
    is_whole: bool,
}

impl Files for SubmittedFiles {
    fn find(&self, path: &Path) -> Result<Found, FileError> {
        self.held.find(path)
    }

    fn read(&self, found: &Found, most: u64) -> Result<Vec<u8>, FileError> {
        self.held.read(found, most)
    }

    fn is_whole(&self) -> bool {
        self.is_whole
    }

    fn is_text(&self, found: &Found) -> bool {
        self.held.is_text(found)
    }
}
