//! Decodes character references, and keeps the way back to the file.

use html5gum::{Token, Tokenizer};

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

/// What the tokenizer makes of one reference.
fn reference(raw: &str, in_attribute: bool) -> String {
    let markup = if in_attribute { format!("<a b='{raw}'>") } else { raw.to_owned() };
    let bytes = Tokenizer::new(&markup).flatten().find_map(|token| match token {
        Token::StartTag(tag) => tag.attributes.into_values().next().map(|value| value.value.0),
        Token::String(text) => Some(text.value.0),
        _ => None,
    });
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
