//! Follows the code that certainly runs while a page loads, with values that are known or not.
//!
//! There is one state, and one path through the code. Where the path is not known, as in a branch
//! on an unknown value or a callback handed to a library, `maybe` goes over that code once and
//! forgets all that it could change. No fault is found there, and none follows from it.

mod calls;
mod classes;
mod controls;
mod events;
mod expressions;
mod heap;
mod host;
mod maybe;
mod members;
mod modules;
mod natives;
mod p5;
mod schedule;
mod statements;
mod value;
mod variables;

use oxc_allocator::Allocator;
use pagegate_ir::Function;
use pagegate_syntax::{Fault, FaultLabel, quoted, with_stack};
use rustc_hash::FxHashMap;

use self::events::Events;
pub(crate) use self::events::is_input_event;
use self::heap::Heap;
pub(crate) use self::host::AbsentMember;
use self::host::{Absence, Hosts};
use self::maybe::Exits;
use self::modules::Module;
use self::p5::Sketches;
use self::schedule::Phase;
pub(crate) use self::value::Value;
use self::variables::{Frame, Lexical};
use crate::clues::Clues;
use crate::page::{Page, Script, Site};

/// The walk stops after this many steps for each node of the page's code, and some more.
const STEPS_FOR_A_NODE: usize = 4;
const SPARE_STEPS: usize = 10_000;
/// Of nested nodes and calls together.
const MOST_DEPTH: usize = 160;
/// Far more than a level needs, even in a debug build.
const STACK_FOR_A_LEVEL: usize = 32 << 10;
const MOST_FAULTS: usize = 10;
const MOST_LABELLED_CALLS: usize = 4;
const MOST_LABELS: usize = 16;

pub(crate) struct Walk<'a> {
    pub(crate) page: &'a Page<'a>,
    /// Holds the strings that the code puts together.
    arena: &'a Allocator,
    heap: Heap<'a>,
    frames: Vec<Frame<'a>>,
    /// The top-level `let`, `const` and classes of the classic scripts so far.
    lexicals: FxHashMap<&'a str, Lexical<'a>>,
    modules: FxHashMap<usize, Module>,
    hosts: Hosts<'a>,
    events: Events<'a>,
    sketches: Sketches,
    phase: Phase,
    /// A script has run that could not be followed, and may have defined anything.
    has_met_unknown_script: bool,
    has_met_unknown_module: bool,

    steps_left: usize,
    depth: usize,
    /// What the current task started from, and the calls since.
    origin: &'static str,
    calls: Vec<Site<'a>>,
    /// How often each function has been followed, by its script and its index, and whether it is now.
    visits: FxHashMap<(usize, u32), (u8, bool)>,
    /// The ways out of the code that `maybe` is going over.
    exits: Exits,

    /// The code that has or may have run, and is not yet among `clues`.
    unread: Vec<(Script<'a>, Option<&'a Function>)>,
    clues: Clues<'a>,
    faults: Vec<Fault>,
    /// The index of the fault for each cause.
    reported: FxHashMap<String, usize>,
}

/// Why a node did not simply give a value.
#[derive(Clone, Copy)]
enum Stop<'a> {
    Return(Value<'a>),
    Break,
    Continue,
    /// It may have left in one of these ways, so what follows only may run.
    Unsure(Exits),
    /// The rest of the function runs later, if at all.
    Suspended,
    /// An optional link has ended its chain, or may have.
    CutShort {
        is_sure: bool,
    },
    /// Nothing more can be said of the page.
    GaveUp,
}

type Step<'a, T = Value<'a>> = Result<T, Stop<'a>>;

