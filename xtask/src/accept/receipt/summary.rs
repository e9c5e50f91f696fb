//! A receipt for people: as text for the terminal, and as Markdown for a pull request.

use std::fmt::{Display, Write};

use comfy_table::{Table, presets};
use serde::Serialize;

use super::{Case, Receipt};

const HEADER: [&str; 6] = ["Case", "Outcome", "Run", "Gate", "Staged", "Committed"];

impl Receipt {
    pub(in crate::accept) fn headline(&self) -> String {
        let passed = self.cases.iter().filter(|case| case.passed).count();
        let (status, mode) = (wire_name(self.status), wire_name(self.mode));
        format!("{status}: {mode} lane, {passed} of {} outcomes as expected", self.expected_cases)
    }

    pub(in crate::accept) fn to_text(&self) -> String {
        let mut text = String::new();
        if !self.cases.is_empty() {
            text += &format!("{}\n\n", self.table(one_line));
        }
        for (name, fact) in self.facts() {
            let _ = writeln!(text, "{name:<10} {}", one_line(&fact));
        }
        let _ = writeln!(text, "\n{}\n\n{}", self.boundary, self.headline());
        for finding in self.findings() {
            let _ = writeln!(text, "  {}", one_line(&finding));
        }
        text
    }

    pub(in crate::accept) fn to_markdown(&self) -> String {
        let mut text = format!("## Acceptance {}\n\n", self.headline());
        for finding in self.findings() {
            let _ = writeln!(text, "> {}\n", markdown(&finding));
        }
        for (name, fact) in self.facts() {
            let _ = writeln!(text, "- **{name}:** {}", markdown(&fact));
        }
        if !self.cases.is_empty() {
            let _ = writeln!(text, "\n{}", self.table(markdown));
        }
        format!("{text}\n{}\n", markdown(&self.boundary))
    }

    fn table(&self, escape: fn(&str) -> String) -> Table {
        let mut table = Table::new();
        table.load_style(presets::ASCII_MARKDOWN).set_header(HEADER);
        table.add_rows(self.cases.iter().map(|case| row(case).map(|cell| escape(&cell))));
        table
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let dataset = self.real.as_ref().map(|real| &real.dataset);
        let input = self.manifest.as_ref().or(dataset);
        let telemetry = self.telemetry.connections.map(|connections| {
            let switch = if self.telemetry.enabled { "on" } else { "off" };
            format!("{switch}; connections heard: {connections}")
        });
        let cleanup = match (self.cleanup.stopped, self.cleanup.forced.join(", ")) {
            (false, _) => "unconfirmed".into(),
            (true, forced) if forced.is_empty() => "no process left".into(),
            (true, forced) => format!("no process left, after ending {forced}"),
        };
        let facts = [
            ("Source", self.source_before.as_ref().map(|source| source.describe())),
            ("Binary", self.build.as_ref().map(|build| build.describe())),
            ("Input", input.map(|file| format!("{}, SHA-256 {:.12}", file.path, file.sha256))),
            ("Telemetry", telemetry),
            ("Clean-up", Some(cleanup)),
        ];
        facts.into_iter().filter_map(|(name, fact)| Some((name, fact?))).collect()
    }

    /// All that stands between this receipt and a pass.
    fn findings(&self) -> Vec<String> {
        let mut findings = self.blockers.clone();
        for case in &self.cases {
            findings.extend(case.problems.iter().map(|problem| format!("{}: {problem}", case.id)));
        }
        if self.telemetry.connections.is_some_and(|count| count > 0) {
            findings.push("the listener heard telemetry".into());
        } else if self.telemetry.enabled {
            findings.push("telemetry was on, and the listener heard nothing".into());
        }
        findings
    }
}

fn row(case: &Case) -> [String; HEADER.len()] {
    let summary = case.finalization.as_ref();
    let gate = summary.map(|summary| match summary.reason {
        Some(reason) => format!("{} ({reason})", summary.action),
        None => summary.action.to_string(),
    });
    [
        case.id.clone(),
        if case.passed { "ok" } else { "WRONG" }.into(),
        or_dash(case.status),
        or_dash(gate),
        or_dash(summary.map(|summary| summary.staged_patch_count)),
        or_dash(summary.map(|summary| summary.committed_patch_count)),
    ]
}

fn or_dash(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

fn wire_name(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// Ids and messages come from other people's files, and must not steer the terminal.
pub(in crate::accept) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Keeps text from becoming a link, a tag, a mention or a table's border.
fn markdown(text: &str) -> String {
    let characters: Vec<_> = one_line(text).chars().collect();
    let is_letter = |at: Option<usize>| {
        at.and_then(|at| characters.get(at)).is_some_and(|character| character.is_alphanumeric())
    };
    let escape = |(at, &character): (usize, &char)| match character {
        // Inside a word an underscore has no meaning, and the wire names are full of them.
        '_' if is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)) => character.to_string(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' => {
            format!("\\{character}")
        }
        '@' => "@\u{200b}".into(),
        _ => character.to_string(),
    };
    characters.iter().enumerate().map(escape).collect()
}
