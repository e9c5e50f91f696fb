//! Stands in for the public CDNs with the network off: a server on loopback that has each
//! library's npm package. It answers `/HOST/PATH`, as `browser.mirror` asks.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, anyhow};
use pagegate_gate::BrowserSettings;
use tiny_http::{Header, Response, Server};

/// The names on cdnjs that are not the package's.
const ON_CDNJS: [(&str, &str); 7] = [
    ("three.js", "three"),
    ("p5.js", "p5"),
    ("Chart.js", "chart.js"),
    ("KaTeX", "katex"),
    ("babel-standalone", "@babel/standalone"),
    ("dat-gui", "dat.gui"),
    ("plotly.js", PLOTLY),
];
const PLOTLY: &str = "plotly.js-dist-min";

pub(crate) struct Mirror {
    server: Arc<Server>,
    pub(crate) url: String,
}

enum Lookup {
    File(PathBuf),
    /// The real CDN has no such file either.
    Gone,
    /// Only the real CDN could say.
    Unknown,
}

/// By what npm was asked for, the unpacked package. They stay in the build folder.
#[derive(Default)]
struct Packages(HashMap<String, Result<PathBuf, bool>>);

impl Mirror {
    pub(crate) fn start() -> Result<Self> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(|error| anyhow!(error))?);
        let (url, requests) = (format!("http://{}", server.server_addr()), server.clone());
        thread::spawn(move || {
            let mut packages = Packages::default();
            for request in requests.incoming_requests() {
                let response = match packages.look_up(request.url()) {
                    Lookup::File(file) => {
                        let kind = mime_guess::from_path(&file).first_or_octet_stream();
                        let kind =
                            Header::from_bytes("Content-Type", kind.as_ref()).expect("it is ASCII");
                        Response::from_data(fs::read(file).unwrap_or_default()).with_header(kind)
                    }
                    Lookup::Gone => Response::from_data([]).with_status_code(404),
                    Lookup::Unknown => Response::from_data([]).with_status_code(503),
                };
                // The port is new each time, so the user's cache would only fill up.
                let no_store =
                    Header::from_bytes("Cache-Control", "no-store").expect("it is ASCII");
                request
                    .respond(response.with_header(no_store).with_chunked_threshold(usize::MAX))
                    .ok();
            }
        });
        Ok(Self { server, url })
    }

    pub(crate) fn settings(&self) -> BrowserSettings {
        BrowserSettings {
            mirror: Some(self.url.clone()),
            no_sandbox: rustix::process::geteuid().is_root(),
            ..BrowserSettings::default()
        }
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Packages {
    fn look_up(&mut self, address: &str) -> Lookup {
        self.find(address).unwrap_or(Lookup::Unknown)
    }

    fn find(&mut self, address: &str) -> Option<Lookup> {
        let (host, path) = address.strip_prefix('/')?.split_once('/')?;
        let between = |start, end| path.strip_prefix(start)?.split(end).next();
        match host {
            _ if path.contains("..") || path.ends_with("+esm") => None,
            "unpkg.com" => self.as_published(path, "unpkg"),
            "cdn.jsdelivr.net" => self.as_published(path.strip_prefix("npm/")?, "jsdelivr"),
            "cdnjs.cloudflare.com" => {
                let mut parts = path.strip_prefix("ajax/libs/")?.splitn(3, '/');
                let (name, version, file) = (parts.next()?, parts.next()?, parts.next()?);
                let package = ON_CDNJS.iter().find(|(it, _)| *it == name).map_or(name, |it| it.1);
                match (package, version.trim_start_matches('r')) {
                    // Of three, cdnjs has the builds alone.
                    ("three", number) => {
                        let version =
                            if number.contains('.') { number } else { &format!("0.{number}") };
                        self.as_published(&format!("three@{version}/build/{file}"), "cdnjs")
                    }
                    _ => self.by_name(&format!("{package}@{version}"), file),
                }
            }
            // Its `latest` has stayed at the last release of version 1.
            "cdn.plot.ly" => {
                let version =
                    between("plotly-", ".min")?.trim_end_matches(".js").replace("latest", "1");
                self.by_name(&format!("{PLOTLY}@{version}"), "plotly.min.js")
            }
            "d3js.org" => self.by_name(&format!("d3@{}", between("d3.v", ".")?), "d3.min.js"),
            "code.jquery.com" => {
                self.by_name(&format!("jquery@{}", between("jquery-", ".min")?), "jquery.js")
            }
            _ => None,
        }
    }

    /// Takes `NAME[@VERSION][/FILE]`.
    fn as_published(&mut self, path: &str, cdn: &str) -> Option<Lookup> {
        let mut slashes = path.match_indices('/').map(|(at, _)| at);
        let end = slashes.nth(usize::from(path.starts_with('@'))).unwrap_or(path.len());
        let folder = match self.unpacked(&path[..end]) {
            Ok(folder) => folder,
            Err(is_gone) => return is_gone.then_some(Lookup::Gone),
        };
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("package.json")).ok()?).ok()?;
        let main = || [cdn, "browser", "main"].iter().find_map(|it| manifest[it].as_str());
        let file = path.get(end + 1..).filter(|it| !it.is_empty()).or_else(main)?;
        // jsDelivr minifies a file whose package has no such copy, and unpkg adds an extension.
        let other =
            if cdn == "jsdelivr" { file.replace(".min.", ".") } else { format!("{file}.js") };
        let found = [file, &other].map(|it| folder.join(it)).into_iter().find(|it| it.is_file());
        // For a version that is not exact, jsDelivr goes back to one that had the file.
        let is_certain =
            cdn != "jsdelivr" || path[..end].rsplit('@').next()?.split('.').count() == 3;
        found.map(Lookup::File).or(is_certain.then_some(Lookup::Gone))
    }

    /// For a CDN with a layout of its own: the package's file of that name.
    fn by_name(&mut self, package: &str, file: &str) -> Option<Lookup> {
        let walk =
            ignore::WalkBuilder::new(self.unpacked(package).ok()?).standard_filters(false).build();
        let paths: Vec<_> = walk.flatten().map(ignore::DirEntry::into_path).collect();
        let named = |name: &str| {
            let is_module = |it: &Path| {
                it.iter().any(|it| ["esm", "src", "cjs"].iter().any(|name| it == *name))
            };
            paths
                .iter()
                .filter(|it| it.ends_with(name))
                .min_by_key(|it| (is_module(it), it.as_os_str().len()))
        };
        named(file).or_else(|| named(&file.replace(".min.", "."))).cloned().map(Lookup::File)
    }

    /// The error says whether the registry has no such version.
    fn unpacked(&mut self, package: &str) -> Result<PathBuf, bool> {
        let unpack = || {
            let is_gone = |error: anyhow::Error| format!("{error}").contains("ETARGET");
            unpack(package).map_err(is_gone)
        };
        self.0.entry(package.to_owned()).or_insert_with(unpack).clone()
    }
}

/// None of the package's install scripts run.
fn unpack(package: &str) -> Result<PathBuf> {
    let name = regex::Regex::new(r"^(@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*(@[\w.-]+)?$")?;
    anyhow::ensure!(name.is_match(package), "{package} is no package's name");
    let libraries = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/libraries");
    let folder = libraries.join(package.replace('/', "+"));
    if !folder.exists() {
        fs::create_dir_all(&libraries)?;
        let incoming = tempfile::tempdir_in(&libraries)?;
        let spec = if package[1..].contains('@') { package } else { &format!("{package}@latest") };
        let pack = duct::cmd!("npm", "pack", "--loglevel=error", "--ignore-scripts", spec)
            .dir(incoming.path());
        let said = pack.stderr_to_stdout().unchecked().read()?;
        let archive =
            said.lines().last().filter(|it| it.ends_with(".tgz")).with_context(|| said.clone())?;
        duct::cmd!("tar", "-xzf", archive, "--strip-components=1")
            .dir(incoming.path())
            .stderr_null()
            .run()?;
        fs::remove_file(incoming.path().join(archive))?;
        fs::rename(incoming.keep(), &folder)?;
    }
    Ok(folder.canonicalize()?)
}