pub(crate) fn faults<'a>(page: &'a Page<'a>, arena: &'a Allocator) -> Vec<Fault> {
    let nodes: usize = page.programs().map(|(_, program)| program.top_level().size()).sum();
    if nodes == 0 {
        return Vec::new();
    }
    let mut walk = Walk {
        page,
        arena,
        heap: Heap::for_nodes(nodes),
        frames: Vec::new(),
        lexicals: FxHashMap::default(),
        modules: FxHashMap::default(),
        hosts: Hosts::default(),
        events: Events::default(),
        sketches: Sketches::default(),
        phase: Phase::Parsing(0),
        has_met_unknown_script: false,
        has_met_unknown_module: false,
        steps_left: nodes * STEPS_FOR_A_NODE + SPARE_STEPS,
        depth: 0,
        origin: "",
        calls: Vec::new(),
        visits: FxHashMap::default(),
        exits: Exits::empty(),
        unread: Vec::new(),
        clues: Clues::default(),
        faults: Vec::new(),
        reported: FxHashMap::default(),
    };
    with_stack(MOST_DEPTH * STACK_FOR_A_LEVEL, || walk.load_page());
    walk.faults
}

impl<'a> Walk<'a> {
    /// What the code that has run so far, or may have, could have done.
    pub(crate) fn clues(&mut self) -> &Clues<'a> {
        self.unread.drain(..).for_each(|(script, function)| self.clues.add(script, function));
        &self.clues
    }

    /// Whether code that cannot be seen may have run by now.
    pub(crate) fn is_in_the_dark(&mut self) -> bool {
        self.has_met_unknown_script || self.may_be_wrong()
    }

    /// Whether a value may be other than the walk has it. It allows for an unknown script in a
    /// tag, but not for one that the code or a host adds.
    pub(crate) fn may_be_wrong(&mut self) -> bool {
        let may_run_text = self.events.may_fire && !self.clues().handlers_in_text.is_empty();
        may_run_text
            || self.clues().runs_unseen_code
            || self.page.is_embedded()
            || !self.page.may_look()
    }

    /// After a fault the walk goes on, but the code that fixes it may yet assign and build things.
    pub(crate) fn faults(&self) -> &[Fault] {
        &self.faults
    }

    pub(crate) fn has_reported(&self, cause: &str) -> bool {
        self.reported.contains_key(cause)
    }

    /// Reports a step that throws, with the calls that lead to it, once for each `cause`.
    pub(crate) fn report(&mut self, cause: &str, mut fault: Fault) {
        if self.has_given_up() {
            return;
        } else if let Some(&index) = self.reported.get(cause) {
            return self.add_recurrence(index, &fault);
        }
        self.reported.insert(cause.to_owned(), self.faults.len());
        // The first call is where a fault of order is mended.
        let skipped = self.calls.len().saturating_sub(MOST_LABELLED_CALLS) + 1;
        for call in self.calls.iter().skip(skipped).rev().chain(self.calls.first()) {
            fault = call.label(fault, "reached by this call");
        }
        let calls = self.calls.iter().map(|call| match call.text() {
            callee if callee.contains(['{', '\n']) || callee.contains("=>") => {
                "a function that is called at once".to_owned()
            }
            callee => quoted(&format!("{callee}()")),
        });
        let path = calls
            .reduce(|path, call| format!("{path}, then {call}"))
            .map(|path| format!(", by {path}"));
        fault
            .hints
            .insert(0, format!("This runs from {}{}.", self.origin, path.unwrap_or_default()));
        self.faults.push(fault);
        if self.faults.len() == MOST_FAULTS {
            self.give_up();
        }
    }

    /// Labels the place at which the task would stop next, for the same cause.
    fn add_recurrence(&mut self, index: usize, again: &Fault) {
        let (file, span) = self.calls.first().map_or((again.file, again.span.clone()), |call| {
            (call.source.file, call.source.in_file(call.span.clone()))
        });
        let first = &mut self.faults[index];
        let places = first.labels.iter().map(|it| (it.file, &it.span));
        let is_shown = places.chain([(first.file, &first.span)]).any(|it| it == (file, &span));
        if first.labels.len() < MOST_LABELS && !is_shown {
            first.labels.push(FaultLabel {
                file,
                span,
                message: "this fails in the same way".to_owned(),
            });
        }
    }

    fn give_up(&mut self) -> Stop<'a> {
        self.steps_left = 0;
        Stop::GaveUp
    }

    fn has_given_up(&self) -> bool {
        self.steps_left == 0
    }

    fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    /// Does one step, a level deeper, unless a limit has been reached.
    #[inline]
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.has_given_up() || self.depth == MOST_DEPTH {
            self.give_up();
            return None;
        }
        self.steps_left -= 1;
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }
}
