//! Listeners, animation frames, and what may set them off or call them off.

use pagegate_ir::Role;

use super::calls::Call;
use super::heap::WINDOW;
use super::schedule::Phase;
use super::{Value, Walk};

/// The starts of the names of events that only the user, or code that imitates one, brings about.
#[rustfmt::skip]
const INPUT_EVENTS: [&str; 16] = [
    "click", "dblclick", "contextmenu", "key", "mouse", "pointer", "touch", "wheel", "drag", "drop", "submit", "paste",
    "copy", "cut", "input", "change",
];

/// The methods by which p5's elements take a listener for input.
const P5_LISTENERS: [&str; 7] = [
    "input",
    "changed",
    "mousePressed",
    "mouseReleased",
    "mouseClicked",
    "mouseMoved",
    "mouseWheel",
];

#[derive(Default)]
pub(super) struct Events<'a> {
    /// For `DOMContentLoaded`, each with its `this`.
    pub(super) when_parsed: Vec<(Value<'a>, Value<'a>)>,
    pub(super) when_loaded: Vec<Value<'a>>,
    /// `window.onload`, with its place among the listeners.
    pub(super) on_load: Option<(usize, Value<'a>)>,
    pub(super) next_frame: Vec<Value<'a>>,
    /// Listeners for input. They do not run while the page loads, unless code fires events.
    dormant: Vec<Value<'a>>,
    /// Timers, and listeners for the window's events. They cannot run before the current task ends.
    pub(super) after_task: Vec<Value<'a>>,
    pub(super) may_fire: bool,
    pub(super) may_change_controls: bool,
    pub(super) may_remove_elements: bool,
    /// A listener or a frame may have been called off.
    pub(super) may_cancel_listeners: bool,
    pub(super) may_cancel_frames: bool,
}

pub(crate) fn is_input_event(event: &str) -> bool {
    INPUT_EVENTS.iter().any(|start| event.starts_with(start))
}

pub(super) fn takes_listener(method: &str) -> bool {
    method == "addEventListener" || P5_LISTENERS.contains(&method)
}

impl<'a> Walk<'a> {
    /// Takes a call of one of the browser's or a library's functions, if it only adds a listener.
    pub(super) fn listen(&mut self, method: &str, call: &Call<'a>, is_certain: bool) -> bool {
        if !takes_listener(method) {
            return false;
        } else if method != "addEventListener" {
            let is_element = matches!(call.this, Value::Host(host) if self.hosts.is_of_p5(host));
            return is_element && self.wait_for_input(call.argument(0));
        }
        let (Value::Text(event), listener) = (call.argument(0), call.argument(1)) else {
            return false;
        };
        let is_window = matches!(call.this, Value::Undefined | Value::Object(WINDOW));
        let is_document =
            matches!(call.this, Value::Host(host) if self.hosts.shape(host).name == "document");
        // Its options may call it off, or change its turn. A second call adds nothing.
        let has_options = call.arguments.len() > 2 && call.argument(2) != Value::Boolean(false);
        let is_twice = self.events.when_loaded.contains(&listener)
            || self.events.when_parsed.iter().any(|it| it.0 == listener);
        self.events.may_cancel_listeners |= is_twice;
        self.spend((self.events.when_loaded.len() + self.events.when_parsed.len()) / 16);
        let is_sure = is_certain && !has_options && self.heap.callable(listener).is_some();
        match event {
            "DOMContentLoaded"
                if is_sure && self.phase < Phase::Parsed && (is_window || is_document) =>
            {
                let this = if is_window { Value::Object(WINDOW) } else { call.this };
                self.events.when_parsed.push((listener, this));
            }
            "load" if is_sure && self.phase < Phase::Loaded && is_window => {
                self.events.when_loaded.push(listener)
            }
            "resize" | "scroll" if is_window && !self.events.may_fire => {
                return self.run_later(listener);
            }
            // Libraries give `change` and the like to their own events too.
            "change" | "input" | "drag" if !matches!(call.this, Value::Host(_)) => return false,
            _ => {
                return is_input_event(event)
                    && self.is_the_browsers(call.this)
                    && self.wait_for_input(listener);
            }
        }
        true
    }

