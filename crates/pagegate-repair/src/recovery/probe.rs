//! Tries edits on a whole script. The judge's trials look only at a window of it.

use std::cell::Cell;
use std::ops::Range;

use pagegate_syntax::scan::line_end;
use pagegate_syntax::{Code, Edit, Fault, Grammar, ParseErrorKind, check_code};

/// A longer line holds several statements.
const LONGEST_LINE: usize = 200;

/// Offsets are in the script's code.
pub(super) struct Probe<'a> {
    pub(super) code: &'a str,
    pub(super) grammar: Grammar,
    pub(super) error: usize,
    mapping: Code<'a>,
    /// Where the code stands in its file, if it stands there as it is.
    place: Option<Range<usize>>,
    pub(super) work: Cell<usize>,
}

impl<'a> Probe<'a> {
    /// `None` unless the fault lies in a script's own code.
    pub(super) fn of(file_text: &'a str, fault: &'a Fault) -> Option<Self> {
        let script = fault
            .script
            .as_ref()
            .filter(|it| it.grammar != Grammar::ImportMap && !fault.code.is_html())?;
        let mapping = script.code(file_text);
        let place = Some(script.range.clone()).filter(|it| it.len() == mapping.as_str().len());
        let (code, error) = (mapping.as_str(), fault.error?.offset);
        Some(Self { code, grammar: script.grammar, error, mapping, place, work: Cell::new(0) })
    }

    /// Where the next error is once `edits` are made; `usize::MAX` if there is none after them.
    pub(super) fn reach(&self, edits: &[Edit]) -> usize {
        let edited = Edit::apply_all(self.code, edits);
        self.work.set(self.work.get() + edited.len());
        match check_code(&edited, self.grammar) {
            Ok(()) => usize::MAX,
            Err(next) if next.kind == ParseErrorKind::Limit => 0,
            // An error of meaning shows only once all of the script parses.
            Err(next)
                if next.kind != ParseErrorKind::Syntax
                    && next.offset < self.error.min(edits[0].range.start) =>
            {
                usize::MAX
            }
            Err(next) => (next.offset + self.code.len()).saturating_sub(edited.len()),
        }
    }

    /// Whether the parser then gets past the lines of the error and of the edits.
    pub(super) fn clears_line(&self, edits: &[Edit]) -> bool {
        let place = self.end_of(edits);
        self.reach(edits) > line_end(self.code, place).min(place + LONGEST_LINE)
    }

    /// Whether it gets past them at all.
    pub(super) fn clears_place(&self, edits: &[Edit]) -> bool {
        self.reach(edits) > self.end_of(edits)
    }

    fn end_of(&self, edits: &[Edit]) -> usize {
        edits.last().map_or(0, |it| it.range.end).max(self.error)
    }

    pub(super) fn to_file(&self, edits: Vec<Edit>) -> Vec<Edit> {
        edits
            .into_iter()
            .map(|Edit { range, text }| Edit { range: self.mapping.range_to_file(range), text })
            .collect()
    }

    /// `None` for edits of the markup, or of code whose entities are decoded.
    pub(super) fn in_code(&self, edits: &[Edit]) -> Option<Vec<Edit>> {
        let place = self.place.as_ref()?;
        let moved = |Edit { range, text }: &Edit| {
            let range = range.start.checked_sub(place.start)?..range.end - place.start;
            (range.end <= place.len()).then(|| Edit { range, text: text.clone() })
        };
        edits.iter().map(moved).collect()
    }
}
