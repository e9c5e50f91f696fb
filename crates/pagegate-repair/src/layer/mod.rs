//! A layer of escaping: a stretch of code that was escaped for a place that it is not in.
//!
//! Some of its marks are *loud*: they stand in code, and break it. The rest are *silent*: they
//! stand in literals, and only change what those say. A layer is undone whole or not at all, so
//! each silent mark that the layer may have reached must be told from the author's own.

mod loud;
mod silent;

use std::ops::Range;

use pagegate_contract::MAX_EDITED_CHARACTERS;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::line_end;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::reading::{Reading, characters, remove, replace};

/// What was done to the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Layer {
    #[strum(to_string = "escaped for HTML")]
    Html,
    #[strum(to_string = "escaped for a template literal")]
    Template,
    #[strum(to_string = "escaped for a JSON string")]
    Json,
    #[strum(to_string = "escaped for a string in single quotes")]
    SingleQuoted,
    #[strum(to_string = "escaped for a shell")]
    Shell,
    #[strum(to_string = "written with doubled backslashes")]
    Backslashes,
    #[strum(to_string = "short of backslashes that a tool has used up")]
    Expanded,
    #[strum(to_string = "written with a word processor's quotes")]
    SmartQuotes,
    #[strum(to_string = "escaped for a format string, with doubled braces")]
    FormatString,
}

/// One escaped character.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) range: Range<usize>,
    pub(crate) plain: &'static str,
    /// The layer that it points to, if it is loud.
    pub(crate) layer: Layer,
}

impl Mark {
    fn undone(&self, code: &str) -> Edit {
        let Range { start, end } = self.range;
        match &code[self.range.clone()] {
            text if text.ends_with(self.plain) => remove(start..end - self.plain.len()),
            text if text.starts_with(self.plain) => remove(start + self.plain.len()..end),
            _ if self.plain == "\n" && code[line_end(code, 0)..].starts_with("\r\n") => {
                replace(start..end, "\r\n")
            }
            _ => replace(start..end, self.plain),
        }
    }
}

/// The reading that undoes the layer of which `marks`, all those of the script, are the signs.
pub(crate) fn undo(broken: &BrokenScript<'_>, marks: &[Mark]) -> Option<Reading> {
    let sorted = loud::sort(broken, marks);
    let layer = sorted.loud.first().filter(|first| first.range.start <= broken.line.end)?.layer;
    let (taken, is_clear) = if sorted.is_complete {
        silent::Stretches::new(broken.code, &sorted).taken()
    } else {
        (Vec::new(), true)
    };
    let mut edits: Vec<Edit> =
        sorted.loud.iter().copied().chain(taken).map(|mark| mark.undone(broken.code)).collect();
    edits.sort_by_key(|edit| edit.range.start);
    let is_large = !sorted.is_complete || characters(&edits, broken.code) > MAX_EDITED_CHARACTERS;
    // As an operand, `\n` is a string that has lost its quotes.
    let is_operand = |mark: &&Mark| {
        mark.plain == "\n"
            && broken.code[..mark.range.start].trim_end_matches(' ').ends_with(['(', ',', '=', '+'])
            && broken.code[mark.range.end..].starts_with([')', ',', ';', '\\'])
    };
    let reading = Reading { layer: Some(layer), ..Reading::new(edits) };
    Some(
        reading
            .doubted_if(is_large, Objection::LargeLayer(layer))
            .doubted_if(sorted.loud.iter().any(is_operand), Objection::BackslashMayBeText)
            .doubted_if(!is_clear, Objection::Leftovers(layer)),
    )
}

/// Whether a regular expression has `\\d` or the like at `at`, which nobody writes on purpose.
pub(crate) fn is_doubled_class(code: &str, at: usize) -> bool {
    let rest = &code.as_bytes()[at..];
    !code[..at].ends_with('\\')
        && matches!(rest, [b'\\', b'\\', b'd' | b's' | b'w' | b'D' | b'S' | b'W', next, ..] if !next.is_ascii_alphabetic())
}
