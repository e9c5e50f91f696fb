use std::sync::Arc;

use crate::grammar::extension;
use crate::{Edit, Grammar, Load, Page, Text};

/// One file of a candidate, decoded and ready to check. Cloning shares it.
#[derive(Debug, Clone)]
pub struct SourceFile {
    name: Arc<str>,
    text: Text,
    pub(crate) role: Role,
}

#[derive(Debug, Clone)]
pub(crate) enum Role {
    Page(Arc<Page>),
    /// With the `Load::path`s by which the page loads it.
    Code(Arc<[String]>),
}

/// Whether `name` has the extension of a script.
pub fn is_code_file(name: &str) -> bool {
    Grammar::of_file(name).is_some()
}

/// Whether `name` has the extension of an HTML page.
pub fn is_page_file(name: &str) -> bool {
    matches!(extension(name).as_str(), "html" | "htm")
}

impl SourceFile {
    pub fn page(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        let text = Text::of_page(bytes);
        Self { name: name.into().into(), role: page_role(&text), text }
    }

    /// A script file, with those of the page's loads that name it. Without any, its grammar
    /// comes from its extension.
    pub fn code(name: impl Into<String>, bytes: Vec<u8>, loads: &[&Load]) -> Self {
        let text = Text::of_code(bytes, loads.first().and_then(|load| load.encoding));
        let paths = loads.iter().map(|load| load.path.clone()).collect();
        Self { name: name.into().into(), text, role: Role::Code(paths) }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The parsed page, unless this is a script file.
    pub fn as_page(&self) -> Option<&Page> {
        match &self.role {
            Role::Page(page) => Some(page),
            Role::Code(_) => None,
        }
    }

    /// The local scripts that this page loads.
    pub fn loads(&self) -> &[Load] {
        self.as_page().map_or(&[], Page::loads)
    }

    /// This file after `edits`; `None` where [`Text::patched`] gives none.
    pub fn patched(&self, edits: &[Edit]) -> Option<Self> {
        let bytes = self.text.patched(edits)?;
        Some(match &self.role {
            Role::Page(_) => Self::page(self.name(), bytes),
            Role::Code(_) => Self { text: self.text.with_bytes(bytes), ..self.clone() },
        })
    }
}

fn page_role(text: &Text) -> Role {
    Role::Page(Arc::new(Page::parse_as(text.as_str(), text.encoding())))
}
