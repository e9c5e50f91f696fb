use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use crate::grammar::extension;
use crate::{Edit, FileScript, Grammar, Markup, Text};

/// One file of a candidate, decoded and ready to check. Cloning shares it.
#[derive(Debug, Clone)]
pub struct SourceFile {
    name: Arc<str>,
    text: Text,
    markup: Option<Arc<Markup>>,
}

/// Whether `name` has the extension of a script.
pub fn is_code_file(name: &str) -> bool {
    Grammar::of_file(name).is_some()
}

/// Whether `name` has the extension of an HTML page.
pub fn is_page_file(name: &str) -> bool {
    matches!(extension(name).as_str(), "html" | "htm")
}

/// Of a project's files, the page to deliver: `index.html`, else the only page at the root, else
/// the only one anywhere.
pub fn canonical_entry<'a, P: AsRef<Path> + ?Sized>(
    paths: impl Iterator<Item = &'a P>,
) -> Option<&'a P> {
    let pages: Vec<_> = paths.filter(|it| is_page_file(&it.as_ref().to_string_lossy())).collect();
    let only = |is_chosen: fn(&Path) -> bool| {
        let mut chosen = pages.iter().filter(|it| is_chosen(it.as_ref()));
        chosen.next().filter(|_| chosen.next().is_none()).copied()
    };
    only(|path| path == "index.html")
        .or_else(|| only(|path| path.components().count() == 1))
        .or_else(|| only(|_| true))
}

impl SourceFile {
    pub fn page(name: &str, bytes: Vec<u8>) -> Self {
        Self::page_of(name, Text::of_page(bytes))
    }

    /// A page that has been decoded.
    pub fn page_of(name: &str, text: Text) -> Self {
        let markup = Markup::parse_as(text.as_str(), text.encoding());
        Self { name: name.into(), text, markup: Some(Arc::new(markup)) }
    }

    /// A script file. `encoding` is the one that its tag or its page gives it.
    pub fn code(name: &str, bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Self {
        Self { name: name.into(), text: Text::of_code(bytes, encoding), markup: None }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same file, as another candidate calls it.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// What the tags say, unless this is a script file.
    pub fn markup(&self) -> Option<&Markup> {
        self.markup.as_deref()
    }

    /// A page's inline scripts and handlers. `index` is its place in the candidate.
    pub fn inline_scripts(&self, index: usize) -> impl Iterator<Item = FileScript<'_>> {
        let scripts = self.markup().map_or(&[][..], Markup::scripts).iter();
        scripts.map(move |script| FileScript { file: index, text: self.text.as_str(), script })
    }

    /// This file after `edits`; `None` where [`Text::patched`] gives none.
    pub fn patched(&self, edits: &[Edit]) -> Option<Self> {
        let text = self.text.patched(edits)?;
        Some(match self.markup {
            Some(_) => Self::page_of(self.name(), text),
            None => Self { name: self.name.clone(), text, markup: None },
        })
    }
}
