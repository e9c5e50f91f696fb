//! The faults of one script, of the scripts that share a page, and of its markup.

use pagegate_contract::Level;

use crate::globals::{Clash, Globals};
use crate::js::{self, Budget};
use crate::{Fault, FileScript, SourceFile, Summary, explain};

/// A script as judged on its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    /// The fault is the script's first.
    pub result: Result<Summary, Box<Fault>>,
    /// The work that it took beyond reading the code once, in steps of a few nanoseconds.
    pub steps: u64,
}

/// Judges one script. Its work is bounded, and does not depend on any other script. The `level`
/// decides only how much its summary holds.
pub fn judge_script(subject: FileScript<'_>, level: Level) -> Judgement {
    let mut budget = Budget::default();
    let result = js::judge(subject.code(), subject.script.grammar, level, &mut budget);
    let result = result.map_err(|rejection| Box::new(explain::rejection(subject, &rejection)));
    Judgement { result, steps: budget.spent() }
}

/// The names that clash with those of an earlier script, of the browser, or of a handler's
/// parameter. `scripts` are those that share the page's scope, in the order in which they run.
pub fn name_clashes<'a>(
    scripts: &'a [(FileScript<'a>, &'a Summary)],
) -> impl Iterator<Item = Fault> + 'a {
    let names = scripts.iter().map(|(_, summary)| summary.declarations.len()).sum();
    let mut globals = Globals::with_capacity(names);
    scripts.iter().filter_map(move |&(subject, summary)| {
        let clash = match subject.script.handler {
            Some(handler) => Clash::with_parameter(handler.parameter, &summary.declarations),
            None => globals.declare(subject, &summary.declarations).err(),
        };
        Some(explain::clash(subject, &clash?))
    })
}

/// What is wrong with where a page and its scripts end. `index` is its place in the candidate.
pub fn markup_faults(index: usize, page: &SourceFile) -> Vec<Fault> {
    let (Some(markup), text) = (page.markup(), page.text().as_str()) else { return Vec::new() };
    let swallowed = markup.swallowing.iter().map(|script| explain::swallowing(index, text, script));
    let spilled = markup.spilling(text).map(|it| explain::spilling(index, it.0, it.1));
    let ending = markup.bad_ending.iter().map(|end| explain::ending(index, text, end));
    swallowed.chain(spilled).chain(ending).collect()
}
