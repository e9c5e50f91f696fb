//! The encoding that a page declares in a `<meta>`, or else in an XML declaration.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

use super::tags::{self, Listener, Next, Tag};

/// Chromium looks for a declaration in this many bytes, and past them as long as the head lasts.
const ALWAYS_SEARCHED: usize = 1024;

pub(crate) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut search = Search::default();
    tags::read(bytes, &mut search);
    search.found.or_else(|| in_xml_declaration(bytes)).map(|encoding| match encoding {
        // A declaration that could be read as ASCII is not in UTF-16.
        _ if encoding == UTF_16LE || encoding == UTF_16BE => UTF_8,
        _ if encoding == X_USER_DEFINED => WINDOWS_1252,
        _ => encoding,
    })
}

fn in_xml_declaration(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|byte| *byte == b'>').next()?;
    let after_name =
        &declaration[memchr::memmem::find(declaration, b"encoding")? + b"encoding".len()..];
    let value = after_name.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let (quote, rest) = value.split_first().filter(|(quote, _)| b"\"'".contains(quote))?;
    Encoding::for_label(&rest[..memchr::memchr(*quote, rest)?])
}

#[derive(Default)]
struct Search {
    found: Option<&'static Encoding>,
    is_past_head: bool,
}

impl Listener for Search {
    fn tag(&mut self, tag: &Tag<'_>) -> Next {
        match &*tag.name {
            b"meta" if !tag.is_end => self.found = encoding_of(tag),
            b"meta" | b"script" | b"noscript" | b"style" | b"link" | b"object" | b"title"
            | b"base" => {}
            b"html" | b"head" if !tag.is_end => {}
            _ => self.is_past_head = true,
        }
        if self.found.is_some() || (self.is_past_head && tag.range.end >= ALWAYS_SEARCHED) {
            Next::Stop
        } else if tag.is_end || *tag.name == *b"noscript" {
            Next::Markup
        } else {
            tags::content_of(&tag.name)
        }
    }
}

fn encoding_of(meta: &Tag<'_>) -> Option<&'static Encoding> {
    if let Some(label) = meta.get("charset") {
        return Encoding::for_label(label.as_bytes());
    }
    meta.get("http-equiv").filter(|it| it.eq_ignore_ascii_case("content-type"))?;
    let content = meta.get("content")?.to_ascii_lowercase();
    let value =
        content.split("charset").skip(1).find_map(|it| it.trim_start().strip_prefix('='))?;
    let label = value.split([' ', ';', '"', '\'']).find(|part| !part.is_empty())?;
    Encoding::for_label(label.as_bytes())
}
