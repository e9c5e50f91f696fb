//! html5gum's tokenizer, as a stream of tags with byte ranges.
//!
//! Nearly all of a page's bytes are script, style, names or attribute values. Where the next byte that
//! matters is certain, the cursor jumps to it, so those bytes are neither copied nor decoded.

use std::borrow::Cow;
use std::cell::Cell;
use std::convert::Infallible;
use std::ops::Range;

use html5gum::{Emitter, Reader, State, Tokenizer};
use memchr::{memchr, memchr_iter};

/// Receives the tokens of a page. What lies between two of them is text.
pub(super) trait Listener {
    fn tag(&mut self, tag: &Tag<'_>) -> Next;

    /// A comment, a doctype or a processing instruction.
    fn declaration(&mut self, _range: Range<usize>) {}

    /// Decoded characters, of the text or the attribute values that the cursor has not jumped over.
    fn characters(&mut self, _decoded: &[u8]) {}

    /// Whether `<![CDATA[` starts a section here, as it does in SVG and MathML.
    fn allows_cdata(&mut self) -> bool {
        false
    }
}

/// How to go on after a tag.
pub(super) enum Next {
    Markup,
    Text(State),
    Stop,
}

/// The token that the input ended in, and its start.
pub(super) enum Unfinished {
    Tag(usize),
    Comment(usize),
}

#[derive(Default)]
pub(super) struct Tag<'a> {
    source: &'a [u8],
    pub(super) is_end: bool,
    pub(super) self_closing: bool,
    /// In lower case.
    pub(super) name: Cow<'a, [u8]>,
    pub(super) range: Range<usize>,
    /// With duplicates, of which only the first counts.
    pub(super) attributes: Vec<Attribute<'a>>,
}

pub(super) struct Attribute<'a> {
    /// In the case that the page gives it.
    pub(super) name: &'a [u8],
    /// Without its quotes, and not yet decoded.
    pub(super) value: Range<usize>,
    pub(super) quote: Option<char>,
}

impl Tag<'_> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The decoded value of an attribute.
    pub(super) fn get(&self, name: &str) -> Option<String> {
        let raw = String::from_utf8_lossy(&self.source[self.find(name)?.value.clone()]);
        Some(super::entities::attribute(&raw, 0).map_or_else(|| raw.into_owned(), |it| it.text))
    }

    /// The attributes whose names start with `on`, each with the rest of its name.
    pub(super) fn events(&self) -> impl Iterator<Item = (&[u8], &Attribute<'_>)> {
        self.attributes.iter().filter_map(|attribute| match attribute.name {
            [b'o' | b'O', b'n' | b'N', event @ ..] => Some((event, attribute)),
            _ => None,
        })
    }

    fn find(&self, name: &str) -> Option<&Attribute<'_>> {
        self.attributes.iter().find(|it| it.name.eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// How the content of an HTML element is read, where scripts are enabled.
pub(super) fn content_of(name: &[u8]) -> Next {
    Next::Text(match name {
        b"script" => State::ScriptData,
        b"title" | b"textarea" => State::RcData,
        b"style" | b"noscript" | b"iframe" | b"xmp" | b"noembed" | b"noframes" => State::RawText,
        b"plaintext" => State::PlainText,
        _ => return Next::Markup,
    })
}

/// The tokenizer is large, so all listeners share one copy of it.
pub(super) fn read(source: &[u8], listener: &mut dyn Listener) -> Option<Unfinished> {
    let at = Cell::new(0);
    let cursor = Cursor { source, at: &at };
    let mut unfinished = None;
    let emitter = Tags {
        cursor,
        listener,
        tag: Tag { source, ..Tag::default() },
        text_element: Vec::new(),
        token_start: 0,
        unfinished: &mut unfinished,
    };
    let Ok(()) = Tokenizer::new_with_emitter(cursor, emitter).finish();
    unfinished
}

/// The place in the source, shared by the tokenizer and its emitter.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    source: &'a [u8],
    at: &'a Cell<usize>,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.source[self.at.get()..]
    }

    fn advance(&self, length: usize) {
        self.at.set(self.at.get() + length);
    }

    /// Goes to the next `byte`, or to the end.
    fn skip_to(&self, byte: u8) {
        self.advance(memchr(byte, self.rest()).unwrap_or(self.rest().len()));
    }

    /// Goes to the end of the name whose first byte has been read, and gives that name.
    #[inline(always)]
    fn skip_name(&self, ends_at_equals: bool) -> &'a [u8] {
        let is_end = |&byte: &u8| {
            byte <= b'>'
                && (matches!(byte, b'>' | b'/')
                    || byte.is_ascii_whitespace()
                    || (ends_at_equals && byte == b'='))
        };
        let (start, rest) = (self.at.get() - 1, self.rest());
        self.advance(rest.iter().position(is_end).unwrap_or(rest.len()));
        &self.source[start..self.at.get()]
    }

    /// Goes to the first place that may end the text of the element `name`, or change its state.
    fn skip_text(&self, name: &[u8]) {
        let rest = self.rest();
        let matters = |&at: &usize| match &rest[at + 1..] {
            [b'/', tail @ ..] => starts_with_ignoring_case(tail, name),
            tail => tail.starts_with(b"!--"),
        };
        self.advance(memchr_iter(b'<', rest).find(matters).unwrap_or(rest.len()));
    }
}

