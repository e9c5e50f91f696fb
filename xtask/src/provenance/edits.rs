//! The lines that differ between a broken page and its reference.

use anyhow::{Result, ensure};

use super::record::Edit;

/// One line that differs, split into what both versions start and end with and what lies between.
#[derive(Debug)]
pub(super) struct Change<'a> {
    pub(super) line: usize,
    head: &'a str,
    before: &'a str,
    after: &'a str,
    tail: &'a str,
}

/// The characters kept on each side of a change, so that a reader can find it.
const CONTEXT: usize = 12;

/// Compares line by line. A reference keeps each line where it was.
pub(super) fn changes<'a>(broken: &'a str, reference: &'a str) -> Result<Vec<Change<'a>>> {
    let counts = [broken, reference].map(|text| text.split('\n').count());
    let [broken_count, reference_count] = counts;
    ensure!(
        broken_count == reference_count,
        "the broken page has {broken_count} lines and its reference {reference_count}"
    );
    let pairs = broken.split('\n').zip(reference.split('\n')).zip(1..);
    let differing = pairs.filter(|((before, after), _)| before != after);
    Ok(differing.map(|((before, after), line)| Change::new(line, before, after)).collect())
}

impl<'a> Change<'a> {
    fn new(line: usize, before: &'a str, after: &'a str) -> Self {
        let head = shared_length(before.chars(), after.chars());
        let tail = shared_length(before[head..].chars().rev(), after[head..].chars().rev());
        Self {
            line,
            head: &before[..head],
            before: &before[head..before.len() - tail],
            after: &after[head..after.len() - tail],
            tail: &before[before.len() - tail..],
        }
    }

    /// The line, and the UTF-16 offsets at which the change starts and at which each version ends.
    pub(super) fn place(&self) -> [usize; 4] {
        let [head, before, after] =
            [self.head, self.before, self.after].map(|text| text.encode_utf16().count());
        [self.line, head, head + before, head + after]
    }

    pub(super) fn to_edit(&self) -> Edit {
        let start = self.head.char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at);
        let head = &self.head[start..];
        let tail: String = self.tail.trim_end().chars().take(CONTEXT).collect();
        let [before, after] = [self.before, self.after].map(|text| format!("{head}{text}{tail}"));
        Edit { line: self.line, before, after, rule: None }
    }

    /// Whether `edit` accounts for all that differs on this line.
    pub(super) fn is_explained_by(&self, edit: &Edit) -> bool {
        let [broken, reference] =
            [self.before, self.after].map(|text| [self.head, text, self.tail].concat());
        // The edit has to cover the first difference, which leaves few places to try.
        (self.head.len().saturating_sub(edit.before.len())..=self.head.len()).any(|at| {
            let rest = broken.get(at..).and_then(|rest| rest.strip_prefix(&edit.before));
            rest.is_some() && rest == reference[at..].strip_prefix(&edit.after)
        })
    }
}

fn shared_length(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).map(|(left, _)| left.len_utf8()).sum()
}
