//! Code that may run, now or at any later time, any number of times.
//!
//! It is gone over once, with every branch. Only plain paths such as `this.player.x` are followed:
//! what it writes is forgotten for good, and any other value that it uses escapes. The variables
//! of a function that only may run are not kept at all.

use pagegate_ir::{Kind, Member, Role, Tree};

use super::calls::{Call, fills_first_argument};
use super::classes::members_of;
use super::heap::{Callable, ObjectId, Pending, State, WINDOW};
use super::variables::FrameId;
use super::{Value, Walk};

/// A function that may be called on more objects than this is not gone over for each.
const MOST_RECEIVERS: usize = 4;

bitflags::bitflags! {
    /// The ways in which code may be left before its end.
    #[derive(Clone, Copy)]
    pub(super) struct Exits: u8 {
        const BREAK = 1;
        const CONTINUE = 1 << 1;
        /// Also a jump to a label, which leads no further.
        const RETURN = 1 << 2;
        const SUSPEND = 1 << 3;
    }
}

impl<'a> Walk<'a> {
    pub(super) fn maybe(&mut self, tree: Tree<'a>, frame: FrameId) -> Exits {
        let outer = std::mem::replace(&mut self.exits, Exits::empty());
        self.may_use(tree, frame);
        std::mem::replace(&mut self.exits, outer)
    }

    pub(super) fn may_call(&mut self, function: Value<'a>, this: Value<'a>) {
        let Some((function, callable)) = self.heap.callable(function) else {
            return self.escape_all(
                [function, this]
                    .into_iter()
                    .filter(|it| matches!(it, Value::Object(id) if *id != WINDOW)),
            );
        };
        let ignores_this = matches!(callable, Callable::Function { index, frame }
            if !self.frames[frame].program.functions[index as usize].uses_this);
        let this = match this {
            _ if ignores_this => Value::Unknown,
            Value::Object(_) if self.heap.objects[function].receivers.len() >= MOST_RECEIVERS => {
                self.lose(this)
            }
            Value::Object(_) | Value::Undefined => this,
            _ => Value::Unknown,
        };
        let receivers = &mut self.heap.objects[function].receivers;
        if !receivers.contains(&this) {
            receivers.push(this);
            self.heap.pending.push(Pending::Call { function, this });
            self.settle();
        }
    }

    pub(super) fn go_over_call(&mut self, function: ObjectId, this: Value<'a>) {
        let Some((_, callable)) = self.heap.callable(Value::Object(function)) else { return };
        match callable {
            Callable::Function { index, frame: outer } => {
                let program = self.frames[outer].program;
                let function = &program.functions[index as usize];
                self.unread.push((self.script(outer), Some(function)));
                let frame = self.frame_of_call(function, outer, this);
                let [parameters, body] = program.tree_of(function).parts();
                self.may_write(parameters, frame, true);
                self.may_use(body, frame);
            }
            Callable::Class { tree, frame } => {
                let frame = self.inner_frame(frame, Value::Unknown);
                let parts =
                    members_of(tree, Member::Constructor).chain(members_of(tree, Member::Data));
                parts.for_each(|[_, value]| self.may_use(value, frame));
            }
            Callable::Bound { function, this } => self.may_call(Value::Object(function), this),
            Callable::Handler(script) => match self.top_frame(script, Value::Unknown) {
                Some(frame) => self.may_use(self.frames[frame].program.top_level(), frame),
                None => self.meet_unknown_script(),
            },
        }
    }

    #[inline]
    fn may_use(&mut self, tree: Tree<'a>, frame: FrameId) {
        if matches!(
            tree.kind,
            Kind::Text | Kind::EscapedText | Kind::Number(_) | Kind::Boolean(_) | Kind::Undefined
        ) {
            return;
        }
        let value = self.peek(tree, frame);
        if !matches!(value, Value::Unknown) && !matches!(tree.role, Role::Tested | Role::Dropped) {
            self.escape(value);
        }
    }

