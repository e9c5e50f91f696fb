//! Other languages in a script: server-side templates, format strings and TypeScript.

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use super::wording::quoted;
use crate::js::Complaint;
use crate::scan::{Kind, is_word_character};
use crate::{Fault, ServerTag};

/// A tag of a template language, in which the parser stopped.
pub(super) fn server_tag(site: &ErrorSite<'_>) -> Option<Fault> {
    let error = site.offset()..site.offset() + 1;
    let ServerTag { span, languages } = ServerTag::at(site.code, &error, site.grammar().has_jsx())?;
    let tag = quoted(&site.code[span.clone()]);
    let message = format!("{tag} is a template's tag that was never filled in ({languages})");
    Some(site.fault(DiagnosticCode::JsTemplateSyntax, span, message).hint(
        "Write the value itself here.").hint(
        "If a server does fill this file in, keep it in a folder named `templates`, or list it under \
         `exclude` in pagegate.toml.",
    ))
}

/// The braces of a format string that was never formatted, in which every block is `{{ ... }}`.
pub(super) fn doubled_braces(site: &ErrorSite<'_>) -> Option<Fault> {
    let starts_doubled_block = |&at: &usize| {
        let (before, inside) = (site.code[..at].trim_end(), &site.code[at + "{{".len()..]);
        let inside = inside.trim_start_matches([' ', '\t']);
        let is_key = inside.trim_start_matches(is_word_character).starts_with(": ");
        let is_jsx = site.grammar().has_jsx() && before.ends_with('=');
        !is_jsx && (is_key || inside.starts_with(['\n', '\r']) || before.ends_with(')'))
    };
    let line_start = site.surroundings().start.min(site.offset());
    let line = &site.code[line_start..site.code.ceil_char_boundary(site.offset() + 1)];
    let start = line.rfind("{{").map(|at| line_start + at).filter(starts_doubled_block)?;
    if site.code[start..site.offset()].contains("}}") {
        return None;
    }
    let message = "the braces are doubled, as in a format string that was never formatted";
    Some(site.fault(DiagnosticCode::JsTemplateSyntax, start..start + "{{".len(), message).hint(
        "Write `{` and `}` once each throughout the page, or call the format that undoes them.",
    ))
}

/// Whether the parser stopped at what looks like a type or a TypeScript keyword.
pub(super) fn is_typescript(site: &ErrorSite<'_>) -> bool {
    let previous = site.previous_token().filter(|it| it.kind == Kind::Word);
    let after_keyword = previous.is_some_and(|it| {
        matches!(it.text(site.code), "interface" | "type" | "declare" | "namespace")
    });
    let at_type = [site.offset(), site.rejection.span.end].iter().any(|&at| {
        let annotation = site.code[at..].strip_prefix(':').unwrap_or_default().trim_start();
        let name = annotation.split(|it| !is_word_character(it)).next().unwrap_or_default();
        matches!(name, "string" | "number" | "boolean" | "any" | "void") || name.starts_with("HTML")
    });
    let found = &site.code[site.first_token()];
    let at_keyword = matches!(found, "as" | "enum" | "satisfies")
        || found == "!" && site.code[site.offset() + 1..].starts_with(['.', ';', ')', ',']);
    !site.grammar().has_types()
        && (after_keyword
            || at_type
            || at_keyword
            || site.rejection.complaint() == Complaint::TypeScript)
}
