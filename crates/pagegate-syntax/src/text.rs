use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::scan::{line_start, line_starts};
use crate::{Edit, html};

/// A file's bytes and their decoded text. Cloning shares them.
#[derive(Debug, Clone)]
pub struct Text(Arc<DecodedFile>);

#[derive(Debug)]
struct DecodedFile {
    encoding: &'static Encoding,
    /// It starts with U+FEFF if the file has a byte-order mark.
    text: String,
    /// `None` where the bytes are those of `text`.
    bytes: Option<Vec<u8>>,
    digest: OnceLock<u128>,
    line_starts: OnceLock<Vec<u32>>,
}

impl Text {
    /// Decodes a page by its byte-order mark, else its declaration, else as UTF-8.
    pub fn of_page(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let declared = html::declared_encoding(&bytes);
        Self::of_code(bytes, declared)
    }

    /// Decodes a script by its byte-order mark, else as `declared`, else as UTF-8.
    pub fn of_code(bytes: impl Into<Vec<u8>>, declared: Option<&'static Encoding>) -> Self {
        let bytes = bytes.into();
        let encoding = Encoding::for_bom(&bytes).map(|(marked, _)| marked).or(declared);
        Self::decode(bytes, encoding.unwrap_or(UTF_8))
    }

    /// Decodes as `encoding`, whatever the file declares.
    pub fn decode(bytes: Vec<u8>, encoding: &'static Encoding) -> Self {
        // Well-formed UTF-8 is its own text, which saves a copy of nearly every file.
        let own_text = if encoding == UTF_8 {
            String::from_utf8(bytes).map_err(|error| error.into_bytes())
        } else {
            Err(bytes)
        };
        let (text, bytes) = match own_text {
            Ok(text) => (text, None),
            Err(bytes) => (encoding.decode_without_bom_handling(&bytes).0.into(), Some(bytes)),
        };
        Self::new(encoding, text, bytes)
    }

    fn new(encoding: &'static Encoding, text: String, bytes: Option<Vec<u8>>) -> Self {
        let (digest, line_starts) = Default::default();
        Self(Arc::new(DecodedFile { encoding, text, bytes, digest, line_starts }))
    }

    /// The text, without its byte-order mark.
    pub fn as_str(&self) -> &str {
        self.0.text.strip_prefix('\u{feff}').unwrap_or(&self.0.text)
    }

    /// The file as it was given.
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes.as_deref().unwrap_or(self.0.text.as_bytes())
    }

    /// Stands for the text in a cache. It is worked out once, however many pages share the file.
    pub fn digest(&self) -> u128 {
        *self.0.digest.get_or_init(|| digest(self.as_str()))
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.0.encoding
    }

    /// The line and column of `offset`, from 1. Columns count UTF-16 units.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let text = self.as_str();
        let offset = text.floor_char_boundary(offset);
        let starts = self.0.line_starts.get_or_init(|| line_starts(text));
        let line = starts.partition_point(|&start| start as usize <= offset);
        let last_line = &text[line_start(text, offset)..offset];
        let units =
            if last_line.is_ascii() { last_line.len() } else { last_line.encode_utf16().count() };
        (line as u32, (units + 1) as u32)
    }

    /// The file after `edits`, with every other byte kept. `None` if the encoding cannot hold the
    /// edits, or if the text does not encode back to the bytes that it came from.
    pub fn patched(&self, edits: &[Edit]) -> Option<Self> {
        let DecodedFile { encoding, text, bytes, .. } = &*self.0;
        let mut patched = Edit::apply_all(self.as_str(), edits);
        patched.insert_str(0, &text[..text.len() - self.as_str().len()]);
        match bytes {
            None => Some(Self::new(encoding, patched, None)),
            Some(bytes) if encode(text, encoding)? == *bytes => {
                Some(Self::decode(encode(&patched, encoding)?, encoding))
            }
            Some(_) => None,
        }
    }
}

/// Stands for `text` in a cache. It is quick, and no proof against a forger.
pub fn digest(text: &str) -> u128 {
    xxhash_rust::xxh3::xxh3_128(text.as_bytes())
}

fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    // encoding_rs follows the web, which reads UTF-16 but never writes it.
    if encoding == UTF_16LE {
        Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
    } else if encoding == UTF_16BE {
        Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
    } else {
        let (bytes, _, unmappable) = encoding.encode(text);
        (!unmappable).then(|| bytes.into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(text: &Text, from: &str, to: &str) -> Option<Vec<u8>> {
        let start = text.as_str().find(from).unwrap();
        text.patched(&[Edit { range: start..start + from.len(), text: to.into() }])
            .map(|it| it.bytes().to_vec())
    }

    #[test]
    fn positions_count_every_line_end_and_utf16_units() {
        let text = Text::of_page("\u{feff}a\r\nb\rc\n😀é!");
        let position = |needle| text.position(text.as_str().find(needle).unwrap());
        assert_eq!(['a', 'b', 'c', '!'].map(position), [(1, 1), (2, 1), (3, 1), (4, 4)]);
    }

    #[test]
    fn a_patch_keeps_the_encoding_and_the_byte_order_mark() {
        let utf16 = Text::of_page(*b"\xfe\xff\0a\0\xe9");
        assert_eq!(replace(&utf16, "a", "b").unwrap(), b"\xfe\xff\0b\0\xe9");
        let marked = Text::of_page("\u{feff}x");
        assert_eq!(replace(&marked, "x", "y").unwrap(), "\u{feff}y".as_bytes());
        let latin = Text::of_page(*b"<meta charset=latin1>\xe9x");
        assert_eq!(replace(&latin, "x", "ü").unwrap(), b"<meta charset=latin1>\xe9\xfc");
    }

    #[test]
    fn a_patch_that_would_change_other_bytes_is_refused() {
        assert_eq!(replace(&Text::of_page(*b"\xe9x"), "x", "y"), None);
        assert_eq!(replace(&Text::of_page("<meta charset=latin1>x"), "x", "😀"), None);
    }
}
