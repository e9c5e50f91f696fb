//! A report as tables for a terminal.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};

use super::{NO_GROUPS, milliseconds, most_first, number, percent};
use crate::{Group, Report};

const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));

impl Report {
    /// The report as plain text.
    pub fn to_text(&self) -> String {
        let mut blocks: Vec<_> = self.notes.iter().map(|note| format!("Note: {note}")).collect();
        if self.groups.is_empty() {
            blocks.push(NO_GROUPS.to_owned());
        }
        blocks.extend(self.groups.iter().flat_map(group));
        blocks.extend(counts(["All records", "Count"], self.accounting()));
        blocks.extend(counts(["Why unobserved", "Runs"], self.gaps()));
        blocks.join("\n\n") + "\n"
    }
}

fn group(group: &Group) -> Vec<String> {
    let shares =
        group.shares().map(|it| format!(" {:<13}{:>6}  {}", it.label, it.percent, it.counts));
    let outcomes = group.outcomes().into_iter().map(|row| {
        [row.label.to_owned(), number(row.count), percent(row.count, group.eligible_observed)]
    });
    let timings = group.timings().map(|(label, it)| {
        [label.to_owned(), number(it.n), milliseconds(it.p50), milliseconds(it.p95)]
    });
    let mut blocks = vec![
        format!("{} ({})", group.title(), group.subtitle()),
        shares.join("\n"),
        table(["Outcome", "Runs", "Share"], outcomes),
    ];
    blocks.extend(counts(["Rule", "Recoveries"], most_first(&group.rule_hits)));
    blocks.extend(counts(["Why not allowed", "Runs"], most_first(&group.reasons)));
    blocks.extend(counts(["Why no safe fix", "Runs"], most_first(&group.refusals)));
    blocks.push(table(["Timing", "Runs", "p50", "p95"], timings));
    blocks
}

fn counts(header: [&str; 2], rows: Vec<(&str, u64)>) -> Option<String> {
    let cells = rows.iter().map(|(name, count)| [name.to_string(), number(*count)]);
    (!rows.is_empty()).then(|| table(header, cells))
}

fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_style(STYLE).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}
