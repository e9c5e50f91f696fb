//! The elements that code can find by a name.

use std::cell::OnceCell;
use std::ops::Range;

use pagegate_syntax::{Markup, NamedElement};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clues::fixed_start;

pub(crate) struct Elements<'a> {
    text: &'a str,
    markup: &'a Markup,
    by_id: OnceCell<FxHashMap<&'a str, Presence<'a>>>,
    names: OnceCell<FxHashSet<&'a str>>,
    lowercase_ids: OnceCell<FxHashSet<String>>,
    /// An entity in an id may stand for any character.
    has_encoded_id: OnceCell<bool>,
}

/// What the markup says of an id.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Presence<'a> {
    Absent,
    /// One live element has it. `tag` is in the case that the page gives it, and empty in SVG.
    At {
        id: Range<usize>,
        tag: &'a str,
    },
    /// Several have it, or one in a template.
    Unclear,
}

impl<'a> Elements<'a> {
    pub(crate) fn of(text: &'a str, markup: &'a Markup) -> Self {
        Self {
            text,
            markup,
            by_id: OnceCell::new(),
            names: OnceCell::new(),
            lowercase_ids: OnceCell::new(),
            has_encoded_id: OnceCell::new(),
        }
    }

    pub(crate) fn with_id(&self, id: &str) -> Presence<'a> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id = FxHashMap::default();
            for element in self.markup.named_elements.iter().filter(|it| it.is_id) {
                let tag = if element.is_html {
                    self.text.get(element.tag.clone()).unwrap_or_default()
                } else {
                    ""
                };
                let presence = Presence::At { id: element.name.clone(), tag };
                let known =
                    by_id.entry(self.name_of(element)).and_modify(|it| *it = Presence::Unclear);
                known.or_insert(if element.is_live { presence } else { Presence::Unclear });
            }
            by_id
        });
        let may_be_encoded =
            || *self.has_encoded_id.get_or_init(|| self.ids().any(|id| id.contains('&')));
        by_id
            .get(id)
            .cloned()
            .unwrap_or_else(|| if may_be_encoded() { Presence::Unclear } else { Presence::Absent })
    }

    /// The page from the start tag of the one element with this id on.
    pub(crate) fn tag_with_id(&self, id: &str) -> Option<&'a str> {
        let Presence::At { id, .. } = self.with_id(id) else { return None };
        let elements = &self.markup.named_elements;
        let element =
            elements.get(elements.partition_point(|it| it.tag.start < id.start).checked_sub(1)?)?;
        self.text.get(element.tag.start.checked_sub(1)?..)
    }

    /// Whether a script may make this id from markup that the page holds as a pattern.
    pub(crate) fn may_be_filled_in(&self, id: &str) -> bool {
        let is_pattern = |other: &str| other.contains(['{', '%', '$', '[']) || other.contains("__");
        self.markup.has_ids_in_text
            || self.ids().any(|other| {
                is_pattern(other) && !other.contains(' ') && id.starts_with(fixed_start(other))
            })
            || self.text.contains("id=&")
    }

    /// Whether an `id` or a `name` makes this a property of the window, the document or a form.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let all = || self.markup.named_elements.iter().map(|it| self.name_of(it)).collect();
        self.names.get_or_init(all).contains(name)
    }

    pub(crate) fn has_id_in_any_case(&self, id: &str) -> bool {
        let all = || self.ids().map(str::to_ascii_lowercase).collect();
        self.lowercase_ids.get_or_init(all).contains(&id.to_ascii_lowercase())
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &'a str> {
        self.markup.named_elements.iter().filter(|it| it.is_id).map(|it| self.name_of(it))
    }

    fn name_of(&self, element: &NamedElement) -> &'a str {
        &self.text[element.name.clone()]
    }
}
