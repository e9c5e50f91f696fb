//! Small pages with the right outcome for each: `cases.jsonl`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use pagegate_gate::Candidate;
use serde::Deserialize;

use super::outcome::Outcome;
use super::score::Score;
use super::{json_lines, read_json_lines};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Case {
    pub(super) id: String,
    expect: Expectation,
    html: Option<String>,
    html_base64: Option<String>,
    after: Option<String>,
    after_base64: Option<String>,
    /// Further files beside the page.
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Expectation {
    Pass,
    Block,
    Repair,
    /// The right repair, or a block.
    MayRepair,
}

/// The cases in this project's fixtures.
pub(super) fn own_cases() -> anyhow::Result<Vec<Case>> {
    json_lines("fixtures/cases.jsonl", include_str!("../../../../fixtures/cases.jsonl"))
}

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    score_cases(&read_json_lines(data.join("cases.jsonl"))?)
}

fn score_cases(cases: &[Case]) -> anyhow::Result<Vec<Score>> {
    let outcomes = cases.iter().map(Case::outcome).collect::<anyhow::Result<Vec<_>>>()?;
    let of = |name, expected: &[Expectation], is_right: fn(&Outcome) -> bool| {
        let chosen = cases.iter().zip(&outcomes).filter(|(it, _)| expected.contains(&it.expect));
        Score::of(name, chosen.map(|(case, outcome)| outcome.miss(&case.id, is_right)))
    };
    let broken = [Expectation::Block, Expectation::Repair, Expectation::MayRepair];
    let is_repaired = |outcome: &Outcome| *outcome == Outcome::Repaired;
    let scores = [
        of("Working cases pass", &[Expectation::Pass], |it| *it == Outcome::Passed),
        of("Broken cases are caught", &broken, Outcome::is_caught),
        of("Broken cases get no wrong repair", &broken, |it| *it != Outcome::RepairedWrongly),
        of("Cases that must be repaired are", &[Expectation::Repair], is_repaired),
        of("Cases that may be repaired are", &[Expectation::MayRepair], is_repaired).allowing(None),
    ];
    Ok(scores.into_iter().filter(|score| !score.is_empty()).collect())
}

impl Case {
    pub(super) fn page(&self) -> anyhow::Result<Vec<u8>> {
        let page = self.bytes(&self.html, &self.html_base64)?;
        page.with_context(|| format!("case {} has no page", self.id))
    }

    pub(super) fn candidate(&self) -> anyhow::Result<Candidate> {
        let page = Candidate::in_memory("index.html", self.page()?);
        Ok(self.files.iter().fold(page, |page, (name, text)| page.with_file(name, text.as_str())))
    }

    fn outcome(&self) -> anyhow::Result<Outcome> {
        let reference = self.bytes(&self.after, &self.after_base64)?;
        Ok(Outcome::of(&self.candidate()?, reference.as_deref()))
    }

    fn bytes(
        &self,
        text: &Option<String>,
        base64: &Option<String>,
    ) -> anyhow::Result<Option<Vec<u8>>> {
        let decoded = base64.as_ref().map(|it| BASE64_STANDARD.decode(it)).transpose();
        let decoded = decoded.with_context(|| format!("case {}", self.id))?;
        Ok(decoded.or_else(|| text.clone().map(String::into_bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_cases_have_the_right_outcomes() {
        super::super::score::report(&score_cases(&own_cases().unwrap()).unwrap()).unwrap();
    }
}
