//! Everything that is wrong with a page, at once.
//!
//! A parser stops at a script's first fault. So each fault is mended in memory, as well as it can
//! be, and the page is checked again. The faults found on the way are told in the files as they
//! were read, with the judge's readings as their hints.

mod echoes;
mod groups;
mod pass;

use std::ops::Range;
use std::path::PathBuf;

use pagegate_contract::Diagnostic;
use pagegate_model::{MAX_FAULTS, PageFile, PageModel};
use pagegate_repair::{Hint, Recovery, Trust};
use pagegate_syntax::{Advice, Edit, Fault, FaultLabel, SourceFile};

use self::echoes::{Guess, is_near_a_guess, may_be_echo};
pub(crate) use self::pass::Pass;
use crate::revision::Revision;

/// The faults so far, and what has been done to get past them.
#[derive(Default)]
pub(crate) struct Diagnosis {
    /// A case's files are indexes into these.
    trails: Vec<Trail>,
    cases: Vec<Case>,
    /// It reached a bound before the page's end.
    is_cut_short: bool,
}

struct Case {
    fault: Fault,
    has_patch: bool,
    /// What to do there, in a few words.
    fix: Option<String>,
}

/// One file, as it was read and as it has been edited since.
struct Trail {
    real: PathBuf,
    original: SourceFile,
    revision: Revision,
    guesses: Vec<Guess>,
}

impl Diagnosis {
    /// Notes a fault of `model`, which has all the edits so far.
    pub(crate) fn note(&mut self, model: &PageModel, fault: &Fault, recovery: Option<&Recovery>) {
        let labelled = fault.labels.iter().map(|it| it.file);
        labelled.chain([fault.file]).for_each(|file| _ = self.trail_of(&model.files[file]));
        let mut fault = fault.moved(|file, span| {
            let index = self
                .trails
                .iter()
                .position(|it| it.real == model.files[file].real)
                .expect("it has been added");
            (index, self.trails[index].revision.original_span(&span))
        });
        let is_known =
            |it: &Case| (it.fault.file, it.fault.span.start) == (fault.file, fault.span.start);
        let has_patch = recovery.is_some_and(|it| it.trust == Trust::Exact);
        let is_new = !self.cases.iter().any(is_known)
            && (has_patch && !is_near_a_guess(&self.trails, &fault)
                || !may_be_echo(&self.trails, &fault));

        // A fault that its own text explains needs no guesses.
        let hints = recovery
            .filter(|_| has_patch || fault.hints.is_empty())
            .map_or(&[][..], |it| &it.hints);
        let trail = &mut self.trails[fault.file];
        hints.iter().for_each(|hint| trail.add_reading(&mut fault, hint));
        if let Some(recovery) = recovery.filter(|_| !has_patch) {
            trail.add_guess(&mut fault, recovery);
        }
        if is_new && self.cases.len() < MAX_FAULTS {
            self.cases.push(Case {
                fault,
                has_patch,
                fix: hints.first().map(|it| it.description.clone()),
            });
        }
    }

    /// Adds a hint to the latest fault.
    pub(crate) fn add_hint(&mut self, hint: String) {
        if let Some(case) = self.cases.last_mut() {
            case.fault.hints.push(hint);
        }
    }

    /// `file`, as it was before, has had these `edits`.
    pub(crate) fn edited(&mut self, file: &PageFile, edits: &[Edit]) {
        let index = self.trail_of(file);
        self.trails[index].revision.add(edits);
    }

    pub(crate) fn is_full(&self) -> bool {
        self.cases.len() == MAX_FAULTS
    }

    /// The faults by file and place, and the index of the first that has no safe patch.
    pub(crate) fn diagnostics(&mut self) -> (Vec<Diagnostic>, usize) {
        let files: Vec<_> = self.files().cloned().collect();
        let mut cases = std::mem::take(&mut self.cases);
        cases.sort_by_key(|it| (files[it.fault.file].name(), it.fault.span.start));
        let mut cases = groups::merge_recurring(cases, &files);
        if let Some(last) = cases.last_mut().filter(|_| self.is_cut_short) {
            last.fault.hints.push(
                "The list ends here, but the page may have more faults further on.".to_owned(),
            );
        }
        let blocking = cases.iter().position(|it| !it.has_patch).unwrap_or(0);
        (cases.iter().map(|it| it.fault.to_diagnostic(&files)).collect(), blocking)
    }

    /// Those that its faults are in, as they were read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.trails.iter().map(|it| &it.original)
    }

    fn trail_of(&mut self, PageFile { source, real }: &PageFile) -> usize {
        self.trails.iter().position(|it| it.real == *real).unwrap_or_else(|| {
            let (real, original) = (real.clone(), source.clone());
            self.trails.push(Trail {
                real,
                original,
                revision: Revision::default(),
                guesses: Vec::new(),
            });
            self.trails.len() - 1
        })
    }
}

/// The fault is in the original already. What the judge said of it is still in the edited text.
impl Trail {
    fn add_reading(&self, fault: &mut Fault, hint: &Hint) {
        let (text, at) = (self.original.text(), self.revision.original_offset(hint.offset));
        let (line, column) = text.position(at);
        fault
            .hints
            .push(format!("line {line}, column {column}: {}", wording_of(hint, text.as_str())));
        fault.fallback = Advice::default();
        let is_on_line = |span: &Range<usize>| text.position(span.start).0 == line;
        if !is_on_line(&fault.span) && !fault.labels.iter().any(|it| is_on_line(&it.span)) {
            fault.labels.push(FaultLabel {
                file: fault.file,
                span: at..at,
                message: "the cause may be here".to_owned(),
            });
        }
    }

    fn add_guess(&mut self, fault: &mut Fault, Recovery { edits, trust, .. }: &Recovery) {
        let Some(script) = &fault.script else { return };
        let (text, script) = (self.original.text(), self.revision.original_span(&script.range));
        let edited = edits.iter().map(|it| self.revision.original_span(&it.range));
        for place in edited.chain(std::iter::once(fault.span.start..fault.span.start)) {
            let (first, last) = (text.position(fault.span.start).0 + 1, text.position(place.end).0);
            if *trust == Trust::SetAside && first + 2 < last {
                fault.fallback.hints.push(format!(
                    "Lines {first} to {last} cannot be read past this fault, and may have more."
                ));
            }
            self.guesses.push(Guess::new(text.as_str(), place, script.clone(), *trust));
        }
    }
}

/// A reading quotes the code before its place, which an earlier edit may have changed.
fn wording_of<'h>(hint: &'h Hint, original: &str) -> &'h str {
    match hint.description.split_once(" after `") {
        Some((action, place))
            if place
                .strip_suffix('`')
                .is_some_and(|it| !it.contains('`') && !original.contains(it)) =>
        {
            action
        }
        _ => &hint.description,
    }
}