fn starts_with_ignoring_case(bytes: &[u8], prefix: &[u8]) -> bool {
    bytes.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// A tag's name as the tokenizer would give it.
fn normalized(name: &[u8]) -> Cow<'_, [u8]> {
    if name.iter().all(|&byte| byte != 0 && !byte.is_ascii_uppercase()) {
        return name.into();
    }
    let name = name.to_ascii_lowercase();
    name.split(|&byte| byte == 0).collect::<Vec<_>>().join("\u{fffd}".as_bytes()).into()
}

impl Reader for Cursor<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn read_byte(&mut self) -> Result<Option<u8>, Infallible> {
        let byte = self.source.get(self.at.get()).copied();
        self.advance(usize::from(byte.is_some()));
        Ok(byte)
    }

    fn try_read_string(&mut self, text: &[u8], case_sensitive: bool) -> Result<bool, Infallible> {
        let found = if case_sensitive {
            self.rest().starts_with(text)
        } else {
            starts_with_ignoring_case(self.rest(), text)
        };
        self.advance(if found { text.len() } else { 0 });
        Ok(found)
    }

    #[inline(always)]
    fn read_until<'b>(
        &'b mut self,
        needles: &[u8],
        _: &'b mut [u8; 4],
    ) -> Result<Option<&'b [u8]>, Infallible> {
        let rest = self.rest();
        // After a jump, the first byte is a needle.
        let length = match rest.first() {
            Some(first) if needles.iter().fold(false, |found, it| found | (it == first)) => 1,
            _ => rest.iter().position(|byte| needles.contains(byte)).unwrap_or(rest.len()),
        };
        self.advance(length);
        Ok((length > 0).then(|| &rest[..length]))
    }
}

struct Tags<'a> {
    cursor: Cursor<'a>,
    listener: &'a mut dyn Listener,
    tag: Tag<'a>,
    /// The name of the raw-text element that is open, if one is.
    text_element: Vec<u8>,
    token_start: usize,
    unfinished: &'a mut Option<Unfinished>,
}

