//! Finds the code in a page.
//!
//! html5gum cuts the text into tags (`tags`), html5ever (`tree`) or, on a plain page,
//! `shortcut` says what each tag becomes, and `collect` keeps the code that a browser would run.

mod charset;
mod collect;
mod entities;
mod handlers;
mod markup;
mod regions;
mod script_ends;
mod script_type;
mod shortcut;
mod structure;
mod tags;
mod tokens;
mod tree;

use encoding_rs::{Encoding, UTF_8};

pub(crate) use charset::declared_encoding;
use collect::collect;
pub(crate) use markup::PageEnd;
pub use markup::{Load, Markup, NamedElement};
pub use regions::{Region, regions};
use shortcut::Shortcut;
pub use tokens::{Token, TokenKind, attribute, tokens};
use tree::Tree;

impl Markup {
    pub fn parse(text: &str) -> Self {
        Self::parse_as(text, UTF_8)
    }

    /// `encoding` is the one that `text` was decoded from; loaded scripts inherit it.
    pub(crate) fn parse_as(text: &str, encoding: &'static Encoding) -> Self {
        if text.trim_start().is_empty() {
            return Self { bad_ending: Some(PageEnd::Empty), ..Self::default() };
        }
        let mut page = collect(text, encoding, Shortcut::default())
            .or_else(|_| collect(text, encoding, Tree::new()))
            .unwrap_or_else(|so_far| *so_far);
        script_type::drop_uncompiled_typescript(&mut page, text);
        page
    }
}
