//! A script or a style sheet whose start tag is lost, so that the page shows its code as text.

use memchr::memmem;
use pagegate_contract::DiagnosticCode;
use pagegate_syntax::Fault;

use super::{Document, is_end, is_start};

const FEWEST_LINES_OF_CODE: usize = 3;

pub(super) fn check(document: &Document<'_>) -> Option<Fault> {
    if !document.markup.has_spare_end_tag {
        return None;
    }
    let count = |tag: &str| memmem::find_iter(document.text.as_bytes(), tag).count();
    let name = ["script", "style"]
        .into_iter()
        .find(|name| count(&format!("</{name}>")) > count(&format!("<{name}")))?;
    let tokens = document.tokens();
    let (index, closer) = tokens
        .iter()
        .enumerate()
        .skip(1)
        .find(|&(index, it)| is_end(it, name) && !is_start(&tokens[index - 1], name))?;
    // A `<` in the middle of the code reads as a tag too.
    let before = tokens[..index].iter().rfind(|it| {
        document.text[..it.range.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r', '>'])
    })?;
    let code = before.range.end..closer.range.start;
    let is_code = |line: &&str| {
        line.trim_end().ends_with([';', '{', '}']) && !line.trim_start().starts_with('&')
    };
    if document.text[code.clone()].split(['\n', '\r']).filter(is_code).count()
        < FEWEST_LINES_OF_CODE
        || document.may_be_a_part()
    {
        return None;
    }
    let message =
        format!("this `</{name}>` closes nothing, so the code before it is shown as text");
    let fault =
        Fault::new(document.file, DiagnosticCode::HtmlLostStart, closer.range.clone(), message);
    Some(
        fault
            .label(document.first_line_in(code), "the code may start here")
            .hint(format!("Put `<{name}>` where the code starts.")),
    )
}
