//! The readings of each fault, and what became of them.

use std::fmt::Write;

use pagegate_contract::RepairRule;
use pagegate_core::{Deliberation, Report, WeighedReading};
use serde::Serialize;

use crate::harmless;
use crate::view::{View, count};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Explanation<'a> {
    file: &'a str,
    line: u32,
    column: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<RepairRule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    readings: Vec<Reading<'a>>,
    further_readings: usize,
}

#[derive(Serialize)]
struct Reading<'a> {
    line: u32,
    column: u32,
    edit: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<RepairRule>,
    fate: String,
}

pub(crate) fn of(report: &Report) -> Vec<Explanation<'_>> {
    report.deliberations().iter().map(|it| explain(report, it)).collect()
}

fn explain<'a>(report: &Report, deliberation: &'a Deliberation) -> Explanation<'a> {
    let Deliberation { file, offset, decision, readings, further_readings } = deliberation;
    let position = |offset| report.position(file, offset).unwrap_or((1, 1));
    let reading = |it: &'a WeighedReading| {
        let (line, column) = position(it.offset);
        Reading { line, column, edit: &it.description, rule: it.rule, fate: it.fate.to_string() }
    };
    let (line, column) = position(*offset);
    Explanation {
        file,
        line,
        column,
        rule: decision.ok(),
        refusal: decision.err().map(|refusal| refusal.to_string()),
        readings: readings.iter().map(reading).collect(),
        further_readings: *further_readings,
    }
}

pub(crate) fn as_text(view: View<'_>) -> String {
    let mut text = String::new();
    for Explanation { file, line, column, rule, refusal, readings, further_readings } in
        of(view.report)
    {
        let decision = rule.map_or_else(
            || format!("refused: {}", refusal.unwrap_or_default()),
            |rule| format!("patched by {rule}"),
        );
        _ = writeln!(text, "{}:{line}:{column}: {decision}", harmless(&view.path(file)));
        for Reading { line, column, edit, rule, fate } in readings {
            let owner = rule.map_or("a rival", <&str>::from);
            _ = writeln!(
                text,
                "  reading at {line}:{column}: {} ({owner})\n      {fate}",
                harmless(edit)
            );
        }
        if further_readings > 0 {
            let others = count(further_readings, "other reading", "other readings");
            _ = writeln!(text, "  {others} fell, as any does that does not parse");
        }
        text.push('\n');
    }
    text
}
