//! Workflow commands, which GitHub Actions shows as annotations.

use pagegate_contract::Diagnostic;

use crate::harmless;
use crate::view::{Finding, View};

pub(crate) fn render(view: View<'_>) -> String {
    let faults = view.findings().map(|finding| fault(view, finding));
    let patches = view.committed().into_iter().flat_map(|repair| {
        repair.patches.iter().map(move |patch| {
            let (file, line, column) =
                (property(&view.path(&repair.file)), patch.line, patch.column);
            let place = format!("file={file},line={line},col={column}");
            format!("::notice title=pagegate (repaired),{place}::{}\n", patch.rule)
        })
    });
    faults.chain(patches).collect()
}

fn fault(view: View<'_>, finding: Finding<'_>) -> String {
    let Diagnostic { code, file, line, column, end_line, end_column, labels, .. } =
        finding.diagnostic;
    // GitHub takes columns only within one line.
    let range = if line == end_line {
        format!("line={line},col={column},endLine={line},endColumn={end_column}")
    } else {
        format!("line={line},endLine={end_line}")
    };
    // The log shows the message alone, so it names the place too.
    let path = view.path(file);
    let mut message = format!("{}:{line}:{column}: {}", harmless(&path), view.advice(finding));
    for label in labels {
        let place = format!("{}:{}:{}", view.path(&label.file), label.line, label.column);
        message += &format!("\n{}: {}", harmless(&place), harmless(&label.message));
    }
    let (severity, path, message) = (finding.severity(), property(&path), data(&message));
    format!("::{severity} title=pagegate ({code}),file={path},{range}::{message}\n")
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    harmless(&data(text)).replace(':', "%3A").replace(',', "%2C")
}
