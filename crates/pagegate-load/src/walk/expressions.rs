//! One node on the path that certainly runs.

use pagegate_ir::{Kind, Logic, Member, Operator, Tree};

use super::heap::{Callable, ObjectKind, Parent, State};
use super::maybe::Exits;
use super::variables::FrameId;
use super::{Step, Stop, Value, Walk};

/// A longer literal is data, and is not worth the memory.
const MOST_ELEMENTS: usize = 64;

impl<'a> Walk<'a> {
    pub(super) fn run(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        self.nested(|it| it.run_node(tree, frame)).unwrap_or(Err(Stop::GaveUp))
    }

    fn run_node(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        match tree.kind {
            Kind::Undefined | Kind::Hoisted => Ok(Value::Undefined),
            Kind::Null => Ok(Value::Null),
            Kind::Boolean(value) => Ok(Value::Boolean(value)),
            Kind::Number(index) => Ok(Value::Number(self.frames[frame].program.number(index))),
            Kind::Text => Ok(Value::Text(self.name(&tree, frame))),
            Kind::EscapedText => Ok(Value::SomeText),
            Kind::Primitive => self.run_all(tree.children(), frame).and(Ok(Value::Primitive)),
            Kind::Local(_) | Kind::Global => Ok(self.read_variable(&tree, frame)),
            Kind::This => Ok(self.frames[frame].this),
            Kind::Super => Ok(self.super_base(frame)),
            Kind::Member { .. } | Kind::Index { .. } => Ok(self.run_member(tree, frame)?.1),
            Kind::Chain => self.run_chain(tree, frame),
            Kind::Call { is_optional } => self.run_call(tree, is_optional, frame),
            Kind::New => self.run_new(tree, frame),
            Kind::Array => self.run_array(tree, frame),
            Kind::Object => self.run_object(tree, frame),
            Kind::Function(index) => Ok(self.function(Callable::Function { index, frame })),
            Kind::Class => self.run_class(tree, frame),
            Kind::Assign | Kind::Declare => self.run_assignment(tree, frame),
            Kind::Update(operator) => self.run_update(tree, operator, frame),
            Kind::Binary(operator) => self.run_binary(tree, operator, frame),
            Kind::Logical(logic) => self.run_logical(tree, logic, frame),
            Kind::Not => Ok(self
                .run(tree.first(), frame)?
                .is_true()
                .map_or(Value::Primitive, |it| Value::Boolean(!it))),
            Kind::TypeOf => self.run_type_of(tree.first(), frame),
            Kind::Await => self.run_all(tree.children(), frame).and(Err(Stop::Suspended)),
            Kind::Block => self.run_all(tree.children(), frame),
            Kind::If => self.run_if(tree, frame),
            Kind::Loop { tests_first } => self.run_loop(tree, tests_first, frame),
            Kind::ForEach { takes_keys } => self.run_for_each(tree, takes_keys, frame),
            Kind::Switch => self.run_switch(tree, frame),
            Kind::Return => Err(Stop::Return(self.run(tree.first(), frame)?)),
            Kind::Break => Err(Stop::Break),
            Kind::Continue => Err(Stop::Continue),
            Kind::Jump => Err(Stop::Unsure(Exits::RETURN)),
            // The page says that it cannot go on, which may be just what it should do.
            Kind::Throw => Err(self.give_up()),
            Kind::Opaque | Kind::Spread | Kind::Element => self.run_opaque(tree, frame),
            _ => self.may_run(tree, frame),
        }
    }

    fn run_opaque(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        for child in tree.children() {
            let value = self.run(child, frame)?;
            self.escape(value);
        }
        Ok(Value::Unknown)
    }

    fn run_chain(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        match self.run(tree.first(), frame) {
            Err(Stop::CutShort { is_sure: true }) => Ok(Value::Undefined),
            Err(Stop::CutShort { is_sure: false }) => self.may_run(tree, frame),
            other => other,
        }
    }

