//! Finds what classic scripts define.

use anyhow::Result;
use serde_json::json;

use super::{
    chromium::Chromium,
    npm::Package,
    outline::Outline,
    table::{Facts, OTHER},
};

/// Loads one script in a frame of its own, after the one at the address `first`.
pub(super) fn probe_alone(
    chromium: &mut Chromium,
    package: &Package,
    path: &str,
    first: Option<&str>,
    facts: &mut Facts,
) -> Result<()> {
    let input = json!({ "root": package.url(""), "path": path, "first": first });
    facts.add(chromium.probe("script", &input)?);
    add_declarations(package, path, facts)
}

/// Adds the globals that a loaded script declares, since `let`, `const` and `class` leave no trace
/// on `window`. A script that did not load is only known to exist.
pub(super) fn add_declarations(package: &Package, path: &str, facts: &mut Facts) -> Result<()> {
    facts.presume(&["file", path]);
    if facts.kind(&["file", path]) != Some("script") {
        return Ok(());
    }
    match Outline::of(&package.read(path)?) {
        Some(Outline::Script { globals }) => {
            globals.iter().for_each(|name| facts.presume(&["defines", path, name]));
        }
        _ => facts.see(&["file", path], OTHER),
    }
    Ok(())
}
