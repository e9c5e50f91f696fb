//! Cuts the part of a line that a reader needs out of a file of any size.

use std::ops::Range;

use pagegate_syntax::scan::{line_end, line_starts};
use pagegate_syntax::{end_of_word, start_of_word};

use super::harmless;

/// A file's lines, which end as in a diagnostic's position: at LF, CRLF or CR.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
}

/// A part of one line.
pub struct Excerpt<'a> {
    /// That of its line.
    pub number: u32,
    line: &'a str,
    window: Range<usize>,
}

impl<'a> Lines<'a> {
    /// Divides `text`.
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: line_starts(text) }
    }

    /// The line, or about `reach` characters on each side of `column`.
    pub fn around(&self, (number, column): (u32, u32), reach: usize) -> Option<Excerpt<'a>> {
        let start = *self.starts.get((number as usize).checked_sub(1)?)? as usize;
        let line = &self.text[start..line_end(self.text, start)];
        let at = offset_of(line, column);
        let back = |from: usize, characters: usize| {
            line[..from].char_indices().rev().nth(characters - 1).map_or(0, |(start, _)| start)
        };
        let start = back(at, reach);
        let end = line[start..].char_indices().nth(2 * reach).map_or(line.len(), |it| start + it.0);
        Some(Excerpt {
            number,
            line,
            window: start_of_word(line, back(end, 2 * reach))..end_of_word(line, end),
        })
    }
}

impl Excerpt<'_> {
    /// The excerpt, safe to print, with `…` where the line was cut.
    pub fn text(&self) -> String {
        let tail = if self.window.end < self.line.len() { "…" } else { "" };
        self.text_up_to(self.window.end) + tail
    }

    /// Whether this position is in it.
    pub fn shows(&self, (line, column): (u32, u32)) -> bool {
        let shown = self.window.start..=self.window.end;
        line == self.number && shown.contains(&offset_of(self.line, column))
    }

    /// The part of [`text`](Self::text) that lies between two positions in the file.
    pub fn span(&self, start: (u32, u32), end: (u32, u32)) -> Range<usize> {
        let locate = |(line, column)| {
            let at =
                if line > self.number { self.line.len() } else { offset_of(self.line, column) };
            self.text_up_to(at.clamp(self.window.start, self.window.end)).len()
        };
        locate(start)..locate(end.max(start))
    }

    fn text_up_to(&self, end: usize) -> String {
        let head = if self.window.start > 0 { "…" } else { "" };
        format!("{head}{}", harmless(&self.line[self.window.start..end]))
    }
}

/// The byte offset of a column, which counts UTF-16 units from 1.
fn offset_of(line: &str, column: u32) -> usize {
    let wanted = (column as usize).saturating_sub(1);
    if line.is_ascii() {
        return wanted.min(line.len());
    }
    let mut units = 0;
    let mut characters = line.char_indices();
    let found = characters.find(|(_, character)| {
        units += character.len_utf16();
        units > wanted
    });
    found.map_or(line.len(), |(offset, _)| offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    const REACH: usize = 56;

    #[test]
    fn a_span_covers_the_same_characters_after_cutting_and_stand_ins() {
        let text = format!("a\r\nb\rc\n{}\x1bHERE{}", "😀".repeat(500), "é".repeat(500));
        let excerpt = Lines::new(&text).around((4, 1002), REACH).unwrap();
        let shown = excerpt.text();
        assert_eq!(&shown[excerpt.span((4, 1001), (4, 1006))], "␛HERE");
        assert_eq!(shown.chars().count(), 2 * REACH + 2);
        assert!(excerpt.shows((4, 1020)) && !excerpt.shows((4, 1)));
    }

    #[test]
    fn no_word_is_cut() {
        let line = "seventeen ".repeat(40);
        for column in 100..120 {
            let shown = Lines::new(&line).around((1, column), REACH).unwrap().text();
            assert!(
                shown.trim_matches('…').split_whitespace().all(|it| it == "seventeen"),
                "{shown}"
            );
        }
    }

    #[test]
    fn a_line_that_fits_is_whole_wherever_the_place_is() {
        let line = "x".repeat(2 * REACH);
        for column in [1, 80, 500] {
            assert_eq!(Lines::new(&line).around((1, column), REACH).unwrap().text(), line);
        }
    }
}
