//! Classes, and the making of instances.

use pagegate_ir::{Kind, Member, Role, Tree};

use super::calls::Call;
use super::heap::{Callable, ObjectId, ObjectKind, Parent, ROOT};
use super::variables::FrameId;
use super::{Step, Stop, Value, Walk};

impl<'a> Walk<'a> {
    pub(super) fn run_class(&mut self, tree: Tree<'a>, outer: FrameId) -> Step<'a> {
        let [name, heritage] = tree.parts();
        let members = tree.children().skip(2);
        if !members
            .clone()
            .all(|it| matches!(it.kind, Kind::Property(_)) && it.first().kind == Kind::Text)
        {
            return self.may_run(tree, outer);
        }
        if heritage.kind != Kind::Undefined && self.shares_private_name(tree, outer) {
            return self.may_run(tree, outer);
        }
        let parent = self.run(heritage, outer)?;
        let (of_class, of_prototype) = match parent {
            _ if heritage.kind == Kind::Undefined => {
                (Parent::Host(self.hosts.functions), Parent::Object(ROOT))
            }
            _ if !self.need_function(parent, heritage, outer) => (Parent::Unknown, Parent::Unknown),
            Value::Object(parent) => {
                (Parent::Object(parent), self.parent_of_instances(Value::Object(parent)))
            }
            _ => {
                self.escape(parent);
                (Parent::Unknown, Parent::Unknown)
            }
        };
        let frame = self.inner_frame(outer, Value::Unknown);
        let class = self.heap.add(ObjectKind::Callable(Callable::Class { tree, frame }), of_class);
        let prototype = self.heap.add(ObjectKind::Plain, of_prototype);
        let inside = &mut self.frames[frame];
        (inside.this, inside.class, inside.is_strict) = (Value::Object(class), Some(class), true);
        self.define(class, "prototype", Value::Object(prototype));
        self.define(prototype, "constructor", Value::Object(class));
        self.assign(name, Value::Object(class), outer, true)?;

        // The methods are there before the first static field gets its value.
        let is_function =
            |member: &Tree<'_>| matches!(member.parts::<2>()[1].kind, Kind::Function(_));
        for member in
            members.clone().filter(is_function).chain(members.filter(|it| !is_function(it)))
        {
            let (owner, is_accessor) = match member.kind {
                Kind::Property(Member::Method) => (prototype, false),
                Kind::Property(Member::Accessor) => (prototype, true),
                Kind::Property(Member::Static) => (class, false),
                Kind::Property(Member::StaticAccessor) => (class, true),
                _ => continue,
            };
            let [key, value] = member.parts();
            let (key, value) = (self.name(&key, frame), self.run(value, frame)?);
            self.define(owner, key, value);
            if is_accessor {
                let cell = self.heap.own_or_new(owner, key);
                self.forget(cell);
                self.heap.objects[owner].has_accessors = true;
            }
        }
        self.escape_if_it_has_accessors(class);
        Ok(Value::Object(class))
    }

    /// The walk knows a member by its name, and a parent's private one of that name is another.
    fn shares_private_name(&mut self, class: Tree<'a>, frame: FrameId) -> bool {
        let (script, own) = (self.script(frame), class.span());
        let keys = class.children().skip(2).map(|member| script.name(&member.first()));
        keys.filter(|key| key.starts_with('#')).any(|key| {
            self.spend(script.code.len() / 256);
            self.page.scripts.iter().filter(|it| it.code.contains(key)).count() > 1
                || script.code[..own.start].contains(key)
        })
    }

    pub(super) fn run_new(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let constructor = self.run(tree.first(), frame)?;
        let call = self.run_arguments(tree, Value::Undefined, frame)?;
        if matches!(call.argument(0), Value::Text("load" | "DOMContentLoaded")) {
            self.doubt_listeners();
        }
        if !self.need_function(constructor, tree.first(), frame) {
            return Ok(self.call_unknown(call));
        } else if let Value::Host(host) = constructor
            && self.hosts.shape(host).name == "p5"
        {
            return self.new_sketch(call);
        } else if !matches!(
            self.heap.callable(constructor),
            Some((_, Callable::Function { .. } | Callable::Class { .. }))
        ) {
            self.escape(constructor);
            return Ok(self.call_unknown(call));
        }
        let parent = self.parent_of_instances(constructor);
        let instance = self.heap.add(ObjectKind::Plain, parent);
        self.escape_if_it_has_accessors(instance);
        let this = Value::Object(instance);
        Ok(match self.construct(constructor, Call { this, ..call })? {
            Value::Undefined => this,
            returned @ Value::Object(_) => returned,
            _ => self.lose(this),
        })
    }

    fn parent_of_instances(&mut self, constructor: Value<'a>) -> Parent {
        match self.get(constructor, Some("prototype"), Role::Value) {
            Value::Object(prototype) => Parent::Object(prototype),
            _ => Parent::Unknown,
        }
    }

    /// The calls of an accessor are not followed, and a parent that is not known may have any.
    fn escape_if_it_has_accessors(&mut self, object: ObjectId) {
        let mut next = Parent::Object(object);
        while let Parent::Object(link) = next
            && !self.heap.objects[link].has_accessors
        {
            next = self.heap.objects[link].parent;
            self.spend(1);
        }
        if !matches!(next, Parent::Host(_)) {
            self.escape(Value::Object(object));
        }
    }

    /// Runs a constructor on `call.this`, and gives what it returns.
    fn construct(&mut self, constructor: Value<'a>, call: Call<'a>) -> Step<'a> {
        let Some((class, Callable::Class { tree, frame })) = self.heap.callable(constructor) else {
            return self.call(constructor, call);
        };
        let is_derived = tree.parts::<2>()[1].kind != Kind::Undefined;
        let own = members_of(tree, Member::Constructor).next();
        if !is_derived {
            self.run_fields(class, call.this)?;
        }
        match own {
            Some([_, function]) => {
                let function = self.run(function, frame)?;
                self.call(function, call)
            }
            None if is_derived => self.construct_parent(class, call),
            None => Ok(Value::Undefined),
        }
    }

