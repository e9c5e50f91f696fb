//! Knows a library by the address from which a page loads it.

use crate::library::TAILWIND;
use crate::{LibraryFile, Release};

/// What an address serves.
#[derive(Debug, Clone)]
pub enum Remote {
    /// It may do anything.
    Unknown,
    /// This version of the package has no such file.
    Missing(LibraryFile),
    Script(LibraryFile),
    Module(LibraryFile),
    /// A module that its CDN has rewritten, so that its imports need no map.
    Bundled(LibraryFile),
}

impl Remote {
    /// Whether it is a module that defines no globals. Only three's are known that well.
    pub fn is_quiet_module(&self) -> bool {
        matches!(self, Self::Module(file) | Self::Bundled(file) if file.release.name() == "three" && !file.path.contains("/libs/"))
    }
}

/// The names on cdnjs that are not the package's.
const ON_CDNJS: [(&str, &str); 8] = [
    ("three.js", "three"),
    ("p5.js", "p5"),
    ("Chart.js", "chart.js"),
    ("KaTeX", "katex"),
    ("babel-standalone", "@babel/standalone"),
    ("cannon.js", "cannon"),
    ("dat-gui", "dat.gui"),
    ("plotly.js", PLOTLY),
];
const PLOTLY: &str = "plotly.js-dist-min";

pub fn identify(address: &str) -> Remote {
    recognize(address.trim()).unwrap_or(Remote::Unknown)
}

fn recognize(address: &str) -> Option<Remote> {
    let address =
        address.strip_prefix("https:").or(address.strip_prefix("http:")).unwrap_or(address);
    let (address, query) =
        address.strip_prefix("//")?.split_once('?').unwrap_or((&address[2..], ""));
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    if path.split('/').any(|name| matches!(name, "." | ".."))
        || path.contains("//")
        || path.contains(['%', '#'])
    {
        return None;
    }
    let own_build =
        |package, version, name| Some(Release::of(package, version)?.script_named(name));
    match host {
        "unpkg.com" if query.contains("module") => bundled(path),
        "unpkg.com" => from_npm("unpkg", path),
        "cdn.jsdelivr.net" | "fastly.jsdelivr.net" => {
            let path = path.strip_prefix("npm/")?;
            path.strip_suffix("/+esm").map_or_else(|| from_npm("jsdelivr", path), bundled)
        }
        "esm.sh" | "esm.run" | "cdn.skypack.dev" => bundled(path),
        "cdnjs.cloudflare.com" => {
            let mut parts = path.strip_prefix("ajax/libs/")?.splitn(3, '/');
            let (name, version, file) = (parts.next()?, parts.next()?, parts.next()?);
            let package = ON_CDNJS.iter().find(|(it, _)| *it == name).map_or(name, |it| it.1);
            let revision = version.strip_prefix('r').map(|number| format!("0.{number}"));
            let release = Release::of(package, revision.as_deref().unwrap_or(version))?;
            Some(release.script_named(file.rsplit('/').next()?))
        }
        "cdn.plot.ly" if path.starts_with("plotly-") => own_build(PLOTLY, "", "plotly.js"),
        "code.jquery.com" if path.starts_with("jquery-") && !path.contains("migrate") => {
            own_build("jquery", "3", "jquery.js")
        }
        "cdn.tailwindcss.com" => own_build(TAILWIND, "", "index.global.js"),
        "d3js.org" => own_build("d3", path.strip_prefix("d3.v")?.split('.').next()?, "d3.js"),
        _ => None,
    }
}

fn from_npm(cdn: &str, path: &str) -> Option<Remote> {
    let (release, file) = in_package(path)?;
    let file = if file.is_empty() { release.default_file(cdn)? } else { file };
    // jsDelivr minifies a file whose package has no such copy.
    let source = file.strip_suffix(".min.js").filter(|_| cdn == "jsdelivr");
    Some(match (release.file(file), source) {
        (Remote::Missing(_) | Remote::Unknown, Some(stem)) if !release.may_have(file) => {
            release.file(&format!("{stem}.js"))
        }
        (remote, _) => remote,
    })
}

fn bundled(path: &str) -> Option<Remote> {
    let (release, file) = in_package(path)?;
    Some(Remote::Bundled(LibraryFile { release, path: file.to_owned() }))
}

/// Takes `NAME[@VERSION][/FILE]`.
fn in_package(path: &str) -> Option<(Release, &str)> {
    let mut slashes = path.match_indices('/').map(|(at, _)| at);
    let end = slashes.nth(usize::from(path.starts_with('@'))).unwrap_or(path.len());
    let (package, file) = (&path[..end], path.get(end + 1..).unwrap_or_default());
    let (name, version) =
        package.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((package, ""));
    Some((Release::of(name, version)?, file))
}
