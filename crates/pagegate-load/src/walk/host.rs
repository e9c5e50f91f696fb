//! The objects of the browser and of libraries, which are known only by the names of their members.

use pagegate_ir::Role;
use pagegate_platform::{LibraryFile, MemberKind, Shape, is_window_property};
use rustc_hash::FxHashSet;

use super::heap::{ObjectKind, Parent, ROOT, WINDOW};
use super::schedule::Phase;
use super::{Value, Walk};
use crate::page::Presence;

pub(super) type HostId = u32;
pub(super) type AbsenceId = u32;

/// The globals that have a shape of their own name, and those of them that are functions.
const NAMESPACES: [&str; 7] =
    ["document", "Math", "JSON", "console", "performance", "THREE", "module"];
const CONSTRUCTORS: [&str; 7] = ["Object", "Array", "Number", "String", "Date", "Promise", "p5"];

#[derive(Default)]
pub(super) struct Hosts<'a> {
    /// Each with the id by which it was found, if it is an element.
    objects: Vec<(Shape, Option<&'a str>)>,
    absences: Vec<Absence<'a>>,
    pub(super) window: HostId,
    pub(super) location: HostId,
    pub(super) arrays: HostId,
    pub(super) strings: HostId,
    pub(super) numbers: HostId,
    pub(super) functions: HostId,
    /// What add-ons have put in a library, as `THREE.OrbitControls`.
    added: FxHashSet<&'static str>,
    /// The namespaces that code may have copied members into.
    escaped: FxHashSet<&'static str>,
}

/// Why a value is null or undefined.
#[derive(Clone, Copy)]
pub(super) enum Absence<'a> {
    /// No element has this id in the markup up to `parsed_to`.
    Element {
        id: &'a str,
        parsed_to: usize,
    },
    Body,
    Member(AbsentMember<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct AbsentMember<'a> {
    pub(crate) name: &'a str,
    pub(crate) owner: Shape,
    /// The id by which the owner was found, if it is an element.
    pub(crate) owner_id: Option<&'a str>,
}

impl<'a> Hosts<'a> {
    pub(super) fn shape(&self, host: HostId) -> Shape {
        self.objects[host as usize].0
    }

    pub(super) fn absence(&self, absence: AbsenceId) -> Absence<'a> {
        self.absences[absence as usize]
    }

    pub(super) fn is_namespace(&self, host: HostId) -> bool {
        host == self.location
            || NAMESPACES.contains(&self.shape(host).name)
            || self.is_constructor(host)
    }

    pub(super) fn is_constructor(&self, host: HostId) -> bool {
        CONSTRUCTORS.contains(&self.shape(host).name)
    }

    pub(super) fn is_of_p5(&self, host: HostId) -> bool {
        self.shape(host).name.starts_with("sketch")
    }

    /// Whether the page's own arrays or functions inherit from it.
    pub(super) fn is_of_language(&self, host: HostId) -> bool {
        host == self.arrays || host == self.functions
    }

    pub(super) fn add(&mut self, shape: Shape, id: Option<&'a str>) -> HostId {
        self.objects.push((shape, id));
        self.objects.len() as HostId - 1
    }

    fn add_browsers(&mut self, name: &str) -> HostId {
        self.add(Shape::of_browser(name).expect("the browser's table has it"), None)
    }

    pub(super) fn absent(&mut self, absence: Absence<'a>) -> Value<'a> {
        self.absences.push(absence);
        Value::Absent(self.absences.len() as AbsenceId - 1)
    }
}

impl<'a> Walk<'a> {
    pub(super) fn add_browser(&mut self) {
        let hosts = &mut self.hosts;
        let [window, objects, location, arrays, strings, numbers, functions] =
            ["window", "{}", "{}", "[]", "\"\"", "0", "function"]
                .map(|name| hosts.add_browsers(name));
        *hosts = Hosts {
            window,
            location,
            arrays,
            strings,
            numbers,
            functions,
            ..std::mem::take(hosts)
        };
        let made =
            [window, objects].map(|parent| self.heap.add(ObjectKind::Plain, Parent::Host(parent)));
        debug_assert_eq!(made, [WINDOW, ROOT]);
    }

    pub(super) fn add_library(&mut self, file: &LibraryFile) {
        for name in file.defines() {
            if name.contains('.') {
                self.hosts.added.insert(name);
                continue;
            }
            let cell = self.heap.own_or_new(WINDOW, name);
            match file.release.shape(name) {
                Some(shape) => {
                    let namespace = self.host(shape, None);
                    self.define(WINDOW, name, namespace);
                }
                None => self.forget(cell),
            }
        }
        match file.release.name() {
            "p5" => self.add_p5(file.release),
            // It calls listeners without an event.
            "jquery" => self.fire_events(),
            _ => {}
        }
    }

