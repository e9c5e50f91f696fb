//! Names: the frames of calls, and the scope that classic scripts share.

use pagegate_ir::{Binding, Kind, Node, Program, Role, Symbol};

use super::heap::{Callable, Cell, CellId, ObjectId, State, WINDOW};
use super::{Step, Value, Walk};
use crate::page::{Script, Site};
use crate::throws::{before_initialization, constant, not_defined};

pub(super) type FrameId = usize;

/// The scope of a frame that has no variables.
const NO_SCOPE: u32 = u32::MAX;

/// One call of a function, or one run of a script.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    /// An index into the page's scripts.
    pub(super) script: usize,
    pub(super) program: &'a Program,
    parent: Option<FrameId>,
    scope: u32,
    first_cell: CellId,
    pub(super) this: Value<'a>,
    pub(super) callee: Value<'a>,
    /// The class whose code it is in.
    pub(super) class: Option<ObjectId>,
    pub(super) is_strict: bool,
    /// Nothing looks at its result, so nothing handles a promise that it returns.
    pub(super) is_dropped: bool,
    /// Babel may have made each `let` and `const` a `var`.
    pub(super) is_compiled: bool,
}

#[derive(Clone)]
pub(super) struct Lexical<'a> {
    cell: CellId,
    is_constant: bool,
    declaration: Site<'a>,
}

