//! Calls on the path that certainly runs.

use pagegate_ir::{Kind, Role, Tree};

use super::heap::{Callable, ObjectKind, Parent, WINDOW};
use super::variables::FrameId;
use super::{Absence, Step, Stop, Value, Walk};
use crate::page::Site;
use crate::throws::{absent_member, not_a_function};

/// A function that is called more often has shown what it can.
const MOST_VISITS: u8 = 8;
/// Leaves room for the nesting of a function's body.
const MOST_CALLS: usize = 14;

/// One call, apart from its function.
pub(super) struct Call<'a> {
    pub(super) this: Value<'a>,
    pub(super) arguments: Vec<Value<'a>>,
    /// What each further parameter gets: after a spread, that is not known.
    pub(super) rest: Value<'a>,
    /// The callee, unless the browser or a library makes the call.
    pub(super) site: Option<Site<'a>>,
    pub(super) is_dropped: bool,
}

impl<'a> Call<'a> {
    /// As the browser or a library makes it.
    pub(super) fn back(this: Value<'a>, arguments: Vec<Value<'a>>) -> Self {
        Self { this, arguments, rest: Value::Unknown, site: None, is_dropped: true }
    }

    pub(super) fn argument(&self, index: usize) -> Value<'a> {
        self.arguments.get(index).copied().unwrap_or(self.rest)
    }
}

impl<'a> Walk<'a> {
    pub(super) fn function(&mut self, callable: Callable<'a>) -> Value<'a> {
        Value::Object(
            self.heap.add(ObjectKind::Callable(callable), Parent::Host(self.hosts.functions)),
        )
    }

    pub(super) fn run_call(
        &mut self,
        tree: Tree<'a>,
        is_optional: bool,
        frame: FrameId,
    ) -> Step<'a> {
        let callee = tree.first();
        let (this, function) = match callee.kind {
            Kind::Super => return self.run_super_call(tree, frame),
            Kind::Member { .. } | Kind::Index { .. } => self.run_member(callee, frame)?,
            // `(a?.b)()` keeps its `this`.
            Kind::Chain => return self.may_run(tree, frame),
            _ => (Value::Undefined, self.run(callee, frame)?),
        };
        if is_optional {
            self.follow_optional_link(function)?;
        }
        let call = self.run_arguments(tree, this, frame)?;
        if !self.need_function(function, callee, frame) {
            return Ok(self.call_unknown(call));
        }
        let name = match (function, callee.kind) {
            (Value::Native { name, .. }, _) => name,
            (Value::Unknown, Kind::Member { .. }) => self.name(&callee, frame),
            _ => return self.call(function, call),
        };
        if self.listen(name, &call, true) {
            return Ok(Value::Unknown);
        } else if self.leaves_page(this, name) {
            return Err(self.give_up());
        }
        self.note_use_of(name);
        if fills_first_argument(name) {
            self.open(call.argument(0));
        }
        self.call(function, call)
    }

    pub(super) fn run_arguments(
        &mut self,
        tree: Tree<'a>,
        this: Value<'a>,
        frame: FrameId,
    ) -> Step<'a, Call<'a>> {
        let is_dropped = tree.role == Role::Dropped
            || tree.role == Role::Returned && self.frames[frame].is_dropped;
        let site = Some(self.site(&tree.first(), frame));
        let mut call =
            Call { this, arguments: Vec::new(), rest: Value::Undefined, site, is_dropped };
        for argument in tree.children().skip(1) {
            let value = self.run(argument, frame)?;
            if argument.kind == Kind::Spread || call.rest == Value::Unknown {
                call.rest = self.lose(value);
            } else {
                call.arguments.push(value);
            }
        }
        Ok(call)
    }

    /// Whether `value`, which `callee` gave, may be a function.
    pub(super) fn need_function(
        &mut self,
        value: Value<'a>,
        callee: Tree<'a>,
        frame: FrameId,
    ) -> bool {
        match value {
            Value::Unknown | Value::Native { .. } | Value::Host(_) => return true,
            Value::Object(_) if self.heap.callable(value).is_some() => return true,
            Value::Absent(absence) => {
                if let Absence::Member(member) = self.hosts.absence(absence) {
                    absent_member::check(self, &self.site(&callee, frame), &member, Role::Callee);
                }
            }
            _ => not_a_function::check(
                self,
                &self.site(&callee, frame),
                value,
                self.declaration_of(&callee, frame),
            ),
        }
        false
    }

