//! A page's `<script>` elements: what each runs, and when.

use std::cell::LazyCell;
use std::ops::Range;

use pagegate_model::{Link, PageModel, PageTag};
use pagegate_platform::{Remote, identify};
use pagegate_syntax::{Grammar, attribute};

pub(crate) struct Tag<'a> {
    pub(crate) model: &'a PageTag,
    text: &'a str,
    pub(crate) source: Source,
    pub(crate) timing: Timing,
}

pub(crate) enum Source {
    /// An index into the page's scripts.
    Local(usize),
    Remote(Remote),
    /// A local file that is not there, or that was not read.
    Unseen,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// When the parser gets to it.
    InOrder,
    /// Once the markup is parsed.
    Deferred,
    /// At any time from its place on.
    Async,
    /// When Babel, or another compiler in the page, has got to it.
    Compiled,
}

impl Source {
    /// Whether the globals that it defines can be told.
    pub(crate) fn is_known(&self) -> bool {
        match self {
            Self::Local(_) | Self::Remote(Remote::Script(_) | Remote::Missing(_)) => true,
            Self::Remote(remote) => remote.is_quiet_module(),
            Self::Unseen => false,
        }
    }
}

impl<'a> Tag<'a> {
    pub(crate) fn all_of(model: &'a PageModel, page: &'a str) -> Vec<Self> {
        let tags = model.tags.iter().filter(|tag| tag.grammar != Grammar::ImportMap);
        tags.map(|tag| Self::of(tag, &page[tag.range.clone()])).collect()
    }

    fn of(model: &'a PageTag, text: &'a str) -> Self {
        // Most tags have neither word, and need not be read again.
        let lowercase = LazyCell::new(|| text.to_ascii_lowercase());
        let has = |name| lowercase.contains(name) && attribute(text, name).is_some();
        let timing = match model.grammar {
            Grammar::Classic if model.address.is_none() => Timing::InOrder,
            Grammar::Classic | Grammar::Module if has("async") => Timing::Async,
            Grammar::Classic if !has("defer") => Timing::InOrder,
            Grammar::Classic | Grammar::Module => Timing::Deferred,
            _ => Timing::Compiled,
        };
        let source = match &model.link {
            Link::Script(index) => Source::Local(*index),
            Link::Remote(address) => Source::Remote(identify(address)),
            _ => Source::Unseen,
        };
        Self { model, text, source, timing }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.model.range.clone()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        attribute(self.text, name)
    }

    /// Whether its top-level names are its own.
    pub(crate) fn is_module(&self) -> bool {
        self.model.grammar == Grammar::Module
            || self.timing == Timing::Compiled
                && self.attribute("data-type").is_some_and(|it| it == "module")
    }
}
