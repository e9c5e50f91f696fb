//! A page's model, arranged for the checks.

mod elements;
mod tags;

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use pagegate_contract::DiagnosticCode;
use pagegate_ir::{Kind, Node, Program, Symbol};
use pagegate_model::{Link, PageModel, Setting};
use pagegate_platform::{Release, Remote, Shape, identify};
use pagegate_syntax::scan::is_word_character;
use pagegate_syntax::{Fault, FileScript, Grammar, Import, Markup, Summary};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use self::elements::{Elements, Presence};
pub(crate) use self::tags::{Source, Tag, Timing};
use crate::Context;
use crate::clues::Clues;

/// Before it reports, a check may look over all of the page for a reason not to. So many bytes may
/// be looked over in all, but there are always a few looks.
const BYTES_FOR_LOOKS: usize = 16 << 20;
const FEWEST_LOOKS: usize = 8;

pub(crate) struct Page<'a> {
    pub(crate) model: &'a PageModel,
    /// The page's index among the model's files.
    pub(crate) file: usize,
    pub(crate) markup: &'a Markup,
    /// In document order.
    pub(crate) tags: Vec<Tag<'a>>,
    /// One for each of the model's scripts.
    pub(crate) scripts: Vec<Script<'a>>,
    pub(crate) elements: Elements<'a>,
    /// What each remote address that a script imports serves.
    remotes: FxHashMap<&'a str, Remote>,
    context: Context<'a>,
    looks_left: Cell<usize>,
    setting: OnceCell<Setting>,
    clues: OnceCell<Clues<'a>>,
    assigned: OnceCell<FxHashSet<&'a str>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Script<'a> {
    pub(crate) source: FileScript<'a>,
    pub(crate) code: &'a str,
    pub(crate) summary: Option<&'a Summary>,
    pub(crate) links: &'a [Link],
}

/// A place in a script's code.
#[derive(Clone)]
pub(crate) struct Site<'a> {
    pub(crate) source: FileScript<'a>,
    pub(crate) span: Range<usize>,
}

impl<'a> Page<'a> {
    pub(crate) fn of(model: &'a PageModel, context: Context<'a>) -> Option<Self> {
        let (file, page) = model.page()?;
        let (text, markup) = (page.text().as_str(), page.markup()?);
        let scripts = model.scripts.iter().map(|script| {
            let source = model.in_file(script);
            Script { source, code: source.code(), summary: script.summary(), links: &script.links }
        });
        let addresses: FxHashSet<_> =
            model.scripts.iter().flat_map(|it| &it.links).filter_map(Link::address).collect();
        let bytes: usize = model.files.iter().map(|it| it.source.text().as_str().len()).sum();
        Some(Self {
            model,
            file,
            markup,
            tags: Tag::all_of(model, text),
            scripts: scripts.collect(),
            elements: Elements::of(text, markup),
            remotes: addresses.into_iter().map(|address| (address, identify(address))).collect(),
            context,
            looks_left: Cell::new((BYTES_FOR_LOOKS / bytes.max(1)).max(FEWEST_LOOKS)),
            setting: OnceCell::new(),
            clues: OnceCell::new(),
            assigned: OnceCell::new(),
        })
    }

    /// Uses up one look over the page. With none left, a check claims nothing.
    pub(crate) fn may_look(&self) -> bool {
        self.looks_left.replace(self.looks_left.get().saturating_sub(1)) > 0
    }

    /// The scripts whose code can be followed.
    pub(crate) fn programs(&self) -> impl Iterator<Item = (Script<'a>, &'a Program)> + Clone {
        self.scripts.iter().filter_map(|script| Some((*script, script.program()?)))
    }

    /// What an import gets from afar.
    pub(crate) fn remote(&self, link: &Link) -> &Remote {
        link.address().and_then(|address| self.remotes.get(address)).unwrap_or(&Remote::Unknown)
    }

    /// The known libraries that its tags load.
    pub(crate) fn libraries(&self) -> impl Iterator<Item = Release> {
        self.tags.iter().filter_map(|tag| match &tag.source {
            Source::Remote(Remote::Script(file)) => Some(file.release),
            _ => None,
        })
    }

    pub(crate) fn library(&self, name: &str) -> Option<Release> {
        self.libraries().find(|release| release.name() == name)
    }

    pub(crate) fn is_hosts_global(&self, name: &str) -> bool {
        self.context.globals.iter().any(|global| global == name)
    }

    /// Whether another page or a program may supply what this one lacks: scripts, globals and
    /// elements.
    pub(crate) fn is_embedded(&self) -> bool {
        self.is_fragment() || self.setting().is_among_templates || self.setting().has_host
    }

    pub(crate) fn setting(&self) -> Setting {
        *self.setting.get_or_init(self.context.setting)
    }

    /// Whether all the code that it loads is known: its own can be followed, and the rest is in
    /// the tables.
    pub(crate) fn is_all_known(&self) -> bool {
        let is_known = |link: &Link| link.script().is_some() || self.remote(link).is_quiet_module();
        let has_code = |script: &&Script<'_>| script.source.script.grammar != Grammar::ImportMap;
        self.tags.iter().all(|tag| tag.source.is_known())
            && self
                .scripts
                .iter()
                .filter(has_code)
                .all(|it| it.program().is_some() && it.links.iter().all(is_known))
    }