    pub(super) fn call(&mut self, function: Value<'a>, call: Call<'a>) -> Step<'a> {
        match (function, self.heap.callable(function)) {
            (Value::Native { owner, name }, _) => self.call_native(owner, name, call),
            (_, Some((_, Callable::Function { index, frame }))) => {
                self.enter(function, index, frame, call)
            }
            (_, Some((_, Callable::Bound { function, this }))) => self
                .nested(|it| it.call(Value::Object(function), Call { this, ..call }))
                .unwrap_or(Err(Stop::GaveUp)),
            (_, Some((_, Callable::Handler(script)))) => {
                let Some(frame) = self.top_frame(script, Value::Unknown) else {
                    return Err(self.give_up());
                };
                finish(self.run(self.frames[frame].program.top_level(), frame))
            }
            _ => {
                self.escape(function);
                Ok(self.call_unknown(call))
            }
        }
    }

    pub(super) fn call_unknown(&mut self, call: Call<'a>) -> Value<'a> {
        // A method of the window does not make it any more reachable than it is.
        if call.this != Value::Object(WINDOW) && !matches!(call.this, Value::Host(_)) {
            self.escape(call.this);
        }
        self.escape_all(call.arguments);
        Value::Unknown
    }

    fn enter(&mut self, callee: Value<'a>, index: u32, outer: FrameId, call: Call<'a>) -> Step<'a> {
        let program = self.frames[outer].program;
        let function = &program.functions[index as usize];
        let key = (self.frames[outer].script, index);
        let (visits, is_running) = self.visits.get(&key).copied().unwrap_or_default();
        // What an async function throws may be handled by whoever takes its promise.
        let may_be_caught = function.is_async && !call.is_dropped;
        if function.is_irregular
            || may_be_caught
            || is_running
            || visits == MOST_VISITS
            || self.calls.len() >= MOST_CALLS
        {
            self.escape_all(call.arguments);
            self.may_call(callee, call.this);
            return Ok(Value::Unknown);
        } else if visits == 0 {
            self.unread.push((self.script(outer), Some(function)));
        }
        let frame = self.frame_of_call(function, outer, call.this);
        self.with_variables(frame, function.scope, function.slots);
        (self.frames[frame].callee, self.frames[frame].is_dropped) = (callee, call.is_dropped);

        self.visits.insert(key, (visits + 1, true));
        let depth = self.calls.len();
        self.calls.extend(call.site);
        let [parameters, body] = program.tree_of(function).parts();
        let result = self
            .assign_each(parameters, &call.arguments, call.rest, frame, true)
            .and_then(|()| self.run(body, frame));
        self.calls.truncate(depth);
        self.visits.entry(key).or_default().1 = false;
        let result = finish(result)?;
        Ok(if function.is_async { self.lose(result) } else { result })
    }

    pub(super) fn is_async(&self, function: Value<'a>) -> bool {
        matches!(self.heap.callable(function), Some((_, Callable::Function { index, frame }))
            if self.frames[frame].program.functions[index as usize].is_async)
    }

    /// A frame for a call, with no variables yet.
    pub(super) fn frame_of_call(
        &mut self,
        function: &pagegate_ir::Function,
        outer: FrameId,
        this: Value<'a>,
    ) -> FrameId {
        let this = match this {
            _ if function.is_arrow => self.frames[outer].this,
            Value::Undefined | Value::Null if !function.is_strict => Value::Object(WINDOW),
            Value::Object(_) | Value::Host(_) | Value::Undefined => this,
            _ => Value::Unknown,
        };
        let frame = self.inner_frame(outer, this);
        self.frames[frame].is_strict = function.is_strict;
        frame
    }
}

/// Whether a function of the browser or a library, by its name, puts properties into an object.
pub(super) fn fills_first_argument(name: &str) -> bool {
    matches!(name, "assign" | "extend" | "defineProperty" | "defineProperties" | "setPrototypeOf")
}

/// What a function's caller gets of the run of its body.
pub(super) fn finish(body: Step<'_>) -> Step<'_> {
    match body {
        Ok(_) => Ok(Value::Undefined),
        Err(Stop::Return(value)) => Ok(value),
        Err(Stop::GaveUp) => Err(Stop::GaveUp),
        Err(_) => Ok(Value::Unknown),
    }
}
