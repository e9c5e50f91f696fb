//! Other languages in a script: Markdown, server-side templates, HTML and TypeScript.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use super::wording::quoted;
use crate::js::{Complaint, FENCE};
use crate::scan::{Kind, Token, is_word_character};
use crate::{Fault, Grammar, Host, ServerTag};

pub(super) fn fence(site: &ErrorSite<'_>) -> Option<Fault> {
    let line = site.surroundings();
    let text = &site.code[line.clone()];
    let start = line.end - text.trim_start().len();
    let start =
        [site.offset(), start].into_iter().find(|&at| site.code[at..].starts_with(FENCE))?;
    let message = "a Markdown fence is in the code";
    Some(site.fault(DiagnosticCode::JsMarkdownFence, start..start + FENCE.len(), message).or_hint(
        "Remove the ``` lines around the code. A browser reads them as JavaScript templates.",
    ))
}

/// A tag of a template language, in which the parser stopped.
pub(super) fn server_tag(site: &ErrorSite<'_>) -> Option<Fault> {
    let error = site.offset()..site.offset() + 1;
    let ServerTag { span, languages } = ServerTag::at(site.code, &error, site.grammar().has_jsx())?;
    let tag = quoted(&site.code[span.clone()]);
    let message = format!("{tag} is a template's tag that was never filled in ({languages})");
    Some(site.fault(DiagnosticCode::JsTemplateSyntax, span, message).hint(
        "Write the value itself here. If a server does fill this file in, keep it in a folder \
         named `templates`, or list it under `exclude` in pagegate.toml.",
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

/// A tag where code should be.
pub(super) fn markup(site: &ErrorSite<'_>) -> Option<Fault> {
    let line = site.surroundings();
    let at = site.offset().min(line.end);
    let reach = site.code.floor_char_boundary(at + 1).min(line.end);
    let start = line.start + site.code[line.start..reach].rfind('<')?;
    let tag = &site.code[start..line.end];
    let name = tag[1..].trim_start_matches(['\\', '/']);
    let is_end_tag = name.len() + 1 < tag.len();
    let is_tag = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '>' || it == '!');
    // After a value, `<` is a comparison and the parser stops one token later.
    let stopped_here = at == start || (is_end_tag && at <= start + 2);
    let is_code = site.token().is_some_and(|it| it.start >= start);
    if !(is_tag && stopped_here && is_code) || (site.grammar().has_jsx() && !is_end_tag) {
        return None;
    }
    let tag = tag.split_inclusive('>').next().unwrap_or(tag);
    if site.grammar().has_jsx()
        && let Some(open) = unclosed_element(site, start, name)
    {
        let (opened, closed) = (quoted(&format!("<{}>", &site.code[open.clone()])), quoted(tag));
        let message = format!("{closed} comes while {opened} is still open");
        let fault =
            site.fault(DiagnosticCode::JsUnexpectedToken, start..start + tag.len(), message);
        let hint = format!(
            "JSX closes every element. End {opened} with `/>` or its own end tag, or correct {closed}."
        );
        return Some(site.label_if(fault, Some(open), "opened here").hint(hint));
    }
    let in_element = matches!(site.subject.script.host, Host::Element { .. });
    let advice = if in_element && tag.starts_with("<\\/") {
        "The script's own end tag must be a plain `</script>`, with no backslash."
    } else if in_element && (is_end_tag || tag.to_ascii_lowercase().starts_with("<script")) {
        "The script's `</script>` is missing or mistyped before this point."
    } else if site.grammar() == Grammar::BundledJavaScript {
        "Vite reads JSX only in a file whose name ends in `.jsx` or `.tsx`."
    } else {
        "Put markup in a string or a `template`. JSX needs type=\"text/babel\" and Babel."
    };
    let message = format!("unexpected markup {} in the code", quoted(tag));
    Some(
        site.fault(DiagnosticCode::JsMarkupInScript, start..start + tag.len(), message)
            .hint(advice),
    )
}

/// The name of the JSX element that the parser wanted closed in place of the end tag at `end_tag`.
fn unclosed_element(site: &ErrorSite<'_>, end_tag: usize, name: &str) -> Option<Range<usize>> {
    let (open, _) = site.rejection.related().find(|(span, _)| span.start < end_tag)?;
    (site.code[..open.start].ends_with('<') && !name.starts_with("script")).then_some(open)
}

/// The markers of a merge, or of an edit in the same style.
pub(super) fn merge_marker(site: &ErrorSite<'_>) -> Option<Fault> {
    let is_marker =
        |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it));
    let line = site.surroundings();
    if !is_marker(site.code[line.clone()].trim_start())
        && site.rejection.complaint() != Complaint::MergeMarker
    {
        return None;
    }
    let mut end = 0;
    let lines = site.code.split_inclusive('\n').map(|line| {
        end += line.len();
        end - line.len()..end - line.len() + line.trim_end().len()
    });
    let mut markers = lines.filter(|line| is_marker(site.code[line.clone()].trim_start())).take(9);
    let message = "a marker of an edit or a merge was left in the code";
    let fault = site.fault(DiagnosticCode::JsUnexpectedToken, markers.next()?, message);
    let fault =
        markers.fold(fault, |fault, marker| site.label_if(fault, Some(marker), "another marker"));
    Some(fault.hint("Keep one version of the lines between the markers, and remove the markers."))
}

