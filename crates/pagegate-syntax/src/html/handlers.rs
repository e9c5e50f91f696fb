//! The attributes that Chromium compiles as event handlers.

use super::tree::Element;

/// Whether the attribute `on` + `event` is a handler on this element.
pub(super) fn is_handler(event: &str, _name: &[u8], _element: Element) -> bool {
    matches!(event, "click" | "load" | "change" | "input" | "submit" | "keydown")
}
