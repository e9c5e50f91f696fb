//! The words for the agent and for the user.

use std::path::Path;

use pagegate_gate::{Told, feedback};
use pagegate_render::harmless;

use crate::finding::{Finding, Findings, Standing};

/// A message costs the agent's context, and the next call lists what this one left out.
const MAX_LISTED: usize = 10;
const MAX_HINTS: usize = 4;
const MAX_LINE_CHARACTERS: usize = 400;

/// Words findings, naming files from the agent's folder.
pub(crate) struct Writer<'a> {
    pub(crate) findings: &'a Findings,
    pub(crate) folder: &'a Path,
}

impl Writer<'_> {
    /// For the agent after a write; `None` if there is nothing to say.
    pub(crate) fn after_write(&self) -> Option<String> {
        let sections = [
            (
                Standing::EndsEarly,
                "note: the page ends early. If you are writing it in parts, carry on; it must be \
                 complete before you stop.",
            ),
            (Standing::Warning, "warning: these may be faults, and block nothing:"),
            (Standing::Inherited, "note: these errors were there before your work:"),
            (Standing::Unjudged, "note: this could not be judged, and may need no change:"),
        ];
        let sections = sections.map(|(which, title)| self.faults(title, |it| it.standing == which));
        let first = [self.repairs_for_agent(), self.feedback(|it| it.standing == Standing::Fault)];
        joined(first.into_iter().chain(sections).flatten())
    }

    pub(crate) fn another_turn(&self) -> Option<String> {
        let title = "pagegate found errors in pages that you changed. Fix them before you stop:";
        let faults = self.feedback(Finding::is_held).map(|text| format!("{title}\n{text}"));
        let sections = [faults, self.repairs_for_agent()];
        joined(sections.into_iter().flatten())
    }

    /// For the user, when the agent is let stop.
    pub(crate) fn notice(&self) -> Option<String> {
        let sections = [
            self.faults("found pages that are still broken:", Finding::breaks_page),
            self.faults("could not judge:", |it| it.standing == Standing::Unjudged),
            self.repairs("repaired:"),
        ];
        joined(sections.into_iter().flatten())
    }

    fn repairs_for_agent(&self) -> Option<String> {
        self.repairs("repaired syntax errors, so the file changed on disk. Read it again before you edit it:")
    }

    fn repairs(&self, title: &str) -> Option<String> {
        let patches = self.findings.repairs.iter().flat_map(|(root, repair)| {
            repair.patches.iter().map(|patch| {
                let place = self.place(root, &repair.file, patch.line, patch.column);
                vec![format!("{place}: {}", patch.rule)]
            })
        });
        section(title, patches.collect())
    }

    fn feedback(&self, is_listed: impl Fn(&Finding) -> bool) -> Option<String> {
        feedback(self.findings.faults().filter(|it| is_listed(it)).map(
            |Finding { root, diagnostic, report, .. }| Told {
                diagnostic,
                report,
                root,
                base: self.folder,
            },
        ))
    }

    fn faults(&self, title: &str, is_listed: impl Fn(&Finding) -> bool) -> Option<String> {
        let findings = self.findings.faults().filter(|finding| is_listed(finding));
        section(title, findings.map(|finding| self.lines(finding)).collect())
    }

    fn lines(&self, Finding { root, diagnostic: it, .. }: &Finding) -> Vec<String> {
        let first = format!("{}: {}", self.place(root, &it.file, it.line, it.column), it.message);
        let labels = it.labels.iter().map(|it| {
            format!("  see {}: {}", self.place(root, &it.file, it.line, it.column), it.message)
        });
        let hints = it.hints.iter().take(MAX_HINTS).map(|hint| format!("  hint: {hint}"));
        [first].into_iter().chain(labels).chain(hints).collect()
    }

    fn place(&self, root: &Path, file: &str, line: u32, column: u32) -> String {
        let path = root.join(file);
        format!("{}:{line}:{column}", path.strip_prefix(self.folder).unwrap_or(&path).display())
    }
}

/// A title and its items, each of one or more lines.
fn section(title: &str, items: Vec<Vec<String>>) -> Option<String> {
    items.first()?;
    let mut lines = vec![format!("pagegate {title}")];
    lines.extend(items.iter().take(MAX_LISTED).flatten().map(|line| one_line(line)));
    if items.len() > MAX_LISTED {
        lines.push(format!("and {} more", items.len() - MAX_LISTED));
    }
    Some(lines.join("\n"))
}

/// A file's name or text must not start a line of its own, or drive the user's terminal.
fn one_line(text: &str) -> String {
    harmless(text).chars().take(MAX_LINE_CHARACTERS).collect()
}

/// Sentences that are no findings, each on a line.
pub(crate) fn notes(sentences: impl IntoIterator<Item = String>) -> Option<String> {
    let lines = sentences.into_iter().take(MAX_LISTED);
    lines.map(|it| format!("pagegate: {}", harmless(&it))).reduce(|text, line| text + "\n" + &line)
}

pub(crate) fn joined(sections: impl IntoIterator<Item = String>) -> Option<String> {
    sections.into_iter().reduce(|text, section| text + "\n\n" + &section)
}