impl<'a> Walk<'a> {
    pub(super) fn script(&self, frame: FrameId) -> Script<'a> {
        self.page.scripts[self.frames[frame].script]
    }

    #[inline]
    pub(super) fn name(&self, node: &Node, frame: FrameId) -> &'a str {
        self.page.scripts[self.frames[frame].script].name(node)
    }

    pub(super) fn site(&self, node: &Node, frame: FrameId) -> Site<'a> {
        self.script(frame).site(node.span())
    }

    /// The frame of a script's top level; `None` if its code cannot be followed.
    pub(super) fn top_frame(&mut self, script: usize, this: Value<'a>) -> Option<FrameId> {
        let source = self.page.scripts[script];
        let program = source.program()?;
        self.unread.push((source, None));
        let frame = Frame {
            script,
            program,
            parent: None,
            scope: NO_SCOPE,
            first_cell: 0,
            this,
            callee: Value::Unknown,
            class: None,
            is_strict: program.is_strict,
            is_dropped: true,
            is_compiled: !source.source.script.grammar.is_native(),
        };
        self.frames.push(frame);
        Some(self.with_variables(self.frames.len() - 1, Program::TOP_SCOPE, program.slots))
    }

    /// A frame inside `parent` that has no variables yet.
    pub(super) fn inner_frame(&mut self, parent: FrameId, this: Value<'a>) -> FrameId {
        self.frames.push(Frame {
            parent: Some(parent),
            scope: NO_SCOPE,
            this,
            ..self.frames[parent]
        });
        self.frames.len() - 1
    }

    pub(super) fn with_variables(&mut self, frame: FrameId, scope: u32, slots: u32) -> FrameId {
        let first_cell = self.heap.cells.len();
        self.heap.cells.resize(first_cell + slots as usize, Cell::new(State::Fresh));
        self.spend(slots as usize / 4);
        (self.frames[frame].scope, self.frames[frame].first_cell) = (scope, first_cell);
        frame
    }

    /// The cell of a variable. There is none in a function that only may run.
    pub(super) fn local(&mut self, symbol: u32, mut frame: FrameId) -> Option<CellId> {
        let symbol = &self.frames[frame].program.symbols[symbol as usize];
        while self.frames[frame].scope != symbol.owner {
            frame = self.frames[frame].parent?;
        }
        let mut cell = self.frames[frame].first_cell + symbol.slot as usize;
        if self.heap.cells[cell].state == State::Fresh {
            self.heap.cells[cell] = self.first_state(symbol, frame);
        }
        while let State::Alias(other) = self.heap.cells[cell].state {
            cell = other;
        }
        Some(cell)
    }

    fn first_state(&mut self, symbol: &Symbol, frame: FrameId) -> Cell<'a> {
        let value = match symbol.binding {
            Binding::Let | Binding::Constant if !self.frames[frame].is_compiled => {
                return Cell::new(State::Uninitialized);
            }
            Binding::Let | Binding::Constant | Binding::Variable => Value::Undefined,
            Binding::Function(index) => self.function(Callable::Function { index, frame }),
            Binding::OwnName => self.frames[frame].callee,
            Binding::Import | Binding::Unclear => Value::Unknown,
        };
        Cell { value, ..Cell::new(State::Live) }
    }

    /// Makes a classic script's top-level names those of the page.
    pub(super) fn share_names(&mut self, frame: FrameId) {
        let (script, program) = (self.script(frame), self.frames[frame].program);
        for symbol in program.symbols.iter().filter(|it| it.is_top_level) {
            let declaration = script.site(symbol.place());
            let (name, first) = (declaration.text(), self.first_state(symbol, frame));
            let shared = if first.state == State::Uninitialized {
                let cell = self.heap.add_cell(State::Uninitialized);
                // Code that may run has perhaps asked for the name already.
                if let Some(asked) = self.heap.own(WINDOW, name).map(|it| self.heap.cells[it]) {
                    self.heap.cells[cell] = Cell {
                        is_watched: asked.is_watched,
                        is_volatile: asked.is_volatile,
                        ..first
                    };
                }
                if self.has_met_unknown_script {
                    self.forget(cell);
                }
                let is_constant = symbol.binding == Binding::Constant;
                self.lexicals.insert(name, Lexical { cell, is_constant, declaration });
                cell
            } else {
                let cell = self.global(name);
                if first.value != Value::Undefined || self.heap.cells[cell].state == State::Missing
                {
                    self.define(WINDOW, name, first.value);
                }
                cell
            };
            self.heap.cells[self.frames[frame].first_cell + symbol.slot as usize].state =
                State::Alias(shared);
        }
    }

    /// A script that cannot be followed may use and change every global.
    pub(super) fn meet_unknown_script(&mut self) {
        if std::mem::replace(&mut self.has_met_unknown_script, true) {
            return;
        }
        self.escape(Value::Object(WINDOW));
        let lexicals: Vec<_> = self.lexicals.values().map(|it| it.cell).collect();
        lexicals.into_iter().for_each(|cell| self.forget(cell));
    }

    /// The cell of a name that the script does not declare, which may be `Missing`.
    pub(super) fn global(&mut self, name: &'a str) -> CellId {
        self.lexicals.get(name).map(|it| it.cell).unwrap_or_else(|| self.window_property(name))
    }

    pub(super) fn window_property(&mut self, name: &'a str) -> CellId {
        let cell = self.heap.own_or_new(WINDOW, name);
        if self.heap.cells[cell].state == State::Missing
            && let Some(value) = self.provided(name)
        {
            let cell = &mut self.heap.cells[cell];
            (cell.state, cell.value) = (State::Live, value);
            // What is put in one of the browser's properties is not what it then holds.
            if value == Value::Unknown {
                (cell.is_watched, cell.is_volatile) = (true, true);
            }
        }
        cell
    }

    /// The cell of a `Local` or a `Global`.
    pub(super) fn cell_of(&mut self, node: &Node, frame: FrameId) -> Option<CellId> {
        match node.kind {
            Kind::Local(symbol) => self.local(symbol, frame),
            _ => {
                let name = self.name(node, frame);
                if node.role != Role::Target {
                    self.note_use_of(name);
                }
                Some(self.global(name))
            }
        }
    }

    pub(super) fn read_variable(&mut self, node: &Node, frame: FrameId) -> Value<'a> {
        let Some(cell) = self.cell_of(node, frame).map(|cell| self.heap.cells[cell]) else {
            return Value::Unknown;
        };
        if self.may_be_elements_member(node, frame) {
            self.escape(cell.value);
            return Value::Unknown;
        }
        match cell.state {
            State::Live => return cell.read(),
            State::Uninitialized => before_initialization::check(
                self,
                &self.site(node, frame),
                self.declaration_of(node, frame),
            ),
            _ if cell.is_volatile => {}
            _ => not_defined::check(self, &self.site(node, frame), node.role),
        }
        Value::Unknown
    }

    pub(super) fn write_variable(
        &mut self,
        node: &Node,
        value: Value<'a>,
        frame: FrameId,
        declares: bool,
    ) -> Step<'a, ()> {
        let Some(cell) = self.cell_of(node, frame) else {
            self.escape(value);
            return Ok(());
        };
        let (name, before) = (self.name(node, frame), self.heap.cells[cell]);
        if before.state == State::Uninitialized && !declares {
            before_initialization::check(
                self,
                &self.site(node, frame),
                self.declaration_of(node, frame),
            );
            return Ok(());
        } else if !declares && self.is_constant(node, frame) {
            let is_import =
                self.symbol_of(node, frame).is_some_and(|it| it.binding == Binding::Import);
            constant::check(
                self,
                &self.site(node, frame),
                self.declaration_of(node, frame),
                is_import,
            );
        } else if before.state == State::Missing
            && !before.is_volatile
            && self.frames[frame].is_strict
        {
            not_defined::check(self, &self.site(node, frame), node.role);
        }
        if self.may_be_elements_member(node, frame) {
            self.forget(cell);
        }
        let may_be_on_window = self.symbol_of(node, frame).is_none_or(|symbol| symbol.is_top_level);
        if may_be_on_window && self.heap.own(WINDOW, name) == Some(cell) {
            return self.put(Value::Object(WINDOW), Some(name), value);
        }
        self.store(cell, value);
        Ok(())
    }

    /// In an event-handler attribute, the element's and the document's members come before globals.
    fn may_be_elements_member(&self, node: &Node, frame: FrameId) -> bool {
        node.kind == Kind::Global
            && self.script(frame).source.script.handler.is_some()
            && crate::names::may_be_handlers_member(self.page, self.name(node, frame))
    }

    fn symbol_of(&self, node: &Node, frame: FrameId) -> Option<&'a Symbol> {
        let Kind::Local(symbol) = node.kind else { return None };
        Some(&self.frames[frame].program.symbols[symbol as usize])
    }

    fn is_constant(&self, node: &Node, frame: FrameId) -> bool {
        match self.symbol_of(node, frame) {
            Some(symbol) => matches!(symbol.binding, Binding::Constant | Binding::Import),
            None => self.lexicals.get(self.name(node, frame)).is_some_and(|it| it.is_constant),
        }
    }

    pub(super) fn declaration_of(&self, node: &Node, frame: FrameId) -> Option<Site<'a>> {
        let own = self.symbol_of(node, frame).map(|symbol| self.script(frame).site(symbol.place()));
        let shared =
            || self.lexicals.get(self.name(node, frame)).filter(|_| node.kind == Kind::Global);
        own.or_else(|| shared().map(|it| it.declaration.clone()))
    }

    /// Makes an imported name the cell `exported`.
    pub(super) fn alias(&mut self, symbol: u32, frame: FrameId, exported: CellId) {
        if let Some(cell) = self.local(symbol, frame).filter(|cell| *cell != exported) {
            self.heap.cells[cell].state = State::Alias(exported);
        }
    }
}
