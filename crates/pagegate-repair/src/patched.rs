//! A script with one reading applied, in which brackets pair up as the reading has it.

use pagegate_syntax::Edit;
use pagegate_syntax::scan::{self, Brackets, Kind, Layout, Token};

use crate::broken_script::{BrokenScript, precedes_block};
use crate::reading::{EditKind, Reading};

pub(crate) struct Patched {
    pub(crate) code: String,
    pub(crate) tokens: Vec<Token>,
    pub(crate) brackets: Brackets,
    pub(crate) layout: Layout,
    /// The token that the last edit wrote, or that stands before what it removed.
    pub(crate) edited: usize,
}

/// A script is consistently indented if at most one line in this many disagrees with its brackets.
const LINES_FOR_EACH_FLAW: usize = 100;

impl Patched {
    pub(crate) fn of(broken: &BrokenScript<'_>, reading: &Reading) -> Self {
        let code = Edit::apply_all(broken.code, &reading.edits);
        let tokens = scan::tokens(&code, broken.grammar.has_jsx());
        let (brackets, layout) = (Brackets::of(&tokens), Layout::of(&code, &tokens));
        let end = reading.after_edits(reading.end());
        let edited = tokens.partition_point(|token| token.start < end).saturating_sub(1);
        Self { code, tokens, brackets, layout, edited }
    }

    /// Whether the script is indented well enough for that to be evidence.
    pub(crate) fn is_consistent(&self) -> bool {
        let Layout { flaws, indented_blocks, lines } = &self.layout;
        // The body of a wrapper function is often left flat, so one flat block is no sign of disorder.
        let forgiven = usize::from(flaws.iter().any(|flaw| flaw.kind == scan::FlawKind::Flat));
        *indented_blocks > forgiven && (flaws.len() - forgiven) * LINES_FOR_EACH_FLAW <= *lines
    }

    /// For a reading that adds a closer. Within a run of like ones, it is as if it added the last.
    pub(crate) fn added_closer(&self) -> usize {
        let is_twin =
            |&at: &usize| !self.ends_line(at - 1) && self.text(at) == self.text(self.edited);
        (self.edited + 1..).take_while(is_twin).last().unwrap_or(self.edited)
    }

    /// The opener of the group that `reading` closes, if it adds a closer.
    pub(crate) fn closed_opener(&self, reading: &Reading) -> Option<usize> {
        self.brackets.partner(self.added_closer()).filter(|_| reading.kind == EditKind::AddCloser)
    }

    /// The token that holds `offset`, or else the next one.
    pub(crate) fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end <= offset)
    }

    pub(crate) fn opens_block(&self, token: usize) -> bool {
        self.text(token) == "{" && precedes_block(self.text(token.wrapping_sub(1)))
    }

    /// The text of a token; empty outside the list.
    pub(crate) fn text(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| token.text(&self.code))
    }

    pub(crate) fn indent(&self, token: usize) -> usize {
        scan::indent_at(&self.code, self.tokens[token].start)
    }

    /// Whether `token` is the last of its line.
    pub(crate) fn ends_line(&self, token: usize) -> bool {
        self.tokens.get(token + 1).is_none_or(|next| next.leads_line)
    }

    /// The first token of the line that holds `token`.
    pub(crate) fn line_leader(&self, token: usize) -> usize {
        (0..=token).rev().find(|&at| self.tokens[at].leads_line).unwrap_or(0)
    }

    /// Whether only closers stand before `token` on its line.
    pub(crate) fn follows_closers(&self, token: usize) -> bool {
        let is_closer = |at: &usize| matches!(self.tokens[*at].kind, Kind::Close(_));
        let run = (0..token).rev().take_while(|&at| !self.tokens[at + 1].leads_line);
        run.take_while(is_closer).last().is_some_and(|first| self.tokens[first].leads_line)
            || self.tokens[token].leads_line
    }

    /// The white space and comments before `token`, which is not the first.
    pub(crate) fn gap_before(&self, token: usize) -> &str {
        let end = self.tokens.get(token).map_or(self.code.len(), |token| token.start);
        &self.code[self.tokens[token - 1].end..end]
    }
}