    fn may_use_all(&mut self, trees: impl Iterator<Item = Tree<'a>>, frame: FrameId) {
        trees.for_each(|tree| self.may_use(tree, frame));
    }

    /// The value of a plain path, which does not escape by that.
    #[inline]
    fn peek(&mut self, tree: Tree<'a>, frame: FrameId) -> Value<'a> {
        match tree.kind {
            Kind::Number(_)
            | Kind::EscapedText
            | Kind::Boolean(_)
            | Kind::Null
            | Kind::Undefined => Value::Unknown,
            Kind::Text => Value::Text(self.name(&tree, frame)),
            _ => self.nested(|it| it.peek_node(tree, frame)).unwrap_or(Value::Unknown),
        }
    }

    fn peek_node(&mut self, tree: Tree<'a>, frame: FrameId) -> Value<'a> {
        match tree.kind {
            Kind::Local(_) | Kind::Global => {
                let Some(cell) = self.cell_of(&tree, frame) else { return Value::Unknown };
                let cell = &mut self.heap.cells[cell];
                cell.is_watched = true;
                return only_objects(cell.read());
            }
            Kind::This => return self.frames[frame].this,
            Kind::Super => return self.lose_class(frame),
            Kind::Member { .. } => return self.peek_member(tree, frame).1,
            Kind::Function(index) => return self.function(Callable::Function { index, frame }),
            Kind::Call { .. } => self.go_over_call_site(tree, frame),
            Kind::New => self.go_over_new(tree, frame),
            Kind::Assign | Kind::Declare | Kind::Update(_) | Kind::AssignIf => {
                self.go_over_assignment(tree, frame)
            }
            Kind::Delete => self.may_write(tree.first(), frame, false),
            Kind::Class => {
                self.may_write(tree.first(), frame, true);
                self.may_use(tree.parts::<2>()[1], frame);
                let inside = self.inner_frame(frame, Value::Unknown);
                self.frames[inside].class = None;
                self.may_use_all(tree.children().skip(2), inside);
            }
            // The pattern of a caught error.
            Kind::ArrayPattern | Kind::ObjectPattern => self.may_write(tree, frame, true),
            Kind::Loop { .. } | Kind::ForEach { .. } => {
                self.contain(Exits::BREAK | Exits::CONTINUE, tree, frame)
            }
            Kind::Switch => self.contain(Exits::BREAK, tree, frame),
            Kind::With => _ = self.give_up(),
            other => {
                self.exits |= match other {
                    Kind::Break => Exits::BREAK,
                    Kind::Continue => Exits::CONTINUE,
                    Kind::Return | Kind::Jump => Exits::RETURN,
                    Kind::Await => Exits::SUSPEND,
                    _ => Exits::empty(),
                };
                if other == Kind::Import {
                    self.meet_unknown_module();
                }
                self.may_use_all(tree.children(), frame);
            }
        }
        Value::Unknown
    }

    /// Goes over a loop or a switch, which these `exits` do not leave.
    fn contain(&mut self, exits: Exits, tree: Tree<'a>, frame: FrameId) {
        let outer = self.exits;
        self.may_use_all(tree.children(), frame);
        self.exits = outer | (self.exits - exits);
    }

    fn peek_member(&mut self, tree: Tree<'a>, frame: FrameId) -> (Value<'a>, Value<'a>) {
        let (base, name) = (self.peek(tree.first(), frame), self.name(&tree, frame));
        self.note_read_of(base, Some(name), tree.role);
        let value = match base {
            _ if name == "__proto__" => self.lose(base),
            Value::Object(object) => only_objects(self.look_up(object, name, Role::Value, true)),
            Value::Host(host) if name == "prototype" => {
                only_objects(self.member_of_host(host, name, Role::Value))
            }
            _ => Value::Unknown,
        };
        (base, value)
    }

    fn go_over_call_site(&mut self, tree: Tree<'a>, frame: FrameId) {
        let callee = tree.first();
        let (this, function) = match callee.kind {
            Kind::Member { .. } => self.peek_member(callee, frame),
            _ => (Value::Undefined, self.peek(callee, frame)),
        };
        if matches!(callee.kind, Kind::Index { .. })
            && callee.nodes().iter().any(|it| it.kind == Kind::Text && self.name(it, frame) == "on")
        {
            self.fire_events();
        }
        let name = self.name(&callee, frame);
        let is_named = matches!(callee.kind, Kind::Member { .. } | Kind::Global)
            && self.heap.callable(function).is_none();
        let mut arguments = tree.children().skip(1);
        if is_named && super::events::takes_listener(name) {
            let call = Call::back(
                this,
                arguments.by_ref().map(|argument| self.peek(argument, frame)).collect(),
            );
            if self.listen(name, &call, false) {
                return;
            }
            self.escape_all(call.arguments);
        }
        if is_named {
            self.note_use_of(name);
            if let Some(target) = arguments.clone().next().filter(|_| fills_first_argument(name)) {
                let target = self.peek(target, frame);
                self.open(target);
            }
        }
        self.may_use_all(arguments, frame);
        self.may_call(function, this);
    }

    fn go_over_new(&mut self, tree: Tree<'a>, frame: FrameId) {
        let constructor = self.peek(tree.first(), frame);
        // Only without a sketch does `new p5` make globals.
        let has_function =
            tree.children().nth(1).is_some_and(|it| matches!(it.kind, Kind::Function(_)));
        if !has_function || matches!(constructor, Value::Object(_)) {
            self.escape(constructor);
        }
        self.may_use_all(tree.children().skip(1), frame);
    }

    fn go_over_assignment(&mut self, tree: Tree<'a>, frame: FrameId) {
        let [target, value] = tree.parts();
        let value = self.peek(value, frame);
        if matches!(target.kind, Kind::Member { .. } | Kind::Global)
            && self.name(&target, frame).starts_with("on")
        {
            let base = target
                .children()
                .next()
                .map_or(Value::Object(WINDOW), |base| self.peek(base, frame));
            if tree.role == Role::Dropped
                && self.set_handler(base, self.name(&target, frame), value, false)
            {
                return;
            }
        }
        self.may_write(target, frame, tree.kind == Kind::Declare);
        self.escape(value);
    }

    fn may_write(&mut self, target: Tree<'a>, frame: FrameId, declares: bool) {
        self.nested(|it| match target.kind {
            Kind::Local(_) | Kind::Global => {
                let Some(cell) = it.cell_of(&target, frame) else { return };
                if declares {
                    it.heap.cells[cell].state = State::Live;
                }
                it.forget(cell);
            }
            Kind::Member { .. } => {
                let (base, name) = (it.peek(target.first(), frame), it.name(&target, frame));
                match base {
                    Value::Object(object)
                        if name != "__proto__" && it.heap.elements(base).is_none() =>
                    {
                        let cell = it.heap.own_or_new(object, name);
                        it.forget(cell);
                    }
                    Value::Object(_) => it.escape(base),
                    _ => it.note_write_of(Some(name)),
                }
            }
            Kind::Index { .. } => {
                it.note_write_of(None);
                let [base, key] = target.parts();
                let base = it.peek(base, frame);
                it.open(base);
                it.may_use(key, frame);
            }
            Kind::Default => {
                it.may_write(target.first(), frame, declares);
                it.may_use(target.parts::<2>()[1], frame);
            }
            Kind::Property(_) => {
                it.may_use(target.first(), frame);
                it.may_write(target.parts::<2>()[1], frame, declares);
            }
            Kind::ArrayPattern | Kind::ObjectPattern | Kind::Spread | Kind::Chain => {
                target.children().for_each(|part| it.may_write(part, frame, declares));
            }
            _ => it.may_use(target, frame),
        });
    }
}

/// A variable's string or number may be another by the time that the code runs.
fn only_objects(value: Value<'_>) -> Value<'_> {
    if matches!(value, Value::Object(_) | Value::Host(_)) { value } else { Value::Unknown }
}
