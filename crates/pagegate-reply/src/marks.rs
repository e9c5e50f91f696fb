//! The places at which a block may start or end, found in one pass.

use std::ops::Range;

use crate::fence::Fence;
use crate::reasoning;

/// The start and the end of each part of a page whose text may be anything.
const VERBATIM: [(&str, &str); 6] = [
    ("<script", "</script"),
    ("<style", "</style"),
    ("<textarea", "</textarea"),
    ("<pre", "</pre"),
    ("<template", "</template"),
    ("<!--", "-->"),
];

#[derive(Debug, Clone)]
pub(crate) enum Kind<'a> {
    Fence(Fence<'a>),
    /// A doctype or `<html>`.
    PageStart,
    PageEnd,
    /// The start of a part in [`VERBATIM`], with the index of the mark that ends it.
    Verbatim {
        part: usize,
        end: Option<usize>,
    },
    VerbatimEnd {
        part: usize,
    },
    ReasoningStart,
    ReasoningEnd,
    /// A start tag that is first on its line, as a tool call's is.
    FirstTag,
}

#[derive(Debug, Clone)]
pub(crate) struct Mark<'a> {
    pub(crate) range: Range<usize>,
    pub(crate) kind: Kind<'a>,
}

/// In the order of the text.
pub(crate) fn find(text: &str) -> Vec<Mark<'_>> {
    let mut marks = Vec::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).map(|it| it + 1).chain([text.len()]) {
        add_line(text, start..end, &mut marks);
        start = end;
    }
    pair_verbatim(&mut marks);
    marks
}

fn add_line<'a>(text: &'a str, line: Range<usize>, marks: &mut Vec<Mark<'a>>) {
    let (first, bytes) = (marks.len(), text[line.clone()].as_bytes());
    for offset in memchr::memchr3_iter(b'<', b'[', b'-', bytes) {
        let at = line.start + offset;
        // What prose quotes is no tag.
        if !text[..at].ends_with('`')
            && let Some((length, kind)) = mark_at(&text[at..], || is_first_tag(bytes, offset))
        {
            marks.push(Mark { range: at..at + length, kind });
        }
    }
    if memchr::memchr2(b'`', b'~', bytes).is_some()
        && let Some(fence) = Fence::in_line(text, line)
    {
        let place = first + marks[first..].partition_point(|it| it.range.start < fence.start);
        marks.insert(place, Mark { range: fence.start..fence.end, kind: Kind::Fence(fence) });
    }
}

fn mark_at(rest: &str, is_first_tag: impl Fn() -> bool) -> Option<(usize, Kind<'static>)> {
    let opens = |start: &str| {
        let next = || rest[start.len()..].chars().next();
        starts_with(rest, start)
            && (!start.ends_with(char::is_alphabetic)
                || next().is_none_or(|it| it == '>' || it.is_whitespace()))
    };
    let with_bracket =
        |start: &str| start.len() + usize::from(rest[start.len()..].starts_with('>'));
    if let Some((part, (start, _))) = VERBATIM.iter().enumerate().find(|(_, it)| opens(it.0)) {
        Some((start.len(), Kind::Verbatim { part, end: None }))
    } else if let Some((part, (_, end))) = VERBATIM.iter().enumerate().find(|(_, it)| opens(it.1)) {
        Some((with_bracket(end), Kind::VerbatimEnd { part }))
    } else if opens("<!doctype") || opens("<html") {
        Some((1, Kind::PageStart))
    } else if opens("</html") {
        Some((with_bracket("</html"), Kind::PageEnd))
    } else if let Some(start) = reasoning::STARTS.iter().find(|it| starts_with(rest, it)) {
        Some((start.len(), Kind::ReasoningStart))
    } else if let Some(end) = reasoning::ENDS.iter().find(|it| starts_with(rest, it)) {
        Some((end.len(), Kind::ReasoningEnd))
    } else {
        is_first_tag().then_some((1, Kind::FirstTag))
    }
}

fn is_first_tag(line: &[u8], offset: usize) -> bool {
    matches!(line[offset..], [b'<', name, ..] if name.is_ascii_alphabetic())
        && line[..offset].iter().rev().all(u8::is_ascii_whitespace)
}

/// Ignores the case of letters.
pub(crate) fn starts_with(text: &str, start: &str) -> bool {
    text.as_bytes().get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start.as_bytes()))
}

/// Gives each start its end. One that is followed by a fence and then by another start of its kind
/// was never closed: that end belongs to a later block.
fn pair_verbatim(marks: &mut [Mark<'_>]) {
    let mut next_fence = usize::MAX;
    // For each part, its next end and the last start before that.
    let mut pending = [(None, None); VERBATIM.len()];
    for (index, mark) in marks.iter_mut().enumerate().rev() {
        match &mut mark.kind {
            Kind::Fence(_) => next_fence = index,
            Kind::VerbatimEnd { part } => pending[*part] = (Some(index), None),
            Kind::Verbatim { part, end } => {
                let (next_end, last_start) = &mut pending[*part];
                *end = next_end.filter(|_| *last_start.get_or_insert(index) < next_fence);
            }
            _ => {}
        }
    }
}
