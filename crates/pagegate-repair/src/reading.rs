use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::{Edit, scan};

use crate::finding::Finding;

/// One explanation of a fault: the edits that would undo it, in the script's code.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    /// Sorted, disjoint and never empty.
    pub(crate) edits: Vec<Edit>,
    /// The rule that would commit it; `None` for a rival.
    pub(crate) rule: Option<RepairRule>,
    /// The earliest place whose meaning the edits change, such as the opener of an inserted closer.
    pub(crate) anchor: usize,
    pub(crate) kind: ReadingKind,
    /// What its rule already holds against it. It still stands against other readings.
    pub(crate) finding: Finding,
}

/// What a reading changes, which decides the evidence that applies to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadingKind {
    /// Where strings and templates start and end, or single tokens.
    Token,
    /// How brackets pair up.
    Bracket(scan::Bracket),
    /// The script goes on after its last token; the edit holds the closers that it then lacks.
    CutShort,
}

pub(crate) fn insert(at: usize, text: &str) -> Edit {
    replace(at..at, text)
}

pub(crate) fn remove(range: Range<usize>) -> Edit {
    replace(range, "")
}

pub(crate) fn replace(range: Range<usize>, text: &str) -> Edit {
    Edit { range, text: text.to_owned() }
}

impl Reading {
    pub(crate) fn new(edits: Vec<Edit>) -> Self {
        Self {
            anchor: edits[0].range.start,
            edits,
            rule: None,
            kind: ReadingKind::Token,
            finding: Finding::None,
        }
    }

    pub(crate) fn of(edit: Edit) -> Self {
        Self::new(vec![edit])
    }

    pub(crate) fn anchored_at(self, anchor: usize) -> Self {
        Self { anchor: anchor.min(self.anchor), ..self }
    }

    pub(crate) fn doubted_if(self, condition: bool, reason: &'static str) -> Self {
        Self { finding: self.finding.or_worse(Finding::doubts_if(condition, reason)), ..self }
    }

    pub(crate) fn pairing(self, bracket: scan::Bracket) -> Self {
        Self { kind: ReadingKind::Bracket(bracket), ..self }
    }

    /// Whether a rule owns it that only changes where a string or a template starts and ends.
    pub(crate) fn mends_literal(&self) -> bool {
        let changes_operator = matches!(
            self.rule,
            Some(RepairRule::NormalizeUnicodeLookalike | RepairRule::DecodeHtmlEntityOperator)
        );
        self.kind == ReadingKind::Token && self.rule.is_some() && !changes_operator
    }

    pub(crate) fn offset(&self) -> usize {
        self.edits[0].range.start
    }

    pub(crate) fn end(&self) -> usize {
        self.edits[self.edits.len() - 1].range.end
    }

    /// Where `offset` lies once the edits are made. Text inserted there counts as before it.
    pub(crate) fn after_edits(&self, offset: usize) -> usize {
        let earlier = self.edits.iter().take_while(|edit| edit.range.end <= offset);
        earlier.fold(offset, |moved, edit| moved + edit.text.len() - edit.range.len())
    }

    /// The inverse of [`Self::after_edits`], for offsets past the last edit.
    pub(crate) fn before_edits(&self, offset: usize) -> usize {
        (offset + self.end()).saturating_sub(self.after_edits(self.end()))
    }

    pub(crate) fn describe(&self, code: &str) -> String {
        if self.kind == ReadingKind::CutShort {
            return "the script was cut short here; write the rest of it".to_owned();
        }
        let first = &self.edits[0];
        let old = &code[first.range.clone()];
        let action = match (old.trim(), first.text.trim()) {
            ("", new) if old.is_empty() => format!("insert {}", quoted(new)),
            ("", new) => format!("replace the line break with {}", quoted(new)),
            (old, "") => format!("remove {}", quoted(old)),
            (old, new) => format!("replace {} with {}", quoted(old), quoted(new)),
        };
        let place = match text_before(code, first.range.start) {
            "" => String::new(),
            before => format!(" after {}", quoted(before)),
        };
        match self.edits.len() {
            1 => format!("{action}{place}"),
            2 => format!("{action}{place}, and likewise at 1 later place"),
            count => format!("{action}{place}, and likewise at {} later places", count - 1),
        }
    }
}

fn quoted(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

/// The last few characters of the line before `offset`.
fn text_before(code: &str, offset: usize) -> &str {
    const CHARACTERS: usize = 24;
    let line = &code[scan::line_start(code, offset)..offset];
    line[line.char_indices().rev().nth(CHARACTERS - 1).map_or(0, |(at, _)| at)..].trim()
}
