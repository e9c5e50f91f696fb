use std::ops::Range;
use std::sync::Arc;

use crate::Grammar;

/// One piece of code that is parsed on its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    /// Where the code stands in its file.
    pub range: Range<usize>,
    pub grammar: Grammar,
    pub host: Host,
    /// Present where the code differs from the text in `range`.
    pub(crate) decoded: Option<Arc<Decoded>>,
    pub handler: Option<Handler>,
}

/// What the code in an attribute handles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Handler {
    pub event: &'static str,
    /// It stands on `<body>`, which hands events such as `load` to the window.
    pub is_on_body: bool,
    /// That of its function.
    pub(crate) parameter: &'static str,
}

/// What holds a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Host {
    /// An HTML `<script>`. It has no end tag if the page ends inside it.
    Element {
        start_tag: Range<usize>,
        end_tag: Option<Range<usize>>,
    },
    /// An SVG `<script>`, whose text is markup: it has entities, comments and CDATA sections.
    SvgElement,
    /// An event-handler attribute.
    Attribute {
        quote: Option<char>,
    },
    File,
}

/// A script's code as the JavaScript parser gets it.
#[derive(Debug, Clone, Copy)]
pub struct Code<'a> {
    code: &'a str,
    start: usize,
    anchors: &'a [Anchor],
}

/// Text with its character references decoded, and the way back to the file.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Decoded {
    pub(crate) text: String,
    anchors: Vec<Anchor>,
}

/// From here to the next anchor, code and file advance together.
#[derive(Debug, PartialEq, Eq)]
struct Anchor {
    in_code: usize,
    in_file: usize,
}

impl Script {
    /// A script whose code is exactly the text in `range`.
    pub fn new(range: Range<usize>, grammar: Grammar, host: Host) -> Self {
        Self { range, grammar, host, decoded: None, handler: None }
    }

    pub fn code<'a>(&'a self, file_text: &'a str) -> Code<'a> {
        let start = self.range.start;
        match &self.decoded {
            Some(decoded) => Code { code: &decoded.text, start, anchors: &decoded.anchors },
            None => Code { code: &file_text[self.range.clone()], start, anchors: &[] },
        }
    }
}

impl<'a> Code<'a> {
    pub fn as_str(&self) -> &'a str {
        self.code
    }

    /// The place in the file of an offset in the code. A decoded character stands at its `&`.
    pub fn to_file(&self, offset: usize) -> usize {
        let passed = self.anchors.partition_point(|anchor| anchor.in_code <= offset);
        match self.anchors[..passed].last() {
            Some(anchor) => anchor.in_file + offset - anchor.in_code,
            None => self.start + offset,
        }
    }

    pub fn range_to_file(&self, range: Range<usize>) -> Range<usize> {
        self.to_file(range.start)..self.to_file(range.end)
    }
}

impl Decoded {
    /// Appends `text`, which stands for what the file holds at `in_file`.
    pub(crate) fn push(&mut self, text: &str, in_file: usize) {
        self.anchors.push(Anchor { in_code: self.text.len(), in_file });
        self.text.push_str(text);
    }
}

/// A script, and the file that holds it.
#[derive(Debug, Clone, Copy)]
pub struct FileScript<'a> {
    /// The file's index among those of its candidate.
    pub file: usize,
    pub text: &'a str,
    pub script: &'a Script,
}

impl<'a> FileScript<'a> {
    pub fn code(&self) -> &'a str {
        self.script.code(self.text).as_str()
    }

    /// The place in the file of a range of the code.
    pub fn in_file(&self, range: Range<usize>) -> Range<usize> {
        self.script.code(self.text).range_to_file(range)
    }
}
