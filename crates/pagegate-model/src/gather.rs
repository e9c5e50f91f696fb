//! Builds a page's model: its own scripts, the files that it loads, and all that those import.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use pagegate_contract::{CheckReason, DiagnosticCode, Level};
use pagegate_syntax::{
    Grammar, Host, Judgement, Load, Markup, Script, SourceFile, Summary, TemplateEvidence,
    is_code_file, is_page_file, parse_import_map, template_evidence,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::judge::ScriptJudge;
use crate::reader::{Admitted, Decoding, Reader, unreadable};
use crate::resolve::{Referrer, Resolver, Target};
use crate::surroundings::is_a_templates_place;
use crate::{
    FileCache, FileError, Files, Found, Limits, Link, PageFile, PageKind, PageModel, PageScript,
    PageTag, Selection, Setting, Site, Unseen, name_of,
};

/// Gives the model of one candidate, again after each patch, and reads each file once.
pub struct Gatherer<'a> {
    selection: &'a Selection,
    reader: Reader<'a>,
    resolver: Resolver<'a>,
    judge: ScriptJudge<'a>,
    /// A template is never patched, so after a patch the page need not be weighed again.
    is_patched: bool,
}

/// A model in the making.
#[derive(Default)]
struct Gathering {
    model: PageModel,
    admitted: Admitted,
    /// The path by which each of the model's files was first asked for.
    paths: Vec<PathBuf>,
    /// By real path; `None` for a file that was turned away.
    indexes: FxHashMap<PathBuf, Option<usize>>,
    /// The scripts that each file has been added as, under each grammar.
    uses: FxHashMap<(usize, Grammar), Vec<usize>>,
    unseen: FxHashSet<PathBuf>,
}

impl<'a> Gatherer<'a> {
    /// A check stops after so many faults for which `is_error`.
    pub fn new(
        files: &'a dyn Files,
        selection: &'a Selection,
        limits: Limits,
        level: Level,
        cache: &'a FileCache,
        is_error: &'a dyn Fn(DiagnosticCode) -> bool,
    ) -> Self {
        Self {
            selection,
            reader: Reader::new(files, cache, limits),
            resolver: Resolver::new(files, &selection.entry),
            judge: ScriptJudge::new(level, cache, is_error),
            is_patched: false,
        }
    }

    /// Puts `file` in the place of the one that was read from `real`, in every later model.
    pub fn stage(&mut self, real: &Path, file: SourceFile) {
        self.reader.stage(real, file);
        self.is_patched = true;
    }

    /// The model with all its files. Of its scripts, only those that may import are judged yet.
    pub fn outline(&mut self) -> PageModel {
        self.judge.start_check();
        let mut so_far = Gathering::default();
        let Selection { entry, related } = self.selection;
        so_far.model.kind = if is_page_file(&name_of(entry)) {
            self.add_page(&mut so_far, entry)
        } else {
            self.add_lone_script(&mut so_far, entry)
        };
        if so_far.model.kind != PageKind::Template && !so_far.model.files.is_empty() {
            related.iter().for_each(|path| self.add_related(&mut so_far, path));
        }
        so_far.model.sort_files();
        so_far.model
    }

    /// It takes a look at the folders around the page, which few checks need.
    pub fn setting(&self) -> Setting {
        self.resolver.setting()
    }

    /// `model` is the latest that this has given.
    pub fn site<'s>(&'s self, model: &'s PageModel) -> Site<'s> {
        let Reader { files, limits, .. } = self.reader;
        Site::new(model, &self.resolver, files, limits, &self.selection.entry)
    }

    /// Judges the rest of the latest outline's scripts.
    pub fn judge_scripts(&mut self, model: &mut PageModel) {
        (0..model.scripts.len()).for_each(|index| self.judge_script(model, index));
    }

    fn judge_script(&mut self, model: &mut PageModel, index: usize) {
        let script = &model.scripts[index];
        if script.judgement.is_some() {
            return;
        }
        let PageFile { source, real } = &model.files[script.file];
        let mut judgement = self.judge.judge(model.in_file(script), source.text());
        // A server may fill in a script file as well, but only one that does not compile shows it.
        if let Some(Err(fault)) = judgement.as_ref().map(|it| &it.result)
            && script.script.host == Host::File
            && self.is_template(source, fault.code == DiagnosticCode::JsTemplateSyntax)
        {
            let (address, path) = (source.name().to_owned(), real.clone());
            model.unseen.push(Unseen { address, path, reason: CheckReason::Template });
            judgement = Some(Arc::new(Judgement { result: Ok(Summary::default()), steps: 0 }));
            if model.kind == PageKind::Script {
                model.kind = PageKind::Template;
            }
        }
        model.scripts[index].judgement = judgement;
    }

