//! Finds the code in a page.
//!
//! html5gum cuts the text into tags (`tags`), html5ever (`tree`) or, on a plain page,
//! `shortcut` says what each tag becomes, and `collect` keeps the code that a browser would run.

mod charset;
mod collect;
mod entities;
mod handlers;
mod load;
mod script_type;
mod shortcut;
mod structure;
mod tags;
mod tree;

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

pub(crate) use charset::declared_encoding;
use collect::collect;
pub use load::Load;
pub(crate) use load::Timing;
use shortcut::Shortcut;
use tree::Tree;

use crate::Script;

/// The code of one HTML page.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Page {
    scripts: Vec<Script>,
    loads: Vec<Load>,
    pub(crate) bad_ending: Option<Ending>,
}

/// How a page ends, where it does not end well.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Empty,
    InTag {
        start: usize,
    },
    InComment {
        start: usize,
    },
    /// In the text of a `<style>`, a `<textarea>` or the like.
    InText {
        start_tag: Range<usize>,
    },
    InScript {
        start_tag: Range<usize>,
        script: Script,
        /// Whether an end tag would have run it.
        is_code: bool,
    },
    /// The page was read only this far.
    TooComplex {
        at: usize,
    },
}

impl Page {
    pub fn parse(text: &str) -> Self {
        Self::parse_as(text, UTF_8)
    }

    /// `encoding` is the one that `text` was decoded from; loaded scripts inherit it.
    pub(crate) fn parse_as(text: &str, encoding: &'static Encoding) -> Self {
        if text.trim_start().is_empty() {
            return Self { bad_ending: Some(Ending::Empty), ..Self::default() };
        }
        collect(text, encoding, Shortcut::default())
            .or_else(|_| collect(text, encoding, Tree::new()))
            .unwrap_or_else(|so_far| *so_far)
    }

    /// The inline scripts and event handlers that a browser would compile, in document order.
    pub fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    /// The local scripts that the page loads, in document order.
    pub fn loads(&self) -> &[Load] {
        &self.loads
    }

    /// The script that the page ends in, if an end tag would have run it.
    pub fn unclosed_script(&self) -> Option<&Script> {
        match &self.bad_ending {
            Some(Ending::InScript { script, is_code: true, .. }) => Some(script),
            _ => None,
        }
    }
}
