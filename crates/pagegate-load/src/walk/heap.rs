//! Variables and objects, and how the walk loses track of them.
//!
//! A value *escapes* when code that is not followed may get hold of it. From then on that code may
//! change it, or call it, at any time. So an unknown value is never an object that has not escaped.

use pagegate_ir::Tree;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::host::HostId;
use super::variables::FrameId;
use super::{Value, Walk};

pub(super) type CellId = usize;
pub(super) type ObjectId = usize;

pub(super) const WINDOW: ObjectId = 0;
/// `Object.prototype`
pub(super) const ROOT: ObjectId = 1;

pub(super) struct Heap<'a> {
    pub(super) cells: Vec<Cell<'a>>,
    pub(super) objects: Vec<Object<'a>>,
    properties: FxHashMap<(ObjectId, &'a str), CellId>,
    /// What has escaped, or may be called, and has not been dealt with.
    pub(super) pending: Vec<Pending<'a>>,
    pub(super) is_settling: bool,
}

pub(super) enum Pending<'a> {
    Escape(ObjectId),
    Call { function: ObjectId, this: Value<'a> },
}

/// A variable or a property.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) state: State,
    pub(super) value: Value<'a>,
    /// Code that may run at any time reads it, so whatever is put in it escapes.
    pub(super) is_watched: bool,
    /// Such code writes it too, so its value is never known.
    pub(super) is_volatile: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// A variable that nothing has asked for yet.
    Fresh,
    /// A property that has been asked for, and is not there.
    Missing,
    /// A `let`, a `const` or a class before its declaration.
    Uninitialized,
    Live,
    /// A global or an import, which is another cell.
    Alias(CellId),
}