    pub(super) fn host(&mut self, shape: Shape, id: Option<&'a str>) -> Value<'a> {
        Value::Host(self.hosts.add(shape, id))
    }

    pub(super) fn host_escapes(&mut self, host: HostId) {
        let shape = self.hosts.shape(host);
        if shape.name == "p5" {
            self.sketch_may_be_global();
        }
        if self.hosts.is_namespace(host) {
            self.hosts.escaped.insert(shape.name);
        }
    }

    /// The value of a global that no script has made.
    pub(super) fn provided(&mut self, name: &'a str) -> Option<Value<'a>> {
        if let Some(member) = self.global_of_sketch(name) {
            return Some(member);
        } else if !is_window_property(name) {
            let is_given = self.page.is_hosts_global(name) || self.page.elements.has_name(name);
            return is_given.then_some(Value::Unknown);
        }
        Some(match name {
            "window" | "self" | "globalThis" => Value::Object(WINDOW),
            // Outside a frame, these are the window too.
            "top" | "parent" | "frames" => self.lose(Value::Object(WINDOW)),
            "location" => Value::Host(self.hosts.location),
            _ if NAMESPACES.contains(&name) || CONSTRUCTORS.contains(&name) => {
                self.host(Shape::of_browser(name)?, None)
            }
            _ => match self.member_of_host(self.hosts.window, name, Role::Value) {
                native @ Value::Native { .. } => native,
                _ => Value::Unknown,
            },
        })
    }

    pub(super) fn member_of_host(&mut self, host: HostId, name: &'a str, role: Role) -> Value<'a> {
        let (owner, owner_id) = self.hosts.objects[host as usize];
        if let (Some(id), "<input>") = (owner_id, owner.name)
            && let Some(state) = self.initial_state(id, name)
        {
            return state;
        }
        match (owner.name, name) {
            _ if host == self.hosts.location => return Value::Unknown,
            ("Object", "prototype") => return Value::Object(ROOT),
            ("document", "location") => return Value::Host(self.hosts.location),
            ("document", "defaultView") => return Value::Object(WINDOW),
            ("document", "readyState") => return Value::Text(self.ready_state()),
            ("document", "body") => return self.body(),
            ("<input>" | "<select>" | "<textarea>", "value") if role != Role::Callee => {
                return Value::SomeText;
            }
            _ => {}
        }
        match owner.member(name) {
            // The page may have put its own in its place.
            Some(_)
                if role == Role::Callee && owner.release.is_some() && self.page.assigns(name) =>
            {
                Value::Unknown
            }
            Some(MemberKind::Function) => Value::Native { owner: host, name },
            Some(MemberKind::Primitive) if role == Role::Callee && owner.release.is_none() => {
                Value::Primitive
            }
            Some(_) => Value::Unknown,
            None if self.hosts.escaped.contains(owner.name) => Value::Unknown,
            None if self.hosts.added.contains(&*format!("{}.{name}", owner.name)) => Value::Unknown,
            // Any code may hang data on an object, and a form has its controls.
            None if role != Role::Callee
                && host != self.hosts.window
                && !self.hosts.is_namespace(host) =>
            {
                Value::Unknown
            }
            None => self.hosts.absent(Absence::Member(AbsentMember { name, owner, owner_id })),
        }
    }

    fn ready_state(&self) -> &'static str {
        match self.phase {
            Phase::Parsing(_) => "loading",
            Phase::Deferred | Phase::Parsed => "interactive",
            Phase::Loaded => "complete",
        }
    }

    fn parsed_to(&self) -> usize {
        if let Phase::Parsing(offset) = self.phase { offset } else { usize::MAX }
    }

    fn body(&mut self) -> Value<'a> {
        match self.page.markup.body_start {
            Some(start) if start < self.parsed_to() => self.element("body", None),
            _ if self.phase >= Phase::Deferred => Value::Unknown,
            _ => self.hosts.absent(Absence::Body),
        }
    }

    pub(super) fn element_with_id(&mut self, id: &'a str) -> Value<'a> {
        let parsed_to = self.parsed_to();
        match self.page.elements.with_id(id) {
            Presence::At { id: place, .. }
                if place.start < parsed_to && self.events.may_remove_elements =>
            {
                Value::Unknown
            }
            Presence::At { id: place, tag } if place.start < parsed_to => {
                self.element(tag, Some(id))
            }
            // The script's own tag has been parsed too.
            Presence::At { tag, .. } if tag.eq_ignore_ascii_case("script") => Value::Unknown,
            Presence::At { .. } | Presence::Absent => {
                self.hosts.absent(Absence::Element { id, parsed_to })
            }
            Presence::Unclear => Value::Unknown,
        }
    }

    pub(super) fn element(&mut self, tag: &str, id: Option<&'a str>) -> Value<'a> {
        let shape = Shape::of_browser(&format!("<{}>", tag.to_ascii_lowercase()));
        shape.map_or(Value::Unknown, |shape| self.host(shape, id))
    }
}