    fn construct_parent(&mut self, class: ObjectId, call: Call<'a>) -> Step<'a> {
        let this = call.this;
        let parent = match self.heap.objects[class].parent {
            Parent::Object(parent) => Value::Object(parent),
            _ => Value::Unknown,
        };
        let returned = self.nested(|it| it.construct(parent, call)).unwrap_or(Err(Stop::GaveUp))?;
        if returned != Value::Undefined {
            self.open(this);
            self.escape(returned);
        }
        self.run_fields(class, this).and(Ok(Value::Undefined))
    }

    fn run_fields(&mut self, class: ObjectId, this: Value<'a>) -> Step<'a, ()> {
        let Some((_, Callable::Class { tree, frame })) = self.heap.callable(Value::Object(class))
        else {
            return Ok(());
        };
        let frame = self.inner_frame(frame, this);
        members_of(tree, Member::Data).try_for_each(|[key, value]| {
            let value = self.run(value, frame)?;
            self.put(this, Some(self.name(&key, frame)), value)
        })
    }

    pub(super) fn run_super_call(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let call = self.run_arguments(tree, self.frames[frame].this, frame)?;
        match self.frames[frame].class {
            Some(class) => self.construct_parent(class, call).and(Ok(self.frames[frame].this)),
            None => Ok(self.call_unknown(call)),
        }
    }

    /// The object in which `super.name` looks.
    pub(super) fn super_base(&mut self, frame: FrameId) -> Value<'a> {
        let (class, this) = (self.frames[frame].class, self.frames[frame].this);
        match class.map(|class| self.heap.objects[class].parent) {
            Some(Parent::Object(parent)) if self.heap.callable(this).is_some() => {
                Value::Object(parent)
            }
            Some(Parent::Object(parent)) if this != Value::Unknown => {
                self.get(Value::Object(parent), Some("prototype"), Role::Base)
            }
            _ => self.lose_class(frame),
        }
    }

    /// For a use of `super` that is not followed.
    pub(super) fn lose_class(&mut self, frame: FrameId) -> Value<'a> {
        self.escape_all(self.frames[frame].class.map(Value::Object));
        self.lose(self.frames[frame].this)
    }
}

/// The key and the value of each member of one kind.
pub(super) fn members_of(class: Tree<'_>, kind: Member) -> impl Iterator<Item = [Tree<'_>; 2]> {
    class
        .children()
        .skip(2)
        .filter(move |member| member.kind == Kind::Property(kind))
        .map(Tree::parts)
}
