//! p5's life cycle. A sketch starts once the page has loaded: `preload`, `setup`, then `draw`.
//!
//! In global mode, which a global `setup` or `draw` brings about, that is also when p5's functions
//! become globals. In instance mode they never do.

use pagegate_platform::{MemberKind, Release, Shape};

use super::calls::Call;
use super::heap::{ObjectId, ObjectKind, Parent, State, WINDOW};
use super::host::{Absence, HostId};
use super::schedule::Phase;
use super::{Step, Value, Walk};
use crate::throws::{absent_element, bad_color, early_drawing};

const HOOKS: [&str; 3] = ["preload", "setup", "draw"];

/// They give a number, and keep nothing.
#[rustfmt::skip]
const ARITHMETIC: [&str; 16] = [
    "abs", "ceil", "constrain", "cos", "degrees", "dist", "floor", "lerp", "map", "max", "min", "pow", "radians", "round",
    "sin", "sqrt",
];

#[derive(Default)]
pub(super) struct Sketches {
    /// What a sketch inherits from, once p5 is loaded.
    host: Option<HostId>,
    /// Whether p5's functions are, or may be, globals.
    are_global: bool,
    /// The objects that hold the hooks of the sketches that have yet to start.
    waiting: Vec<ObjectId>,
    may_be_removed: bool,
    pub(super) may_have_canvas: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn add_p5(&mut self, release: Release) {
        match release.shape("sketch") {
            Some(shape) => self.sketches.host = Some(self.hosts.add(shape, None)),
            None => self.meet_unknown_script(),
        }
    }

