//! What reading a page's tags gives.

use std::ops::Range;

use encoding_rs::Encoding;

use crate::{Grammar, Script};

/// The code of one HTML page, and the scripts that it names.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pub(super) scripts: Vec<Script>,
    pub(super) loads: Vec<Load>,
    /// Where the first `<base>` with an address stands, and that address.
    pub(super) base: Option<(usize, String)>,
    pub(crate) bad_ending: Option<PageEnd>,
    /// Scripts with a `src` that were not closed, so that their ignored text holds another script.
    pub(crate) swallowing: Vec<Script>,
    /// Each `</script>` that closes nothing.
    pub(super) spare_end_tags: Vec<Range<usize>>,
    /// A `</script>` or a `</style>` may close nothing.
    pub has_spare_end_tag: bool,
    /// In document order.
    pub named_elements: Vec<NamedElement>,
    /// It has a doctype, or one of `<html>`, `<head>` and `<body>`, and so is no fragment.
    pub is_document: bool,
    /// No script before this place finds a `document.body`.
    pub body_start: Option<usize>,
    /// It has a frame, whose scripts may reach into it.
    pub has_frames: bool,
    /// The text of a data block, a `<textarea>` or the like has ids, which a script may bring in.
    pub has_ids_in_text: bool,
}

/// An `id` or a `name` in the markup.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedElement {
    /// The attribute's value, not decoded.
    pub name: Range<usize>,
    pub is_id: bool,
    /// The name of its tag.
    pub tag: Range<usize>,
    pub is_html: bool,
    /// It is not in a `<template>`.
    pub is_live: bool,
}

/// How a page ends, where it does not end well.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum PageEnd {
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

/// A tag that loads a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Load {
    /// The address as the page gives it.
    pub src: String,
    pub grammar: Grammar,
    pub tag: Range<usize>,
    /// With `defer` or `async`, a classic script runs after the others.
    pub is_deferred: bool,
    /// `None` for UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl Markup {
    /// The inline scripts and event handlers that a browser would compile, in document order.
    pub fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    /// The tags that load a script, in document order.
    pub fn loads(&self) -> &[Load] {
        &self.loads
    }

    /// The `<base>` that applies to an address at `offset`.
    pub fn base_at(&self, offset: usize) -> Option<&str> {
        self.base.as_ref().filter(|(start, _)| *start < offset).map(|(_, base)| base.as_str())
    }

    /// Whether it ends inside a tag, a comment or raw text, or was not read to its end.
    pub fn ends_badly(&self) -> bool {
        self.bad_ending.is_some()
    }

    /// The scripts that no end tag of their own closes.
    pub fn unended_scripts(&self) -> impl Iterator<Item = &Script> {
        let last = match &self.bad_ending {
            Some(PageEnd::InScript { script, .. }) => Some(script),
            _ => None,
        };
        self.swallowing.iter().chain(last)
    }

    /// The script that the page ends in, if an end tag would have run it.
    pub fn unclosed_script(&self) -> Option<&Script> {
        match &self.bad_ending {
            Some(PageEnd::InScript { script, is_code: true, .. }) => Some(script),
            _ => None,
        }
    }
}
