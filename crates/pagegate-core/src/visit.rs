//! What the browser's findings add to a check.

use pagegate_contract::{CheckResult, CheckStatus, DiagnosticCode};
use pagegate_model::Site;
use pagegate_syntax::{Fault, SourceFile};

use crate::check::Findings;
use crate::{Browser, Observation, Settings};

const NO_BROWSER: &str = "this gate has no browser; give it one with `Gate::with_browser`";

/// One load of the latest check's page.
pub(crate) struct Visit {
    pub(crate) findings: Findings,
    pub(crate) other_files: Vec<SourceFile>,
    pub(crate) screenshot: Option<Vec<u8>>,
}

impl Visit {
    /// `page` is the page's index among the model's files.
    pub(crate) fn of(
        site: &Site<'_>,
        page: usize,
        browser: Option<&dyn Browser>,
        settings: &Settings,
    ) -> Self {
        let seen = browser.ok_or_else(|| NO_BROWSER.into()).and_then(|it| it.load(site, settings));
        let Observation { faults, other_files, screenshot } = seen.unwrap_or_else(|cause| {
            let fault = Fault::new(page, DiagnosticCode::BrowserUnavailable, 0..0, cause);
            Observation { faults: vec![fault], ..Observation::default() }
        });
        let mut findings = Findings::default();
        faults.into_iter().for_each(|fault| findings.add(fault, &settings.codes));
        Self { findings, other_files, screenshot }
    }

    /// `result` is that of the static checks, and `files` are the model's and then the others.
    pub(crate) fn add_to(&self, result: &mut CheckResult, files: &[SourceFile]) {
        let Findings { errors, gaps, warnings, .. } = &self.findings;
        let told = |fault: &Fault| fault.to_diagnostic(files);
        result.diagnostics.extend(errors.iter().chain(gaps).map(told));
        result.warnings.get_or_insert_default().extend(warnings.iter().map(told));
        if result.status == CheckStatus::Pass {
            (result.status, result.reason) = (self.findings.status(), self.findings.gap());
        }
    }
}
