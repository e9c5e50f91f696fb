//! Takes private matter out of a page, and leaves its lines and its syntax as they were.
//!
//! Text is masked in place, a character for a character. Only images change length.

use std::collections::BTreeSet;

use anyhow::Result;
use regex::Regex;

use super::record::Replaced;

/// One transparent pixel.
const PLACEHOLDER: &str =
    "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAIBRAA7";

/// What an image's address may stand in. The patterns match them, and they are kept.
const DELIMITERS: [char; 4] = ['"', '\'', '`', '('];

/// A base64 digit as it may be spelled in a URL or in JSON.
const DIGIT: &str = r"(?:[A-Za-z0-9+/=]|%[0-9A-Fa-f]{2}|\\/)";

/// Matched first and kept, so that the `n` of `\n` is not taken for a part of what follows it.
const ESCAPE: &str = r"(?:\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|\\.)";

const EMAIL: &str = r"[\w.%+-]+(?:@|%40|&#64;|&#x40;)[\w-]+(?:\.[\w-]+)*\.\p{L}{2,}";

/// With a country code; with an area code in brackets; with a trunk zero; in groups; unbroken.
const PHONE: &str = r"(?x)
      \+ [0-9] (?: [\ ().\-\u{a0}]{0,2} [0-9] ){6,14}
    | \( [0-9]{2,5} \) (?: [\ .\-\u{a0}]? [0-9] ){6,9}
    | (?-u:\b) 0 [1-9] (?: [\ ./\-\u{a0}]? [0-9] ){7,10} (?-u:\b)
    | (?-u:\b) (?: [0-9]{2,4} [\ .\-\u{a0}] [0-9]{3,4} [\ .\-\u{a0}] | [0-9]{3,4} - ) [0-9]{4} (?-u:\b)
    | (?-u:\b) [0-9]{10,12} (?-u:\b)";

pub(super) struct Redactor {
    images: Regex,
    encoded_data: Regex,
    email_addresses: Regex,
    phone_numbers: Regex,
    listed_strings: Vec<Regex>,
}

