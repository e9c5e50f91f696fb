//! Repairs through the public API, from a page's text to its repaired text.

mod damage;
mod examples;
mod hints;
mod kinds;
mod readings;
mod robustness;

use pagegate_contract::{Level, MAX_PATCHES, RepairRule};
use pagegate_repair::{Context, Proposal, Refusal, propose};
use pagegate_syntax::{Fault, SourceFile, judge_script, markup_faults};

/// A page with no other script.
struct Alone {
    is_out_of_time: bool,
}

const IN_TIME: Alone = Alone { is_out_of_time: false };

impl Context for Alone {
    fn declares(&self, _: &str) -> bool {
        false
    }

    fn is_out_of_time(&self) -> bool {
        self.is_out_of_time
    }
}

fn faults(page: &SourceFile) -> Vec<Fault> {
    let of_scripts =
        page.inline_scripts(0).filter_map(|it| judge_script(it, Level::Syntax).result.err());
    of_scripts.map(|fault| *fault).chain(markup_faults(0, page)).collect()
}

/// Patches `page` until it passes, or gives the proposal that refuses.
fn repair(page: &str) -> Result<(String, Vec<RepairRule>), Proposal> {
    let mut file = SourceFile::page("index.html", page.into());
    let mut rules = Vec::new();
    while let Some(fault) = faults(&file).first() {
        assert!(rules.len() < MAX_PATCHES as usize, "the patches do not settle on {page}");
        let proposal = propose(file.text().as_str(), fault, &IN_TIME);
        let Ok(patch) = &proposal.decision else { return Err(proposal) };
        rules.push(patch.rule);
        file = file.patched(&patch.edits).unwrap();
    }
    Ok((file.text().as_str().to_owned(), rules))
}

/// A text that starts with `<` is a page already; any other is a script's code.
fn page(text: &str) -> String {
    if text.starts_with('<') { text.to_owned() } else { format!("<script>\n{text}\n</script>") }
}

#[track_caller]
fn refuses(broken: &str, refusal: Refusal) {
    let outcome = repair(&page(broken)).map_err(|proposal| proposal.decision.unwrap_err());
    assert_eq!(outcome, Err(refusal), "{broken:?}");
}

#[track_caller]
fn repairs(broken: &str, repaired: &str) {
    assert_eq!(repair(&page(broken)).map(|(text, _)| text), Ok(page(repaired)));
}

/// The hints of the refusal.
#[track_caller]
fn hints(broken: &str) -> Vec<String> {
    let readings = repair(&page(broken)).unwrap_err().readings.into_iter();
    readings.filter(|it| it.is_hint).map(|it| it.description).collect()
}
