//! A line that may open or close a block of code.
//!
//! Models are looser than CommonMark: they indent a fence by any amount, open one at the end of a
//! sentence, and close one on the page's last line.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(crate) struct Fence<'a> {
    /// Where the text before it ends.
    pub(crate) start: usize,
    /// Where the text after it starts.
    pub(crate) end: usize,
    signs: &'a str,
    /// What stands before it on its line, if that is only white space.
    pub(crate) indentation: Option<&'a str>,
    /// The language, and whatever follows it.
    pub(crate) info: &'a str,
}

impl<'a> Fence<'a> {
    /// The fence in `line`, which includes its line end.
    pub(crate) fn in_line(text: &'a str, line: Range<usize>) -> Option<Self> {
        let whole = &text[line.clone()];
        let is_tildes = whole.trim_start().starts_with("~~~");
        let (before, from) = whole.split_at(whole.find(if is_tildes { "~~~" } else { "```" })?);
        let after = from.trim_start_matches(if is_tildes { '~' } else { '`' });
        let signs = &from[..from.len() - after.len()];
        let indentation = Some(before).filter(|it| it.trim().is_empty());
        let start = line.start + if indentation.is_some() { 0 } else { before.len() };
        let fence = Self { start, end: line.end, signs, indentation, info: after.trim() };

        let word = after.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(after.len());
        let (language, rest) = after.split_at(word);
        if language.eq_ignore_ascii_case("html") && rest.trim_start_matches(' ').starts_with('<') {
            let page = rest.trim_start_matches(' ');
            return Some(Self { end: line.end - page.len(), info: language, ..fence });
        }
        let is_fence = match indentation {
            Some(_) => !after.contains("```"),
            None if fence.is_bare() => before.trim_end().ends_with(['>', ':', '}', ';']),
            None => rest.trim().is_empty(),
        };
        is_fence.then_some(fence)
    }

    pub(crate) fn is_bare(&self) -> bool {
        self.info.is_empty()
    }

    /// Whether it has the signs that it takes to end the block of `opener`.
    pub(crate) fn matches(&self, opener: &Self) -> bool {
        self.signs.starts_with(opener.signs)
    }

    /// In lower case. Of `js:app.js` and of `app.js` it is `js`.
    pub(crate) fn language(&self) -> String {
        let mut words = self.info.split([' ', '\t', ':', '{', '}', '[', '(', ',']);
        let first = words.find(|it| !it.is_empty()).unwrap_or_default();
        first.rsplit('.').next().unwrap_or_default().to_ascii_lowercase()
    }
}