/// A `...` that spreads nothing.
pub(super) fn elision(site: &ErrorSite<'_>) -> Option<Fault> {
    let is_dots = |it: &Token| matches!(it.text(site.code), "..." | "…");
    let closes =
        |it: &Token| matches!(it.kind, Kind::Close(_)) || matches!(it.text(site.code), "," | ";");
    let before_closer =
        site.previous_token().filter(|_| site.token().is_some_and(|it| closes(&it)));
    let dots = before_closer.filter(is_dots).or(site.token().filter(is_dots))?;
    let alone =
        site.code[dots.end..].starts_with(|it: char| it.is_whitespace() || ")]},;".contains(it));
    let fault = site.fault(
        DiagnosticCode::JsUnexpectedToken,
        dots.range(),
        "this `...` is a placeholder for code that was left out",
    );
    alone.then(|| fault.hint("Write that code in its place. If nothing is missing, remove it."))
}

/// An escaping function whose entities were decoded, so that it replaces `'` with `'`.
pub(super) fn decoded_escaper(site: &ErrorSite<'_>) -> Option<Fault> {
    let line = site.surroundings();
    let text = &site.code[line.clone()];
    let (at, entity) = [("'''", "&#39;"), ("\"\"\"", "&quot;")]
        .iter()
        .find_map(|(quotes, entity)| Some((text.find(quotes)?, entity)))?;
    let around = site.code.floor_char_boundary(line.start.saturating_sub(300))..line.end;
    let escapes =
        ["'&'", "\"&\"", "'<'", "\"<\""].iter().any(|it| site.code[around.clone()].contains(it));
    let message =
        format!("the entity `{entity}` has been decoded here, so its quote ends the string");
    let fault = site.fault(
        DiagnosticCode::JsUnterminatedString,
        line.start + at..line.start + at + 3,
        message,
    );
    escapes.then(|| fault.hint("Write each replacement as its entity again: `&amp;`, `&lt;`, `&gt;`, `&quot;` and `&#39;`."))
}

/// A character reference, which HTML does not decode inside a `<script>`.
pub(super) fn entity(site: &ErrorSite<'_>) -> Option<Fault> {
    const ENTITIES: [(&str, char); 6] = [
        ("&lt;", '<'),
        ("&gt;", '>'),
        ("&amp;", '&'),
        ("&quot;", '"'),
        ("&#39;", '\''),
        ("&apos;", '\''),
    ];
    let line = site.surroundings();
    let text = &site.code[line.clone()];
    let (start, entity, meant) = ENTITIES.iter().find_map(|&(entity, meant)| {
        let start = line.start + text.find(entity)?;
        // Text that holds an entity holds it on purpose.
        let in_text =
            site.is_in_template() || site.code[line.start..start].contains(['"', '\'', '`', '/']);
        (start <= site.offset() && !in_text).then_some((start, entity, meant))
    })?;
    let message = format!("the HTML entity `{entity}` is not decoded in code");
    let fault = site.fault(DiagnosticCode::JsUnexpectedToken, start..start + entity.len(), message);
    Some(fault.or_hint(format!("Write the character itself: {meant}")))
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
    let at_keyword = matches!(&site.code[site.first_token()], "as" | "enum" | "satisfies");
    !site.grammar().has_types()
        && (after_keyword
            || at_type
            || at_keyword
            || site.rejection.complaint() == Complaint::TypeScript)
}
