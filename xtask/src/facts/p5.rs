//! What only the table of p5.js has: the members of a sketch, and of what its functions return.

use anyhow::{Context, Result};
use serde_json::json;

use super::{chromium::Chromium, npm::Package, table::Facts};

pub(super) fn probe(chromium: &mut Chromium, package: &Package, facts: &mut Facts) -> Result<()> {
    for path in ["lib/p5.js", "lib/p5.min.js"] {
        for renderer in ["P2D", "WEBGL"] {
            let input = json!({ "url": package.url(path), "renderer": renderer });
            let findings = chromium.probe("p5", &input);
            facts.add(findings.with_context(|| format!("{path} ran no {renderer} sketch"))?);
        }
    }
    Ok(())
}