impl Tags<'_> {
    fn at(&self) -> usize {
        self.cursor.at.get()
    }

    #[inline(always)]
    fn init_tag(&mut self, is_end: bool) {
        self.tag.is_end = is_end;
        self.tag.self_closing = false;
        self.tag.attributes.clear();
        // In raw text, what starts like a tag is mostly text.
        if self.text_element.is_empty() {
            *self.unfinished = Some(Unfinished::Tag(self.token_start));
            self.tag.name = normalized(self.cursor.skip_name(false));
        } else {
            self.tag.name = Cow::default();
        }
    }

    fn init_declaration(&mut self) {
        *self.unfinished = Some(Unfinished::Comment(self.token_start));
    }

    /// The tokenizer also emits a declaration that the input ended in.
    fn emit_declaration(&mut self) {
        let text = &self.cursor.source[self.token_start..self.at()];
        let is_closed = match text.strip_prefix(b"<!--") {
            Some(body) => text.ends_with(b"-->") || body.ends_with(b"--!>"),
            None => text.ends_with(b">"),
        };
        if is_closed {
            *self.unfinished = None;
            self.listener.declaration(self.token_start..self.at());
        }
    }
}

impl Emitter for Tags<'_> {
    type Token = Infallible;

    fn start_open_tag(&mut self) {
        self.token_start = self.at() - 1;
    }

    fn init_start_tag(&mut self) {
        self.init_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.init_tag(true);
    }

    #[inline(always)]
    fn push_tag_name(&mut self, part: &[u8]) {
        if !self.text_element.is_empty() {
            self.tag.name.to_mut().extend_from_slice(part);
        }
    }

    fn set_self_closing(&mut self) {
        self.tag.self_closing = true;
    }

    fn init_attribute(&mut self) {
        let name = self.cursor.skip_name(true);
        self.tag.attributes.push(Attribute { name, value: 0..0, quote: None });
    }

    /// The tokenizer has read the opening quote, or else the value's first byte.
    fn init_attribute_value(&mut self) {
        let start = self.at();
        let (value, quote) = match self.cursor.source[start - 1] {
            quote @ (b'"' | b'\'') => {
                self.cursor.skip_to(quote);
                (start..self.at(), Some(char::from(quote)))
            }
            _ => {
                let rest = self.cursor.rest();
                let length = rest.iter().position(|&it| it == b'>' || it.is_ascii_whitespace());
                (start - 1..start + length.unwrap_or(rest.len()), None)
            }
        };
        if let Some(attribute) = self.tag.attributes.last_mut() {
            (attribute.value, attribute.quote) = (value, quote);
        }
    }

    fn push_attribute_value(&mut self, decoded: &[u8]) {
        self.listener.characters(decoded);
    }

    fn emit_string(&mut self, decoded: &[u8]) {
        self.listener.characters(decoded);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        *self.unfinished = None;
        self.text_element.clear();
        self.tag.range = self.token_start..self.at();
        match self.listener.tag(&self.tag) {
            Next::Markup => self.cursor.skip_to(b'<'),
            Next::Stop => self.cursor.advance(self.cursor.rest().len()),
            Next::Text(state) => {
                self.text_element.extend_from_slice(&self.tag.name);
                self.cursor.skip_text(&self.text_element);
                return Some(state);
            }
        }
        None
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        let ends_the_text = self.tag.is_end && *self.tag.name == self.text_element;
        if ends_the_text {
            *self.unfinished = Some(Unfinished::Tag(self.token_start));
        }
        ends_the_text
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.listener.allows_cdata()
    }

    fn init_comment(&mut self) {
        self.init_declaration();
    }

    fn init_doctype(&mut self) {
        self.init_declaration();
    }

    fn init_processing_instruction(&mut self) {
        self.init_declaration();
    }

    fn emit_current_comment(&mut self) {
        self.emit_declaration();
    }

    fn emit_current_doctype(&mut self) {
        self.emit_declaration();
    }

    fn emit_current_processing_instruction(&mut self) {
        self.emit_declaration();
    }

    fn emit_eof(&mut self) {
        let ends_at_tag_open = matches!(&self.cursor.source[self.token_start..], b"<" | b"</");
        if ends_at_tag_open && self.text_element.is_empty() {
            *self.unfinished = Some(Unfinished::Tag(self.token_start));
        }
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn emit_error(&mut self, _: html5gum::Error) {}
    fn push_attribute_name(&mut self, _: &[u8]) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
}
