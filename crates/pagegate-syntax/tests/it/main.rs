//! The checker through its public interface. `fixtures/cases.jsonl` holds more verdicts, which
//! are compared with Chromium's.

mod diagnostics;
mod hostile;
mod properties;
mod verdicts;

use pagegate_syntax::SourceFile;

fn page(html: &str) -> SourceFile {
    SourceFile::page("index.html", html.into())
}

/// `code` as a page's only script if `name` is a page's, else as a file that no tag loads.
fn file(name: &str, code: &str) -> SourceFile {
    if pagegate_syntax::is_page_file(name) {
        page(&format!("<script>\n{code}\n</script>"))
    } else {
        SourceFile::code(name, code.into(), &[])
    }
}
