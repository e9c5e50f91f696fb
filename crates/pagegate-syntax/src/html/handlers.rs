//! The attributes that Chromium compiles as event handlers. Any other `on...` is plain text.

use super::tree::Element;

/// Whether the attribute `on` + `event` is a handler on the element `name`.
pub(super) fn is_handler(event: &str, name: &[u8], element: Element) -> bool {
    is_event_of_any_element(event)
        || match (element, name) {
            (Element::Html, b"body") => is_window_event(event) || event == "messageerror",
            (Element::Html, b"frameset") => is_window_event(event),
            (Element::Html, b"input") => event == "search",
            (Element::Svg, b"svg") => event == "unload",
            (Element::Svg, b"animate" | b"animatemotion" | b"animatetransform" | b"set") => {
                matches!(event, "begin" | "end" | "repeat")
            }
            _ => false,
        }
}

#[rustfmt::skip]
fn is_window_event(event: &str) -> bool {
    matches!(
        event,
        "afterprint" | "beforeprint" | "beforeunload" | "hashchange" | "languagechange" | "message"
            | "offline" | "online" | "pagehide" | "pageshow" | "popstate" | "storage" | "unload"
    )
}

#[rustfmt::skip]
fn is_event_of_any_element(event: &str) -> bool {
    matches!(
        event,
        "abort" | "animationcancel" | "animationend" | "animationiteration" | "animationstart"
            | "auxclick" | "beforecopy" | "beforecut" | "beforeinput" | "beforepaste"
            | "beforetoggle" | "blur" | "cancel" | "canplay" | "canplaythrough" | "change" | "click"
            | "close" | "command" | "contentvisibilityautostatechange" | "contextlost"
            | "contextmenu" | "contextrestored" | "copy" | "cuechange" | "cut" | "dblclick" | "drag"
            | "dragend" | "dragenter" | "dragleave" | "dragover" | "dragstart" | "drop"
            | "durationchange" | "emptied" | "ended" | "error" | "focus" | "focusin" | "focusout"
            | "formdata" | "gotpointercapture" | "input" | "invalid" | "keydown" | "keypress"
            | "keyup" | "load" | "loadeddata" | "loadedmetadata" | "loadstart"
            | "lostpointercapture" | "mousedown" | "mouseenter" | "mouseleave" | "mousemove"
            | "mouseout" | "mouseover" | "mouseup" | "mousewheel" | "paste" | "pause" | "play"
            | "playing" | "pointercancel" | "pointerdown" | "pointerenter" | "pointerleave"
            | "pointermove" | "pointerout" | "pointerover" | "pointerrawupdate" | "pointerup"
            | "progress" | "ratechange" | "reset" | "resize" | "scroll" | "scrollend"
            | "scrollsnapchange" | "scrollsnapchanging" | "securitypolicyviolation" | "seeked"
            | "seeking" | "select" | "selectionchange" | "selectstart" | "slotchange" | "stalled"
            | "submit" | "suspend" | "timeupdate" | "toggle" | "touchcancel" | "touchend"
            | "touchmove" | "touchstart" | "transitionend" | "volumechange" | "waiting"
            | "webkitanimationend" | "webkitanimationiteration" | "webkitanimationstart"
            | "webkitfullscreenchange" | "webkitfullscreenerror" | "wheel"
    )
}