    /// Whether nothing can supply what its code and its markup lack.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_all_known() && !self.clues().runs_unseen_code && !self.is_embedded()
    }

    /// The scripts whose top-level names are globals.
    pub(crate) fn sharing_scripts(&self) -> impl Iterator<Item = Script<'a>> {
        self.tags.iter().filter_map(|tag| match tag.source {
            Source::Local(script) if !tag.is_module() => Some(self.scripts[script]),
            _ => None,
        })
    }

    pub(crate) fn shared_declarations(&self) -> impl Iterator<Item = (Site<'a>, &'a Symbol)> {
        self.sharing_scripts().flat_map(|it| it.declarations()).filter(|(_, it)| it.is_top_level)
    }

    /// What p5 gives a sketch, if the page loads it.
    pub(crate) fn sketch(&self) -> Option<Shape> {
        self.library("p5")?.shape("sketch")
    }

    /// Every node of its code.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (Script<'a>, &'a Node)> {
        self.programs().flat_map(|(script, program)| {
            program.top_level().nodes().iter().map(move |node| (script, node))
        })
    }

    /// Whether a string or a key in its code passes `test`.
    pub(crate) fn has_text(&self, test: impl Fn(&str) -> bool) -> bool {
        self.nodes().any(|(script, node)| {
            matches!(node.kind, Kind::Text | Kind::EscapedText) && test(script.name(node))
        })
    }

    /// A file with no doctype or `<html>` may be included in others, unless it is a folder's front page.
    pub(crate) fn is_fragment(&self) -> bool {
        !self.markup.is_document && !is_front_page(self.model.files[self.file].source.name())
    }

    /// What all its code may do, whether or not it runs.
    pub(crate) fn clues(&self) -> &Clues<'a> {
        self.clues.get_or_init(|| {
            let mut clues = Clues::default();
            for (script, program) in self.programs() {
                clues.add(script, None);
                program.functions.iter().for_each(|function| clues.add(script, Some(function)));
            }
            clues
        })
    }

    /// Whether any code assigns to a property of this name.
    pub(crate) fn assigns(&self, property: &str) -> bool {
        let assigned = self.assigned.get_or_init(|| {
            let mut names = FxHashSet::with_capacity_and_hasher(128, FxBuildHasher);
            for (script, program) in self.programs() {
                names.extend(program.assigned_members().map(|it| script.name(it)));
            }
            names
        });
        assigned.contains(property)
    }

    /// Whether the page's code, or a library, may give a member of this name to an object that
    /// the browser or another library made.
    pub(crate) fn may_add_member(&self, name: &str) -> bool {
        self.assigns(name)
            || self.has_text(|text| text == name)
            || self.mentions(&["prototype["])
            || self.libraries().any(|it| it.patches(name))
    }

    /// Whether a prototype that the window or p5 has may make this name a global.
    pub(crate) fn may_inherit(&self, name: &str) -> bool {
        self.assigns(name) && self.mentions(&[".prototype", "registerAddon"])
    }

    /// The first place in its files that holds `words`, and no longer name.
    pub(crate) fn find_words(&self, words: &str) -> Option<(usize, Range<usize>)> {
        self.model.files.iter().enumerate().find_map(|(index, file)| {
            let text = file.source.text().as_str();
            let mut places =
                memchr::memmem::find_iter(text.as_bytes(), words).map(|at| at..at + words.len());
            Some((
                index,
                places.find(|it| {
                    !text[it.end..].starts_with(|it| is_word_character(it) || it == '-')
                })?,
            ))
        })
    }

    /// Whether its code, comments included, holds any of `words`.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        self.scripts.iter().any(|script| words.iter().any(|word| script.code.contains(word)))
    }

    pub(crate) fn fault(
        &self,
        code: DiagnosticCode,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Fault {
        Fault::new(self.file, code, span, message)
    }
}

pub(crate) fn is_front_page(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|name| name.to_ascii_lowercase().starts_with("index."))
}

impl<'a> Script<'a> {
    pub(crate) fn program(&self) -> Option<&'a Program> {
        self.summary?.program.as_ref()
    }

    /// The imports without which it does not run, and where each leads.
    pub(crate) fn static_imports(&self) -> impl Iterator<Item = (&'a Import, &'a Link)> + use<'a> {
        let imports = self.summary.into_iter().flat_map(|summary| &summary.imports);
        imports.zip(self.links).filter(|(import, _)| !import.is_dynamic)
    }

    /// The name or the text that `node` stands for.
    #[inline]
    pub(crate) fn name(&self, node: &Node) -> &'a str {
        self.code.get(node.name_span()).unwrap_or_default()
    }

    /// Each name that it declares, with its place.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = (Site<'a>, &'a Symbol)> + use<'a> {
        let script = *self;
        self.program()
            .into_iter()
            .flat_map(|it| &it.symbols)
            .map(move |it| (script.site(it.place()), it))
    }

    pub(crate) fn site(&self, span: Range<usize>) -> Site<'a> {
        Site { source: self.source, span }
    }
}

impl<'a> Site<'a> {
    pub(crate) fn text(&self) -> &'a str {
        self.source.code().get(self.span.clone()).unwrap_or_default()
    }

    pub(crate) fn fault(&self, code: DiagnosticCode, message: impl Into<String>) -> Fault {
        Fault::new(self.source.file, code, self.source.in_file(self.span.clone()), message)
    }

    /// Gives `fault` a label here.
    pub(crate) fn label(&self, fault: Fault, message: impl Into<String>) -> Fault {
        fault.label_in(self.source.file, self.source.in_file(self.span.clone()), message)
    }
}
