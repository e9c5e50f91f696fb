//! The verdict on a candidate: a page, the files that it loads, and other related files.

use std::borrow::Cow;
use std::sync::Arc;

use pagegate_contract::{CheckReason, CheckStatus, Diagnostic};
use rustc_hash::FxHashMap;

use crate::file::Role;
use crate::globals::{Declarations, Globals};
use crate::html::Timing;
use crate::js::{self, Budget};
use crate::{Fault, FaultCode, Grammar, Host, Script, SourceFile, explain};

/// The check stops at this many broken scripts.
pub const MAX_FAULTS: usize = 100;

/// What one check found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdict {
    /// At most one for each script, ordered by file and then by place.
    pub faults: Vec<Fault>,
    /// The parts that could not be judged.
    pub limits: Vec<Fault>,
}

/// Checks a candidate again and again, without parsing the unchanged scripts that passed.
#[derive(Debug, Default)]
pub struct Checker {
    passed: FxHashMap<Grammar, FxHashMap<Box<str>, Passed>>,
}

#[derive(Debug, Clone)]
struct Passed {
    declarations: Option<Arc<Declarations>>,
    /// Charged again on reuse, so that the verdict is that of a fresh check.
    cost: u64,
}

/// A script and the file that holds it.
#[derive(Clone)]
pub(crate) struct Located<'a> {
    pub(crate) file: usize,
    pub(crate) text: &'a str,
    pub(crate) script: Cow<'a, Script>,
    /// When a classic script's names join the page's global scope.
    runs: Option<(Timing, usize)>,
}

/// Checks `files`, of which at most one is a page.
pub fn check(files: &[SourceFile]) -> Verdict {
    Checker::default().check(files)
}

impl Checker {
    /// The same verdict as [`check`].
    pub fn check(&mut self, files: &[SourceFile]) -> Verdict {
        let scripts = locate_scripts(files);
        let mut verdict = Verdict::default();
        let mut budget = Budget::default();
        let mut declaring = Vec::new();
        for (index, located) in scripts.iter().enumerate() {
            if verdict.faults.len() + verdict.limits.len() >= MAX_FAULTS {
                break;
            }
            match self.judge(located, &mut budget) {
                Ok(names) => declaring.extend(located.runs.zip(names).map(|it| (it, index))),
                Err(rejection) => verdict.add(explain::rejection(located, &rejection)),
            }
        }

        declaring.sort_by_key(|((runs, _), _)| *runs);
        let mut globals = Globals::default();
        for ((_, declarations), index) in &declaring {
            if let Err(clash) = globals.declare(*index, declarations)
                && verdict.faults.len() < MAX_FAULTS
            {
                verdict.add(explain::clash(&scripts, *index, &clash));
            }
        }

        for (index, file) in files.iter().enumerate() {
            if let Some(page) = file.as_page()
                && let Some(ending) = &page.bad_ending
            {
                verdict.add(explain::ending(index, file.text().as_str(), ending));
            }
        }
        verdict.faults.sort_by_key(|fault| (fault.file, fault.span.start));
        // A file that is loaded twice is judged twice.
        verdict.faults.dedup_by_key(|fault| (fault.file, fault.span.start, fault.code));
        verdict
    }

    fn judge(
        &mut self,
        located: &Located<'_>,
        budget: &mut Budget,
    ) -> Result<Option<Arc<Declarations>>, js::Rejection> {
        let code = located.script.code(located.text).as_str();
        let grammar = located.script.grammar;
        let passed = self.passed.entry(grammar).or_default();
        if let Some(passed) = passed.get(code)
            && budget.try_charge(passed.cost)
        {
            return Ok(passed.declarations.clone());
        }
        let before = budget.spent();
        let declarations = js::judge(code, grammar, budget)?;
        let declarations = (!declarations.is_empty()).then(|| Arc::new(declarations));
        let cost = budget.spent() - before;
        passed.insert(code.into(), Passed { declarations: declarations.clone(), cost });
        Ok(declarations)
    }
}

fn locate_scripts(files: &[SourceFile]) -> Vec<Located<'_>> {
    let mut loads_by_path: FxHashMap<&str, Vec<_>> = FxHashMap::default();
    for load in files.iter().flat_map(SourceFile::loads) {
        loads_by_path.entry(&load.path).or_default().push(load);
    }
    let mut scripts = Vec::new();
    for (file, source) in files.iter().enumerate() {
        let text = source.text().as_str();
        let whole_file = |grammar, runs| {
            let script = Cow::Owned(Script::new(0..text.len(), grammar, Host::File));
            Located { file, text, script, runs }
        };
        match &source.role {
            Role::Page(page) => scripts.extend(page.scripts().iter().map(|script| {
                let runs = Some((Timing::InOrder, script.range.start));
                Located { file, text, script: Cow::Borrowed(script), runs }
            })),
            Role::Code(paths) => {
                let mut loads: Vec<_> =
                    paths.iter().filter_map(|it| loads_by_path.remove(&**it)).flatten().collect();
                if loads.is_empty() {
                    let grammar = Grammar::of_file(source.name());
                    scripts.push(whole_file(grammar.unwrap_or(Grammar::AnyJavaScript), None));
                }
                // A second load can clash with the first; a third shows nothing new.
                loads.sort_by_key(|load| (load.grammar as u8, load.timing, load.tag.start));
                for load in loads.chunk_by(|a, b| a.grammar == b.grammar).flat_map(first_two) {
                    scripts.push(whole_file(load.grammar, Some((load.timing, load.tag.start))));
                }
            }
        }
    }
    scripts
}

fn first_two<T>(items: &[T]) -> &[T] {
    &items[..items.len().min(2)]
}

impl Verdict {
    fn add(&mut self, fault: Fault) {
        if fault.code.is_limit() { &mut self.limits } else { &mut self.faults }.push(fault);
    }

    pub fn status(&self) -> CheckStatus {
        if !self.faults.is_empty() {
            CheckStatus::Repairable
        } else if !self.limits.is_empty() {
            CheckStatus::Incomplete
        } else {
            CheckStatus::Pass
        }
    }

    /// Why the status is `incomplete`, if it is.
    pub fn reason(&self) -> Option<CheckReason> {
        let limit = self.limits.first().filter(|_| self.faults.is_empty())?;
        Some(match limit.code {
            FaultCode::JsCheckerError => CheckReason::CheckerError,
            _ => CheckReason::LimitExceeded,
        })
    }

    /// The faults and then the limits, as they go on the wire.
    pub fn diagnostics(&self, files: &[SourceFile]) -> Vec<Diagnostic> {
        self.faults.iter().chain(&self.limits).map(|fault| fault.to_diagnostic(files)).collect()
    }
}
