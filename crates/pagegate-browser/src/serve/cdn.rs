//! The one way out: pagegate itself fetches a file from a listed host, with nothing of the page in
//! the request but the file's path.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pagegate_core::BrowserSettings;
use url::{Position, Url};

use super::cache::{self, Entry};
use crate::visit::LOOK_INTERVAL;

/// They serve public libraries, and no server of a page's author.
#[rustfmt::skip]
const PUBLIC_CDNS: [&str; 9] = [
    "ajax.googleapis.com", "cdn.jsdelivr.net", "cdn.plot.ly", "cdn.tailwindcss.com", "cdnjs.cloudflare.com",
    "code.jquery.com", "d3js.org", "esm.sh", "unpkg.com",
];

/// No library's is longer, and a path is all that a page could send a message in.
const LONGEST_PATH: usize = 256;
const LARGEST_FILE: u64 = 32 << 20;
const LONGEST_CONNECT: Duration = Duration::from_secs(4);
/// A machine with no network would otherwise wait again for each page.
const DOWN_FOR: Duration = Duration::from_secs(60);

/// The hosts that one page may have files from.
pub(super) struct Allowed {
    prefixes: Vec<Url>,
    mirror: Option<String>,
}

#[derive(Default)]
pub(crate) struct Cdns {
    agent: OnceLock<ureq::Agent>,
    /// By host, when it could not be reached and why.
    down: Mutex<HashMap<String, (Instant, String)>>,
}

impl Allowed {
    pub(super) fn of(settings: &BrowserSettings) -> Result<Self, String> {
        let parse = |setting: &str, text: &str| {
            let whole = if text.contains("://") { text } else { &format!("https://{text}") };
            let url = Url::parse(whole).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
            url.filter(|it| !it.as_str().contains('*')).ok_or_else(|| {
                format!("`browser.{setting}` has {text:?}, which is no host or web address")
            })
        };
        let prefixes = match &settings.cdns {
            Some(listed) => listed.iter().map(|it| parse("cdns", it)).collect::<Result<_, _>>()?,
            None => PUBLIC_CDNS.iter().map(|it| parse("cdns", it)).collect::<Result<_, _>>()?,
        };
        let mirror = settings.mirror.as_deref().map(|it| parse("mirror", it)).transpose()?;
        Ok(Self { prefixes, mirror: mirror.map(|it| it.as_str().trim_end_matches('/').to_owned()) })
    }

    /// The address to fetch for `asked`, or why there is none.
    pub(super) fn source_of(&self, asked: &Url) -> Result<String, &'static str> {
        let covers = |prefix: &&Url| {
            (prefix.host(), prefix.port()) == (asked.host(), asked.port())
                && asked.path().starts_with(prefix.path())
        };
        let prefix =
            self.prefixes.iter().find(covers).ok_or("its host is not among `browser.cdns`")?;
        if asked.query().is_some()
            || asked.authority().contains('@')
            || asked.path().len() > LONGEST_PATH
        {
            return Err("only a plain path is fetched, with no query");
        }
        let rest = &asked[Position::BeforeHost..Position::AfterPath];
        Ok(match &self.mirror {
            Some(mirror) => format!("{mirror}/{rest}"),
            None => format!("{}://{rest}", prefix.scheme()),
        })
    }
}

impl Cdns {
    /// From the cache while it is fresh, or if the host cannot be reached within `time`.
    pub(super) fn get(
        self: &Arc<Self>,
        source: &str,
        time: Duration,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Entry, String> {
        let stale = match cache::read(source) {
            Some((entry, true)) => return Ok(entry),
            Some((Entry::Gone, false)) | None => None,
            Some((entry, false)) => Some(entry),
        };
        // The page runs on meanwhile, and must still be held to its limits.
        let (cdns, source, (sender, fetched)) = (self.clone(), source.to_owned(), mpsc::channel());
        thread::spawn(move || sender.send(cdns.fetch(&source, time)).ok());
        loop {
            match fetched.recv_timeout(LOOK_INTERVAL) {
                Ok(entry) => return entry.or_else(|cause| stale.ok_or(cause)),
                Err(RecvTimeoutError::Timeout) if goes_on() => {}
                Err(_) => return Err("its fetch was given up".to_owned()),
            }
        }
    }

    fn fetch(&self, source: &str, time: Duration) -> Result<Entry, String> {
        let host = source.split('/').nth(2).unwrap_or_default();
        let down = || self.down.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cause)) = down().get(host).filter(|(at, _)| at.elapsed() < DOWN_FOR) {
            return Err(cause.clone());
        } else if time.is_zero() {
            return Err("the page's other files took too long to fetch".to_owned());
        }
        let request = self.agent.get_or_init(agent).get(source);
        let mut response =
            request.config().timeout_global(Some(time)).build().call().map_err(|error| {
                let cause = format!("{host} cannot be reached: {error}");
                // Neither one slow file nor one odd path says anything of the host.
                if !matches!(
                    error,
                    ureq::Error::Timeout(ureq::Timeout::Global)
                        | ureq::Error::Http(_)
                        | ureq::Error::Protocol(_)
                ) {
                    down().insert(host.to_owned(), (Instant::now(), cause.clone()));
                }
                cause
            })?;
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let may_be_kept = header("cache-control").is_none_or(|it| !it.contains("no-store"));
        let entry = match (response.status().as_u16(), header("location"), header("content-type")) {
            (200, _, content_type) => {
                let body = response.body_mut().with_config().limit(LARGEST_FILE).read_to_vec();
                let body = body.map_err(|error| format!("it could not be fetched: {error}"))?;
                Entry::File { content_type: content_type.unwrap_or_default(), body }
            }
            (300..400, Some(location), _) => Entry::Moved(location),
            (404 | 410, ..) => Entry::Gone,
            (status, ..) => return Err(format!("{host} answered with the status {status}")),
        };
        if may_be_kept {
            // A cache that cannot be written costs only time.
            cache::write(source, &entry).ok();
        }
        Ok(entry)
    }
}

/// The browser follows a redirect, so that the new address is judged like any other.
fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().max_redirects(0).http_status_as_error(false);
    #[allow(deprecated, reason = "for lacking post-quantum ciphers, which only aws-lc has")]
    let ciphers = rustls::crypto::ring::default_provider().into();
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(ciphers).build();
    let name = concat!("pagegate/", env!("CARGO_PKG_VERSION"));
    config.tls_config(tls).timeout_connect(Some(LONGEST_CONNECT)).user_agent(name).build().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn by_default_a_plain_path_on_a_public_cdn_is_fetched_over_https() {
        let allowed = Allowed::of(&BrowserSettings::default()).unwrap();
        for (asked, source) in [
            ("http://UNPKG.com/three@0.160.0/a.js#b", Some("https://unpkg.com/three@0.160.0/a.js")),
            ("https://unpkg.com/a.js?", None),
            ("https://name@unpkg.com/a.js", None),
            ("https://unpkg.com:8443/a.js", None),
            ("https://a.unpkg.com/a.js", None),
            ("https://unpkg.com.example/a.js", None),
            ("http://localhost/unpkg.com/a.js", None),
        ] {
            assert_eq!(
                allowed.source_of(&asked.parse().unwrap()).ok().as_deref(),
                source,
                "{asked}"
            );
        }
    }
}
