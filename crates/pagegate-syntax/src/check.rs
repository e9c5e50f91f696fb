//! The verdict on a candidate: a page, the files that it loads, and other related files.

use std::borrow::Cow;
use std::sync::Arc;

use pagegate_contract::{CheckReason, CheckStatus, Diagnostic};
use rustc_hash::FxHashMap;

use crate::file::Role;
use crate::globals::{Clash, Declarations, Globals};
use crate::html::Timing;
use crate::js::{self, Budget};
use crate::{Fault, FaultCode, Grammar, Host, Script, SourceFile, explain};

/// The check stops at this many broken scripts.
pub const MAX_FAULTS: usize = 100;
/// It also stops after this much broken code, which can cost far more than code that parses.
const MAX_BROKEN_BYTES: usize = 1_500_000;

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
    /// Whether the budget had no say in how the script was judged.
    is_reusable: bool,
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
        let passed = self.judge_each(&scripts, &mut verdict);
        check_shared_names(&scripts, &passed, &mut verdict);
        for (index, file) in files.iter().enumerate() {
            if let Some(ending) = file.as_page().and_then(|page| page.bad_ending.as_ref()) {
                verdict.add(explain::ending(index, file.text().as_str(), ending));
            }
        }
        verdict.faults.sort_by_key(|fault| (fault.file, fault.span.start));
        // A file that is loaded twice is judged twice.
        verdict.faults.dedup_by_key(|fault| (fault.file, fault.span.start, fault.code));
        verdict.limits.dedup_by_key(|limit| (limit.file, limit.span.start));

        // Copying the scripts pays only if a patch and another check can follow.
        if !verdict.faults.is_empty() {
            for (index, passed) in passed.into_iter().filter(|(_, passed)| passed.is_reusable) {
                let known = self.passed.entry(scripts[index].script.grammar).or_default();
                if !known.contains_key(scripts[index].code()) {
                    known.insert(scripts[index].code().into(), passed);
                }
            }
        }
        verdict
    }

    /// Judges each script on its own, and gives those that pass with their index.
    fn judge_each(&self, scripts: &[Located<'_>], verdict: &mut Verdict) -> Vec<(usize, Passed)> {
        let mut budget = Budget::default();
        let mut passed: Vec<(usize, Passed)> = Vec::with_capacity(scripts.len());
        // Markup repeats its handlers, and may load a file twice. These are indexes into `passed`.
        let mut seen: FxHashMap<(Grammar, &str), usize> = FxHashMap::default();
        seen.reserve(scripts.len());
        for (index, located) in scripts.iter().enumerate() {
            if verdict.has_enough_faults() {
                break;
            }
            let (grammar, code) = (located.script.grammar, located.code());
            let may_repeat = matches!(located.script.host, Host::Attribute { .. } | Host::File);
            let repeated = may_repeat.then(|| seen.get(&(grammar, code))).flatten();
            let known = repeated.map(|&at| &passed[at].1);
            let known = known.or_else(|| self.passed.get(&grammar)?.get(code));
            let judged = match known {
                Some(known) if known.is_reusable && budget.try_charge(known.cost) => {
                    Ok(known.clone())
                }
                _ => Passed::judge(code, grammar, &mut budget),
            };
            match judged {
                Ok(judged) => {
                    if may_repeat && repeated.is_none() {
                        seen.insert((grammar, code), passed.len());
                    }
                    passed.push((index, judged));
                }
                Err(rejection) => verdict.add(explain::rejection(located, &rejection)),
            }
        }
        passed
    }
}

impl Passed {
    fn judge(code: &str, grammar: Grammar, budget: &mut Budget) -> Result<Self, js::Rejection> {
        let before = budget.spent();
        let declarations = js::judge(code, grammar, budget)?;
        Ok(Self {
            declarations: (!declarations.is_empty()).then(|| Arc::new(declarations)),
            cost: budget.spent() - before,
            is_reusable: budget.is_ample(),
        })
    }
}

impl Located<'_> {
    pub(crate) fn code(&self) -> &str {
        self.script.code(self.text).as_str()
    }
}

/// Finds the names that clash with those of another script, of the browser, or of a handler's
/// parameter.
fn check_shared_names(scripts: &[Located<'_>], passed: &[(usize, Passed)], verdict: &mut Verdict) {
    let mut declaring: Vec<_> = passed
        .iter()
        .filter_map(|(index, passed)| Some((*index, passed.declarations.as_deref()?)))
        .collect();
    declaring.sort_by_key(|(index, _)| scripts[*index].runs);
    let mut globals = Globals::with_capacity(declaring.iter().map(|(_, it)| it.len()).sum());
    for (index, declarations) in declaring {
        let clash = match scripts[index].script.parameter {
            Some(parameter) => Clash::with_parameter(parameter, declarations),
            None => globals.declare(index, declarations).err(),
        };
        if let Some(clash) = clash.filter(|_| verdict.faults.len() < MAX_FAULTS) {
            verdict.add(explain::clash(scripts, index, &clash));
        }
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

    fn has_enough_faults(&self) -> bool {
        let broken = self.faults.iter().flat_map(|fault| &fault.script).map(|it| it.range.len());
        self.faults.len() + self.limits.len() >= MAX_FAULTS
            || broken.sum::<usize>() > MAX_BROKEN_BYTES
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
