//! The attributes that Chromium compiles as event handlers. Any other `on...` is plain text.

use super::structure::Element;

/// The event, if the attribute `on` + `name` is a handler on the element `tag_name`.
pub(super) fn event_named(name: &[u8], tag_name: &[u8], element: Element) -> Option<&'static str> {
    let own_events: &[&str] = match (element, tag_name) {
        (Element::Html, b"body" | b"frameset") => WINDOW_EVENTS,
        (Element::Html, b"input") => &["search"],
        (Element::Svg, b"svg") => &["unload"],
        (Element::Svg, b"animate" | b"animatemotion" | b"animatetransform" | b"set") => {
            &["begin", "end", "repeat"]
        }
        _ => &[],
    };
    let mut events = EVENTS_OF_ANY_ELEMENT.iter().chain(own_events).copied();
    events.find(|event| event.as_bytes().eq_ignore_ascii_case(name))
}

#[rustfmt::skip]
const WINDOW_EVENTS: &[&str] = &[
    "afterprint", "beforeprint", "beforeunload", "hashchange", "languagechange", "message",
    "messageerror", "offline", "online", "pagehide", "pageshow", "popstate", "storage", "unload",
];

/// The commonest come first.
#[rustfmt::skip]
const EVENTS_OF_ANY_ELEMENT: &[&str] = &[
    "click", "change", "input", "abort", "animationcancel", "animationend", "animationiteration",
    "animationstart", "auxclick", "beforecopy", "beforecut", "beforeinput", "beforepaste",
    "beforetoggle", "blur", "cancel", "canplay", "canplaythrough", "close", "command",
    "contentvisibilityautostatechange", "contextlost", "contextmenu", "contextrestored", "copy",
    "cuechange", "cut", "dblclick", "drag", "dragend", "dragenter", "dragleave", "dragover",
    "dragstart", "drop", "durationchange", "emptied", "ended", "error", "focus", "focusin",
    "focusout", "formdata", "gotpointercapture", "invalid", "keydown", "keypress", "keyup", "load",
    "loadeddata", "loadedmetadata", "loadstart", "lostpointercapture", "mousedown", "mouseenter",
    "mouseleave", "mousemove", "mouseout", "mouseover", "mouseup", "mousewheel", "paste", "pause",
    "play", "playing", "pointercancel", "pointerdown", "pointerenter", "pointerleave",
    "pointermove", "pointerout", "pointerover", "pointerrawupdate", "pointerup", "progress",
    "ratechange", "reset", "resize", "scroll", "scrollend", "scrollsnapchange",
    "scrollsnapchanging", "securitypolicyviolation", "seeked", "seeking", "select",
    "selectionchange", "selectstart", "slotchange", "stalled", "submit", "suspend", "timeupdate",
    "toggle", "touchcancel", "touchend", "touchmove", "touchstart", "transitionend", "volumechange",
    "waiting", "webkitanimationend", "webkitanimationiteration", "webkitanimationstart",
    "webkitfullscreenchange", "webkitfullscreenerror", "wheel",
];
