//! Pages that are empty, cut off or too deep to read.

use std::ops::Range;

use pagegate_contract::DiagnosticCode;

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

/// A page that is all there, but ends in `html>`: something took the `</` from its end tags.
fn lost_slashes(file: usize, text: &str) -> Option<Fault> {
    const MOST_LABELS: usize = 60;
    text.trim_end()
        .strip_suffix("html>")
        .filter(|before| before.ends_with(|it: char| it.is_whitespace() || it == '>'))?;
    let mut open: Vec<&str> = Vec::new();
    let (mut bare, mut is_in_tag) = (Vec::new(), false);
    for (at, sign) in text.match_indices(['<', '>']) {
        let name = text[at + 1..]
            .trim_start_matches('/')
            .split(|it: char| !it.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default();
        let mut innermost = open.iter().enumerate().rev().take(8);
        let closed = match sign {
            "<" if text[at + 1..].starts_with('/') => innermost.find(|(_, it)| **it == name),
            ">" if !is_in_tag => innermost
                .find(|(_, it)| text[..at].ends_with(**it))
                .inspect(|(_, it)| bare.push(at - it.len()..at + 1)),
            _ => None,
        };
        open.truncate(closed.map_or(usize::MAX, |(index, _)| index));
        is_in_tag = sign == "<" && !name.is_empty();
        let is_void = matches!(name, "meta" | "link" | "input" | "br" | "hr" | "img");
        open.extend((is_in_tag && !is_void && !text[at + 1..].starts_with('/')).then_some(name));
    }
    let message =
        format!("{} end tags have lost their `</`, so their elements never end", bare.len());
    let mut bare = bare.into_iter();
    let fault = Fault::new(file, DiagnosticCode::HtmlUnclosedElement, bare.next()?, message);
    let fault = bare.take(MOST_LABELS).fold(fault, |fault, tag| fault.label(tag, "here too"));
    Some(fault.hint("Put `</` before each of these names, as in `</title>`."))
}

/// A model that repeats itself until it is stopped has no rest to write.
fn repetition(file: usize, text: &str) -> Option<Fault> {
    const LONGEST_PERIOD: usize = 2000;
    const FEWEST_BYTES: usize = 1000;
    const FEWEST_TIMES: usize = 8;
    let bytes = text.trim_end().as_bytes();
    let repeated = |period: usize| {
        let pairs = bytes.iter().rev().zip(bytes.iter().rev().skip(period));
        // A loop may count as it goes. Rows of nothing but numbers are data.
        let is_prose = bytes[bytes.len() - period..]
            .iter()
            .take(60)
            .filter(|it| it.is_ascii_alphabetic())
            .count()
            > 20;
        let is_alike =
            |(a, b): &(&u8, &u8)| a == b || is_prose && a.is_ascii_digit() && b.is_ascii_digit();
        period + pairs.take_while(is_alike).count()
    };
    let mut periods = (1..LONGEST_PERIOD.min(bytes.len() / FEWEST_TIMES))
        .map(|period| (period, repeated(period)));
    let (period, length) =
        periods.find(|&(period, length)| length >= FEWEST_BYTES.max(FEWEST_TIMES * period))?;
    let (start, end) = (text.ceil_char_boundary(bytes.len() - length + period), bytes.len());
    let message = format!(
        "from here on the page repeats itself {} times, until it is cut off",
        length / period
    );
    let fault = Fault::new(file, DiagnosticCode::HtmlCutOff, start..start, message)
        .label(end..end, "the page ends here");
    Some(fault.hint("Do not go on with the repetition. Delete it, let a loop in the code make any such data, and then finish the page."))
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