    /// Takes an assignment such as `button.onclick = f`, if it is one.
    pub(super) fn set_handler(
        &mut self,
        base: Value<'a>,
        name: &str,
        handler: Value<'a>,
        is_certain: bool,
    ) -> bool {
        let Some(event) = name.strip_prefix("on").filter(|_| self.is_the_browsers(base)) else {
            return false;
        };
        if event != "load"
            || matches!(base, Value::Host(host) if self.hosts.shape(host).name != "<body>")
        {
            return is_input_event(event) && self.wait_for_input(handler);
        }
        // An object that is not known may be the body, or the window.
        let before = self.events.on_load.take();
        self.escape_all(before.map(|(_, handler)| handler));
        let is_sure = is_certain && base == Value::Object(WINDOW) && self.phase < Phase::Loaded;
        if is_sure {
            self.events.on_load =
                Some((before.map_or(self.events.when_loaded.len(), |it| it.0), handler));
        }
        is_sure
    }

    fn is_the_browsers(&self, target: Value<'a>) -> bool {
        !matches!(target, Value::Object(object) if object != WINDOW)
    }

    pub(super) fn wait_for_input(&mut self, listener: Value<'a>) -> bool {
        let waits = !self.events.may_fire && self.heap.callable(listener).is_some();
        self.events.dormant.extend(waits.then_some(listener));
        waits
    }

    pub(super) fn run_later(&mut self, callback: Value<'a>) -> bool {
        let waits = self.heap.callable(callback).is_some();
        self.events.after_task.extend(waits.then_some(callback));
        waits
    }

    /// Code uses a global, or calls a method that is not its own, of this name.
    pub(super) fn note_use_of(&mut self, name: &str) {
        match name {
            "eval" => _ = self.give_up(),
            "Function" => self.meet_unknown_script(),
            "removeEventListener" | "stopImmediatePropagation" | "stopPropagation" => {
                self.events.may_cancel_listeners = true
            }
            "createCanvas" => self.sketches.may_have_canvas = true,
            "setAttribute" | "removeAttribute" | "assign" | "stepUp" | "stepDown" | "value"
            | "checked" => self.events.may_change_controls = true,
            "attr" | "prop" | "property" | "val" | "toggleAttribute" => {
                self.events.may_change_controls = true
            }
            "remove" | "removeChild" | "replaceWith" | "replaceChild" | "replaceChildren"
            | "empty" | "html" => {
                self.events.may_remove_elements = true;
            }
            "onload" => self.doubt_listeners(),
            _ if name.strip_prefix("on").is_some_and(is_input_event) => self.fire_events(),
            "cancelAnimationFrame" => self.events.may_cancel_frames = true,
            "click" | "dispatchEvent" | "requestSubmit" | "execCommand" | "trigger" | "change"
            | "dispatch" => self.fire_events(),
            "Event" | "CustomEvent" | "MouseEvent" | "KeyboardEvent" | "PointerEvent"
            | "InputEvent" => self.fire_events(),
            _ => {}
        }
    }

    /// Code that takes a handler from its property may call it.
    pub(super) fn note_read_of(&mut self, base: Value<'a>, name: Option<&str>, role: Role) {
        match name.map(|name| (name, name.strip_prefix("on"))) {
            _ if !self.is_the_browsers(base) || role == Role::Tested => {}
            Some(("onload", _)) => self.doubt_listeners(),
            Some(("cancelAnimationFrame", _)) => self.events.may_cancel_frames = true,
            Some((name, event)) if name == "click" || event.is_some_and(is_input_event) => {
                self.fire_events()
            }
            None if role == Role::Callee => self.fire_events(),
            _ => {}
        }
    }

    pub(super) fn fire_events(&mut self) {
        (self.events.may_fire, self.events.may_change_controls) = (true, true);
        let Events { dormant, after_task, .. } = &mut self.events;
        let waiting: Vec<_> = dormant.drain(..).chain(after_task.drain(..)).collect();
        self.escape_all(waiting);
    }

    /// Whether calling or setting this member of `base` ends the page, so that what follows is moot.
    pub(super) fn leaves_page(&self, base: Value<'a>, name: &str) -> bool {
        match base {
            Value::Object(WINDOW) | Value::Undefined => {
                matches!(name, "location" | "stop" | "close")
            }
            Value::Host(host) => match self.hosts.shape(host).name {
                "document" => matches!(name, "location" | "open"),
                _ => host == self.hosts.location && !matches!(name, "hash" | "toString"),
            },
            _ => false,
        }
    }
}
