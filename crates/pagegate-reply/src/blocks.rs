//! Cuts a reply into prose and blocks of code.

use std::borrow::Cow;
use std::ops::Range;

use crate::fence::Fence;
use crate::marks::{self, Kind, Mark, starts_with};
use crate::names::{self, Name, Tagged};
use crate::reasoning;

/// With the white space after it.
const LONGEST_FIRST_TAG: usize = 1024;

#[derive(Debug)]
pub(crate) struct Block<'a> {
    /// Where its text is in the reply.
    pub(crate) range: Range<usize>,
    pub(crate) text: Cow<'a, str>,
    /// The extension that its language has, or its name.
    pub(crate) extension: String,
    pub(crate) name: Option<Name>,
    /// Whether it has the start or the end of a whole page, and so is no mere sample of markup.
    pub(crate) is_document: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Reading<'a> {
    pub(crate) blocks: Vec<Block<'a>>,
    /// All that follows the reasoning.
    pub(crate) answer: Range<usize>,
    /// The start of reasoning that never ends.
    pub(crate) endless_reasoning: Option<Range<usize>>,
}

struct Reader<'a, 'm> {
    text: &'a str,
    marks: &'m [Mark<'a>],
    /// The index of the first mark that has not been read.
    next: usize,
    /// Where the prose before the next block starts.
    prose: usize,
    reading: Reading<'a>,
}

pub(crate) fn read(text: &str) -> Reading<'_> {
    let start = reasoning::shown_by_a_client(text);
    let reading = Reading { answer: start..text.len(), ..Reading::default() };
    let marks = marks::find(text);
    let mut reader = Reader { text, marks: &marks, next: 0, prose: start, reading };
    while let Some(Mark { range, kind }) = marks.get(reader.next) {
        reader.next += 1;
        match kind {
            _ if range.start < reader.prose => {}
            Kind::Fence(fence) => reader.fenced(fence),
            Kind::PageStart => reader.unfenced(range.start),
            Kind::FirstTag => reader.tagged(range.start),
            Kind::ReasoningStart => reader.skip_reasoning(range),
            Kind::ReasoningEnd => reader.end_reasoning(range),
            Kind::PageEnd | Kind::Verbatim { .. } | Kind::VerbatimEnd { .. } => {}
        }
    }
    if reader.reading.blocks.is_empty() {
        reader.take_whole_answer();
    }
    reader.reading
}

impl<'a, 'm> Reader<'a, 'm> {
    fn skip_reasoning(&mut self, start: &Range<usize>) {
        let is_first = self.text[self.reading.answer.start..start.start].trim_start().is_empty();
        // Prose may speak of such a tag.
        if !is_first && !self.starts_line(start.start) {
            return;
        }
        let mut ends =
            self.marks[self.next..].iter().filter(|it| matches!(it.kind, Kind::ReasoningEnd));
        let end = ends.next().map(|it| it.range.end);
        self.reading.endless_reasoning = end.is_none().then(|| start.clone());
        self.prose = end.unwrap_or(self.text.len());
        if is_first {
            self.reading.answer.start = self.prose;
        }
    }

    /// All before the first end that has no start was reasoning, unless a sentence speaks of it.
    fn end_reasoning(&mut self, end: &Range<usize>) {
        let is_in_a_sentence = self.text[..end.start].ends_with(' ')
            && !self.starts_line(end.start)
            && !self.ends_line(end.end);
        if self.reading.answer.start == 0 && !is_in_a_sentence {
            self.prose = end.end;
            self.reading = Reading { answer: end.end..self.text.len(), ..Reading::default() };
        }
    }

    fn fenced(&mut self, opener: &Fence<'a>) {
        let language = opener.language();
        let caption = &self.text[self.prose..opener.start];
        // Some models put their whole reply in a block of Markdown.
        if matches!(&*language, "markdown" | "md")
            && !names::speaks_of_markdown(opener.info, caption)
        {
            self.prose = opener.end;
            return;
        }
        let first = self.next;
        let starts_as_markup = self.text[opener.end..].trim_start().starts_with('<');
        let extension = names::extension_of(&language, starts_as_markup);
        let end = self.find_closer(opener, &extension);
        let range = opener.end..end.map_or(self.text.len(), |it| self.marks[it].range.start);
        let range = range.start..range.end.max(range.start);
        let name = names::of_fenced(opener.info, caption, &self.text[range.clone()], &extension);
        self.next = end.unwrap_or(self.marks.len());
        let further =
            if extension == "html" { self.files_after_page(first, &range) } else { Vec::new() };
        let ends: Vec<_> = further.iter().map(|(start, _)| *start).chain([range.end]).collect();
        let further = further.into_iter().map(|(start, name)| (start, Some(name)));
        for ((start, name), end) in [(range.start, name)].into_iter().chain(further).zip(ends) {
            self.add(start..end, opener.indentation.unwrap_or_default(), extension.clone(), name);
        }
        // Any other mark that ends a block starts the next thing.
        if let Some(Mark { kind: Kind::Fence(closer), .. }) = self.marks.get(self.next)
            && !names::is_language(&closer.language())
        {
            self.prose = closer.end;
        }
    }