pub(super) struct Object<'a> {
    pub(super) parent: Parent,
    pub(super) kind: ObjectKind<'a>,
    pub(super) has_escaped: bool,
    /// Reading or writing it, or what inherits from it, may call a function.
    pub(super) has_accessors: bool,
    /// Code may write to it under any name, so not even its methods are known.
    pub(super) is_open: bool,
    pub(super) properties: Vec<(&'a str, CellId)>,
    /// The values of `this` with which it may be called at any time.
    pub(super) receivers: Vec<Value<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Parent {
    Object(ObjectId),
    Host(HostId),
    Unknown,
}

pub(super) enum ObjectKind<'a> {
    Plain,
    /// Its elements, until it escapes.
    Array(Vec<Value<'a>>),
    Callable(Callable<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Callable<'a> {
    /// An index into the functions of the frame's script.
    Function {
        index: u32,
        frame: FrameId,
    },
    Class {
        tree: Tree<'a>,
        frame: FrameId,
    },
    Bound {
        function: ObjectId,
        this: Value<'a>,
    },
    /// An event-handler attribute, as an index into the page's scripts.
    Handler(usize),
}

impl<'a> Cell<'a> {
    pub(super) fn new(state: State) -> Self {
        Self { state, value: Value::Undefined, is_watched: false, is_volatile: false }
    }

    pub(super) fn read(&self) -> Value<'a> {
        if self.is_volatile { Value::Unknown } else { self.value }
    }
}

impl<'a> Heap<'a> {
    /// With about the room that code of this size takes.
    pub(super) fn for_nodes(nodes: usize) -> Self {
        let room = (nodes / 16).min(1024);
        let properties = FxHashMap::with_capacity_and_hasher(room, FxBuildHasher);
        let (cells, objects) = (Vec::with_capacity(2 * room), Vec::with_capacity(room / 2));
        Self { cells, objects, properties, pending: Vec::new(), is_settling: false }
    }

    pub(super) fn add(&mut self, kind: ObjectKind<'a>, parent: Parent) -> ObjectId {
        let (properties, receivers) = (Vec::new(), Vec::new());
        self.objects.push(Object {
            parent,
            kind,
            has_escaped: false,
            has_accessors: false,
            is_open: false,
            properties,
            receivers,
        });
        self.objects.len() - 1
    }

    pub(super) fn add_plain(&mut self) -> ObjectId {
        self.add(ObjectKind::Plain, Parent::Object(ROOT))
    }

    pub(super) fn add_cell(&mut self, state: State) -> CellId {
        self.cells.push(Cell::new(state));
        self.cells.len() - 1
    }

    pub(super) fn own(&self, object: ObjectId, name: &'a str) -> Option<CellId> {
        self.properties.get(&(object, name)).copied()
    }

    /// The cell of an own property, which is `Missing` if it is new.
    pub(super) fn own_or_new(&mut self, object: ObjectId, name: &'a str) -> CellId {
        *self.properties.entry((object, name)).or_insert_with(|| {
            self.objects[object].properties.push((name, self.cells.len()));
            self.cells.push(Cell::new(State::Missing));
            self.cells.len() - 1
        })
    }

    pub(super) fn callable(&self, value: Value<'a>) -> Option<(ObjectId, Callable<'a>)> {
        let Value::Object(object) = value else { return None };
        let ObjectKind::Callable(callable) = self.objects[object].kind else { return None };
        Some((object, callable))
    }

    /// The elements of an array that has not escaped.
    pub(super) fn elements(&mut self, value: Value<'a>) -> Option<&mut Vec<Value<'a>>> {
        let Value::Object(object) = value else { return None };
        let ObjectKind::Array(elements) = &mut self.objects[object].kind else { return None };
        Some(elements)
    }
}

impl<'a> Walk<'a> {
    pub(super) fn store(&mut self, cell: CellId, value: Value<'a>) {
        let cell = &mut self.heap.cells[cell];
        (cell.state, cell.value) = (State::Live, value);
        if cell.is_watched {
            self.escape(value);
        }
    }

    /// Gives an object an own property.
    pub(super) fn define(&mut self, object: ObjectId, name: &'a str, value: Value<'a>) {
        let cell = self.heap.own_or_new(object, name);
        if self.heap.cells[cell].is_watched && self.heap.callable(value).is_some() {
            self.may_call(value, Value::Object(object));
        }
        self.store(cell, value);
        if self.heap.objects[object].has_escaped {
            self.expose(name, cell);
        }
    }

    /// Code that is not followed may write to the cell at any time.
    pub(super) fn forget(&mut self, cell: CellId) {
        let cell = &mut self.heap.cells[cell];
        (cell.is_watched, cell.is_volatile) = (true, true);
        let old = std::mem::replace(&mut cell.value, Value::Unknown);
        self.escape(old);
    }

    pub(super) fn escape(&mut self, value: Value<'a>) {
        match value {
            Value::Object(object) if !self.heap.objects[object].has_escaped => {
                self.heap.objects[object].has_escaped = true;
                self.heap.pending.push(Pending::Escape(object));
                self.settle();
            }
            Value::Host(host) => self.host_escapes(host),
            _ => {}
        }
    }

    /// Code may give the object any property, in place of one that it has or inherits.
    pub(super) fn open(&mut self, value: Value<'a>) {
        self.escape(value);
        let Value::Object(object) = value else { return };
        if !std::mem::replace(&mut self.heap.objects[object].is_open, true) {
            self.heap.objects[object].has_accessors = true;
            self.heap.objects[object]
                .properties
                .clone()
                .into_iter()
                .for_each(|(_, cell)| self.forget(cell));
        }
    }

    pub(super) fn escape_all(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        values.into_iter().for_each(|value| self.escape(value));
    }

    /// Follows up all that is pending, in a loop, since such chains can be long.
    pub(super) fn settle(&mut self) {
        if std::mem::replace(&mut self.heap.is_settling, true) {
            return;
        }
        let exits = self.exits;
        while let Some(pending) = self.heap.pending.pop() {
            match pending {
                Pending::Escape(object) => self.open_up(object),
                Pending::Call { function, this } => self.go_over_call(function, this),
            }
        }
        (self.exits, self.heap.is_settling) = (exits, false);
    }

    fn open_up(&mut self, id: ObjectId) {
        let object = &mut self.heap.objects[id];
        let (parent, properties) = (object.parent, object.properties.clone());
        match &mut object.kind {
            ObjectKind::Plain => {}
            ObjectKind::Callable(_) => self.may_call(Value::Object(id), Value::Unknown),
            ObjectKind::Array(elements) => {
                let elements = std::mem::take(elements);
                object.kind = ObjectKind::Plain;
                self.escape_all(elements);
            }
        }
        self.spend(properties.len());
        properties.into_iter().for_each(|(name, cell)| self.expose(name, cell));
        if let Parent::Object(parent) = parent
            && parent != ROOT
        {
            self.escape(Value::Object(parent));
        }
    }

    /// For a property of an object that has escaped.
    pub(super) fn expose(&mut self, name: &str, cell: CellId) {
        let value = self.heap.cells[cell].value;
        let is_lasting = self.is_lasting(name, value);
        let cell = &mut self.heap.cells[cell];
        cell.is_watched = true;
        cell.is_volatile |= cell.state == State::Live && !is_lasting;
        // The browser's and the libraries' globals are within every script's reach anyway.
        if !matches!(value, Value::Host(_)) {
            self.escape(value);
        }
    }

    /// Whether a property keeps its value in an object that has escaped. Only the page's own code
    /// would replace one of its methods, and it would name that method.
    pub(super) fn is_lasting(&self, name: &str, value: Value<'a>) -> bool {
        let is_fixture = match value {
            Value::Host(host) => self.hosts.is_namespace(host),
            Value::Native { .. } => true,
            _ => name == "prototype" || self.heap.callable(value).is_some(),
        };
        is_fixture && !self.page.assigns(name)
    }
}
