//! Our own cases in headless Chromium: it must report an error exactly where we do.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, ensure};
use pagegate_contract::{Diagnostic, DiagnosticCode, Level};

use super::cases::{Case, own_cases, own_edge_cases};
use super::grade::gate_at;
use super::score::Score;

const FINISHED: &str = "every case has loaded";

/// A handler is compiled only once it is needed, so each one is asked for or fired.
const COMPILE_HANDLERS: &str = "
    for (const frame of document.querySelectorAll('iframe'))
      for (const element of frame.contentDocument.querySelectorAll('*'))
        for (const { name } of element.attributes)
          if (name in element) element[name];
          else if (name.startsWith('on')) element.dispatchEvent(new Event(name.slice(2)));";

const CLICK_ALL: &str = "
    for (const frame of document.querySelectorAll('iframe'))
      for (const element of frame.contentDocument.querySelectorAll('[onclick]')) element.click();";

/// One level's cases, and how to see their faults in a browser.
struct Trial {
    name: &'static str,
    level: Level,
    cases: Vec<Case>,
    /// Runs once they have all loaded.
    script: &'static str,
    is_fault: fn(&str) -> bool,
}

pub(super) fn score() -> anyhow::Result<Vec<Score>> {
    let of_syntax = Trial {
        name: "Our cases get Chromium's verdict",
        level: Level::Syntax,
        cases: own_cases()?,
        script: COMPILE_HANDLERS,
        is_fault: |line| line.contains("Uncaught SyntaxError") || line.contains("parse import map"),
    };
    let mut cases = own_edge_cases()?;
    cases.retain(|case| {
        ["load/", "fine/"].iter().any(|it| case.id.starts_with(it))
            && !case.files.contains_key("package.json")
    });
    let of_load = Trial {
        name: "Our edge cases get Chromium's verdict",
        level: Level::Load,
        cases,
        script: CLICK_ALL,
        is_fault: |line| line.contains("Uncaught"),
    };
    Ok(vec![of_syntax.score()?, of_load.score()?])
}

impl Trial {
    fn score(&self) -> anyhow::Result<Score> {
        let folder = tempfile::tempdir()?;
        let mut compared = Vec::new();
        for (number, case) in self.cases.iter().enumerate() {
            let candidate = case.write_to(&folder.path().join(format!("case-{number}")))?;
            let diagnostics = gate_at(self.level).check(&candidate).diagnostics().to_vec();
            if is_for_the_browser_to_judge(case, self.level, &diagnostics)? {
                compared.push((number, case, diagnostics));
            }
        }
        let log = load_in_chromium(
            folder.path(),
            compared.iter().map(|(number, ..)| *number),
            self.script,
        )?;

        let results = compared.iter().map(|(number, case, diagnostics)| {
            let error = log
                .lines()
                .find(|line| line.contains(&format!("/case-{number}/")) && (self.is_fault)(line));
            match (diagnostics.first(), error) {
                (Some(ours), None) => Some(format!("{}: only we say {}", case.id, ours.message)),
                (None, Some(theirs)) => Some(format!("{}: only Chromium says {theirs}", case.id)),
                _ => None,
            }
        });
        Ok(Score::of(self.name, results))
    }
}

/// A page that is cut off, fenced or short of a file is dead without an error. Code for a compiler
/// never reaches the browser's parser, and no library can be fetched.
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
    let needs_library = level == Level::Load && page.contains("https://");
    Ok(!is_silent && !is_compiled && !needs_library)
}

/// Loads each case in a frame of one page, and gives the console's log.
fn load_in_chromium(
    folder: &Path,
    numbers: impl Iterator<Item = usize>,
    script: &str,
) -> anyhow::Result<String> {
    // The frames inherit UTF-8 where they declare no encoding.
    let mut host = format!(
        "<!doctype html><meta charset=utf-8>\
         <script>onload = () => {{ {script} console.log('{FINISHED}') }}</script>"
    );
    for number in numbers {
        host += &format!("<iframe src='case-{number}/index.html'></iframe>");
    }
    std::fs::write(folder.join("host.html"), host)?;

    let mut arguments = vec![
        "--headless".to_owned(),
        "--disable-gpu".to_owned(),
        "--no-first-run".to_owned(),
        "--disable-background-networking".to_owned(),
        "--disable-component-update".to_owned(),
        "--host-resolver-rules=MAP * ~NOTFOUND".to_owned(),
        "--allow-file-access-from-files".to_owned(),
        "--enable-logging=stderr".to_owned(),
        format!("--user-data-dir={}", folder.join("profile").display()),
        "--dump-dom".to_owned(),
        format!("file://{}", folder.join("host.html").display()),
    ];
    // Chromium does not start as root with its sandbox on.
    if rustix::process::geteuid().is_root() {
        arguments.insert(0, "--no-sandbox".to_owned());
    }
    let chromium = std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned());
    let run = duct::cmd(&chromium, arguments).stdin_null().stdout_null().stderr_capture().run();
    let run = run.with_context(|| format!("cannot run {chromium}; set CHROMIUM to its path"))?;
    let log = String::from_utf8_lossy(&run.stderr).into_owned();
    ensure!(log.contains(FINISHED), "Chromium did not load the cases:\n{log}");
    Ok(log)
}

#[cfg(test)]
mod tests {
    #[test]
    #[ignore = "needs Chromium"]
    fn chromium_agrees_on_our_own_cases() {
        for score in super::score().unwrap() {
            assert_eq!(score.misses, Vec::<String>::new());
        }
    }
}
