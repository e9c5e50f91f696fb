use std::ops::Range;

/// A replacement of one range of a text.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    /// `text` after `edits`, which must be sorted and must not overlap.
    pub fn apply_all(text: &str, edits: &[Edit]) -> String {
        let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
        let mut result = String::with_capacity(text.len() + added);
        let mut copied = 0;
        for edit in edits {
            result.push_str(&text[copied..edit.range.start]);
            result.push_str(&edit.text);
            copied = edit.range.end;
        }
        result.push_str(&text[copied..]);
        result
    }
}