    fn add_page(&mut self, so_far: &mut Gathering, path: &Path) -> PageKind {
        let found = self.find_named(so_far, path);
        let index = found.and_then(|found| self.admit(so_far, path, found, Decoding::Page));
        let Some(page) = index.map(|index| so_far.model.files[index].source.clone()) else {
            return PageKind::Plain;
        };
        if !self.is_patched && self.is_template(&page, true) {
            return PageKind::Template;
        }
        let markup = page.markup().expect("it was read as a page");
        let maps = page.inline_scripts(0).filter(|it| it.script.grammar == Grammar::ImportMap);
        self.resolver.set_import_maps(maps.filter_map(|map| {
            Some((parse_import_map(map.code())?, markup.base_at(map.script.range.start)))
        }));
        so_far.model.import_map = self.resolver.import_map().clone();
        self.add_scripts(so_far, markup);
        self.follow_imports(so_far, markup);
        if self.resolver.is_bundled() { PageKind::Bundled } else { PageKind::Plain }
    }

    /// Adds what the page's tags hold and load, in the order in which it runs.
    fn add_scripts(&mut self, so_far: &mut Gathering, markup: &Markup) {
        let (deferred, in_order): (Vec<_>, Vec<_>) =
            markup.loads().iter().partition(|it| it.is_deferred);
        let mut in_order = in_order.into_iter().peekable();
        for script in markup.scripts() {
            while let Some(load) = in_order.next_if(|it| it.tag.start < script.range.start) {
                self.add_load(so_far, load, markup);
            }
            let tag = match &script.host {
                Host::Element { start_tag, .. } => Some(start_tag.clone()),
                Host::SvgElement => Some(script.range.clone()),
                Host::Attribute { .. } | Host::File => None,
            };
            let (grammar, link) = (script.grammar, Link::Script(so_far.model.scripts.len()));
            so_far.model.tags.extend(tag.map(|range| PageTag {
                range,
                grammar,
                address: None,
                link,
            }));
            let mut script = script.clone();
            if script.grammar == Grammar::Module
                && let Some(bundler) = self.resolver.bundler()
            {
                script.grammar = bundler.javascript();
            }
            so_far.model.scripts.push(PageScript::new(0, script));
        }
        in_order.chain(deferred).for_each(|load| self.add_load(so_far, load, markup));
        so_far.model.tags.sort_by_key(|tag| tag.range.start);
    }

    fn add_load(&mut self, so_far: &mut Gathering, load: &Load, markup: &Markup) {
        let target = self.resolver.load(load, markup.base_at(load.tag.start));
        let link = self.add_target(so_far, &load.src, target, Decoding::Code(load.encoding));
        let (range, address) = (load.tag.clone(), Some(load.src.clone()));
        so_far.model.tags.push(PageTag { range, grammar: load.grammar, address, link });
    }

    /// A module is added once, so a cycle ends.
    fn follow_imports(&mut self, so_far: &mut Gathering, markup: &Markup) {
        let mut next = 0;
        while let Some(script) = so_far.model.scripts.get(next) {
            let (index, file, grammar) = (next, script.file, script.script.grammar);
            let base = markup.base_at(script.script.range.start).filter(|_| file == 0);
            next += 1;
            if !may_import(so_far.model.in_file(script).code(), grammar) {
                continue;
            }
            self.judge_script(&mut so_far.model, index);
            let judgement = so_far.model.scripts[index].judgement.clone();
            let path = so_far.paths[file].clone();
            for import in judgement.iter().flat_map(|it| &it.result).flat_map(|it| &it.imports) {
                let from = Referrer { path: &path, base };
                let target = self.resolver.import(&import.specifier, from, grammar);
                let link = self.add_target(so_far, &import.specifier, target, Decoding::Code(None));
                so_far.model.scripts[index].links.push(link);
            }
        }
    }

    fn add_target(
        &mut self,
        so_far: &mut Gathering,
        address: &str,
        target: Result<Target, Link>,
        content: Decoding,
    ) -> Link {
        let target = match target {
            Ok(target) => target,
            Err(link) => return link,
        };
        let path = &target.path;
        match self.reader.find(path) {
            Ok(found) => {
                return self
                    .add_code(so_far, &target, found, content)
                    .map_or(Link::Unknown, Link::Script);
            }
            Err(error @ FileError::Unreadable(_)) => {
                if so_far.unseen.insert(path.clone()) {
                    so_far.model.problems.push(unreadable(&name_of(path), &error));
                }
            }
            Err(FileError::Outside) => {
                so_far.note_unseen(address, path, CheckReason::PathOutsideProject)
            }
            Err(FileError::NotRegular) => {
                so_far.note_unseen(address, path, CheckReason::FileUnreadable)
            }
            Err(FileError::Missing) => {
                so_far.note_unseen(address, path, CheckReason::FileUnreadable);
                return self.resolver.missing(address, target.path);
            }
        }
        Link::Unknown
    }

