//! What only the table of three.js has: its namespace, its modules and its addons.

use std::sync::LazyLock;

use anyhow::Result;
use regex::Regex;
use serde_json::json;

use super::{
    chromium::Chromium,
    imports::ImportGraph,
    library,
    npm::Package,
    scripts,
    table::{Facts, YES},
};

const FOLDERS: [&str; 3] = ["build/", "examples/js/", "examples/jsm/"];
const GLOBAL_BUILDS: [&str; 2] = ["build/three.js", "build/three.min.js"];

static ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(THREE\.[0-9A-Za-z_$]+)[ \t]*=[^=]").expect("a valid pattern"));

pub(super) fn probe(chromium: &mut Chromium, package: &Package, facts: &mut Facts) -> Result<()> {
    let builds: Vec<_> =
        GLOBAL_BUILDS.into_iter().filter(|path| package.paths.contains(*path)).collect();
    for path in &builds {
        facts.add(chromium.probe("threeGlobal", &json!({ "url": package.url(path) }))?);
    }
    let module = package.url("build/three.module.js");
    facts.add(chromium.probe("threeModule", &json!({ "url": module }))?);

    let mut graph = ImportGraph::new(|path: &str| package.read(path).ok());
    let mut addons = Vec::new();
    for folder in FOLDERS {
        library::cover(package, folder, facts);
        // Other projects' code lies in libs/.
        for path in package.code_in(folder).into_iter().filter(|path| !path.contains("/libs/")) {
            if let Some(specifiers) = graph.bare_imports(path) {
                facts.see(&["file", path], "module");
                specifiers.iter().for_each(|it| facts.see(&["imports", path, it], YES));
            } else if folder == "examples/js/" {
                addons.push(path);
            }
        }
    }
    match builds.first() {
        Some(build) if !addons.is_empty() => probe_addons(chromium, package, build, &addons, facts),
        _ => Ok(()),
    }
}

fn probe_addons(
    chromium: &mut Chromium,
    package: &Package,
    build: &str,
    paths: &[&str],
    facts: &mut Facts,
) -> Result<()> {
    let input = json!({ "root": package.url(""), "build": build, "paths": paths });
    facts.add(chromium.probe("threeAddons", &input)?);
    for path in paths {
        scripts::add_declarations(package, path, facts)?;
        // An addon may define a name only when it is called, or only if no sibling has.
        for found in ASSIGNMENT.captures_iter(&package.read(path)?) {
            facts.presume(&["defines", path, &found[1]]);
        }
    }
    Ok(())
}
