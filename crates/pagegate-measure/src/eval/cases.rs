//! Small pages with the right outcome for each: `cases.jsonl` and `edge-cases.jsonl`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use pagegate_contract::Level;
use pagegate_gate::Candidate;
use regex::RegexBuilder;
use serde::Deserialize;

use super::grade::{Grade, gate_at};
use super::read_json_lines;
use super::score::Score;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Case {
    pub(super) id: String,
    expect: Expectation,
    html: Option<String>,
    html_base64: Option<String>,
    after: Option<String>,
    after_base64: Option<String>,
    /// The page's path, if it is not `index.html`.
    entry: Option<String>,
    level: Option<Level>,
    /// Patterns that a blocked page's diagnostics must match, and must not.
    says: Option<String>,
    never_says: Option<String>,
    /// Further files in the page's tree.
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Expectation {
    Pass,
    Block,
    /// Passed or blocked.
    Unchanged,
    Repair,
    /// The right repair, or a block.
    MayRepair,
}

/// The misses that a family of edge cases may have. The other families are only reported.
const EDGE_CASE_BARS: [(&str, usize); 9] = [
    ("babel", 0),
    ("bundler", 0),
    ("damage", 0),
    ("fine", 0),
    ("load", 0),
    ("message", 0),
    ("page", 0),
    ("real", 0),
    ("template", 0),
];

/// The cases in this project's fixtures.
#[cfg(test)]
pub(super) fn own_cases() -> anyhow::Result<Vec<Case>> {
    super::json_lines("fixtures/cases.jsonl", include_str!("../../../../fixtures/cases.jsonl"))
}

#[cfg(test)]
pub(super) fn own_edge_cases() -> anyhow::Result<Vec<Case>> {
    super::json_lines(
        "fixtures/edge-cases.jsonl",
        include_str!("../../../../fixtures/edge-cases.jsonl"),
    )
}

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let mut scores = score_cases(&read_json_lines(data.join("cases.jsonl"))?)?;
    scores.extend(score_edge_cases(&read_json_lines(data.join("edge-cases.jsonl"))?)?);
    Ok(scores)
}

fn score_edge_cases(edge_cases: &[Case]) -> anyhow::Result<Vec<Score>> {
    let mut scores = Vec::new();
    let mut families: BTreeMap<&str, Vec<Option<String>>> = BTreeMap::new();
    for case in edge_cases {
        let family = case.id.split('/').next().unwrap_or_default();
        families.entry(family).or_default().push(case.miss(Level::Load)?);
    }
    for (family, results) in families {
        let bar =
            EDGE_CASE_BARS.iter().find(|(name, _)| *name == family).map(|(_, misses)| *misses);
        scores.push(Score::of(&format!("Edge cases: {family}"), results).allowing(bar));
    }
    Ok(scores)
}

fn score_cases(cases: &[Case]) -> anyhow::Result<Vec<Score>> {
    let grades = cases.iter().map(|it| Ok(it.grade(Level::Syntax)?.0));
    let grades = grades.collect::<anyhow::Result<Vec<_>>>()?;
    let of = |name, expected: &[Expectation], is_right: fn(&Grade) -> bool| {
        let chosen = cases.iter().zip(&grades).filter(|(it, _)| expected.contains(&it.expect));
        Score::of(name, chosen.map(|(case, grade)| grade.miss(&case.id, is_right)))
    };
    let broken = [Expectation::Block, Expectation::Repair, Expectation::MayRepair];
    let is_repaired = |grade: &Grade| *grade == Grade::Repaired;
    let scores = [
        of("Working cases pass", &[Expectation::Pass], |it| *it == Grade::Passed),
        of("Broken cases are caught", &broken, Grade::is_caught),
        of("Broken cases get no wrong repair", &broken, |it| *it != Grade::RepairedWrongly),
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

    /// Writes the case's tree into `folder`.
    pub(super) fn write_to(&self, folder: &Path) -> anyhow::Result<Candidate> {
        let entry = self.entry.as_deref().unwrap_or("index.html");
        let files =
            self.files.iter().map(|(name, text)| (name.as_str(), text.clone().into_bytes()));
        for (name, bytes) in files.chain([(entry, self.page()?)]) {
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, bytes)?;
        }
        Ok(Candidate::on_disk(folder, entry))
    }

    /// What `fix` makes of the case, at its own level or else at `level`, and its diagnostics.
    fn grade(&self, level: Level) -> anyhow::Result<(Grade, String)> {
        let folder = tempfile::tempdir()?;
        let report = gate_at(self.level.unwrap_or(level)).fix(&self.write_to(folder.path())?);
        let reference = self.bytes(&self.after, &self.after_base64)?;
        Ok((Grade::of(&report, reference.as_deref()), serde_json::to_string(report.diagnostics())?))
    }

    fn miss(&self, level: Level) -> anyhow::Result<Option<String>> {
        let (grade, said) = self.grade(level)?;
        let matches = |pattern: &Option<String>| -> anyhow::Result<Option<bool>> {
            let Some(pattern) = pattern else { return Ok(None) };
            Ok(Some(RegexBuilder::new(pattern).case_insensitive(true).build()?.is_match(&said)))
        };
        let is_well_said =
            matches(&self.says)? != Some(false) && matches(&self.never_says)? != Some(true);
        let is_right = match (self.expect, &grade) {
            (Expectation::Pass | Expectation::Unchanged, Grade::Passed) => true,
            (Expectation::Repair | Expectation::MayRepair, Grade::Repaired) => true,
            (Expectation::Pass | Expectation::Repair, _) => false,
            (_, grade) => matches!(grade, Grade::Blocked(_)) && is_well_said,
        };
        Ok(grade.miss(&self.id, |_| is_right))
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
        super::super::score::report(&score_edge_cases(&own_edge_cases().unwrap()).unwrap())
            .unwrap();
    }
}
