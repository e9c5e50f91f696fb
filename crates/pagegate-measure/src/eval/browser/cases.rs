//! Small cases in Chromium: it must report an error exactly where we do.

use std::str::FromStr;

use pagegate_browser::Chromium;
use pagegate_contract::{Diagnostic, DiagnosticCode, Level};

use super::{in_lanes, witness};
use crate::eval::cases::Case;
use crate::eval::grade::gate_at;
use crate::eval::score::Score;
use crate::mirror::Mirror;

/// A handler is compiled only once it is needed, so each one is asked for or fired.
const COMPILE_HANDLERS: &str = "
    for (const element of document.querySelectorAll('*'))
      for (const { name } of element.attributes)
        if (name in element) element[name];
        else if (name.startsWith('on')) element.dispatchEvent(new Event(name.slice(2)));";

const CLICK_ALL: &str =
    "for (const element of document.querySelectorAll('[onclick]')) element.click();";

/// One level's cases, and how to see their faults in a browser.
struct Trial {
    name: &'static str,
    level: Level,
    cases: Vec<Case>,
    /// Runs in each once it has loaded.
    script: &'static str,
    is_fault: fn(&str) -> bool,
}

pub(super) fn score(
    cases: Vec<Case>,
    mut edge_cases: Vec<Case>,
    mirror: &Mirror,
) -> anyhow::Result<Vec<Score>> {
    let of_syntax = Trial {
        name: "Cases get Chromium's verdict",
        level: Level::Syntax,
        cases,
        script: COMPILE_HANDLERS,
        is_fault: |line| line.contains("throws `SyntaxError") || line.contains("import map"),
    };
    edge_cases.retain(|case| {
        ["load/", "fine/"].iter().any(|it| case.id.starts_with(it))
            && !case.files.contains_key("package.json")
    });
    let of_load = Trial {
        name: "Edge cases get Chromium's verdict",
        level: Level::Load,
        cases: edge_cases,
        script: CLICK_ALL,
        is_fault: |_| true,
    };
    Ok(vec![of_syntax.score(mirror)?, of_load.score(mirror)?])
}

impl Trial {
    fn score(&self, mirror: &Mirror) -> anyhow::Result<Score> {
        let folder = tempfile::tempdir()?;
        let mut compared = Vec::new();
        for (number, case) in self.cases.iter().enumerate() {
            let candidate = case.write_to(&folder.path().join(format!("case-{number}")))?;
            let diagnostics = gate_at(self.level).check(&candidate).diagnostics().to_vec();
            if is_for_the_browser_to_judge(case, self.level, &diagnostics)? {
                compared.push((case, candidate, diagnostics));
            }
        }
        let gate = witness(Chromium::with_probe(self.script), mirror);
        let results = in_lanes(&compared, |(case, candidate, diagnostics)| {
            let report = gate.check(candidate);
            // An error that the browser is in doubt of can bear us out, but not contradict us.
            let is_doubted =
                |it: &&Diagnostic| !diagnostics.is_empty() && it.message.contains("perhaps only");
            let said =
                report.diagnostics().iter().chain(report.warnings().iter().filter(is_doubted));
            let is_failure =
                |it: &&Diagnostic| it.code == DiagnosticCode::BrowserUnavailable.as_str();
            match (
                diagnostics.first(),
                said.into_iter().find(|it| is_failure(it) || (self.is_fault)(&it.message)),
            ) {
                (Some(ours), None) => Some(format!("{}: only we say {}", case.id, ours.message)),
                (None, Some(theirs)) => {
                    Some(format!("{}: only Chromium says {}", case.id, theirs.message))
                }
                _ => None,
            }
        })?;
        Ok(Score::of(self.name, results))
    }
}

/// A page that is cut off, fenced or short of a file is dead without an error. Code for a compiler
/// never reaches the browser's parser.
fn is_for_the_browser_to_judge(
    case: &Case,
    level: Level,
    diagnostics: &[Diagnostic],
) -> anyhow::Result<bool> {
    let is_silent = diagnostics.iter().any(|it| {
        DiagnosticCode::from_str(&it.code).is_ok_and(|it| {
            it.is_html()
                || matches!(it, DiagnosticCode::JsMarkdownFence | DiagnosticCode::LoadMissingFile)
        })
    });
    let page = String::from_utf8_lossy(&case.page()?).into_owned();
    let is_compiled =
        ["text/babel", "text/jsx", "text/typescript"].iter().any(|it| page.contains(it));
    Ok(!is_silent && (level == Level::Load || !is_compiled))
}

#[cfg(test)]
mod tests {
    use crate::eval::cases::{own_cases, own_edge_cases};

    #[test]
    #[ignore = "needs Chromium, and npm"]
    fn chromium_agrees_on_our_own_cases() {
        let (cases, edge_cases) = (own_cases().unwrap(), own_edge_cases().unwrap());
        for score in super::score(cases, edge_cases, &super::Mirror::start().unwrap()).unwrap() {
            assert_eq!(score.misses, Vec::<String>::new());
        }
    }
}
