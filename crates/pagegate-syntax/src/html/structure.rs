//! The questions about a page's tree that decide what is code.

use super::tags::Tag;

/// What a start tag becomes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Element {
    Html,
    Svg,
    MathMl,
    /// The tag is out of place, and is dropped with its attributes.
    Dropped,
}

/// Follows a page's tokens in order, and knows which elements are open.
pub(super) trait Structure {
    fn start_tag(&mut self, tag: &Tag<'_>) -> Element;

    fn end_tag(&mut self, tag: &Tag<'_>);

    /// Takes a run of text, and says whether it is part of the open SVG script.
    fn text(&mut self, text: &str) -> bool;

    /// Whether an inert `<template>` is open.
    fn in_template(&self) -> bool;

    fn in_svg_script(&self) -> bool;

    fn in_foreign_content(&self) -> bool;

    /// From then on, its answers mean nothing.
    fn has_given_up(&self) -> bool;
}