    /// The script's index in the model, unless its file is turned away.
    fn add_code(
        &mut self,
        so_far: &mut Gathering,
        target: &Target,
        found: Found,
        content: Decoding,
    ) -> Option<usize> {
        let file = self.admit(so_far, &target.path, found, content)?;
        let PageModel { files, scripts, .. } = &mut so_far.model;
        let source = Some(&files[file].source).filter(|it| it.markup().is_none())?;
        // A classic script runs each time that it is loaded, and its second run can clash with
        // the first. A third shows nothing new.
        let uses = so_far.uses.entry((file, target.grammar)).or_default();
        if uses.len() < if target.grammar == Grammar::Classic { 2 } else { 1 } {
            let script = Script::new(0..source.text().as_str().len(), target.grammar, Host::File);
            uses.push(scripts.len());
            scripts.push(PageScript::new(file, script));
        }
        uses.last().copied()
    }

    fn add_related(&mut self, so_far: &mut Gathering, path: &Path) {
        let name = name_of(path);
        let Some(grammar) = Grammar::of_file(&name).filter(|_| !so_far.is_full()) else { return };
        let Some(found) = self.find_named(so_far, path) else { return };
        if so_far.indexes.contains_key(&found.real) {
            return;
        }
        if self.reader.is_no_code(&found) {
            so_far.note_unseen(&name, path, CheckReason::NonWebDeliverable);
        } else {
            let target = Target { path: path.to_owned(), grammar };
            self.add_code(so_far, &target, found, Decoding::Code(None));
        }
    }

    fn add_lone_script(&mut self, so_far: &mut Gathering, path: &Path) -> PageKind {
        self.add_related(so_far, path);
        let is_code = so_far.model.unseen.pop().is_none() && is_code_file(&name_of(path));
        if is_code { PageKind::Script } else { PageKind::Other }
    }

    /// A file that the caller named must be there.
    fn find_named(&mut self, so_far: &mut Gathering, path: &Path) -> Option<Found> {
        let found = self.reader.find(path);
        found.map_err(|error| so_far.model.problems.push(unreadable(&name_of(path), &error))).ok()
    }

    /// The file's index in the model, unless it is turned away.
    fn admit(
        &mut self,
        so_far: &mut Gathering,
        path: &Path,
        found: Found,
        content: Decoding,
    ) -> Option<usize> {
        if let Some(&known) = so_far.indexes.get(&found.real) {
            return known;
        } else if so_far.is_full() {
            return None;
        }
        let index = match self.reader.read(&name_of(path), &found, content, so_far.admitted) {
            Ok(source) => {
                so_far.admitted.files += 1;
                so_far.admitted.bytes += source.text().bytes().len() as u64;
                so_far.paths.push(path.to_owned());
                so_far.model.files.push(PageFile { source, real: found.real.clone() });
                Some(so_far.model.files.len() - 1)
            }
            Err(problem) => {
                so_far.model.problems.push(problem);
                None
            }
        };
        so_far.indexes.insert(found.real, index);
        index
    }

    fn is_template(&self, file: &SourceFile, place_may_decide: bool) -> bool {
        match template_evidence(file) {
            TemplateEvidence::None => false,
            TemplateEvidence::Weak => {
                place_may_decide && is_a_templates_place(self.reader.files, Path::new(file.name()))
            }
            TemplateEvidence::Certain => true,
        }
    }
}

impl Gathering {
    /// One file too many settles it, however many follow.
    fn is_full(&self) -> bool {
        self.model.problems.last().is_some_and(|it| it.code == DiagnosticCode::FileTooMany)
    }

    fn note_unseen(&mut self, address: &str, path: &Path, reason: CheckReason) {
        if self.unseen.insert(path.to_owned()) {
            self.model.unseen.push(Unseen {
                address: address.to_owned(),
                path: path.to_owned(),
                reason,
            });
        }
    }
}

/// Spares a parse to those who only ask which files a page is made of.
fn may_import(code: &str, grammar: Grammar) -> bool {
    static IMPORT: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("import"));
    match grammar {
        Grammar::ImportMap => false,
        Grammar::Classic | Grammar::Handler => IMPORT
            .find_iter(code.as_bytes())
            .any(|at| code[at + "import".len()..].trim_start().starts_with(['(', '/'])),
        _ => true,
    }
}
