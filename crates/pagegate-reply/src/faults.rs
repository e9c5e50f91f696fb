//! Why a reply gives no page.

use std::ops::Range;

use pagegate_contract::DiagnosticCode::{HtmlNoPageInReply, HtmlRivalPages};
use pagegate_syntax::Fault;

use crate::blocks::Reading;
use crate::versions::Rivals;

const MOST_SHOWN_CHARACTERS: usize = 60;

/// `what` is what the reply has.
pub(crate) fn rivals(reply: &str, blocks: Rivals<'_, '_>, what: &str) -> Box<Fault> {
    let mut places = blocks.map(|it| first_line(reply, it.range.clone()));
    places.sort_by_key(|place| place.start);
    let [first, second] = places;
    let fault = Fault::new(0, HtmlRivalPages, second, format!("the reply has {what}"));
    let hint = "Give one version of each file, whole and in one block. Of several pages, name the first index.html.";
    Box::new(fault.label(first, "the other starts here").hint(hint))
}

pub(crate) fn no_page(reply: &str, reading: &Reading<'_>) -> Box<Fault> {
    let (answer, text) =
        (first_line(reply, reading.answer.clone()), &reply[reading.answer.clone()]);
    let (place, cause) = match (&reading.endless_reasoning, reading.blocks.first()) {
        (Some(start), _) => (start.clone(), "it ends in its reasoning"),
        _ if text.contains("</html>") => {
            (answer, "its HTML is inside JSON, other code or a quotation")
        }
        (_, Some(code)) => (first_line(reply, code.range.clone()), "none of its code is HTML"),
        _ if answer.is_empty() && reading.answer.start > 0 => {
            (answer, "nothing follows its reasoning")
        }
        _ if answer.is_empty() => (answer, "it is empty"),
        _ => (answer, "it is only prose, such as a refusal or a question"),
    };
    let fault = Fault::new(0, HtmlNoPageInReply, place, format!("the reply has no page: {cause}"));
    Box::new(fault.hint("Reply with the whole page, in one fenced block of HTML."))
}

/// The start of the first line in `range` that is not blank.
fn first_line(reply: &str, range: Range<usize>) -> Range<usize> {
    let text = reply[range.clone()].trim_start();
    let shown =
        text.chars().take(MOST_SHOWN_CHARACTERS).take_while(|it| !matches!(it, '\r' | '\n'));
    let start = range.end - text.len();
    start..start + shown.map(char::len_utf8).sum::<usize>()
}
