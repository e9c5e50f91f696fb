//! Answers each request of a page: from its project, from a CDN, or not at all.

mod cache;
mod cdn;
mod stand_in;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use pagegate_core::{Settings, is_code_file, is_page_file};
use pagegate_model::{Served, Site};
use pagegate_syntax::SourceFile;
use serde_json::Value;
use url::Url;

use self::cache::Entry;
use self::cdn::Allowed;
pub(crate) use self::cdn::Cdns;
use self::stand_in::StandIn;

/// Browsers trust a name under `localhost` as they do HTTPS. Nothing listens there.
pub(crate) const ORIGIN: &str = "http://page.localhost";
/// For all of one page's libraries. Its own time stands still meanwhile.
pub(crate) const LONGEST_FETCHING: Duration = Duration::from_secs(20);
const MOST_FETCHED_FILES: usize = 500;
/// Of the addresses that one page asks for, all of which are kept.
const MOST_ADDRESS_BYTES: usize = 4 << 20;

/// What a request is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Frame,
    Script,
    /// The page's code waits for it.
    Data,
    /// An image, a style sheet, a font or a sound.
    Looks(Option<StandIn>),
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
    /// Files other than scripts that users would not find either.
    pub(crate) missing: BTreeMap<String, Purpose>,
    /// The latest that the page's code has fetched.
    pub(crate) last_data: Option<String>,
    pub(crate) has_false_image: bool,
}

pub(crate) struct Server<'a> {
    site: &'a Site<'a>,
    cdns: &'a Arc<Cdns>,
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
    /// Takes `Fetch.requestPaused`.
    pub(crate) fn of(paused: &Value) -> Self {
        let headers = &paused["request"]["headers"];
        let is_icon = headers["Accept"].as_str().is_some_and(|it| it.starts_with("image/"));
        match paused["resourceType"].as_str().unwrap_or_default() {
            _ if !headers["Sec-Purpose"].is_null() => Self::Aside,
            "Document" => Self::Frame,
            "Script" => Self::Script,
            // The script of a worker, what that imports, and a JSON module.
            "Other" if !is_icon => Self::Script,
            "XHR" | "Fetch" | "EventSource" => Self::Data,
            "Image" => Self::Looks(Some(StandIn::Image)),
            "Media" => Self::Looks(Some(StandIn::Sound)),
            "Stylesheet" => Self::Looks(Some(StandIn::StyleSheet)),
            "Font" | "TextTrack" => Self::Looks(None),
            _ => Self::Aside,
        }
    }
}

impl Traffic {
    fn stand_in(&mut self, stand_in: StandIn) -> Answer {
        self.has_false_image |= stand_in == StandIn::Image;
        stand_in.answer()
    }
}

impl<'a> Server<'a> {
    pub(crate) fn new(
        site: &'a Site<'a>,
        settings: &Settings,
        cdns: &'a Arc<Cdns>,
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

    /// A fetch is given up once the page no longer `goes_on`.
    pub(crate) fn answer(
        &mut self,
        address: &str,
        method: &str,
        purpose: Purpose,
        goes_on: &dyn Fn() -> bool,
    ) -> Answer {
        self.address_bytes += address.len();
        if self.address_bytes > MOST_ADDRESS_BYTES {
            return Answer::Hold;
        }
        let first = self.redirected.get(address).cloned().unwrap_or_else(|| address.to_owned());
        let Ok(url) = Url::parse(address) else { return Answer::Fail };
        let is_local = url.origin().ascii_serialization() == ORIGIN;
        let found = match method {
            "GET" if is_local => self.in_project(&url),
            "GET" if !matches!(purpose, Purpose::Frame | Purpose::Aside) => {
                self.on_cdn(&url, goes_on)
            }
            _ => Err(Refusal::OutOfReach("a page may send nothing out".to_owned())),
        };
        let traffic = &mut self.traffic;
        match (found, purpose) {
            (Ok(Answer::Moved(location)), _) => {
                self.redirected.insert(location.clone(), first);
                Answer::Moved(location)
            }
            (Ok(answer), Purpose::Script) => {
                traffic.loaded_scripts.insert(first);
                answer
            }
            (Ok(answer), _) => {
                traffic.last_data =
                    (purpose == Purpose::Data).then_some(first).or(traffic.last_data.take());
                answer
            }
            (Err(refusal), Purpose::Script) => {
                traffic.refused_scripts.insert(first, refusal);
                Answer::Fail
            }
            (Err(_), Purpose::Aside) => Answer::Fail,
            (Err(Refusal::Dead(_)), _) => {
                traffic.missing.insert(first, purpose);
                Answer::NotFound
            }
            (Err(_), Purpose::Frame) => Answer::NoContent,
            (Err(_), Purpose::Looks(stand_in)) => {
                stand_in.map_or(Answer::Fail, |it| traffic.stand_in(it))
            }
            (Err(Refusal::OutOfReach(cause)), Purpose::Data) => match StandIn::for_path(url.path())
            {
                Some(stand_in) => traffic.stand_in(stand_in),
                None => {
                    traffic.held.insert(first, cause);
                    Answer::Hold
                }
            },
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

    fn on_cdn(&mut self, url: &Url, goes_on: &dyn Fn() -> bool) -> Result<Answer, Refusal> {
        let source =
            self.allowed.source_of(url).map_err(|it| Refusal::OutOfReach(it.to_owned()))?;
        self.fetched_files += 1;
        if self.fetched_files > MOST_FETCHED_FILES {
            return Err(Refusal::OutOfReach(format!(
                "the page has had {MOST_FETCHED_FILES} files fetched"
            )));
        }
        let start = Instant::now();
        let entry = self.cdns.get(&source, LONGEST_FETCHING.saturating_sub(self.fetching), goes_on);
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
