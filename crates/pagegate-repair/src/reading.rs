//! One explanation of a fault.

use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::{Edit, scan, start_of_word};

use crate::finding::{Finding, Objection};
use crate::layer::Layer;

/// The edits that would undo a fault.
#[derive(Debug, Clone)]
pub(crate) struct Reading {
    /// Sorted, disjoint and never empty. They count in the script's code, unless the kind edits
    /// the file.
    pub(crate) edits: Vec<Edit>,
    /// The rule that would commit it; `None` for a rival.
    pub(crate) rule: Option<RepairRule>,
    pub(crate) kind: EditKind,
    /// The earliest place whose meaning the edits change, such as the opener of an inserted closer.
    pub(crate) anchor: usize,
    /// The place up to which it vouches for the code, if that is not the end of its edits.
    pub(crate) horizon: Option<usize>,
    /// The kind of bracket that it makes pair up differently.
    pub(crate) bracket: Option<scan::Bracket>,
    /// The layer of escaping that it undoes.
    pub(crate) layer: Option<Layer>,
    /// What its rule already holds against it.
    pub(crate) finding: Finding,
}

/// What a reading changes. This, and never the rule, decides how it is tried and what evidence
/// applies to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EditKind {
    /// Which text is the script, or how the page takes it.
    Markup,
    /// A whole statement.
    Statement,
    /// The quote that starts or ends a literal.
    Delimiter,
    /// A character of a literal's text, which ended the literal.
    Escape,
    /// A layer of escaping, over code and literals alike.
    Layer,
    /// Operators, names, values and opening brackets.
    Token,
    /// What parts the items of a list.
    Separator,
    AddCloser,
    RemoveCloser,
    ReplaceCloser,
    /// The script goes on after its last token; the edit holds the closers that it then lacks.
    CutShort,
    /// Whole lines. What they held is not known, so the edit only marks the place.
    Lines(LineDamage),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub(crate) enum LineDamage {
    #[strum(to_string = "a line that opens a bracket may be lost before this line")]
    LostOpening,
    #[strum(to_string = "code may be lost here, along with the bracket or comma that followed it")]
    LostEnd,
    #[strum(to_string = "this repeats the code just before it")]
    Repeated,
    #[strum(to_string = "this comment may hold code; `//` hides the rest of its line")]
    Swallowed,
    #[strum(to_string = "this comment may stand for code that was left out; write that code")]
    Elided,
}

impl EditKind {
    pub(crate) fn edits_file(self) -> bool {
        matches!(self, Self::Markup | Self::Statement)
    }

    /// Whether it leaves the shape of the code as the author wrote it.
    pub(crate) fn keeps_shape(self) -> bool {
        matches!(self, Self::Delimiter | Self::Escape | Self::Layer)
    }
}

/// The characters that `edits` of `text` insert, delete or replace.
pub(crate) fn characters(edits: &[Edit], text: &str) -> usize {
    let count = |text: &str| text.chars().count();
    edits.iter().map(|edit| count(&text[edit.range.clone()]).max(count(&edit.text))).sum()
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
            kind: EditKind::Token,
            horizon: None,
            bracket: None,
            layer: None,
            finding: Finding::None,
        }
    }

    pub(crate) fn of(edit: Edit) -> Self {
        Self::new(vec![edit])
    }

    pub(crate) fn of_kind(self, kind: EditKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn anchored_at(self, anchor: usize) -> Self {
        Self { anchor: anchor.min(self.anchor), ..self }
    }

    pub(crate) fn valid_up_to(self, horizon: usize) -> Self {
        Self { horizon: Some(horizon), ..self }
    }

    pub(crate) fn doubted_if(self, condition: bool, objection: Objection) -> Self {
        Self { finding: self.finding.or_worse(Finding::doubts_if(condition, objection)), ..self }
    }

    pub(crate) fn ruled_out_if(self, condition: bool, objection: Objection) -> Self {
        Self { finding: self.finding.or_worse(Finding::rules_out_if(condition, objection)), ..self }
    }

    pub(crate) fn pairing(self, bracket: scan::Bracket) -> Self {
        Self { bracket: Some(bracket), ..self }
    }

    /// Whether it changes how the code nests.
    pub(crate) fn regroups(&self) -> bool {
        self.bracket.is_some() || self.kind == EditKind::CutShort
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
        match (self.kind, self.layer) {
            (EditKind::CutShort, _) => {
                return "the script was cut short here; write the rest of it".to_owned();
            }
            (EditKind::Lines(damage), _) => return damage.to_string(),
            (_, Some(layer)) => {
                return format!(
                    "the code here is {layer}; undo that in all of it, strings and regular \
                     expressions included"
                );
            }
            _ => {}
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
    let near = &code[code.floor_char_boundary(offset.saturating_sub(4 * CHARACTERS))..offset];
    let line = &near[scan::line_start(near, near.len())..];
    let start = line.char_indices().rev().nth(CHARACTERS - 1).map_or(0, |(at, _)| at);
    line[start_of_word(line, start)..].trim()
}
