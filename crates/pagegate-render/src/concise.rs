//! One line for each fault or patch, in the form that editors jump from.

use crate::harmless;
use crate::view::{Finding, View};

pub(crate) fn render(view: View<'_>) -> String {
    let line = |file: &str, line: u32, column: u32, text: String| {
        format!("{}:{line}:{column}: {}\n", harmless(&view.path(file)), harmless(&text))
    };
    let mark = if view.offered().is_some() { " [fixable]" } else { "" };
    let marked =
        view.errors().map(|it| (it, mark)).chain(view.warnings().map(|it| (it, " [warning]")));
    let faults = marked.map(|(Finding { diagnostic: it, .. }, mark)| {
        line(&it.file, it.line, it.column, format!("{} {}{mark}", it.code, it.message))
    });
    let patches = view.committed().into_iter().flat_map(|repair| {
        let patches = repair.patches.iter();
        patches.map(|it| line(&repair.file, it.line, it.column, format!("repaired {}", it.rule)))
    });
    faults.chain(patches).collect()
}
