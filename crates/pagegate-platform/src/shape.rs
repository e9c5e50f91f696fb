//! The members of a kind of object.

use std::sync::LazyLock;

use crate::Release;
use crate::table::{BROWSER, Entry, Table};

/// A namespace such as `Math` or `THREE`, an interface, a tag such as `<canvas>`, or what a
/// library's function returns, such as `sketch.createSlider()`.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub name: &'static str,
    /// `None` for the browser's.
    pub release: Option<Release>,
    entry: &'static Entry,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MemberKind {
    Function,
    /// A string, a number or a boolean.
    Primitive,
    Other,
}

impl Shape {
    pub fn of_browser(name: &str) -> Option<Self> {
        Self::in_table(&BROWSER, name, None)
    }

    /// As the newest version of a library has it.
    pub fn of_newest(package: &str, name: &str) -> Option<Self> {
        Release::of(package, "")?.shape(name)
    }

    pub(crate) fn in_table(
        table: &'static Table,
        name: &str,
        release: Option<Release>,
    ) -> Option<Self> {
        let entry = table.shape(name)?;
        let is_there = release.is_none_or(|release| release.surely(entry.presence).is_some());
        is_there.then_some(Self { name: entry.name, release, entry })
    }

    /// `None` if it surely lacks a member of this name, its own or inherited.
    pub fn member(&self, name: &str) -> Option<MemberKind> {
        static ANY_OBJECT: LazyLock<Option<&Entry>> = LazyLock::new(|| BROWSER.shape("{}"));
        let kind = self.chain().find_map(|shape| shape.kind_in(shape.entry.members.get(name)?));
        let of_any_object = || (*ANY_OBJECT)?.members.get(name).map(|_| "other");
        Some(match kind.or_else(of_any_object)? {
            "function" => MemberKind::Function,
            "primitive" => MemberKind::Primitive,
            _ => MemberKind::Other,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.chain().flat_map(|shape| {
            let members = shape.entry.members.iter();
            members.filter(move |(_, value)| shape.kind_in(value).is_some()).map(|(name, _)| *name)
        })
    }

    /// The first and the last of the library's versions that have a member of this name.
    pub fn versions_with(&self, name: &str) -> Option<(crate::Version, crate::Version)> {
        crate::library::span_of(self.entry.members.get(name)?)
    }

    /// Whether the document, or an element of any kind, has a member of this name.
    pub fn is_any_element_member(name: &str) -> bool {
        let is_node = |shape: &str| {
            shape.starts_with('<')
                || ["Element", "Node", "ocument", "EventTarget"]
                    .iter()
                    .any(|it| shape.ends_with(it))
        };
        let members = BROWSER.mentioning("member", &format!(" {name}\t"));
        members.iter().any(|(key, _)| key.split(' ').next().is_some_and(is_node))
    }

    fn kind_in(&self, value: &'static str) -> Option<&'static str> {
        self.release.map_or(Some(value), |release| release.perhaps(value))
    }

    fn chain(&self) -> impl Iterator<Item = Self> + use<> {
        let mut next = Some((*self, false));
        // The parent is looked up only if the shape itself does not answer.
        std::iter::from_fn(move || {
            let (mut shape, is_done) = next.take()?;
            if is_done {
                let entry = shape.release.is_none().then(|| BROWSER.parent_of(shape.entry))??;
                shape = Self { name: entry.name, release: None, entry };
            }
            next = Some((shape, true));
            Some(shape)
        })
    }
}
