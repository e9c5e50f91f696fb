//! Signs, in the text of some code, that it may supply what a page seems to lack.
//!
//! They are gathered only when a check is about to report, and each one is a reason not to.

use pagegate_ir::{Function, Kind, Node, Operator, Role, Tree};
use pagegate_platform::{is_a_librarys_id, is_window_property};
use rustc_hash::FxHashSet;

use crate::page::{Page, Script};
use crate::walk::is_input_event;

pub(crate) const NAMES_OF_WINDOW: [&str; 6] =
    ["window", "self", "globalThis", "top", "parent", "frames"];

/// Members whose value may be the window.
const WAYS_TO_WINDOW: [&str; 8] = [
    "defaultView",
    "view",
    "contentWindow",
    "currentTarget",
    "window",
    "self",
    "globalThis",
    "frames",
];

/// They run text as code, or load code.
const RUNNERS: [&str; 6] =
    ["eval", "Function", "getScript", "globalEval", "execScript", "createContextualFragment"];

/// They give text that does not stand in the page.
#[rustfmt::skip]
const OUTSIDE_SOURCES: [&str; 14] = [
    "fetch", "XMLHttpRequest", "ajax", "load", "atob", "unescape", "decodeURIComponent", "decodeURI", "fromCharCode",
    "TextDecoder", "localStorage", "sessionStorage", "marked", "contentDocument",
];

/// They turn text into elements.
#[rustfmt::skip]
const MARKUP_SINKS: [&str; 11] = [
    "innerHTML", "outerHTML", "insertAdjacentHTML", "write", "writeln", "html", "load", "parseFromString",
    "setHTMLUnsafe", "createContextualFragment", "dangerouslySetInnerHTML",
];

#[derive(Default)]
pub(crate) struct Clues<'a> {
    /// It loads or evaluates code that cannot be seen.
    pub(crate) runs_unseen_code: bool,
    /// It hands the window on, or writes to it under a computed name.
    leaks_window: bool,
    /// It holds a value that may be the window, such as `this` outside strict mode.
    may_alias_window: bool,
    /// Outside strict mode, an assignment declares its name.
    assigned_names: FxHashSet<&'a str>,
    assigned_on_window: FxHashSet<&'a str>,
    assigned_properties: FxHashSet<&'a str>,
    /// The start of each id or name that it may give to an element.
    id_starts: Vec<&'a str>,
    /// Markup with handlers for input, whose code is not followed.
    pub(crate) handlers_in_text: Vec<&'a str>,
    writes_computed_key: bool,
    reads_outside_text: bool,
    pub(crate) writes_markup: bool,
    /// The names of the globals and methods that it calls.
    pub(crate) calls: FxHashSet<&'a str>,
}