    pub(super) fn new_sketch(&mut self, call: Call<'a>) -> Step<'a> {
        let (function, host) = (call.argument(0), self.sketches.host);
        self.escape_all(call.arguments.iter().skip(1).copied());
        let holder = match (self.heap.callable(function), host) {
            (Some(_), Some(host)) => {
                let sketch = self.heap.add(ObjectKind::Plain, Parent::Host(host));
                self.call(
                    function,
                    Call {
                        site: call.site,
                        ..Call::back(Value::Undefined, vec![Value::Object(sketch)])
                    },
                )?;
                sketch
            }
            _ if function == Value::Undefined => {
                self.make_globals();
                WINDOW
            }
            _ => {
                self.escape(function);
                self.sketch_may_be_global();
                return Ok(Value::Unknown);
            }
        };
        // By its version, p5 then starts at once or a little later.
        if self.phase == Phase::Loaded {
            self.hooks_may_run(holder);
        }
        self.sketches.waiting.push(holder);
        Ok(if holder == WINDOW { Value::Unknown } else { Value::Object(holder) })
    }

    pub(super) fn sketch_may_be_global(&mut self) {
        self.make_globals();
        self.hooks_may_run(WINDOW);
    }

    /// p5 overwrites the page's own functions and variables of the same names.
    fn make_globals(&mut self) {
        let Some(host) = self.sketches.host.filter(|_| !self.sketches.are_global) else { return };
        self.sketches.are_global = true;
        for (name, cell) in self.heap.objects[WINDOW].properties.clone() {
            if self.heap.cells[cell].state == State::Live
                && !HOOKS.contains(&name)
                && self.hosts.shape(host).member(name).is_some()
            {
                self.forget(cell);
            }
        }
    }

    pub(super) fn global_of_sketch(&mut self, name: &'a str) -> Option<Value<'a>> {
        let owner =
            self.sketches.host.filter(|_| self.sketches.are_global && !HOOKS.contains(&name))?;
        Some(match self.hosts.shape(owner).member(name)? {
            MemberKind::Function => Value::Native { owner, name },
            _ if name == "canvas" && !self.page.elements.has_name(name) => self.element(name, None),
            _ => Value::Unknown,
        })
    }

    /// The hook as it was last put there. p5 does not change it, whoever else has the sketch.
    fn hook(&mut self, holder: ObjectId, name: &'static str) -> Value<'a> {
        self.heap.own(holder, name).map_or(Value::Undefined, |cell| self.heap.cells[cell].value)
    }

    fn hooks_may_run(&mut self, holder: ObjectId) {
        for name in HOOKS {
            let cell = self.heap.own_or_new(holder, name);
            self.heap.cells[cell].is_watched = true;
            self.may_call(self.heap.cells[cell].value, Value::Object(holder));
        }
    }

    /// At the `load` event. No order is certain among the sketches and the page's own `listeners`.
    pub(super) fn prepare_sketches(&mut self, listeners: &[Value<'a>]) {
        if self.sketches.host.is_none() {
            return;
        }
        let hooks = [self.hook(WINDOW, "setup"), self.hook(WINDOW, "draw")];
        if hooks.iter().any(|hook| self.heap.callable(*hook).is_some())
            && !self.sketches.waiting.contains(&WINDOW)
        {
            self.make_globals();
            self.sketches.waiting.push(WINDOW);
        } else if hooks.contains(&Value::Unknown)
            || self.page.clues().may_define("setup")
            || self.page.clues().may_define("draw")
        {
            self.sketch_may_be_global();
        }
        if self.sketches.waiting.len() + listeners.len() > 1 && !self.sketches.waiting.is_empty() {
            self.sketches.waiting.clone().into_iter().for_each(|holder| self.hooks_may_run(holder));
            listeners.iter().for_each(|listener| self.may_call(*listener, Value::Object(WINDOW)));
        }
    }

    pub(super) fn start_sketches(&mut self) {
        let mut next = 0;
        while let Some(&holder) = self.sketches.waiting.get(next)
            && !self.has_given_up()
        {
            next += 1;
            let this = Value::Object(holder);
            // What is preloaded may never arrive, and `remove` ends a sketch.
            let is_first_version = self.page.library("p5").is_some_and(|it| it.version().0 < 2);
            let preload = self.hook(holder, "preload");
            self.run_task(
                "p5's call of `preload`",
                preload,
                this,
                is_first_version && self.heap.callable(preload).is_some(),
            );
            let setup = self.hook(holder, "setup");
            let is_prompt = preload == Value::Undefined
                && setup != Value::Unknown
                && !self.sketches.may_be_removed;
            self.run_task(
                "p5's call of `setup`",
                setup,
                this,
                is_prompt && setup != Value::Undefined,
            );
            let (draw, is_prompt) = (
                self.hook(holder, "draw"),
                is_prompt && !self.is_async(setup) && !self.sketches.may_be_removed,
            );
            self.run_task(
                "p5's first call of `draw`",
                draw,
                this,
                is_prompt && self.heap.callable(draw).is_some(),
            );
            self.hooks_may_run_again(holder);
        }
    }

    /// `draw` goes on among the later tasks, if there are any.
    fn hooks_may_run_again(&mut self, holder: ObjectId) {
        if self.sketches.waiting.last() != Some(&holder) || !self.events.next_frame.is_empty() {
            self.hooks_may_run(holder);
        }
    }

    pub(crate) fn may_have_canvas(&self) -> bool {
        self.sketches.may_have_canvas
    }

    pub(super) fn call_p5(&mut self, owner: Shape, name: &'a str, call: Call<'a>) -> Value<'a> {
        if let (Some(site), "sketch") = (&call.site, owner.name) {
            if self.phase < Phase::Loaded {
                early_drawing::check(self, site, name, owner);
            }
            if call.rest == Value::Undefined {
                bad_color::check(self, site, name, owner, &call.arguments);
            }
        }
        self.sketches.may_be_removed |= owner.name == "sketch" && name == "remove";
        let result = match (owner.name, name, call.argument(0)) {
            ("sketch", "select", Value::Text(selector)) => match self.selected(selector) {
                absent @ Value::Absent(_) => absent,
                _ => Value::Unknown,
            },
            ("sketch", ..) if ARITHMETIC.contains(&name) => return Value::Primitive,
            ("sketch", ..) => {
                let shape =
                    owner.release.and_then(|release| release.shape(&format!("sketch.{name}()")));
                shape.map_or(Value::Unknown, |shape| self.host(shape, None))
            }
            (_, "parent", Value::Text(id)) => {
                if let (Value::Absent(absence), Some(site)) =
                    (self.element_with_id(id.trim_start_matches('#')), &call.site)
                    && let Absence::Element { id, parsed_to } = self.hosts.absence(absence)
                {
                    absent_element::check_parent(self, site, id, parsed_to);
                }
                Value::Unknown
            }
            _ => Value::Unknown,
        };
        self.escape_all(call.arguments);
        result
    }
}
