//! The checks of a page's model, and what they find.

use pagegate_contract::{CheckReason, CheckStatus, Level};
use pagegate_load::Context;
use pagegate_model::{FileProblem, Gatherer, MAX_FAULTS, PageModel};
use pagegate_syntax::{Fault, Grammar, markup_faults, name_clashes};

use crate::{Codes, Settings, Severity};

/// A model and what is wrong with it.
pub(crate) struct Checked {
    pub(crate) model: PageModel,
    pub(crate) findings: Findings,
}

/// Each list is ordered by file, and then by place.
#[derive(Debug, Clone, Default)]
pub(crate) struct Findings {
    /// What breaks the page.
    pub(crate) errors: Vec<Fault>,
    /// The code that could not be judged.
    pub(crate) gaps: Vec<Fault>,
    /// The files that could not be read.
    pub(crate) file_gaps: Vec<FileProblem>,
    pub(crate) warnings: Vec<Fault>,
    pub(crate) file_warnings: Vec<FileProblem>,
}

impl Checked {
    /// After an edit the files are gathered anew, since it can bring a tag or an import to light.
    pub(crate) fn anew(gatherer: &mut Gatherer<'_>, settings: &Settings) -> Self {
        let mut model = gatherer.outline();
        gatherer.judge_scripts(&mut model);
        Self::of(model, gatherer, settings)
    }

    /// `model` is the latest that `gatherer` gave.
    pub(crate) fn of(model: PageModel, gatherer: &Gatherer<'_>, settings: &Settings) -> Self {
        let (mut findings, codes) = (Findings::default(), &settings.codes);
        let mut compiled = Vec::with_capacity(model.scripts.len());
        for script in &model.scripts {
            match script.judgement.as_ref().map(|it| &it.result) {
                // What these declare depends on their compiler.
                Some(Ok(_)) if matches!(script.script.grammar, Grammar::Jsx | Grammar::Tsx) => {}
                Some(Ok(summary)) => compiled.push((model.in_file(script), summary)),
                Some(Err(fault)) => findings.add(fault.in_file(script.file), codes),
                None => {}
            }
        }
        let files = model.files.iter().enumerate();
        let endings = files.flat_map(|(index, file)| markup_faults(index, &file.source));
        for fault in name_clashes(&compiled).take(MAX_FAULTS).chain(endings) {
            findings.add(fault, codes);
        }
        if settings.level != Level::Syntax && model.is_judged() {
            let context = Context { globals: &settings.globals, setting: &|| gatherer.setting() };
            let compiles = findings.blocking_count() + model.problems.len() == 0;
            for fault in pagegate_load::faults(&model, compiles, context) {
                findings.add(fault, codes);
            }
        }
        for faults in [&mut findings.errors, &mut findings.gaps, &mut findings.warnings] {
            faults.sort_by_key(|fault| (fault.file, fault.span.start));
            // A file that is loaded twice is judged twice.
            faults.dedup_by_key(|fault| (fault.file, fault.span.start, fault.code));
            faults.truncate(MAX_FAULTS);
        }
        for problem in &model.problems {
            match codes.severity(problem.code) {
                Severity::Error => findings.file_gaps.push(problem.clone()),
                Severity::Warning => findings.file_warnings.push(problem.clone()),
                Severity::Off => {}
            }
        }
        Self { model, findings }
    }
}

impl Findings {
    pub(crate) fn add(&mut self, fault: Fault, codes: &Codes) {
        match codes.severity(fault.code) {
            Severity::Error if fault.code.gap().is_some() => self.gaps.push(fault),
            Severity::Error => self.errors.push(fault),
            Severity::Warning => self.warnings.push(fault),
            Severity::Off => {}
        }
    }

    pub(crate) fn status(&self) -> CheckStatus {
        match self.gap() {
            _ if !self.errors.is_empty() => CheckStatus::Repairable,
            Some(_) => CheckStatus::Incomplete,
            None => CheckStatus::Pass,
        }
    }

    /// Why not all of the candidate was judged, if it was not.
    pub(crate) fn gap(&self) -> Option<CheckReason> {
        let of_files = self.file_gaps.iter().map(|problem| problem.code);
        of_files.chain(self.gaps.iter().map(|fault| fault.code)).next()?.gap()
    }

    pub(crate) fn blocking_count(&self) -> usize {
        self.errors.len() + self.gaps.len() + self.file_gaps.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.blocking_count() + self.warnings.len() + self.file_warnings.len() == 0
    }
}
