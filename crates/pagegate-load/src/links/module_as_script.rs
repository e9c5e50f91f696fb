//! A library's module in a tag for a classic script.

use pagegate_contract::DiagnosticCode;
use pagegate_platform::Remote;
use pagegate_syntax::{Fault, Grammar};

use crate::page::{Page, Source, Tag};

pub(super) fn of_tag(page: &Page<'_>, tag: &Tag<'_>) -> Option<Fault> {
    let is_wrong = tag.model.grammar == Grammar::Classic
        && matches!(tag.source, Source::Remote(Remote::Module(_)));
    is_wrong.then(|| {
        let message = "this file is a module, so as a classic script it throws a SyntaxError and defines nothing";
        let fault = page.fault(DiagnosticCode::LoadModuleAsScript, tag.range(), message);
        fault.hint("Remove the tag, and import the file in a `<script type=\"module\">`.")
    })
}
