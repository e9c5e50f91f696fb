//! Repairs through the public API, from a page's text to its repaired text.

mod damage;
mod examples;
mod readings;

use pagegate_contract::{MAX_PATCHES, RepairRule};
use pagegate_repair::{Hint, Proposal, propose};
use pagegate_syntax::{SourceFile, check};

/// Patches `page` until it passes, or gives the hints of the refusal.
fn repair(page: &str) -> Result<(String, Vec<RepairRule>), Vec<Hint>> {
    let mut files = [SourceFile::page("index.html", page.into())];
    let mut rules = Vec::new();
    while let Some(fault) = check(&files).faults.first() {
        assert!(rules.len() < MAX_PATCHES as usize, "the patches do not settle on {page}");
        match propose(files[0].text().as_str(), fault, &|| false) {
            Proposal::Patch(patch) => {
                rules.push(patch.rule);
                files[0] = files[0].patched(&patch.edits).unwrap();
            }
            Proposal::Refused { readings } => return Err(readings),
        }
    }
    Ok((files[0].text().as_str().to_owned(), rules))
}

/// A text that starts with `<` is a page already; any other is a script's code.
fn page(text: &str) -> String {
    if text.starts_with('<') { text.to_owned() } else { format!("<script>\n{text}\n</script>") }
}
