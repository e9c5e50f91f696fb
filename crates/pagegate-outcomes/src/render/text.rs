//! A report as tables for a terminal.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use pagegate_core::harmless;

use super::answer::{Ending, TaskRow, TaskTable};
use super::{TERMS, TERMS_CAPTION, milliseconds, most_first, number, percent};
use crate::{Group, Report};

const STYLE: TableStyle = TableStyle::new().header_separator(LineStyle::none().fill('─'));

impl Report {
    /// The report as plain text.
    pub fn to_text(&self) -> String {
        let mut blocks =
            vec![self.answer().into_iter().chain(self.period()).collect::<Vec<_>>().join("\n")];
        blocks.extend(self.notes.iter().map(|note| format!("Note: {}", harmless(note))));
        let endings = self.breakdown.endings();
        blocks.extend(self.breakdown.tables().iter().map(|table| tasks(table, &endings)));
        blocks.extend((!self.groups.is_empty()).then(|| format!("{TERMS}\n{TERMS_CAPTION}")));
        blocks.extend(self.groups.iter().flat_map(group));
        blocks.extend(counts(["All records", "Count"], self.accounting()));
        blocks.extend(counts(["Why unobserved", "Runs"], self.gaps()));
        blocks.join("\n\n") + "\n"
    }
}

fn tasks(all: &TaskTable, endings: &[Ending]) -> String {
    let (TaskTable { title, subject, remark, is_of_broken, rows }, has_remarks) =
        (all, all.has_remarks());
    let mut header = vec![subject, "Tasks"];
    header.extend(["Broken", "Share"].into_iter().filter(|_| !is_of_broken));
    header.extend(endings.iter().map(|it| it.title));
    let figures = header.len() - 1;
    header.extend(has_remarks.then_some(remark));
    let cells = |TaskRow { name, remark, tasks }: &TaskRow| {
        let mut cells = vec![name.clone(), number(tasks.total)];
        if !is_of_broken {
            cells
                .extend([number(tasks.arrived_broken), percent(tasks.arrived_broken, tasks.total)]);
        }
        cells.extend(endings.iter().map(|it| number((it.count)(tasks))));
        cells.extend(has_remarks.then(|| remark.clone()));
        cells
    };
    format!("{title}\n{}", table(&header, figures, rows.iter().map(cells)))
}

fn group(group: &Group) -> Vec<String> {
    let shares =
        group.shares().map(|it| format!(" {:<13}{:>6}  {}", it.label, it.percent, it.counts));
    let shares: Vec<_> =
        shares.into_iter().chain(group.retries().map(|it| format!(" {it}"))).collect();
    let outcomes = group.outcomes().into_iter().map(|row| {
        [row.label.to_owned(), number(row.count), percent(row.count, group.eligible_observed)]
    });
    let mut blocks = vec![
        format!("{} ({})", group.title(), group.subtitle()),
        shares.join("\n"),
        table(&["Outcome", "Runs", "Share"], 2, outcomes),
    ];
    blocks.extend(counts(["Rule", "Recoveries"], most_first(&group.rule_hits)));
    blocks.extend(counts(["Why not allowed", "Runs"], most_first(&group.reasons)));
    blocks.extend(counts(["Why no safe fix", "Runs"], group.refusals_in_words()));
    let timings = group.timings();
    let rows = timings.iter().map(|(label, it)| {
        [label.to_string(), number(it.n), milliseconds(it.p50), milliseconds(it.p95)]
    });
    blocks.extend((!timings.is_empty()).then(|| table(&["Timing", "Runs", "p50", "p95"], 3, rows)));
    blocks
}

fn counts(header: [&str; 2], rows: Vec<(&str, u64)>) -> Option<String> {
    let cells = rows.iter().map(|(name, count)| [name.to_string(), number(*count)]);
    (!rows.is_empty()).then(|| table(&header, 1, cells))
}

/// After its first column come this many `figures`.
fn table(
    header: &[&str],
    figures: usize,
    rows: impl Iterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    let mut table = Table::new();
    table.load_style(STYLE).set_header(header).add_rows(rows);
    for column in table.column_iter_mut().skip(1).take(figures) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}
