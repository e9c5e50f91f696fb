//! The order in which a loading page runs its code.

use pagegate_platform::Remote;
use pagegate_syntax::Grammar;

use super::calls::Call;
use super::events::is_input_event;
use super::heap::{Callable, WINDOW};
use super::{Value, Walk};
use crate::page::{Source, Tag, Timing};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// The markup has been parsed up to this offset.
    Parsing(usize),
    /// Deferred scripts and modules run.
    Deferred,
    /// From `DOMContentLoaded` on.
    Parsed,
    /// From `load` on.
    Loaded,
}

const TOP_LEVEL: &str = "the top level";

impl<'a> Walk<'a> {
    pub(super) fn load_page(&mut self) {
        self.add_browser();
        let mut body_handler = self.add_handlers();
        if self.page.markup.has_frames {
            self.escape(Value::Object(WINDOW));
        }
        let tags = |timing| self.page.tags.iter().filter(move |tag| tag.timing == timing);
        for tag in &self.page.tags {
            self.phase = Phase::Parsing(tag.range().start);
            if let Some((_, handler)) =
                body_handler.take_if(|(place, _)| *place < tag.range().start)
            {
                self.set_handler(Value::Object(WINDOW), "onload", handler, true);
            }
            match tag.timing {
                Timing::InOrder => self.run_tag(tag),
                Timing::Async => self.meet_unknown_module(),
                Timing::Deferred | Timing::Compiled => {}
            }
        }
        if let Some((_, handler)) = body_handler {
            self.set_handler(Value::Object(WINDOW), "onload", handler, true);
        }
        self.phase = Phase::Deferred;
        tags(Timing::Deferred).for_each(|tag| self.run_tag(tag));

        self.phase = Phase::Parsed;
        // Babel fetches and runs its scripts at some time among the listeners.
        if tags(Timing::Compiled).next().is_some() {
            self.doubt_listeners();
            tags(Timing::Compiled)
                .filter(|_| crate::links::babel::is_loaded(self.page))
                .for_each(|tag| self.run_tag(tag));
            self.doubt_listeners();
        }
        let (on_window, on_document): (Vec<_>, _) = std::mem::take(&mut self.events.when_parsed)
            .into_iter()
            .partition(|(_, this)| *this == Value::Object(WINDOW));
        for (listener, this) in on_document.into_iter().chain(on_window) {
            self.run_listener("a `DOMContentLoaded` listener", listener, this);
        }

        self.phase = Phase::Loaded;
        let mut listeners = std::mem::take(&mut self.events.when_loaded);
        if let Some((place, handler)) = self.events.on_load.take() {
            listeners.insert(place.min(listeners.len()), handler);
        }
        self.prepare_sketches(&listeners);
        listeners
            .into_iter()
            .for_each(|it| self.run_listener("a `load` listener", it, Value::Object(WINDOW)));
        self.start_sketches();

        for callback in std::mem::take(&mut self.events.next_frame) {
            let is_certain = !self.events.may_cancel_frames;
            self.run_task("the first animation frame", callback, Value::Undefined, is_certain);
        }
    }

    /// Gives the place and the code of `<body onload>`.
    fn add_handlers(&mut self) -> Option<(usize, Value<'a>)> {
        let mut on_body = None;
        for (index, script) in self.page.scripts.iter().enumerate() {
            let Some(handler) = script.source.script.handler else { continue };
            let function = self.function(Callable::Handler(index));
            if handler.is_on_body && handler.event == "load" {
                on_body = Some((script.source.script.range.start, function));
            } else if !(is_input_event(handler.event) && self.wait_for_input(function)) {
                self.escape(function);
            }
        }
        on_body
    }

    fn run_tag(&mut self, tag: &Tag<'a>) {
        self.begin_task(TOP_LEVEL);
        match &tag.source {
            Source::Local(script) if tag.is_module() => self.run_module(*script),
            Source::Local(script) => self.run_classic(*script),
            Source::Remote(Remote::Script(file)) if tag.model.grammar == Grammar::Classic => {
                self.add_library(file)
            }
            Source::Remote(Remote::Missing(_)) => {}
            Source::Remote(remote) if remote.is_quiet_module() => {}
            _ => self.meet_unknown_script(),
        }
    }

    fn run_classic(&mut self, script: usize) {
        let is_native = self.page.scripts[script].source.script.grammar.is_native();
        let this = if is_native { Value::Object(WINDOW) } else { Value::Unknown };
        let Some(frame) = self.top_frame(script, this) else { return self.meet_unknown_script() };
        self.share_names(frame);
        let _ = self.run(self.frames[frame].program.top_level(), frame);
    }

    /// A timer or an animation frame may come between any two tasks.
    fn begin_task(&mut self, origin: &'static str) {
        self.origin = origin;
        self.spend(self.events.next_frame.len());
        while let Some(callback) = self.events.after_task.pop() {
            self.escape(callback);
        }
        for callback in self.events.next_frame.clone() {
            self.may_call(callback, Value::Undefined);
        }
    }

    fn run_listener(&mut self, origin: &'static str, listener: Value<'a>, this: Value<'a>) {
        self.run_task(origin, listener, this, !self.events.may_cancel_listeners);
    }

    pub(super) fn run_task(
        &mut self,
        origin: &'static str,
        function: Value<'a>,
        this: Value<'a>,
        is_certain: bool,
    ) {
        if is_certain {
            self.begin_task(origin);
            let _ = self.call(function, Call::back(this, Vec::new()));
        } else {
            self.may_call(function, this);
        }
    }

    /// From now on no listener is known to run at its usual time.
    pub(super) fn doubt_listeners(&mut self) {
        self.events.may_cancel_listeners = true;
        let when_parsed = self.events.when_parsed.iter().map(|(listener, _)| *listener);
        let on_load = self.events.on_load.map(|(_, handler)| handler);
        let all: Vec<_> =
            when_parsed.chain(self.events.when_loaded.iter().copied()).chain(on_load).collect();
        self.escape_all(all);
    }
}
