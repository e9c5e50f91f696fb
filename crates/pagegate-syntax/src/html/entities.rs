//! Decodes character references, and keeps the way back to the file.

use super::tags::{self, Listener, Next, Tag};
use crate::script::Decoded;

/// The value of an attribute that stands at `start`; `None` if it needs no decoding.
pub(super) fn attribute(raw: &str, start: usize) -> Option<Decoded> {
    raw.contains('&').then(|| {
        let mut decoded = Decoded::default();
        push_decoded(&mut decoded, raw, start, true);
        decoded
    })
}

/// Appends a run of SVG text that stands at `start`.
pub(super) fn push_svg_text(decoded: &mut Decoded, raw: &str, start: usize) {
    let offset_of = |rest: &str| start + raw.len() - rest.len();
    let mut rest = raw;
    while let Some((text, section)) = rest.split_once("<![CDATA[") {
        push_decoded(decoded, text, offset_of(rest), false);
        let (verbatim, after) = section.split_once("]]>").unwrap_or((section, ""));
        decoded.push(verbatim, offset_of(section));
        rest = after;
    }
    push_decoded(decoded, rest, offset_of(rest), false);
}

fn push_decoded(decoded: &mut Decoded, raw: &str, start: usize, in_attribute: bool) {
    let mut copied = 0;
    for (at, _) in raw.match_indices('&') {
        let name = raw[at + 1..].bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'#');
        let name_end = at + 1 + name.count();
        if name_end == at + 1 {
            continue;
        }
        // A following `=` keeps a reference without `;` from being decoded in an attribute.
        let end = name_end + usize::from(raw[name_end..].starts_with([';', '=']));
        decoded.push(&raw[copied..at], start + copied);
        decoded.push(&reference(&raw[at..end], in_attribute), start + at);
        copied = end;
    }
    decoded.push(&raw[copied..], start + copied);
}

/// What the tokenizer makes of one reference. It reads all of a first text, and of a value without
/// quotes.
fn reference(raw: &str, in_attribute: bool) -> String {
    struct Characters(Vec<u8>);
    impl Listener for Characters {
        fn tag(&mut self, _: &Tag<'_>) -> Next {
            Next::Stop
        }

        fn characters(&mut self, decoded: &[u8]) {
            self.0.extend_from_slice(decoded);
        }
    }
    let markup = if in_attribute { &["<a b=", raw, ">"].concat() } else { raw };
    let mut characters = Characters(Vec::new());
    tags::read(markup.as_bytes(), &mut characters);
    String::from_utf8_lossy_owned(characters.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reference_is_decoded_as_its_place_requires() {
        for (raw, in_text, in_attribute) in [
            ("&amp;", "&", "&"),
            ("&#x27;", "'", "'"),
            ("&#32", " ", " "),
            ("&#0;", "\u{fffd}", "\u{fffd}"),
            ("&gt", ">", ">"),
            ("&copy=", "©=", "&copy="),
            ("&notit;", "¬it;", "&notit;"),
            ("&nothing", "¬hing", "&nothing"),
            ("&b;", "&b;", "&b;"),
            ("&#", "&#", "&#"),
        ] {
            assert_eq!([reference(raw, false), reference(raw, true)], [in_text, in_attribute]);
        }
    }
}
