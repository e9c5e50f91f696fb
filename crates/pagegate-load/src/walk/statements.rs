//! Branches, loops and the ways out of them, on the path that certainly runs.

use pagegate_ir::{Kind, Tree};

use super::maybe::Exits;
use super::variables::FrameId;
use super::{Step, Stop, Value, Walk};

impl<'a> Walk<'a> {
    pub(super) fn run_all(
        &mut self,
        mut trees: impl Iterator<Item = Tree<'a>>,
        frame: FrameId,
    ) -> Step<'a> {
        let mut last = Value::Undefined;
        while let Some(tree) = trees.next() {
            last = match self.run(tree, frame) {
                Ok(value) => value,
                Err(Stop::Unsure(exits)) => return self.leave_by(exits, trees, frame),
                Err(Stop::Suspended) => {
                    return self.leave_by(Exits::SUSPEND, [tree].into_iter().chain(trees), frame);
                }
                Err(stop) => return Err(stop),
            };
        }
        Ok(last)
    }

    /// Goes over `trees`, which only may run, after code that may have left by `exits`.
    pub(super) fn leave_by(
        &mut self,
        exits: Exits,
        trees: impl IntoIterator<Item = Tree<'a>>,
        frame: FrameId,
    ) -> Step<'a> {
        let exits = trees.into_iter().fold(exits, |exits, tree| exits | self.maybe(tree, frame));
        match exits {
            _ if exits.contains(Exits::SUSPEND) => Err(Stop::Suspended),
            _ if exits.is_empty() => Ok(Value::Unknown),
            _ => Err(Stop::Unsure(exits)),
        }
    }

    pub(super) fn may_run(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        self.leave_by(Exits::empty(), [tree], frame)
    }

    pub(super) fn run_if(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let [test, then, otherwise] = tree.parts();
        match self.run(test, frame)?.is_true() {
            Some(is_true) => self.run(if is_true { then } else { otherwise }, frame),
            None => self.leave_by(Exits::empty(), [then, otherwise], frame),
        }
    }

    pub(super) fn run_loop(
        &mut self,
        tree: Tree<'a>,
        tests_first: bool,
        frame: FrameId,
    ) -> Step<'a> {
        let [test, body] = tree.parts();
        match if tests_first { self.run(test, frame)?.is_true() } else { Some(true) } {
            Some(false) => Ok(Value::Undefined),
            Some(true) => self.run_first_pass(tree, body, frame),
            None => self.may_run(tree, frame),
        }
    }

    pub(super) fn run_for_each(
        &mut self,
        tree: Tree<'a>,
        takes_keys: bool,
        frame: FrameId,
    ) -> Step<'a> {
        let [binding, collection, body] = tree.parts();
        let elements = self.run(collection, frame)?;
        if !takes_keys {
            self.need_object(elements, collection, frame);
        }
        let first =
            self.heap.elements(elements).filter(|_| !takes_keys).map(|it| it.first().copied());
        let result = match first {
            Some(None) => return Ok(Value::Undefined),
            Some(Some(first)) => self
                .assign(binding.first(), first, frame, binding.kind == Kind::Declare)
                .and_then(|()| self.run_first_pass(tree, body, frame)),
            None => self.may_run(tree, frame),
        };
        self.escape(elements);
        result
    }

    /// Further passes only may run, which also spares each its own variables.
    fn run_first_pass(&mut self, whole: Tree<'a>, body: Tree<'a>, frame: FrameId) -> Step<'a> {
        match self.run(body, frame) {
            Ok(_) | Err(Stop::Continue | Stop::Unsure(_)) => self.may_run(whole, frame),
            Err(Stop::Break) => Ok(Value::Undefined),
            Err(stop) => Err(stop),
        }
    }

    pub(super) fn run_switch(&mut self, tree: Tree<'a>, frame: FrameId) -> Step<'a> {
        let value = self.run(tree.first(), frame)?;
        let cases = tree.children().skip(1);
        let is_default = |case: &Tree<'_>| case.kind == Kind::Case { is_default: true };
        let mut start = cases.clone().position(|case| is_default(&case));
        for (index, case) in cases.clone().enumerate().filter(|(_, case)| !is_default(case)) {
            match value.is(self.run(case.first(), frame)?) {
                Some(false) => {}
                Some(true) => {
                    start = Some(index);
                    break;
                }
                None => return self.may_run(tree, frame),
            }
        }
        let bodies = cases.skip(start.unwrap_or(usize::MAX)).map(|case| case.parts::<2>()[1]);
        match self.run_all(bodies, frame) {
            Err(Stop::Break) => Ok(Value::Undefined),
            Err(Stop::Unsure(exits)) => self.leave_by(exits - Exits::BREAK, [], frame),
            other => other,
        }
    }
}
