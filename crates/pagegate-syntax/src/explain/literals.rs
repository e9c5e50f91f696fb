//! Strings, templates and comments that end too late or too soon, and stray characters.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use super::error_site::ErrorSite;
use super::wording::quoted;
use crate::js::Complaint;
use crate::scan::{Kind, Token, line_end};
use crate::{Fault, Host};

/// Text that was opened and never closed.
struct OpenText {
    opener: Range<usize>,
    end: usize,
    what: &'static str,
    code: DiagnosticCode,
}

fn open_text(site: &ErrorSite<'_>) -> Option<OpenText> {
    let text = |start: usize, length: usize, end, what, code| {
        Some(OpenText { opener: start..start + length, end, what, code })
    };
    let template =
        |start| text(start, 1, site.code.len(), "template", DiagnosticCode::JsUnterminatedTemplate);
    let parser_says_so = site.rejection.complaint().is_unterminated();
    match site.token() {
        Some(Token { kind, start, end, unterminated: true, .. }) => match kind {
            Kind::String => text(start, 1, end, "string", DiagnosticCode::JsUnterminatedString),
            Kind::Comment => text(start, 2, end, "comment", DiagnosticCode::JsUnterminatedComment),
            Kind::Regex if parser_says_so => {
                text(start, 1, end, "regular expression", DiagnosticCode::JsUnterminatedRegex)
            }
            Kind::TemplateText => template(site.template_start()?),
            _ => None,
        },
        // The parser reports an open template at its start, or at the end of a placeholder.
        Some(Token { kind: Kind::TemplateStart, start, .. }) if parser_says_so => template(start),
        _ if parser_says_so && site.is_in_template() => template(site.template_start()?),
        _ => None,
    }
}

/// A `</script>` that was meant as text.
pub(super) fn ended_by_end_tag(site: &ErrorSite<'_>) -> Option<Fault> {
    let Host::Element { end_tag: Some(end_tag), .. } = &site.subject.script.host else {
        return None;
    };
    let (opener, what) = match (open_text(site), site.token()) {
        (Some(open), _) if open.end == site.code.len() => (open.opener, open.what),
        (None, Some(Token { kind: Kind::Comment, start, .. })) if site.is_at_end() => {
            (start..start + 2, "comment")
        }
        _ => return None,
    };
    // The end tag that was meant is left over, unless the output was cut off.
    let rest = site.subject.text[end_tag.end..].to_ascii_lowercase();
    let (end_tags, start_tags) =
        (rest.matches("</script").count(), rest.matches("<script").count());
    let text_goes_on = end_tags > 0 && !rest.trim_start().starts_with('<');
    if end_tags <= start_tags && !text_goes_on {
        return None;
    }
    let message = format!("this `</script>` inside a {what} ends the script");
    let fault = site.fault(DiagnosticCode::JsEndTagInScript, site.end(), message);
    let fault = site.label_if(fault, Some(opener), &format!("the {what} starts here"));
    Some(Fault { span: end_tag.clone(), ..fault }.hint(
        "Write it as `<\\/script>`. HTML ends a script at the first `</script>`, wherever it \
         stands, so later errors may only follow from this one.",
    ))
}

pub(super) fn unterminated(site: &ErrorSite<'_>) -> Option<Fault> {
    let OpenText { opener, end, what, code } = open_text(site)?;
    let shown = opener.start..line_end(site.code, opener.start).min(end);
    let fault = site.fault(code, shown, format!("this {what} is never closed"));
    Some(match code {
        DiagnosticCode::JsUnterminatedTemplate => site.cut_off(fault).or_hint(
            "If this backtick was meant to close a template, an earlier one is missing or escaped.",
        ),
        _ if end == site.code.len() => site.cut_off(fault),
        DiagnosticCode::JsUnterminatedString => fault.or_hint(
            "A string must close on its own line. Check the quotes before it on this line, write \
             a line break as \\n, or use a `template`.",
        ),
        _ => fault.or_hint("A `/` where a value is expected starts a regular expression."),
    })
}

/// A quote or backtick that was meant as text.
pub(super) fn ended_early(site: &ErrorSite<'_>) -> Option<Fault> {
    let (previous, token) = (site.previous_token()?, site.token()?);
    let (what, start) = match previous.kind {
        Kind::String => ("string", previous.start),
        Kind::TemplateEnd => ("template", site.template_start()?),
        _ => return None,
    };
    let is_code = matches!(token.text(site.code), ";" | "," | ")" | "]" | "}" | "{");
    if token.start != previous.end || is_code {
        return None;
    }
    let closer = previous.end - 1..previous.end;
    let quote = &site.code[closer.clone()];
    let message = format!("unexpected {} after a {what}", quoted(token.text(site.code)));
    let fault = site.fault(DiagnosticCode::JsUnexpectedToken, token.range(), message);
    let fault = site.label_if(fault, Some(start..start + 1), &format!("the {what} starts here"));
    Some(site.label_if(fault, Some(closer), "and ends here").or_hint(format!(
        "If this {quote} is part of the text, write it as \\{quote}. If it was meant to open a \
         {what}, the one before it was never closed."
    )))
}

pub(super) fn invalid_character(site: &ErrorSite<'_>) -> Option<Fault> {
    // These two may start a name, so the parser stops at the character after them.
    let starts_no_name =
        |it: &Token| it.end == site.offset() && matches!(it.text(site.code), "\\" | "#");
    let at = site.previous_token().filter(starts_no_name).map_or(site.offset(), |it| it.start);
    // The name of a constant ends at such a character, and the parser misses its `=`.
    let after_name = site.rejection.span.end;
    let cuts_name = site.rejection.complaint() == Complaint::MissingInitializer
        && site.code[after_name..].starts_with(|it: char| !it.is_ascii());
    let at = if cuts_name { after_name } else { at };
    let character = site.code[at..].chars().next()?;
    let in_text = site.token().is_some_and(|it| it.start < at && it.kind != Kind::Stray);
    let is_invalid = site.rejection.complaint().is_invalid() || at != site.offset();
    let advice = match character {
        _ if !is_invalid && site.rejection.report.is_some() => return None,
        '\\' if !in_text && site.code[at + 1..].starts_with(['n', 't', 'r']) => {
            "This code is still escaped as a string. Write each `\\n` between its statements as a line break."
        }
        '\\' if !in_text => "A backslash escapes only inside a string or a template. Remove it.",
        '#' if !in_text => "A comment starts with `//`, and a colour or a selector needs quotes.",
        '₀'..='₉' | '⁰'..='⁹' | '¹' | '²' | '³' => {
            "A name cannot hold a subscript or a superscript. Use a plain digit, in every use of the name; a power is `**`."
        }
        '“' | '”' | '‘' | '’' => "Code needs straight quotes: \" or '.",
        '−' | '–' | '—' => "Code needs the ASCII hyphen, `-`.",
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{85}' | '\u{ad}' => {
            "This character is invisible. Delete it."
        }
        '\0' | '\u{fffd}' => {
            "The file may not be in the encoding that the page declares, which is UTF-8 by default."
        }
        _ if site.rejection.complaint() == Complaint::InvalidCharacter => {
            "Outside strings and comments, code needs ASCII punctuation."
        }
        _ => return None,
    };
    let name = format!("U+{:04X}", u32::from(character));
    let is_visible = character.escape_debug().len() == 1 || character == '\\';
    let name = if is_visible { format!("`{character}` ({name})") } else { name };
    let span = at..at + character.len_utf8();
    let message = format!("the character {name} is not valid here");
    Some(site.fault(DiagnosticCode::JsInvalidCharacter, span, message).or_hint(advice))
}
