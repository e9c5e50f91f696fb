//! The table of one library.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{
    catalog::{Library, Prerequisite},
    chromium::{Chromium, Options},
    npm::{self, Package},
    scripts,
    table::{self, Facts, YES},
    version,
};

/// A folder with more code files than this holds modules that no page loads by a tag.
const MOST_FILES: usize = 80;

pub(super) fn table(library: &Library, cache: &Path) -> Result<String> {
    let name = library.package;
    let mut versions = npm::stable_versions(name)?;
    versions.retain(|version| *version >= library.oldest);
    if let Some(limit) = library.sample {
        versions = version::sample(&versions, limit);
    }
    npm::download(cache, name, &versions)?;

    let mut chromium = Chromium::start(&Options { files: Some(cache), ..Options::default() })?;
    let mut releases = Vec::new();
    let mut licence = Value::Null;
    for version in versions {
        let mut package = Package::unpack(cache, name, version)?;
        let facts = facts_of(library, &package, cache, &mut chromium)
            .with_context(|| format!("cannot probe {name} {version}"))?;
        releases.push((version, facts));
        licence = package.manifest["license"].take();
    }
    let licence = library.licence.or(licence.as_str());
    let licence = licence.with_context(|| format!("{name} names no licence"))?;
    Ok(table::of_library(&format!("{name} ({licence})"), &releases))
}

fn facts_of(
    library: &Library,
    package: &Package,
    cache: &Path,
    chromium: &mut Chromium,
) -> Result<Facts> {
    let mut facts = Facts::default();
    for folder in library.folders {
        if package.code_in(folder).len() <= MOST_FILES {
            cover(package, folder, &mut facts);
        }
    }
    for cdn in ["unpkg", "jsdelivr"] {
        if let Some(path) = default_file(&package.manifest, cdn, |it| package.paths.contains(it)) {
            facts.see(&["default", cdn], &path);
            facts.presume(&["file", &path]);
        }
    }

    for path in package.paths.iter().filter(|path| library.is_browser_build(path)) {
        let peer;
        let first = match library.prerequisite {
            Some(Prerequisite::File(first)) if !is_copy_of(path, first) => Some(package.url(first)),
            Some(Prerequisite::Peer(name, first)) => {
                let mut versions = npm::stable_versions(name)?.into_iter();
                let version = versions.rfind(|it| *it <= package.version);
                peer = Package::unpack(cache, name, version.context("its peer is newer")?)?;
                Some(peer.url(first))
            }
            _ => None,
        };
        scripts::probe_alone(chromium, package, path, first.as_deref(), &mut facts)?;
    }
    if let Some(probe_more) = library.probe_more {
        probe_more(chromium, package, &mut facts)?;
    }
    Ok(facts)
}

/// Lists all the code in a folder, so that a path that is not listed does not exist.
pub(super) fn cover(package: &Package, folder: &str, facts: &mut Facts) {
    facts.see(&["covers", folder], YES);
    for path in package.code_in(folder) {
        facts.presume(&["file", path]);
    }
}

/// Whether `path` is the file `plain`, minified or not.
pub(super) fn is_copy_of(path: &str, plain: &str) -> bool {
    path == plain || path.replace(".min.js", ".js") == plain
}

/// The file that a CDN serves for the package's bare name.
fn default_file(manifest: &Value, cdn: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let named = [cdn, "browser", "main"].into_iter().find_map(|field| manifest[field].as_str())?;
    let path = named.trim_start_matches("./");
    let candidates = [path.to_owned(), format!("{path}.js")];
    candidates.into_iter().find(|it| exists(it) && !it.contains([':', ' ']))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_default_file_is_the_first_that_is_named_if_it_exists() {
        let manifest = json!({ "unpkg": "./a.js", "browser": { "fs": false }, "main": "b" });
        let exists = |path: &str| path.ends_with(".js");
        assert_eq!(default_file(&manifest, "unpkg", exists).as_deref(), Some("a.js"));
        assert_eq!(default_file(&manifest, "jsdelivr", exists).as_deref(), Some("b.js"));
        assert_eq!(default_file(&manifest, "unpkg", |path| path == "b.js"), None);
    }
}
