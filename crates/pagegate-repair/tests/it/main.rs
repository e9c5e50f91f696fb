//! Repairs through the public API, from a page's text to its repaired text.

mod damage;
mod examples;
mod readings;

use pagegate_contract::{MAX_PATCHES, RepairRule};
use pagegate_repair::{Hint, Proposal, propose};
use pagegate_syntax::{Fault, SourceFile, judge_script, page_end_fault};

fn faults(page: &SourceFile) -> Vec<Fault> {
    let of_scripts = page.inline_scripts(0).filter_map(|it| judge_script(it).result.err());
    of_scripts.map(|fault| *fault).chain(page_end_fault(0, page)).collect()
}

/// Patches `page` until it passes, or gives the hints of the refusal.
fn repair(page: &str) -> Result<(String, Vec<RepairRule>), Vec<Hint>> {
    let mut file = SourceFile::page("index.html", page.into());
    let mut rules = Vec::new();
    while let Some(fault) = faults(&file).first() {
        assert!(rules.len() < MAX_PATCHES as usize, "the patches do not settle on {page}");
        match propose(file.text().as_str(), fault, &|| false) {
            Proposal::Patch(patch) => {
                rules.push(patch.rule);
                file = file.patched(&patch.edits).unwrap();
            }
            Proposal::Refused { readings } => return Err(readings),
        }
    }
    Ok((file.text().as_str().to_owned(), rules))
}

/// A text that starts with `<` is a page already; any other is a script's code.
fn page(text: &str) -> String {
    if text.starts_with('<') { text.to_owned() } else { format!("<script>\n{text}\n</script>") }
}
