//! What a reply, an edit or a tool has left in a script.

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use crate::Fault;
use crate::js::{Complaint, FENCE};
use crate::scan::{Kind, Token};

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
    let lines = site.code.split_inclusive(['\n', '\r']).map(|line| {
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