impl Redactor {
    pub(super) fn new(listed_strings: &[String]) -> Result<Self> {
        let base64 = format!(r"(?i:data:image\\?/[\w.+-]+(?:;[\w=.-]+)*;base64,){DIGIT}+");
        let wrapped = format!(r#"["'`(]{base64}(?:\\?\r?\n[ \t]*{DIGIT}+)*"#);
        let svg = |quote| {
            format!(r"{quote}data:image/svg\+xml[\w=;-]*,[^{quote}\\`$\n]*(?:>|%3[Ee]){quote}")
        };
        let masked = |pattern: &str| Regex::new(&format!("{ESCAPE}|(?:{pattern})"));

        // Longest first, or masking `Ann` would hide `Ann Lee` from its own pattern.
        let mut listed = listed_strings.to_vec();
        listed.sort_by_key(|text| std::cmp::Reverse(text.len()));
        let listed = listed.iter().map(|text| masked(&any_spelling(text)));
        Ok(Self {
            images: Regex::new(&[wrapped, svg('"'), svg('\''), base64].join("|"))?,
            encoded_data: masked("[A-Za-z0-9+/]{200,}")?,
            email_addresses: masked(EMAIL)?,
            phone_numbers: masked(PHONE)?,
            listed_strings: listed.collect::<Result<_, _>>()?,
        })
    }

    /// An image that ends on one of `fixed_lines` keeps its length there, so that the columns
    /// after it hold.
    pub(super) fn redact(&self, page: &str, fixed_lines: &BTreeSet<usize>) -> (String, Replaced) {
        let mut replaced = Replaced::default();
        let mut redacted = String::new();
        let (mut line, mut done) = (1, 0);
        for found in self.images.find_iter(page) {
            let start = found.end() - found.as_str().trim_start_matches(DELIMITERS).len();
            let image = page[start..found.end()].trim_end_matches(DELIMITERS);
            let end = start + image.len();
            line += page[done..end].matches('\n').count();
            redacted += &self.mask_text(&page[done..start], &mut replaced);
            redacted += &placeholder(image, fixed_lines.contains(&line));
            replaced.images += 1;
            done = end;
        }
        redacted += &self.mask_text(&page[done..], &mut replaced);
        (redacted, replaced)
    }

    fn mask_text(&self, text: &str, replaced: &mut Replaced) -> String {
        let mut text = mask_all(&self.encoded_data, text, &mut replaced.encoded_data);
        text = mask_all(&self.email_addresses, &text, &mut replaced.email_addresses);
        text = mask_all(&self.phone_numbers, &text, &mut replaced.phone_numbers);
        for pattern in &self.listed_strings {
            text = mask_all(pattern, &text, &mut replaced.listed_strings);
        }
        text
    }
}

/// A pattern for `text` in any case, with any spaces between its words, and with its quotes and
/// ampersands as a script or markup may escape them.
fn any_spelling(text: &str) -> String {
    let word = |word: &str| {
        regex::escape(word)
            .replace(r"\&", "&(?:amp;)?")
            .replace('\'', r"(?:\\?'|’|&#0?39;|&#x27;|&apos;|&rsquo;)")
            .replace('"', r#"(?:\\?"|&quot;)"#)
    };
    let words: Vec<_> = text.split_whitespace().map(word).collect();
    format!("(?i:{})", words.join(r"(?:\s|&nbsp;|%20)+"))
}

/// Masks each match of `pattern` that is not an [`ESCAPE`].
fn mask_all(pattern: &Regex, text: &str, count: &mut usize) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for found in pattern.find_iter(text).filter(|found| !found.as_str().starts_with('\\')) {
        masked += &text[done..found.start()];
        masked += &mask(found.as_str());
        done = found.end();
        *count += 1;
    }
    masked + &text[done..]
}

/// Keeps punctuation, so that quotes still pair, and the length in UTF-16 units. Digits become
/// fives because a number with a leading zero is an error in strict code.
fn mask(text: &str) -> String {
    let mask_character = |character: char| match character {
        '0'..='9' => "5".into(),
        _ if character.is_uppercase() => "X".repeat(character.len_utf16()),
        _ if character.is_alphanumeric() => "x".repeat(character.len_utf16()),
        _ => character.to_string(),
    };
    text.chars().map(mask_character).collect()
}

/// The placeholder, followed by each line break that `image` had.
fn placeholder(image: &str, keep_last_length: bool) -> String {
    let mut lines = image.split('\n');
    let last = lines.next_back().unwrap_or_default();
    let mut text = String::from(PLACEHOLDER);
    for line in lines {
        text += &line[line.trim_end_matches(['\\', '\r']).len()..];
        text.push('\n');
    }
    if keep_last_length {
        // Decoders ignore what follows a GIF's end. A placeholder cut short is still no leak.
        let start = text.rfind('\n').map_or(0, |at| at + 1);
        let end = start + last.encode_utf16().count();
        text.truncate(end);
        text += &"A".repeat(end - text.len());
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redact(page: &str, listed: &[&str], fixed_lines: &[usize]) -> String {
        let listed: Vec<_> = listed.iter().map(|text| text.to_string()).collect();
        Redactor::new(&listed).unwrap().redact(page, &fixed_lines.iter().copied().collect()).0
    }

    #[test]
    fn contact_details_are_masked_in_place() {
        for (page, expected) in [
            ("mailto:Jo.Li+a@mail.example.org?x", "mailto:Xx.Xx+x@xxxx.xxxxxxx.xxx?x"),
            (r"'to\nsam@example.org'", r"'to\nxxx@xxxxxxx.xxx'"),
            (r"'\u003csam@example.org'", r"'\u003cxxx@xxxxxxx.xxx'"),
            ("+1 (202) 555-0142,", "+5 (555) 555-5555,"),
            ("(202) 555-0142", "(555) 555-5555"),
            ("202.555.0142 or 555-0142", "555.555.5555 or 555-5555"),
            ("020 7946 0018; 01 99 00 12 34", "555 5555 5555; 55 55 55 55 55"),
            ("电话13800000000。", "电话55555555555。"),
        ] {
            assert_eq!(redact(page, &[], &[]), expected);
        }
    }

    #[test]
    fn ordinary_code_is_kept() {
        let code = "@media (min-width: 1200px) {} 2024-05-01 react@18.2.0 rgb(100 200 250) 0.125";
        assert_eq!(redact(code, &[], &[]), code);
    }

    #[test]
    fn a_listed_string_is_found_however_it_is_spelled() {
        let page = "ANN\n o\\'Day, Ann&nbsp;O&#39;Day, Ann, 𠮷田";
        let masked = redact(page, &["Ann", "Ann O'Day", "𠮷田"], &[]);
        assert_eq!(masked, "XXX\n x\\'Xxx, Xxx&xxxx;X&#55;Xxx, Xxx, xxx");
    }

    #[test]
    fn images_are_replaced_and_their_line_breaks_kept() {
        for (page, expected) in [
            ("<img src=data:image/jpeg;base64,/9j/4A==\nalt=a>", "<img src=@\nalt=a>"),
            ("'data:image/png;base64,iVBO\\\r\nRw0K\\\r\nGg=='", "'@\\\r\n\\\r\n'"),
            (r#""data:image\/png;base64,iV\/BO""#, r#""@""#),
            (r#"url("data:image/svg+xml,%3Csvg id='a'/%3E")"#, r#"url("@")"#),
        ] {
            assert_eq!(redact(page, &["gif"], &[]), expected.replace('@', PLACEHOLDER));
        }
    }

    #[test]
    fn an_image_on_a_changed_line_keeps_its_length() {
        for length in [4, 400] {
            let line = format!("f('data:image/png;base64,{}', 1)", "Qk".repeat(length));
            let redacted = redact(&format!("{line}\n{line}"), &[], &[2]);
            let (first, second) = redacted.split_once('\n').unwrap();
            assert_eq!(first, format!("f('{PLACEHOLDER}', 1)"));
            assert_eq!(second.len(), line.len());
            assert!(!second.contains("Qk"));
        }
    }

    #[test]
    fn other_encoded_data_is_masked() {
        let page = format!("'data:audio/wav;base64,{}'", "Uk".repeat(150));
        assert_eq!(redact(&page, &[], &[]), page.replace("Uk", "Xx"));
    }
}
