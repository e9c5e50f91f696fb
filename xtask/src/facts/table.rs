//! Collects facts and writes them as a table: lines of `KEY<TAB>VALUE`, sorted bytewise by key.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::version::Version;

/// The kind that claims no more than that a thing exists.
pub(super) const OTHER: &str = "other";
pub(super) const YES: &str = "yes";

/// What a probe in Chromium reports. A key is given by its parts.
#[derive(Debug, Deserialize)]
pub(super) struct Findings {
    seen: Vec<(Vec<String>, String)>,
    presumed: Vec<Vec<String>>,
}

/// What holds for the browser, or for one version of a library.
#[derive(Debug, Default)]
pub(super) struct Facts {
    seen: BTreeMap<String, String>,
    presumed: BTreeSet<String>,
}

impl Facts {
    /// A thing that is seen with two kinds has the kind `other`.
    pub(super) fn see(&mut self, key: &[impl AsRef<str>], kind: &str) {
        let Some(key) = join(key) else { return };
        let known = self.seen.entry(key).or_insert_with(|| kind.to_owned());
        if known != kind {
            OTHER.clone_into(known);
        }
    }

    /// Notes that a thing may exist. Its kind is `other`, unless it is seen as well.
    pub(super) fn presume(&mut self, key: &[impl AsRef<str>]) {
        self.presumed.extend(join(key));
    }

    pub(super) fn add(&mut self, findings: Findings) {
        findings.seen.iter().for_each(|(key, kind)| self.see(key, kind));
        findings.presumed.iter().for_each(|key| self.presume(key));
    }

    pub(super) fn kind(&self, key: &[&str]) -> Option<&str> {
        self.kind_of(&join(key)?)
    }

    fn kind_of(&self, key: &str) -> Option<&str> {
        self.seen.get(key).map(String::as_str).or(self.presumed.contains(key).then_some(OTHER))
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        self.seen.keys().chain(&self.presumed).map(String::as_str)
    }
}

/// `None` if a part could not be told from its neighbours.
fn join(parts: &[impl AsRef<str>]) -> Option<String> {
    let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
    let is_word = |part: &&str| !part.is_empty() && !part.contains(char::is_whitespace);
    parts.iter().all(is_word).then(|| parts.join(" "))
}

/// A table whose values are kinds.
pub(super) fn of_browser(source: &str, facts: &Facts) -> String {
    let lines = facts.keys().filter_map(|key| Some((key, facts.kind_of(key)?.to_owned())));
    render(source, lines.collect())
}

/// A table whose values are runs of versions. `releases` is ascending.
pub(super) fn of_library(source: &str, releases: &[(Version, Facts)]) -> String {
    let keys: BTreeSet<_> = releases.iter().flat_map(|(_, facts)| facts.keys()).collect();
    let mut lines: BTreeMap<_, _> = keys.into_iter().map(|it| (it, runs(it, releases))).collect();
    let versions: Vec<_> = releases.iter().map(|(version, _)| version.to_string()).collect();
    lines.insert("versions", versions.join(" "));
    render(source, lines)
}

/// `KIND:FIRST-LAST` for each stretch of releases that agree on `key`.
fn runs(key: &str, releases: &[(Version, Facts)]) -> String {
    let kinds: Vec<_> = releases.iter().map(|(it, facts)| (it, facts.kind_of(key))).collect();
    let runs = kinds.chunk_by(|a, b| a.1 == b.1).filter_map(|run| {
        let ((first, kind), (last, _)) = (run.first()?, run.last()?);
        Some(format!("{}:{first}-{last}", (*kind)?))
    });
    runs.collect::<Vec<_>>().join(" ")
}

fn render(source: &str, mut lines: BTreeMap<&str, String>) -> String {
    lines.insert("# generated", format!("by `cargo xtask facts` from {source}; do not edit"));
    lines.iter().map(|(key, value)| format!("{key}\t{value}\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubt_makes_the_kind_other() {
        let mut facts = Facts::default();
        facts.see(&["both"], "function");
        facts.see(&["both"], "primitive");
        facts.presume(&["presumed"]);
        facts.presume(&["seen"]);
        facts.see(&["seen"], "function");
        let kinds = ["both", "presumed", "seen", "absent"].map(|key| facts.kind(&[key]));
        assert_eq!(kinds, [Some(OTHER), Some(OTHER), Some("function"), None]);
    }

    #[test]
    fn lines_sort_bytewise_and_names_with_white_space_are_left_out() {
        let mut facts = Facts::default();
        for name in ["a", "_", "two words", "", "B"] {
            facts.see(&["member", name], YES);
        }
        assert_eq!(
            of_browser("X", &facts),
            "# generated\tby `cargo xtask facts` from X; do not edit\n\
             member B\tyes\nmember _\tyes\nmember a\tyes\n"
        );
    }

    #[test]
    fn a_run_ends_at_a_gap_or_at_another_kind() {
        let kinds = [Some("script"), Some("script"), None, Some("script"), Some(OTHER), None];
        let releases = (8..).zip(kinds).map(|(minor, kind)| {
            let mut facts = Facts::default();
            kind.inspect(|kind| facts.see(&["file", "a.js"], kind));
            (Version(0, minor, 0), facts)
        });
        let table = of_library("X", &releases.collect::<Vec<_>>());
        assert_eq!(
            table.lines().skip(1).collect::<Vec<_>>(),
            [
                "file a.js\tscript:0.8.0-0.9.0 script:0.11.0-0.11.0 other:0.12.0-0.12.0",
                "versions\t0.8.0 0.9.0 0.10.0 0.11.0 0.12.0 0.13.0"
            ]
        );
    }
}
