//! Whether a file is a page, and all of one.

mod cut_off;
mod lost_start;
mod lost_start_tag;
mod no_page;
mod patch_markers;
mod surrounding_text;

use std::cell::OnceCell;
use std::ops::Range;

use pagegate_syntax::scan::line_end;
use pagegate_syntax::{Fault, Markup, SourceFile, Token, TokenKind, tokens};

use crate::Context;

struct Document<'a> {
    /// Its index among the model's files.
    file: usize,
    name: &'a str,
    text: &'a str,
    markup: &'a Markup,
    context: Context<'a>,
    /// Most pages show by their two ends that they are whole, and are not read again.
    tokens: OnceCell<Vec<Token>>,
}

/// Unless the page `compiles`, a spare end tag may follow from a fault in its code.
pub(crate) fn faults(
    file: usize,
    page: &SourceFile,
    compiles: bool,
    context: Context<'_>,
) -> Vec<Fault> {
    let (text, markup) = (page.text().as_str(), page.markup());
    let Some(markup) = markup.filter(|_| !text.trim().is_empty()) else { return Vec::new() };
    let document =
        Document { file, name: page.name(), text, markup, context, tokens: OnceCell::new() };
    if let Some(fault) = no_page::check(&document) {
        return vec![fault];
    }
    let start = lost_start::check(&document).or_else(|| surrounding_text::before(&document));
    let start = start.or_else(|| compiles.then(|| lost_start_tag::check(&document))?);
    let end = surrounding_text::after(&document).or_else(|| cut_off::check(&document));
    [start, patch_markers::check(&document), end].into_iter().flatten().collect()
}

impl Document<'_> {
    fn tokens(&self) -> &[Token] {
        self.tokens.get_or_init(|| tokens(self.text))
    }

    fn is_doctype(&self, token: &Token) -> bool {
        self.text[token.range.clone()]
            .get(..9)
            .is_some_and(|it| it.eq_ignore_ascii_case("<!doctype"))
    }

    fn starts_well(&self) -> bool {
        let start = self.text.trim_start();
        ["<!doctype", "<html"]
            .iter()
            .any(|it| start.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))
    }

    fn ends_well(&self) -> bool {
        let end = self.text.trim_end().as_bytes().last_chunk::<7>();
        end.is_some_and(|it| it.eq_ignore_ascii_case(b"</html>"))
    }

    /// Whether it may be a piece that something else puts into a page.
    fn may_be_a_part(&self) -> bool {
        (self.context.setting)().is_among_templates
    }

    /// The first line of `range` that is not blank, without the space around it.
    fn first_line_in(&self, range: Range<usize>) -> Range<usize> {
        let text = self.text[range.clone()].trim_start();
        let start = range.end - text.len();
        start..start + text[..line_end(text, 0)].trim_end().len()
    }

    /// The text after the token at `index`, up to the next one.
    fn gap_after(&self, index: usize) -> Range<usize> {
        let next = self.tokens().get(index + 1);
        self.tokens()[index].range.end..next.map_or(self.text.len(), |it| it.range.start)
    }
}

fn is_start(token: &Token, name: &str) -> bool {
    matches!(token.kind, TokenKind::Start { .. }) && token.name == name
}

fn is_end(token: &Token, name: &str) -> bool {
    token.kind == TokenKind::End && token.name == name
}

/// Whether a browser does not show what follows the token as text.
fn hides_text(token: &Token) -> bool {
    ["script", "style", "title", "noscript", "iframe", "noframes", "noembed"]
        .iter()
        .any(|name| is_start(token, name))
}