    /// The index of the mark that ends the block of `opener`.
    fn find_closer(&self, opener: &Fence<'a>, extension: &str) -> Option<usize> {
        let is_markup = extension == "html";
        let (mut is_in_page, mut depth) = (false, 0);
        let mut marks = self.marks_from(self.next, is_markup);
        while let Some((index, mark)) = marks.next() {
            match &mark.kind {
                Kind::PageStart => is_in_page = is_markup,
                Kind::PageEnd => (is_in_page, depth) = (false, 0),
                Kind::ReasoningEnd if self.starts_line(mark.range.start) => return Some(index),
                Kind::Fence(fence) if fence.matches(opener) => {
                    let is_glued = fence.indentation.is_none();
                    if fence.is_bare() && depth > 0 {
                        depth -= 1;
                    } else if is_glued && (is_in_page || !fence.is_bare()) {
                        // It stands in the text of a line.
                    } else if extension == "md" && !fence.is_bare()
                        || is_in_page && opens_a_sample(fence, opener, marks.clone())
                    {
                        depth += 1;
                    } else {
                        return Some(index);
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// A page with no fence around it. It lasts to its last `</html>`, or as far as it can.
    fn unfenced(&mut self, start: usize) {
        let rest = &self.text[start..self.text.floor_char_boundary(start + LONGEST_FIRST_TAG)];
        let after_tag = rest.split_once('>').map_or("", |(_, after)| after.trim_start());
        let is_doctype = starts_with(rest, "<!doctype");
        if !(after_tag.starts_with('<') && (is_doctype || self.starts_line(start))) {
            return;
        }
        let (first, mut end, mut stop) = (self.next - 1, None, None);
        let mut marks = self.marks_from(self.next, true);
        while let Some((index, mark)) = marks.next() {
            let follows = |end: &usize| self.text[*end..mark.range.start].trim_end().is_empty();
            match &mark.kind {
                Kind::PageEnd if end.is_none() || self.ends_line(mark.range.end) => {
                    end = Some(mark.range.end);
                }
                // A browser runs a script that comes after the page.
                Kind::Verbatim { end: last, .. } if end.as_ref().is_some_and(follows) => {
                    end = last.map(|it| self.marks[it].range.end);
                    if end.is_none() {
                        break;
                    }
                }
                Kind::Fence(_) if end.is_none() && reaches_page_end(marks.clone()) => {}
                Kind::PageStart if end.is_none() => {}
                Kind::ReasoningEnd if end.is_none() && !self.starts_line(mark.range.start) => {}
                Kind::Fence(_) | Kind::PageStart | Kind::ReasoningEnd => {
                    stop = Some(index);
                    break;
                }
                _ => {}
            }
        }
        let limit = stop.map_or(self.text.len(), |it| self.marks[it].range.start);
        // The page keeps its last line end, as one in a fence does.
        let end = end.filter(|end| !self.text[*end..limit].trim().is_empty()).unwrap_or(limit);
        let name = names::in_caption(&self.text[self.prose..start], "html");
        self.next = first + self.marks[first..].partition_point(|it| it.range.start < end);
        self.add(start..end, "", "html".into(), name);
    }

    /// A file between the tags of a tool call, such as `<file path="app.js">` and `</file>`.
    fn tagged(&mut self, start: usize) {
        let Some(Tagged { name, tag, start: offset }) = names::in_tags(&self.text[start..]) else {
            return;
        };
        let content = self.text[start + offset..].trim_start_matches(['\r', '\n']);
        let (first, start) = (self.next, self.text.len() - content.len());
        // A fence takes its name from the tag, as from any caption.
        if !content.trim_start().starts_with("```") {
            let end = content.find(&format!("</{tag}>")).map_or(self.text.len(), |it| start + it);
            self.next += self.marks[first..].partition_point(|it| it.range.start < end);
            self.add(start..end, "", String::new(), Some(name));
        }
    }

    /// The start of each further file, if a block goes on after its page with a comment that names one.
    fn files_after_page(&self, first: usize, block: &Range<usize>) -> Vec<(usize, Name)> {
        let marks = self.marks_from(first, true).take_while(|(index, _)| *index < self.next);
        let page_end = marks
            .filter(|(_, it)| matches!(it.kind, Kind::PageEnd))
            .map(|(_, it)| it.range.end)
            .next();
        let rest = page_end.and_then(|end| self.text.get(end..block.end)).unwrap_or_default();
        let mut lines = rest.split_inclusive('\n').filter(|it| !it.trim().is_empty()).peekable();
        if lines.peek().is_none_or(|it| names::in_comment(it).is_none()) {
            return Vec::new();
        }
        let start_of = |line: &str| line.as_ptr().addr() - self.text.as_ptr().addr();
        lines.filter_map(|line| Some((start_of(line), names::in_comment(line)?))).collect()
    }

    /// Markup with neither a fence nor a doctype, and no prose around it.
    fn take_whole_answer(&mut self) {
        let answer = self.reading.answer.clone();
        let text = self.text[answer.clone()].trim();
        if names::starts_with_an_element(text) && self.reading.endless_reasoning.is_none() {
            self.add(answer, "", "html".into(), None);
        }
    }

    fn add(
        &mut self,
        range: Range<usize>,
        indentation: &str,
        extension: String,
        name: Option<Name>,
    ) {
        self.prose = range.end;
        let text = unindented(&self.text[range.clone()], indentation);
        let extension = name.as_ref().map_or(extension, Name::extension);
        let first = self.marks.partition_point(|it| it.range.start < range.start);
        let is_document = extension == "html"
            && (self.marks_from(first, true).take_while(|(_, it)| it.range.start < range.end))
                .any(|(_, mark)| matches!(mark.kind, Kind::PageStart | Kind::PageEnd));
        if !text.trim().is_empty() {
            self.reading.blocks.push(Block { range, text, extension, name, is_document });
        }
    }

    /// In markup, what stands in a script or the like is passed over.
    fn marks_from(&self, first: usize, is_markup: bool) -> impl Marks<'a, 'm> + use<'a, 'm> {
        let marks = self.marks;
        let at = move |index: usize| Some((index, marks.get(index)?));
        std::iter::successors(at(first), move |(index, mark)| match mark.kind {
            Kind::Verbatim { end: Some(end), .. } if is_markup => at(end + 1),
            _ => at(index + 1),
        })
    }

    fn starts_line(&self, offset: usize) -> bool {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '>'])
    }

    fn ends_line(&self, offset: usize) -> bool {
        let after = self.text[offset..].trim_start_matches([' ', '\t']);
        after.is_empty() || after.starts_with(['\r', '\n'])
    }
}

trait Marks<'a: 'm, 'm>: Iterator<Item = (usize, &'m Mark<'a>)> + Clone {}
impl<'a: 'm, 'm, T: Iterator<Item = (usize, &'m Mark<'a>)> + Clone> Marks<'a, 'm> for T {}

/// Whether `fence`, in the body of a page, opens a sample of code that the page shows. If instead
/// the page is split over two blocks, the next fence is like the first.
fn opens_a_sample<'a: 'm, 'm>(
    fence: &Fence<'a>,
    opener: &Fence<'a>,
    rest: impl Marks<'a, 'm>,
) -> bool {
    let is_closed = || {
        let mut fences = rest.clone().filter_map(|(_, mark)| match &mark.kind {
            Kind::Fence(fence) => Some(fence),
            _ => None,
        });
        fences.next().is_some_and(Fence::is_bare)
    };
    !(fence.is_bare() && opener.is_bare()) && is_closed() && reaches_page_end(rest.clone())
}

/// Whether the page that is open ends before another starts. Looking no further than this keeps
/// the work linear.
fn reaches_page_end<'a: 'm, 'm>(rest: impl Marks<'a, 'm>) -> bool {
    const MOST_FENCES: usize = 64;
    let bounds = rest
        .map(|(_, mark)| &mark.kind)
        .filter(|it| matches!(it, Kind::Fence(_) | Kind::PageStart | Kind::PageEnd));
    matches!(bounds.take(MOST_FENCES).find(|it| !matches!(it, Kind::Fence(_))), Some(Kind::PageEnd))
}

/// A block in a list is indented as a whole.
fn unindented<'a>(text: &'a str, indentation: &str) -> Cow<'a, str> {
    let lines = || text.split_inclusive('\n');
    if indentation.is_empty()
        || !lines().all(|it| it.starts_with(indentation) || it.trim().is_empty())
    {
        return text.into();
    }
    lines().map(|line| line.strip_prefix(indentation).unwrap_or(line)).collect()
}
