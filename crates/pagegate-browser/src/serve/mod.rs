//! Answers each request of a page: from its project, from a CDN, or not at all.

mod cache;
mod cdn;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use pagegate_core::{Settings, is_code_file, is_page_file};
use pagegate_model::{Served, Site};
use pagegate_syntax::SourceFile;
use url::Url;

use self::cache::Entry;
use self::cdn::Allowed;
pub(crate) use self::cdn::Cdns;

/// Browsers trust a name under `localhost` as they do HTTPS. Nothing listens there.
pub(crate) const ORIGIN: &str = "http://page.localhost";
/// For all of one page's libraries. Its own time stands still meanwhile.
pub(crate) const LONGEST_FETCHING: Duration = Duration::from_secs(20);
const MOST_FETCHED_FILES: usize = 500;
/// Of the addresses that one page asks for, all of which are kept.
const MOST_ADDRESS_BYTES: usize = 4 << 20;

/// Stands for an image that is out of reach. Drawing a broken one would throw.
const STAND_IN_IMAGE: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='256' height='256'/>";

/// What a request is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Frame,
    Script,
    /// The page's code waits for it.
    Data,
    Image,
    /// A style sheet, a font or a sound.
    Looks,
    /// A beacon, a prefetch or the like, for which nothing waits.
    Aside,
}

pub(crate) enum Answer {
    Content {
        content_type: String,
        body: Vec<u8>,
    },
    Moved(String),
    NotFound,
    /// Stay where you are.
    NoContent,
    Fail,
    /// Never answer, as on a slow network, so that no failure follows which users would not see.
    Hold,
}

/// Why a request got no content.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// Users would get none either.
    Dead(&'static str),
    OutOfReach(String),
}

/// One of the project's pages or scripts, which the browser has been given.
pub(crate) enum Source {
    /// An index into the model's files.
    Part(usize),
    Other(SourceFile),
}

/// What one page has asked for. Addresses are as it first gave them, before any redirect.
#[derive(Default)]
pub(crate) struct Traffic {
    pub(crate) sources: BTreeMap<String, Source>,
    pub(crate) loaded_scripts: BTreeSet<String>,
    pub(crate) refused_scripts: BTreeMap<String, Refusal>,
    /// With the reason for each.
    pub(crate) held: BTreeMap<String, String>,
}

pub(crate) struct Server<'a> {
    site: &'a Site<'a>,
    cdns: &'a Cdns,
    allowed: Allowed,
    bytes_left: u64,
    fetched_files: usize,
    address_bytes: usize,
    /// For each address that a redirect led to, the one that the page gave.
    redirected: BTreeMap<String, String>,
    pub(crate) fetching: Duration,
    pub(crate) traffic: Traffic,
}

impl Purpose {
    /// From the protocol's name for a type of resource.
    pub(crate) fn of(resource_type: &str) -> Self {
        match resource_type {
            "Document" => Self::Frame,
            "Script" => Self::Script,
            "XHR" | "Fetch" | "EventSource" => Self::Data,
            "Image" => Self::Image,
            "Stylesheet" | "Font" | "Media" | "TextTrack" => Self::Looks,
            _ => Self::Aside,
        }
    }
}

impl<'a> Server<'a> {
    pub(crate) fn new(
        site: &'a Site<'a>,
        settings: &Settings,
        cdns: &'a Cdns,
    ) -> Result<Self, String> {
        Ok(Self {
            site,
            cdns,
            allowed: Allowed::of(&settings.browser)?,
            bytes_left: settings.limits.max_total_bytes,
            fetched_files: 0,
            address_bytes: 0,
            redirected: BTreeMap::new(),
            fetching: Duration::ZERO,
            traffic: Traffic::default(),
        })
    }

    /// A front page is at its folder's address, where a router expects it.
    pub(crate) fn page_url(&self) -> String {
        let (mut url, path) = (Url::parse(ORIGIN).expect("it is one"), self.site.page_path());
        let names = path.iter().map(|name| name.to_string_lossy());
        let names = names.map(|name| if name == "index.html" { "".into() } else { name });
        url.path_segments_mut().expect("it has a host").clear().extend(names);
        url.into()
    }

