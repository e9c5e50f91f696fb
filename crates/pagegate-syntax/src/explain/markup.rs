//! Markup where code should be, and JSX that is written as HTML.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use super::wording::quoted;
use crate::scan::is_word_character;
use crate::{Fault, Grammar, Host};

/// A tag where code should be.
pub(super) fn tag(site: &ErrorSite<'_>) -> Option<Fault> {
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
        return Some(site.label_if(fault, Some(open), "opened here").or_hint(hint));
    }
    let in_element = matches!(site.subject.script.host, Host::Element { .. });
    let is_placeholder =
        tag.len() > 3 && !tag.contains(|it: char| it.is_lowercase()) && tag.contains(['_', ' ']);
    let message = format!("unexpected markup {} in the code", quoted(tag));
    let fault = site.fault(DiagnosticCode::JsMarkupInScript, start..start + tag.len(), message);
    let follows_string = site.code[line.start..start].ends_with(['\'', '"', '`']);
    if follows_string && !name.starts_with("script") {
        return Some(fault.or_hint(
            "The quote before this ends a string, where it was likely meant to start one. Check \
             the quotes earlier in this line.",
        ));
    }
    let advice = if tag.to_ascii_lowercase().starts_with("<!doctype") {
        "The page starts again here. Keep one copy of it, and finish that."
    } else if is_placeholder {
        "If this is a placeholder, write the value itself."
    } else if site.grammar().has_jsx() && !name.starts_with("script") {
        "This end tag closes nothing. Remove it, or write the start tag that is missing."
    } else if in_element && tag.starts_with("<\\/") {
        "The script's own end tag must be a plain `</script>`, with no backslash."
    } else if in_element && (is_end_tag || tag.to_ascii_lowercase().starts_with("<script")) {
        "The script's `</script>` is missing or mistyped before this point."
    } else if site.grammar() == Grammar::BundledJavaScript {
        "Vite reads JSX only in a file whose name ends in `.jsx` or `.tsx`."
    } else {
        "Put markup in a string or a `template`. JSX needs type=\"text/babel\" and Babel."
    };
    Some(fault.hint(advice))
}

/// The name of the JSX element that the parser wanted closed in place of the end tag at `end_tag`.
fn unclosed_element(site: &ErrorSite<'_>, end_tag: usize, name: &str) -> Option<Range<usize>> {
    let (open, _) = site.rejection.related().find(|(span, _)| span.start < end_tag)?;
    (site.code[..open.start].ends_with('<') && !name.starts_with("script")).then_some(open)
}

/// What HTML allows in a tag or between tags, and JSX does not.
pub(super) fn html_in_jsx(site: &ErrorSite<'_>) -> Option<Fault> {
    let line = site.surroundings();
    let (before, after) = (site.code.get(line.start..site.offset())?, &site.code[site.offset()..]);
    let opens_value = before.trim_end_matches(is_word_character).trim_end().ends_with("={");
    let (message, hint) = match after.as_bytes() {
        _ if !site.grammar().has_jsx() => return None,
        [b':', ..] if opens_value => {
            ("an object in a JSX attribute needs braces of its own", "Write `={{ a: 1 }}`.")
        }
        _ if after.starts_with("<!--") || after.starts_with("!--") => {
            ("JSX has no HTML comments", "Write `{/* … */}`.")
        }
        _ => return None,
    };
    Some(site.fault(DiagnosticCode::JsUnexpectedToken, site.first_token(), message).hint(hint))
}

/// A handler that runs on into the markup after its tag.
pub(super) fn open_attribute(site: &ErrorSite<'_>) -> Option<Fault> {
    let Host::Attribute { quote: Some(quote) } = site.subject.script.host else { return None };
    let ends =
        [")>", ";>", ") class=", ") id=", ") style=", ") title="].map(|it| site.code.find(it));
    let end = ends.into_iter().flatten().min().filter(|&end| {
        end < site.offset() && (site.code[end..].contains('<') || site.code.ends_with('='))
    })? + 1;
    let fault = site.fault(
        DiagnosticCode::JsMarkupInScript,
        end..end,
        "this handler runs on into the markup after it",
    );
    Some(fault.hint(format!("End the attribute here with its `{quote}`.")))
}