    pub(super) fn array(&mut self, elements: Vec<Value<'a>>) -> Value<'a> {
        Value::Object(self.heap.add(ObjectKind::Array(elements), Parent::Host(self.hosts.arrays)))
    }

    fn run_array(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        if tree.children().nth(MOST_ELEMENTS).is_some() {
            return self.may_run(tree, frame);
        }
        let elements =
            tree.children().map(|child| self.run(child, frame)).collect::<Step<'a, _>>()?;
        let array = self.array(elements);
        if tree.children().any(|child| child.kind == Kind::Spread) {
            self.escape(array);
        }
        Ok(array)
    }

    fn run_object(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let object = self.heap.add_plain();
        let mut is_plain = true;
        for property in tree.children() {
            if property.kind == Kind::Property(Member::Data) {
                let [key, value] = property.parts();
                let key = self.run_key(key, frame)?;
                let value = self.run(value, frame)?;
                self.put(Value::Object(object), key, value)?;
            } else {
                self.run_opaque(property, frame)?;
                is_plain = false;
            }
        }
        if is_plain {
            return Ok(Value::Object(object));
        }
        // A spread or an accessor may have replaced any property, a method too.
        self.escape(Value::Object(object));
        Ok(Value::Unknown)
    }

    fn run_binary(&mut self, tree: Tree<'a>, operator: Operator, frame: FrameId) -> Step<'a> {
        let mut result = self.run(tree.first(), frame)?;
        for operand in tree.children().skip(1) {
            result = result.combine(operator, self.run(operand, frame)?, self.arena);
        }
        Ok(result)
    }

    fn run_logical(&mut self, tree: Tree<'a>, logic: Logic, frame: FrameId) -> Step<'a> {
        let [left, right] = tree.parts();
        let left = self.run(left, frame)?;
        let goes_on = match logic {
            Logic::And => left.is_true(),
            Logic::Or => left.is_true().map(|it| !it),
            Logic::Coalesce => left.is_nullish(),
        };
        match goes_on {
            Some(true) => self.run(right, frame),
            Some(false) => Ok(left),
            None => self.may_run(right, frame),
        }
    }

    fn run_type_of(&mut self, operand: Tree<'a>, frame: FrameId) -> Step<'a> {
        if operand.kind == Kind::Global
            && self
                .cell_of(&operand, frame)
                .is_some_and(|it| self.heap.cells[it].state == State::Missing)
        {
            return Ok(Value::SomeText);
        }
        let value = self.run(operand, frame)?;
        Ok(Value::Text(match value {
            Value::Undefined => "undefined",
            Value::Boolean(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) | Value::SomeText => "string",
            Value::Object(_) if self.heap.callable(value).is_some() => "function",
            Value::Host(host) if self.hosts.is_constructor(host) => "function",
            Value::Null | Value::Object(_) | Value::Host(_) => "object",
            _ => return Ok(Value::SomeText),
        }))
    }

    fn run_assignment(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let [target, value] = tree.parts();
        if matches!(target.kind, Kind::Member { .. } | Kind::Index { .. }) {
            let (base, key) = self.run_reference(target, frame)?;
            let value = self.run(value, frame)?;
            return self.put(base, key, value).and(Ok(value));
        }
        let result = self.run(value, frame)?;
        if matches!(target.kind, Kind::ObjectPattern | Kind::ArrayPattern) {
            self.need_object(result, value, frame);
        }
        self.assign(target, result, frame, tree.kind == Kind::Declare).and(Ok(result))
    }

    fn run_update(&mut self, tree: Tree<'a>, operator: Operator, frame: FrameId) -> Step<'a> {
        let [target, operand] = tree.parts();
        if matches!(target.kind, Kind::Local(_) | Kind::Global) {
            let old = self.read_variable(&target, frame);
            let new = old.combine(operator, self.run(operand, frame)?, self.arena);
            return self.write_variable(&target, new, frame, false).and(Ok(new));
        }
        let (base, key) = self.run_reference(target, frame)?;
        let old = self.get(base, key, target.role);
        let new = old.combine(operator, self.run(operand, frame)?, self.arena);
        self.put(base, key, new).and(Ok(new))
    }

    /// Gives `value` to a name, a property or a pattern.
    pub(super) fn assign(
        &mut self,
        target: Tree<'a>,
        value: Value<'a>,
        frame: FrameId,
        declares: bool,
    ) -> Step<'a, ()> {
        self.nested(|it| it.assign_node(target, value, frame, declares))
            .unwrap_or(Err(Stop::GaveUp))
    }

    fn assign_node(
        &mut self,
        target: Tree<'a>,
        value: Value<'a>,
        frame: FrameId,
        declares: bool,
    ) -> Step<'a, ()> {
        match target.kind {
            Kind::Local(_) | Kind::Global => self.write_variable(&target, value, frame, declares),
            Kind::Member { .. } | Kind::Index { .. } => {
                let (base, key) = self.run_reference(target, frame)?;
                self.put(base, key, value)
            }
            Kind::Default => {
                let [target, default] = target.parts();
                let value = match value.is(Value::Undefined) {
                    Some(true) => self.run(default, frame)?,
                    Some(false) => value,
                    None => self.may_run(default, frame)?,
                };
                self.assign(target, value, frame, declares)
            }
            Kind::ArrayPattern => {
                let elements = self.heap.elements(value).cloned();
                if elements.is_none() {
                    self.escape(value);
                }
                let rest = if elements.is_some() { Value::Undefined } else { Value::Unknown };
                self.assign_each(target, &elements.unwrap_or_default(), rest, frame, declares)
            }
            Kind::ObjectPattern => target.children().try_for_each(|part| {
                let (key, target) = match part.kind {
                    Kind::Spread => (None, part.first()),
                    _ => (self.run_key(part.first(), frame)?, part.parts::<2>()[1]),
                };
                let value = self.get(value, key, target.role);
                self.assign(target, value, frame, declares)
            }),
            _ => Ok(()),
        }
    }

    /// Gives `values` to the parts of an array pattern, and then `rest` to each that is left.
    pub(super) fn assign_each(
        &mut self,
        pattern: Tree<'a>,
        values: &[Value<'a>],
        rest: Value<'a>,
        frame: FrameId,
        declares: bool,
    ) -> Step<'a, ()> {
        for (index, part) in pattern.children().enumerate() {
            if part.kind == Kind::Spread {
                self.escape_all(values.iter().skip(index).copied());
                self.assign(part.first(), Value::Unknown, frame, declares)?;
            } else {
                self.assign(part, values.get(index).copied().unwrap_or(rest), frame, declares)?;
            }
        }
        Ok(())
    }
}
