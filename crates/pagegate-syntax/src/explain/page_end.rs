//! Pages that are empty, cut off or too deep to read.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

use super::page_damage::{lost_slashes, repetition};
use crate::html::PageEnd;
use crate::{Fault, Script};

const CUT_OFF: &str = "If the output was cut off, write the rest of the page: closing what is \
                       open would only hide the loss.";

pub(crate) fn ending(file: usize, text: &str, ending: &PageEnd) -> Fault {
    let end = text.trim_end().len();
    let cut_off = |span: Range<usize>, inside: &str| {
        let message = format!("the page ends inside {inside}; the output may have been cut off");
        Fault::new(file, DiagnosticCode::HtmlCutOff, span, message)
            .label(end..end, "the page ends here")
    };
    if let Some(fault) =
        repetition(file, text).filter(|_| !matches!(ending, PageEnd::TooComplex { .. }))
    {
        return fault;
    }
    if let Some(fault) = lost_slashes(file, text) {
        return fault;
    }
    match ending {
        PageEnd::Empty => {
            Fault::new(file, DiagnosticCode::HtmlEmptyPage, 0..0, "the page is empty")
                .hint("Write the page's content into the file.")
        }
        PageEnd::InTag { start } => cut_off(*start..start + 1, "this tag")
            .hint(CUT_OFF)
            .hint("Otherwise an attribute of this tag lacks its closing quote."),
        PageEnd::InComment { start } => cut_off(*start..start + 1, "this comment")
            .hint(CUT_OFF)
            .hint("Otherwise end the comment with `-->`."),
        PageEnd::InText { start_tag } => {
            let name =
                text[start_tag.start + 1..].split(|it: char| !it.is_ascii_alphabetic()).next();
            let name = name.unwrap_or_default();
            match first_tag_inside(text, start_tag.end) {
                Some(tag) => Fault::new(
                    file,
                    DiagnosticCode::HtmlUnclosedElement,
                    start_tag.clone(),
                    format!("this <{name}> is never closed, so the rest of the page is its text"),
                )
                .label(tag, "this is still inside it")
                .hint(format!("Put `</{name}>` where its text ends.")),
                None => cut_off(start_tag.clone(), &format!("this <{name}>")).hint(CUT_OFF),
            }
        }
        PageEnd::InScript { start_tag, script, .. } => {
            let fault = cut_off(start_tag.clone(), "this <script>");
            Fault {
                script: Some(script.clone()),
                ..unclosed_script(fault, text, start_tag, script)
            }
        }
        PageEnd::TooComplex { at } => {
            let message = "elements nest deeper than the limit of about 10000 levels";
            Fault::new(file, DiagnosticCode::HtmlTooComplex, *at..*at, message)
                .hint("Close the elements that are left open.")
        }
    }
}

/// In a page that goes on to its end, the first line after `start` that begins with a tag.
fn first_tag_inside(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text[start..].to_ascii_lowercase();
    ["</html>", "</body>"].iter().find(|it| rest.trim_end().ends_with(**it))?;
    let begins_line =
        |&(at, _): &(usize, &str)| rest[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    let (at, _) = rest.match_indices('<').find(begins_line).or(rest.match_indices('<').next())?;
    Some(start + at..start + at + rest[at..].find('>')? + 1)
}

/// A page that is all there can still end in a script, if no tag closes it.
fn unclosed_script(fault: Fault, text: &str, start_tag: &Range<usize>, script: &Script) -> Fault {
    let code = text[script.range.clone()].to_ascii_lowercase();
    let find_last = |tag: &str| {
        code.rfind(tag).map(|at| script.range.start + at..script.range.start + at + tag.len())
    };
    let never_closed = |fault| Fault {
        code: DiagnosticCode::HtmlUnclosedScript,
        message: "this <script> is never closed".into(),
        ..fault
    };
    if text[start_tag.clone()].ends_with("/>") {
        never_closed(fault).hint("`/>` does not close a script. Write `></script>`.")
    } else if let Some((end_tag, comment)) = find_last("</script>").zip(find_last("<!--")) {
        never_closed(fault)
            .label(comment, "after this and a `<script`, HTML skips the next `</script>`")
            .label(end_tag, "so this one does not end the script")
            .hint("Write `<!--` in the code as `\\x3C!--`.")
    } else if let Some(escaped) = find_last("<\\/script>")
        && text[escaped.end..].trim_start().chars().next().is_none_or(|it| it == '<')
    {
        let hint = "The script's own end tag must be a plain `</script>`.";
        never_closed(fault).label(escaped, "with a backslash, this is not an end tag").hint(hint)
    } else if let Some(later) = find_last("</body>").or_else(|| find_last("</html>"))
        && code.trim_end().ends_with('>')
    {
        never_closed(fault)
            .label(later, "this is still inside the script")
            .hint("Put `</script>` where the code ends.")
    } else {
        fault.hint(CUT_OFF)
    }
}
