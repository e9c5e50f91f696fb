//! `[codes]` turns an error into a warning, or off.

use pagegate_core::{Codes, Outcome, Severity};

use crate::{Project, page};

fn codes(code: &str, severity: Severity) -> Result<Codes, String> {
    std::collections::BTreeMap::from([(code.to_owned(), severity)]).try_into()
}

fn with(code: &str, severity: Severity, mut project: Project) -> Project {
    project.settings.codes = codes(code, severity).unwrap();
    project
}

#[test]
fn a_warning_is_reported_and_neither_blocks_nor_is_repaired() {
    let html = "<script>\nconst state = 'ready\";\n</script>";
    let report = |severity| with("js_unterminated_string", severity, page(html)).preview();
    let (error, warning, off) =
        (report(Severity::Error), report(Severity::Warning), report(Severity::Off));
    assert!(matches!(error.outcome(), Outcome::Fixable(_)));
    assert_eq!(warning.outcome(), &Outcome::Clean);
    assert_eq!(warning.warnings()[0].message, error.diagnostics()[0].message);
    assert_eq!(
        (off.outcome(), off.warnings().len(), off.diagnostics().len()),
        (&Outcome::Clean, 0, 0)
    );
}

#[test]
fn a_warning_stands_beside_a_repair_and_hides_no_error() {
    let clashes = "<script>let a, a;</script>".repeat(200) + &"<script>let b</script>".repeat(200);
    let project = page(&format!("{clashes}<script>\nconst state = 'ready\";\n</script>"));
    let report = with("JS_REDECLARED", Severity::Warning, project).preview();
    assert!(matches!(report.outcome(), Outcome::Fixable(_)) && !report.warnings().is_empty());
}

#[test]
fn a_limit_can_be_a_warning_too() {
    let mut project = page("<script src=a.js></script>").with("a.js", " ".repeat(100));
    project.settings.limits.max_file_bytes = 99;
    let report = with("FILE_TOO_LARGE", Severity::Warning, project).check();
    assert_eq!(report.outcome(), &Outcome::Clean);
    assert!(report.warnings()[0].message.contains("100 bytes"));
}

#[test]
fn a_code_must_exist_and_be_about_the_page() {
    assert!(codes("JS_REDECLARE", Severity::Off).unwrap_err().contains("JS_REDECLARE"));
    assert!(codes("FILE_NOT_COMMITTED", Severity::Off).unwrap_err().contains("stays an error"));
}
