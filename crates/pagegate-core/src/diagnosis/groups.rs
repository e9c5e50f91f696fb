//! Tells a fault that recurs once, with all its places.

use pagegate_syntax::SourceFile;

use super::Case;

/// Fewer are told one by one.
const FEWEST_IN_GROUP: usize = 4;
const MOST_LINES_NAMED: usize = 20;

/// `cases` are in order, and stay so.
pub(super) fn merge_recurring(cases: Vec<Case>, files: &[SourceFile]) -> Vec<Case> {
    let mut groups: Vec<Vec<Case>> = Vec::new();
    for case in cases {
        match groups.iter_mut().find(|group| kind_of(&group[0]) == kind_of(&case)) {
            Some(group) => group.push(case),
            None => groups.push(vec![case]),
        }
    }
    let merged = groups.into_iter().flat_map(|group| {
        if group.len() < FEWEST_IN_GROUP { group } else { vec![merge(group, files)] }
    });
    let mut cases: Vec<_> = merged.collect();
    cases.sort_by_key(|it| (files[it.fault.file].name(), it.fault.span.start));
    cases
}

/// The same edit mends them or, without one, the same words describe them.
fn kind_of(case: &Case) -> impl PartialEq {
    let edit = case.fix.as_deref().and_then(|fix| fix.split(" after `").next());
    (case.fault.file, case.fault.code, edit.unwrap_or(&case.fault.message))
}

fn merge(mut group: Vec<Case>, files: &[SourceFile]) -> Case {
    let mut first = group.remove(0);
    let mut lines: Vec<_> = group
        .iter()
        .map(|it| files[it.fault.file].text().position(it.fault.span.start).0)
        .collect();
    lines.dedup();
    let named: Vec<_> = lines.iter().take(MOST_LINES_NAMED).map(u32::to_string).collect();
    let (noun, rest) = (
        if lines.len() == 1 { "line" } else { "lines" },
        if lines.len() > named.len() { ", …" } else { "" },
    );
    first.fault.message +=
        &format!(" (and {} more, at {noun} {}{rest})", group.len(), named.join(", "));
    for Case { fault, has_patch, fix } in group {
        first.has_patch &= has_patch;
        let message = fix.map_or("the same here".to_owned(), |fix| format!("the same here: {fix}"));
        first.fault = first.fault.label(fault.span, message);
    }
    first
}
