//! The level `browser`, and Chromium as a witness against the static levels.

mod cases;
mod pages;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use pagegate_browser::Chromium;
use pagegate_contract::{DiagnosticCode, Level, Severity};
use pagegate_gate::{Codes, Gate, Settings};
use rayon::prelude::*;
use strum::VariantArray;

use super::read_json_lines;
use super::score::Score;
use crate::mirror::Mirror;

pub(super) fn score(data: &Path, runs: usize) -> anyhow::Result<Vec<Score>> {
    let mirror = Mirror::start()?;
    let cases = |name| read_json_lines(data.join(name));
    let mut scores = cases::score(cases("cases.jsonl")?, cases("edge-cases.jsonl")?, &mirror)?;
    scores.extend(pages::score(data, runs, &mirror)?);
    scores.retain(|score| !score.is_empty());
    Ok(scores)
}

/// A gate that leaves all to the browser, and so loads pages that the static checks would block.
fn witness(browser: Arc<Chromium>, mirror: &Mirror) -> Gate {
    let is_static = |code: &&DiagnosticCode| !code.is_of_browser() && code.gap().is_none();
    let off =
        DiagnosticCode::VARIANTS.iter().filter(is_static).map(|it| (it.to_string(), Severity::Off));
    let may_be_off =
        |entry: &(String, Severity)| Codes::try_from(BTreeMap::from([entry.clone()])).is_ok();
    let codes = Codes::try_from(off.filter(may_be_off).collect::<BTreeMap<_, _>>())
        .expect("each may be off");
    let settings = Settings {
        level: Level::Browser,
        codes,
        browser: mirror.settings(),
        ..Settings::default()
    };
    Gate::new(settings).with_browser(browser)
}

/// In order, and as many at once as the browser takes.
fn in_lanes<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync + Send,
) -> anyhow::Result<Vec<R>> {
    let lanes = rayon::ThreadPoolBuilder::new().num_threads(Chromium::lanes()).build()?;
    Ok(lanes.install(|| items.par_iter().with_max_len(1).map(work).collect()))
}