impl<'a> Clues<'a> {
    /// Adds a function, or else the top level, without the functions inside it.
    pub(crate) fn add(&mut self, script: Script<'a>, function: Option<&'a Function>) {
        let Some(program) = script.program() else { return };
        let nodes = function.map_or(program.top_level(), |it| program.tree_of(it)).nodes();
        let is_strict = function.map_or(program.is_strict, |it| it.is_strict);
        let (mut index, mut class_end) = (1, 0);
        while let Some(node) = nodes.get(index) {
            let (tree, name) = (Tree::at(&nodes[index..]), script.name(node));
            let after = &nodes[index + node.size()..];
            let this_may_be_window = index >= class_end && function.is_none_or(|it| !it.is_strict);
            let is_window = |node: &Node| match node.kind {
                Kind::Global => NAMES_OF_WINDOW.contains(&script.name(node)),
                Kind::This => this_may_be_window,
                Kind::Member { .. } => WAYS_TO_WINDOW.contains(&script.name(node)),
                _ => false,
            };
            if is_window(node) && matches!(node.role, Role::Value | Role::Returned) {
                let is_sure =
                    node.kind == Kind::Global || node.kind == Kind::This && function.is_none();
                *(if is_sure { &mut self.leaks_window } else { &mut self.may_alias_window }) = true;
            }
            match node.kind {
                Kind::Function(_) => index += node.size() - 1,
                Kind::Class => class_end = class_end.max(index + node.size()),
                Kind::With | Kind::Import => self.runs_unseen_code = true,
                Kind::Text | Kind::EscapedText => self.add_text(script, node, after),
                Kind::Index { .. } if node.role == Role::Target => {
                    self.leaks_window |= is_window(&tree.first());
                    self.writes_computed_key = true;
                }
                Kind::Global | Kind::Member { .. } => {
                    match (node.role, node.kind) {
                        (Role::Target, Kind::Global) if is_strict => {}
                        (Role::Target, Kind::Global) => _ = self.assigned_names.insert(name),
                        (Role::Target, _) if is_window(&tree.first()) => {
                            _ = self.assigned_on_window.insert(name)
                        }
                        (Role::Target, _) => _ = self.assigned_properties.insert(name),
                        _ => {}
                    }
                    self.add_name(name, node.role);
                    match (name, node.role, after.first().map(|it| it.kind)) {
                        ("id", Role::Target, _) if nodes[index - 1].kind != Kind::Assign => {
                            self.id_starts.push("")
                        }
                        ("id", Role::Target | Role::Callee, _)
                        | ("name", Role::Target, Some(Kind::Text)) => self.add_id(script, after),
                        (
                            "setTimeout" | "setInterval",
                            Role::Callee,
                            Some(Kind::Text | Kind::EscapedText | Kind::Binary(_)),
                        ) => {
                            self.runs_unseen_code = true;
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    /// Whether it may make a global of this name, other than by a declaration or an element.
    pub(crate) fn may_define(&self, name: &str) -> bool {
        let assigns =
            |text: &&str| text.split(name).skip(1).any(|rest| rest.trim_start().starts_with('='));
        self.assigned_names.contains(name)
            || self.handlers_in_text.iter().any(assigns)
            || self.may_put_on_window(name)
    }

    pub(crate) fn may_put_on_window(&self, name: &str) -> bool {
        self.runs_unseen_code
            || self.leaks_window
            || self.assigned_on_window.contains(name)
            || self.may_alias_window
                && (self.writes_computed_key
                    || self.calls.contains("assign")
                    || self.assigned_properties.contains(name))
    }

    /// Whether an element that is not in the markup may have this id, or this name.
    pub(crate) fn may_make_id(&self, page: &Page<'_>, id: &str) -> bool {
        self.runs_unseen_code
            || page.elements.may_be_filled_in(id)
            || is_a_librarys_id(id)
            || self.reads_outside_text && self.writes_markup
            || self.id_starts.iter().any(|start| id.starts_with(start))
    }

    fn add_name(&mut self, name: &'a str, role: Role) {
        if role == Role::Callee {
            self.calls.insert(name);
        }
        self.runs_unseen_code |= role != Role::Tested && RUNNERS.contains(&name);
        self.reads_outside_text |= OUTSIDE_SOURCES.contains(&name);
        self.writes_markup |= MARKUP_SINKS.contains(&name);
    }

    fn add_text(&mut self, script: Script<'a>, node: &Node, after: &'a [Node]) {
        let text = script.name(node);
        if text.eq_ignore_ascii_case("id") {
            self.add_id(script, after);
        }
        self.runs_unseen_code |= ["script", "iframe"]
            .iter()
            .any(|it| text.eq_ignore_ascii_case(it))
            || ["<scr", "<iframe"].iter().any(|it| find_ignoring_case(text, it).next().is_some());
        for event in handled_events(text) {
            self.runs_unseen_code |= !is_input_event(event);
            self.handlers_in_text.push(text);
        }
        if node.role == Role::Key {
            self.add_name(text, Role::Value);
        }
        for attribute in ["id", "name"] {
            let values = find_ignoring_case(text, attribute).filter_map(|at| {
                let is_word = !text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '-')
                    || ["\\n", "\\t"].iter().any(|it| text[..at].ends_with(it));
                text[at + attribute.len()..].trim_start().strip_prefix('=').filter(|_| is_word)
            });
            // A value that the piece does not finish may go on in any way.
            let starts = values.map(|value| value.trim_start_matches([' ', '\\', '"', '\'']));
            let starts = starts.map(fixed_start);
            self.id_starts.extend(starts.filter(|start| attribute == "id" || !start.is_empty()));
        }
    }

    /// In `a.id = v`, `a.id(v)`, `{id: v}` and `f("id", v)`, the value is the next node.
    fn add_id(&mut self, script: Script<'a>, after: &'a [Node]) {
        let value = match after {
            [sum, first, ..] if sum.kind == Kind::Binary(Operator::Add) => Some(first),
            _ => after.first(),
        };
        match value {
            Some(text) if text.kind == Kind::Text => self.id_starts.push(script.name(text)),
            Some(number) if matches!(number.kind, Kind::Number(_)) => {}
            _ => self.id_starts.push(""),
        }
    }
}

/// The part of an id before anything that may be a placeholder.
pub(crate) fn fixed_start(id: &str) -> &str {
    let start =
        id.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it)).next().unwrap_or_default();
    let start = start.split("__").next().unwrap_or_default();
    let without_capitals = start.trim_end_matches(|it: char| it.is_ascii_uppercase());
    if start.len() - without_capitals.len() > 1 { without_capitals } else { start }
}

/// The events of the handler attributes in a piece of markup, or of the one that it names.
fn handled_events(text: &str) -> impl Iterator<Item = &str> {
    let starts = find_ignoring_case(text, "on")
        .filter(move |&at| at == 0 || text[..at].ends_with([' ', '\n', '\t']));
    starts.filter_map(move |at| {
        let name = text[at..].split(|it: char| !it.is_ascii_alphabetic()).next()?;
        let is_attribute = name == text || text[at + name.len()..].starts_with('=');
        (is_attribute && is_window_property(name) && name.len() > 2).then(|| &name[2..])
    })
}

fn find_ignoring_case(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let (text, word) = (text.as_bytes(), word.as_bytes());
    let starts = memchr::memchr2_iter(word[0], word[0].to_ascii_uppercase(), text);
    starts.filter(move |&at| {
        text.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
    })
}
