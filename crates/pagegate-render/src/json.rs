//! One line of JSON for each page.

use std::borrow::Cow;
use std::path::Path;

use pagegate_contract::{RepairRule, Validation};
use pagegate_core::Report;
use serde::Serialize;

use crate::explanation::{self, Explanation};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    file: Cow<'a, str>,
    #[serde(flatten)]
    validation: &'a Validation,
    /// What `fix` committed, or would commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    safe_repair: Option<SafeRepair<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanations: Option<Vec<Explanation<'a>>>,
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
    given: &Path,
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
        file: given.to_string_lossy(),
        validation: &report.validation,
        safe_repair,
        explanations: explains.then(|| explanation::of(report)),
    };
    serde_json::to_string(&line).expect("a report has only strings for keys") + "\n"
}
