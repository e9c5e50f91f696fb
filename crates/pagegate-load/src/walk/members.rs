//! Reading and writing properties.

use pagegate_ir::{Kind, Role, Tree};

use super::heap::{Callable, ObjectId, ObjectKind, Parent, ROOT, State, WINDOW};
use super::variables::FrameId;
use super::{Step, Stop, Value, Walk};
use crate::throws::{absent_element, absent_member, unassigned};

impl<'a> Walk<'a> {
    /// The object of a member expression, and the member's value.
    pub(super) fn run_member(
        &mut self,
        tree: Tree<'a>,
        frame: FrameId,
    ) -> Step<'a, (Value<'a>, Value<'a>)> {
        let (base, key) = self.run_reference(tree, frame)?;
        self.note_read_of(base, key, tree.role);
        let value = self.get(base, key, tree.role);
        Ok((if tree.first().kind == Kind::Super { self.frames[frame].this } else { base }, value))
    }

    /// The object of a member expression, and the member's name if that is known.
    pub(super) fn run_reference(
        &mut self,
        tree: Tree<'a>,
        frame: FrameId,
    ) -> Step<'a, (Value<'a>, Option<&'a str>)> {
        let object = tree.first();
        let base = self.run(object, frame)?;
        if matches!(
            tree.kind,
            Kind::Member { is_optional: true, .. } | Kind::Index { is_optional: true }
        ) {
            self.follow_optional_link(base)?;
        }
        self.need_object(base, object, frame);
        let key = match tree.children().nth(1) {
            Some(key) => self.run_key(key, frame)?,
            None => Some(self.name(&tree, frame)).filter(|name| *name != "__proto__"),
        };
        if object.kind == Kind::Super && tree.role == Role::Target {
            self.escape(self.frames[frame].this);
            return Ok((Value::Unknown, key));
        }
        Ok((base, key))
    }

    pub(super) fn follow_optional_link(&mut self, base: Value<'a>) -> Step<'a, ()> {
        match base.is_nullish() {
            Some(false) => Ok(()),
            known => Err(Stop::CutShort { is_sure: known.is_some() }),
        }
    }

    pub(super) fn run_key(&mut self, key: Tree<'a>, frame: FrameId) -> Step<'a, Option<&'a str>> {
        Ok(self.run(key, frame)?.as_key(self.arena).filter(|name| *name != "__proto__"))
    }

    /// `value`, which `tree` gave, is about to be used in a way that null and undefined do not allow.
    pub(super) fn need_object(&mut self, value: Value<'a>, tree: Tree<'a>, frame: FrameId) {
        match value {
            Value::Undefined | Value::Null => {
                unassigned::check(
                    self,
                    &self.site(&tree, frame),
                    value,
                    self.declaration_of(&tree, frame),
                );
            }
            Value::Absent(absence) => match self.hosts.absence(absence) {
                super::Absence::Element { id, parsed_to } => {
                    absent_element::check(self, &self.site(&tree, frame), id, parsed_to)
                }
                super::Absence::Body => absent_element::check_body(self, &self.site(&tree, frame)),
                super::Absence::Member(member) => {
                    absent_member::check(self, &self.site(&tree, frame), &member, Role::Base)
                }
            },
            _ => {}
        }
    }

    pub(super) fn get(&mut self, base: Value<'a>, key: Option<&'a str>, role: Role) -> Value<'a> {
        let Some(name) = key else {
            self.escape(base);
            return Value::Unknown;
        };
        if let Some(elements) = self.heap.elements(base) {
            if name == "length" {
                return Value::Number(elements.len() as f64);
            } else if let Some(index) = index_of(name) {
                return elements.get(index).copied().unwrap_or(Value::Undefined);
            }
        }
        match base {
            Value::Object(object) => self.look_up(object, name, role, false),
            Value::Host(host) => self.member_of_host(host, name, role),
            Value::Text(_) | Value::SomeText if index_of(name).is_none() => {
                self.member_of_host(self.hosts.strings, name, role)
            }
            Value::Number(_) => self.member_of_host(self.hosts.numbers, name, role),
            _ => Value::Unknown,
        }
    }

    /// Goes up the chain of prototypes. If code that may run at any time asks, it `watches`.
    pub(super) fn look_up(
        &mut self,
        receiver: ObjectId,
        name: &'a str,
        role: Role,
        watches: bool,
    ) -> Value<'a> {
        if name == "prototype" {
            self.make_prototype(receiver);
        }
        let (mut object, mut may_be_hidden) = (receiver, false);
        loop {
            let own = match object {
                WINDOW => Some(self.window_property(name)),
                _ if watches => Some(self.heap.own_or_new(object, name)),
                _ => self.heap.own(object, name),
            };
            if let Some(cell) = own.map(|cell| &mut self.heap.cells[cell]) {
                cell.is_watched |= watches;
                if cell.state == State::Live || cell.is_volatile {
                    let value = cell.read();
                    return if !may_be_hidden || self.is_lasting(name, value) {
                        value
                    } else {
                        self.lose(value)
                    };
                }
            }
            if self.heap.objects[object].is_open && object != WINDOW {
                return Value::Unknown;
            }
            let has_escaped = self.heap.objects[object].has_escaped;
            may_be_hidden |= has_escaped;
            self.spend(1);
            object = match self.heap.objects[object].parent {
                Parent::Object(parent) => parent,
                Parent::Host(host) if object == ROOT => {
                    let is_there = may_be_hidden || self.hosts.shape(host).member(name).is_some();
                    // A function's `constructor` is its own affair, and leads back to all its kind.
                    if name == "constructor" {
                        self.escape(Value::Object(receiver));
                    }
                    return if is_there { Value::Unknown } else { Value::Undefined };
                }
                Parent::Host(host) if !may_be_hidden || !self.hosts.is_of_language(host) => {
                    return self.member_of_host(host, name, role);
                }
                Parent::Host(_) | Parent::Unknown => return Value::Unknown,
            };
        }
    }

    /// Whether code that is not followed may have given every object a property of this name.
    pub(crate) fn may_have_changed_root(&self, name: &str) -> bool {
        self.has_met_unknown_script && !self.page.assigns(name)
            || self.heap.objects[ROOT].has_escaped
    }

    /// The walk no longer knows where `value` is.
    pub(super) fn lose(&mut self, value: Value<'a>) -> Value<'a> {
        self.escape(value);
        Value::Unknown
    }

    /// A function gets its `prototype` when that is first needed.
    fn make_prototype(&mut self, function: ObjectId) {
        let is_function = matches!(
            self.heap.callable(Value::Object(function)),
            Some((_, Callable::Function { .. }))
        );
        let cell = is_function.then(|| self.heap.own_or_new(function, "prototype"));
        if cell.is_some_and(|cell| self.heap.cells[cell].state == State::Missing) {
            let prototype = self.heap.add_plain();
            self.define(prototype, "constructor", Value::Object(function));
            self.define(function, "prototype", Value::Object(prototype));
        }
    }

    pub(super) fn put(
        &mut self,
        base: Value<'a>,
        key: Option<&'a str>,
        value: Value<'a>,
    ) -> Step<'a, ()> {
        if !matches!(base, Value::Object(_)) {
            self.note_write_of(key);
        }
        let Some(name) = key else {
            self.open(base);
            self.escape(value);
            return Ok(());
        };
        if self.set_handler(base, name, value, true) {
            return Ok(());
        } else if self.leaves_page(base, name) {
            return Err(self.give_up());
        }
        let Value::Object(object) = base else {
            self.escape(value);
            return Ok(());
        };
        if let ObjectKind::Array(elements) = &mut self.heap.objects[object].kind {
            match index_of(name) {
                Some(index) if index < elements.len() => elements[index] = value,
                Some(index) if index == elements.len() => elements.push(value),
                _ => self.escape_all([base, value]),
            }
        } else {
            self.define(object, name, value);
        }
        Ok(())
    }
}

fn index_of(name: &str) -> Option<usize> {
    name.parse().ok().filter(|_| name == "0" || !name.starts_with(['0', '+']))
}