    pub(crate) fn answer(&mut self, address: &str, method: &str, purpose: Purpose) -> Answer {
        self.address_bytes += address.len();
        if self.address_bytes > MOST_ADDRESS_BYTES {
            return Answer::Hold;
        }
        let first = self.redirected.get(address).cloned().unwrap_or_else(|| address.to_owned());
        let Ok(url) = Url::parse(address) else { return Answer::Fail };
        let is_local = url.origin().ascii_serialization() == ORIGIN;
        // A worker's script comes as a request of no known type.
        let purpose = if purpose == Purpose::Aside && is_local && is_code_file(url.path()) {
            Purpose::Script
        } else {
            purpose
        };
        let found = match method {
            "GET" if is_local => self.in_project(&url),
            "GET" if !matches!(purpose, Purpose::Frame | Purpose::Aside) => self.on_cdn(&url),
            _ => Err(Refusal::OutOfReach("a page may send nothing out".to_owned())),
        };
        let traffic = &mut self.traffic;
        match (found, purpose) {
            (Ok(Answer::Moved(location)), _) => {
                self.redirected.insert(location.clone(), first);
                Answer::Moved(location)
            }
            (Ok(answer), _) => {
                traffic.loaded_scripts.extend((purpose == Purpose::Script).then_some(first));
                answer
            }
            (Err(refusal), Purpose::Script) => {
                traffic.refused_scripts.insert(first, refusal);
                Answer::Fail
            }
            (Err(Refusal::Dead(_)), _) => Answer::NotFound,
            (Err(Refusal::OutOfReach(cause)), Purpose::Data) => {
                traffic.held.insert(first, cause);
                Answer::Hold
            }
            (Err(_), Purpose::Image) => Answer::Content {
                content_type: "image/svg+xml".to_owned(),
                body: STAND_IN_IMAGE.into(),
            },
            (Err(_), Purpose::Frame) => Answer::NoContent,
            (Err(_), Purpose::Looks | Purpose::Aside) => Answer::Fail,
        }
    }

    fn in_project(&mut self, url: &Url) -> Result<Answer, Refusal> {
        let (name, bytes) = match self.site.serve(url.path()) {
            Served::Part(index) => {
                self.traffic.sources.insert(url.to_string(), Source::Part(index));
                return Ok(content_of(&self.site.model.files[index].source));
            }
            Served::Other { name, bytes } => (name, bytes),
            Served::Missing => return Err(Refusal::Dead("there is no such file")),
            Served::Withheld(cause) => return Err(Refusal::OutOfReach(cause.to_owned())),
        };
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(|| {
            Refusal::OutOfReach("the page has read more than `limits.max_total_bytes`".to_owned())
        })?;
        let file = match &name {
            name if is_page_file(name) => SourceFile::page(name, bytes),
            name if is_code_file(name) => SourceFile::code(name, bytes, None),
            _ => return Ok(Answer::Content { content_type: type_of(&name), body: bytes }),
        };
        let answer = content_of(&file);
        self.traffic.sources.insert(url.to_string(), Source::Other(file));
        Ok(answer)
    }

    fn on_cdn(&mut self, url: &Url) -> Result<Answer, Refusal> {
        let source =
            self.allowed.source_of(url).map_err(|it| Refusal::OutOfReach(it.to_owned()))?;
        self.fetched_files += 1;
        if self.fetched_files > MOST_FETCHED_FILES {
            return Err(Refusal::OutOfReach(format!(
                "the page has had {MOST_FETCHED_FILES} files fetched"
            )));
        }
        let start = Instant::now();
        let entry = self.cdns.get(&source, LONGEST_FETCHING.saturating_sub(self.fetching));
        self.fetching += start.elapsed();
        match entry.map_err(Refusal::OutOfReach)? {
            Entry::File { content_type, body } => Ok(Answer::Content { content_type, body }),
            Entry::Moved(location) => {
                let to = url.join(&location).ok().filter(|it| self.allowed.source_of(it).is_ok());
                let unlisted = || {
                    Refusal::OutOfReach("it has moved to an address that is not fetched".to_owned())
                };
                Ok(Answer::Moved(to.ok_or_else(unlisted)?.into()))
            }
            Entry::Gone => Err(Refusal::Dead("its CDN has no such file")),
        }
    }
}

/// The browser is told the encoding that the check took, so that both read the same text.
fn content_of(file: &SourceFile) -> Answer {
    let kind = if file.markup().is_some() { "text/html" } else { "text/javascript" };
    let content_type = format!("{kind}; charset={}", file.text().encoding().name());
    Answer::Content { content_type, body: file.text().bytes().to_vec() }
}

fn type_of(name: &str) -> String {
    mime_guess::from_path(name).first_or_octet_stream().to_string()
}
