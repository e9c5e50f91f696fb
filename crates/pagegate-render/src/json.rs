//! One line of JSON for each page.

use std::borrow::Cow;
use std::path::Path;

use pagegate_contract::{RepairRule, Validation};
use pagegate_core::Report;
use serde::Serialize;

use crate::explanation::{self, Explanation};
use crate::{Row, Subject};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(flatten)]
    origin: Origin<'a>,
    #[serde(flatten)]
    validation: &'a Validation,
    /// What `fix` committed, or would commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    safe_repair: Option<SafeRepair<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanations: Option<Vec<Explanation<'a>>>,
}

#[derive(Serialize)]
struct Origin<'a> {
    file: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'a str>,
}

#[derive(Serialize)]
struct MalformedLine<'a> {
    #[serde(flatten)]
    origin: Origin<'a>,
    error: &'a str,
}

#[derive(Serialize)]
struct SafeRepair<'a> {
    file: &'a str,
    patches: Vec<Patch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Patch {
    rule: RepairRule,
    line: u32,
    column: u32,
}

pub(crate) fn render(
    Subject { given, row, group, .. }: Subject<'_>,
    report: &Report,
    diff: Option<Cow<'_, str>>,
    explains: bool,
) -> String {
    let safe_repair = report.repair().map(|repair| {
        let patches = repair.patches.iter();
        let patches = patches.map(|it| Patch { rule: it.rule, line: it.line, column: it.column });
        SafeRepair { file: &repair.file, patches: patches.collect(), diff }
    });
    let line = Line {
        origin: Origin { file: given.to_string_lossy(), row: row.map(|it| it.number), group },
        validation: &report.validation,
        safe_repair,
        explanations: explains.then(|| explanation::of(report)),
    };
    to_line(&line)
}

pub(crate) fn malformed(given: &Path, row: Row, group: Option<&str>, error: &str) -> String {
    let origin = Origin { file: given.to_string_lossy(), row: Some(row.number), group };
    to_line(&MalformedLine { origin, error })
}

fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a report has only strings for keys") + "\n"
}
