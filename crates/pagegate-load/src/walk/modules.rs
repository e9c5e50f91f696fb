//! Links a module to those that it imports, and runs them in their order.

use pagegate_model::Link;
use pagegate_syntax::{Import, ImportedName};

use super::heap::CellId;
use super::variables::FrameId;
use super::{Stop, Value, Walk};
use crate::links::exports;

pub(super) struct Module {
    /// `None` if its code cannot be followed.
    frame: Option<FrameId>,
    has_started: bool,
    /// It awaits something at its top level, so those that import it run at some later time.
    is_delayed: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn run_module(&mut self, script: usize) {
        // All of the graph has its names before any of it runs, since it may have cycles.
        let (mut added, mut next) = (Vec::new(), vec![script]);
        while let Some(script) = next.pop() {
            if !self.modules.contains_key(&script) {
                let frame = self.top_frame(script, Value::Undefined);
                self.modules
                    .insert(script, Module { frame, has_started: false, is_delayed: false });
                next.extend(self.imports_of(script).filter_map(|(_, link)| link.script()));
                added.push(script);
            }
        }
        for script in added {
            self.imports_of(script).for_each(|(import, link)| self.link(script, import, link));
            if self.has_met_unknown_script {
                self.share_exports(script);
            }
        }
        self.evaluate(script);
    }

    /// Like any script that cannot be followed, but it may import the page's own modules too.
    pub(super) fn meet_unknown_module(&mut self) {
        if !std::mem::replace(&mut self.has_met_unknown_module, true) {
            self.meet_unknown_script();
            self.modules
                .keys()
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.share_exports(it));
        }
    }

    fn imports_of(&self, script: usize) -> impl Iterator<Item = (&'a Import, &'a Link)> + use<'a> {
        self.page.scripts[script].static_imports()
    }

    fn link(&mut self, importer: usize, import: &'a Import, link: &'a Link) {
        let frame = self.modules[&importer].frame;
        if let Link::Script(exporter) = *link {
            let mut is_whole = !import.exports_all;
            for ImportedName { name, symbol, .. } in &import.names {
                match (frame, symbol, name.as_ref().and_then(|name| self.export(exporter, name))) {
                    (Some(frame), Some(symbol), Some(cell)) => self.alias(*symbol, frame, cell),
                    _ => is_whole = false,
                }
            }
            if !is_whole {
                self.share_exports(exporter);
            }
        } else if let (Some(frame), Some(namespace)) = (frame, self.namespace_of(link)) {
            for whole in import.names.iter().filter(|it| it.name.is_none()) {
                let cell = whole.symbol.and_then(|symbol| self.local(symbol, frame));
                cell.into_iter().for_each(|cell| self.store(cell, namespace));
            }
        }
    }

    /// The exports of a library's module, where the tables have them.
    fn namespace_of(&mut self, link: &Link) -> Option<Value<'a>> {
        let shape = exports::of_library(self.page.remote(link))?;
        Some(self.host(shape, None))
    }

    fn export(&mut self, script: usize, name: &str) -> Option<CellId> {
        let exports = &self.page.scripts[script].summary?.exports.names;
        self.spend(exports.len() / 8);
        let symbol = exports.iter().find(|export| *export.name == *name)?.symbol?;
        self.local(symbol, self.modules[&script].frame?)
    }

    /// Code that is not followed may use what the module exports.
    fn share_exports(&mut self, script: usize) {
        let (Some(summary), Some(frame)) =
            (self.page.scripts[script].summary, self.modules[&script].frame)
        else {
            return;
        };
        for symbol in summary.exports.names.iter().filter_map(|export| export.symbol) {
            let Some(cell) = self.local(symbol, frame) else { continue };
            self.spend(1);
            self.heap.cells[cell].is_watched = true;
            self.escape(self.heap.cells[cell].value);
        }
    }

    /// Gives whether the module is delayed.
    fn evaluate(&mut self, script: usize) -> bool {
        let module = self.modules.get_mut(&script).expect("its graph has been added");
        if std::mem::replace(&mut module.has_started, true) {
            return module.is_delayed;
        }
        let (frame, mut is_delayed) = (module.frame, false);
        for (_, link) in self.imports_of(script) {
            match link {
                Link::Script(imported) => {
                    is_delayed |= self.nested(|it| it.evaluate(*imported)).unwrap_or(true)
                }
                _ if self.page.remote(link).is_quiet_module() => {}
                _ => self.meet_unknown_script(),
            }
        }
        match frame.map(|frame| (self.frames[frame].program.top_level(), frame)) {
            Some((code, frame)) if is_delayed => _ = self.maybe(code, frame),
            Some((code, frame)) => {
                is_delayed = matches!(self.run(code, frame), Err(Stop::Suspended))
            }
            None => self.meet_unknown_module(),
        }
        self.modules.entry(script).and_modify(|module| module.is_delayed = is_delayed);
        is_delayed
    }
}
