//! Turns what the parsers found into faults that a reader can act on.
//!
//! A parser reports where it had to stop, which is often far from the mistake. Nothing here
//! changes a verdict. A hint says what the text shows for certain; which edit would mend the fault
//! is for the judge's readings to say, and a guess made here is only their fallback.

mod brackets;
mod error_site;
mod foreign;
mod leftovers;
mod literals;
mod markup;
mod page_damage;
mod page_end;
mod script_end;
mod wording;

use error_site::ErrorSite;
pub(crate) use page_end::ending;
pub(crate) use script_end::{spilling, swallowing};
use wording::sentence;
pub use wording::{end_of_word, quoted, start_of_word};

use pagegate_contract::DiagnosticCode;

use crate::FileScript;
use crate::globals::Clash;
use crate::js::{Cause, Complaint, Rejection, expectation};
use crate::scan::indent_at;
use crate::{Fault, Grammar, Host};

/// The first of these that recognises a syntax error explains it.
const EXPLANATIONS: [fn(&ErrorSite<'_>) -> Option<Fault>; 15] = [
    leftovers::merge_marker,
    leftovers::fence,
    foreign::doubled_braces,
    foreign::server_tag,
    literals::ended_by_end_tag,
    markup::open_attribute,
    markup::html_in_jsx,
    markup::tag,
    leftovers::entity,
    leftovers::elision,
    leftovers::decoded_escaper,
    literals::invalid_character,
    literals::unterminated,
    literals::ended_early,
    brackets::unbalanced,
];

const RENAME: &str = "If both mean the same variable, assign to it here without declaring it. \
                      Otherwise rename one of them, with its uses.";

pub(crate) fn rejection(subject: FileScript<'_>, rejection: &Rejection) -> Fault {
    let site = ErrorSite::new(subject, rejection);
    let plain = |code| site.fault(code, rejection.span.clone(), sentence(&rejection.message));
    let fault = match rejection.cause {
        Cause::Early => module_syntax(&site)
            .unwrap_or_else(|| site.with_parser_notes(plain(DiagnosticCode::JsEarlyError))),
        Cause::Syntax | Cause::Fence => module_syntax(&site)
            .or_else(|| EXPLANATIONS.iter().find_map(|explain| explain(&site)))
            .unwrap_or_else(|| unexpected(&site)),
        Cause::Redeclared => redeclared(&site),
        Cause::Unsupported => {
            plain(DiagnosticCode::JsUnsupportedSyntax).hint(plain_javascript(&site))
        }
        Cause::Regex => plain(DiagnosticCode::JsInvalidRegex).hint(regex_advice(&site)),
        Cause::ImportMap => foreign::doubled_braces(&site)
            .or_else(|| foreign::server_tag(&site))
            .unwrap_or_else(|| {
                plain(DiagnosticCode::JsInvalidImportMap).hint(
                    "An import map is strict JSON: double quotes, no comments, no trailing comma.",
                )
            }),
        Cause::Limit => plain(DiagnosticCode::JsTooComplex)
            .hint("Flatten the code, or move deeply nested data into a string for `JSON.parse`."),
        Cause::Crash => plain(DiagnosticCode::JsCheckerError),
    };
    Fault { error: Some(rejection.into()), ..fault }
}

pub(crate) fn clash(subject: FileScript<'_>, clash: &Clash<'_>) -> Fault {
    let name = quoted(&clash.declaration.name);
    let rejection = Rejection::new(Cause::Redeclared, clash.declaration.span.clone(), "");
    let site = ErrorSite::new(subject, &rejection);
    let fault = |message| site.fault(DiagnosticCode::JsRedeclared, rejection.span.clone(), message);
    let Some((earlier_script, earlier)) = clash.earlier else {
        let owner = if subject.script.grammar == Grammar::Handler { "handler" } else { "browser" };
        return fault(format!("{name} is already declared by the {owner}"))
            .hint(format!("Rename {name}, with its uses."));
    };
    if earlier_script.file == subject.file && subject.script.host == Host::File {
        return fault(format!("{name} is declared twice, because the page loads this file twice"))
            .hint("Remove one of the two <script> tags.");
    }
    fault(format!("{name} is already declared by another script"))
        .label_in(
            earlier_script.file,
            earlier_script.in_file(earlier.span.clone()),
            "first declared here",
        )
        .hint("The classic scripts of a page share one top-level scope.")
        .hint(RENAME)
}

fn redeclared(site: &ErrorSite<'_>) -> Fault {
    let span = site.rejection.span.clone();
    let message = format!("{} is already declared in this scope", quoted(&site.code[span.clone()]));
    let first = site.rejection.related().map(|(span, _)| span).next();
    let fault = site.fault(DiagnosticCode::JsRedeclared, span, message).hint(RENAME);
    site.label_if(fault, first, "first declared here")
}

/// `import`, `export` or `await` where only a module may have it.
fn module_syntax(site: &ErrorSite<'_>) -> Option<Fault> {
    let message = &site.rejection.message;
    let is_await = site.rejection.complaint() == Complaint::AwaitOutsideAsync;
    if !is_await && site.rejection.complaint() != Complaint::OnlyInModules {
        return None;
    }
    let mut fault =
        site.fault(DiagnosticCode::JsModuleSyntax, site.first_token(), sentence(message));
    if is_await {
        fault = fault.hint("Mark the function around it `async`, or wrap the code in one.");
    }
    let first = site.code.len() - site.code.trim_start().len();
    let is_at_top = indent_at(site.code, site.offset()) <= indent_at(site.code, first);
    if site.grammar() == Grammar::Classic && (is_at_top || !is_await) {
        fault = fault.hint(
            "With type=\"module\" on its <script>, code may use `import`, `export` and a \
             top-level `await`. Its names are then hidden from other scripts and from handlers.",
        );
    }
    Some(fault)
}

fn unexpected(site: &ErrorSite<'_>) -> Fault {
    let Rejection { message, span, .. } = site.rejection;
    let complaint = site.rejection.complaint();
    let lacks_separator = complaint == Complaint::MissingSemicolon;
    let is_bare = lacks_separator || complaint == Complaint::UnexpectedToken;
    if site.is_at_end() {
        let message = format!("{} ends in the middle of a statement", site.noun());
        return site.cut_off(site.fault(DiagnosticCode::JsUnexpectedEnd, site.end(), message));
    }
    let token = site.first_token();
    let found = &site.code[token.clone()];
    let fault = if is_bare {
        site.fault(
            DiagnosticCode::JsUnexpectedToken,
            token,
            format!("unexpected {}", quoted(found)),
        )
    } else if let Complaint::Expected(_) = complaint {
        let message = format!("{} but found {}", sentence(expectation(message)), quoted(found));
        site.fault(DiagnosticCode::JsUnexpectedToken, token, message)
    } else if complaint.is_invalid()
        || matches!(complaint, Complaint::Misplaced | Complaint::LooseJsxText)
    {
        site.fault(DiagnosticCode::JsUnexpectedToken, span.clone(), sentence(message))
    } else {
        site.fault(DiagnosticCode::JsEarlyError, span.clone(), sentence(message))
    };
    if foreign::is_typescript(site) {
        let message = "this looks like TypeScript: a type, an assertion or a declaration of one";
        site.fault(DiagnosticCode::JsUnsupportedSyntax, site.first_token(), message)
            .hint(plain_javascript(site))
    } else if let Some(previous) = site.previous_token().filter(|_| lacks_separator) {
        let label = "the statement could end here; is an operator, a comma or a `;` missing?";
        site.or_label_if(fault, Some(previous.range()), label)
    } else if is_bare && matches!(found, ";" | "," | ")" | "]" | "}") {
        fault.or_hint(format!(
            "Either a value is missing before this {}, or it is stray.",
            quoted(found)
        ))
    } else {
        site.with_parser_notes(fault)
    }
}

fn plain_javascript(site: &ErrorSite<'_>) -> &'static str {
    match site.grammar() {
        Grammar::Jsx => "Write plain JavaScript and JSX: Babel is not set up for TypeScript here.",
        Grammar::BundledJavaScript => {
            "Write plain JavaScript, or give the file the extension `.ts`."
        }
        _ => "Write plain JavaScript: nothing compiles this code before the browser reads it.",
    }
}

fn regex_advice(site: &ErrorSite<'_>) -> &'static str {
    if site.code[site.rejection.span.clone()].chars().any(|it| it.len_utf16() == 2) {
        "A range of emoji or other astral characters needs the `u` flag."
    } else {
        "Put a backslash before each of ( ) [ ] { } * + ? that stands for itself, and put a \
         literal `-` last in its class."
    }
}
