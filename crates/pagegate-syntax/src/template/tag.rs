//! Finds what may be the tags of a server's template language, such as `{{ url_for('a') }}`.

use std::ops::Range;

use memchr::memmem;

use crate::scan::is_word_character;

/// Only a block of code, as in PHP, is longer than this.
const LONGEST_TAG: usize = 2000;

/// Text that a server may replace before any browser sees it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ServerTag {
    pub span: Range<usize>,
    /// The best-known languages that write their tags in this way.
    pub languages: &'static str,
}

struct Delimiters {
    opener: &'static str,
    closer: &'static str,
    languages: &'static str,
}

const DELIMITERS: [Delimiters; 8] = [
    Delimiters { opener: "{{", closer: "}}", languages: "Jinja, Django, Handlebars or Go" },
    Delimiters { opener: "{%", closer: "%}", languages: "Jinja, Django, Twig or Liquid" },
    Delimiters { opener: "{#", closer: "#}", languages: "Jinja, Django or Twig" },
    Delimiters { opener: "{!!", closer: "!!}", languages: "Blade" },
    Delimiters { opener: "<%", closer: "%>", languages: "EJS, ERB or JSP" },
    Delimiters { opener: "<?", closer: "?>", languages: "PHP" },
    Delimiters { opener: "%%", closer: "%%", languages: "a generator's own" },
    Delimiters { opener: "[%", closer: "%]", languages: "Template Toolkit" },
];

impl ServerTag {
    /// The tags in `text`, by their start. With `has_jsx`, `style={{...}}` is none.
    pub(crate) fn all_in(text: &str, has_jsx: bool) -> Vec<Self> {
        let mut tags = Vec::new();
        if let Some(first) = first_opener(text.as_bytes()) {
            DELIMITERS.iter().for_each(|delimiters| delimiters.find(text, first, &mut tags));
        }
        find_razor(text, &mut tags);
        if has_jsx {
            tags.retain(|tag| !tag.is_jsx_object(text));
        }
        tags.sort_by_key(|tag| tag.span.start);
        tags
    }

    /// A tag that a change to `range` of `text`, which may be empty, would change. This looks only
    /// as far as a tag that is no block of code can reach.
    pub fn at(text: &str, range: &Range<usize>, has_jsx: bool) -> Option<Self> {
        let start = text.floor_char_boundary(range.start.saturating_sub(LONGEST_TAG));
        let near = &text[start..text.ceil_char_boundary(range.end + LONGEST_TAG)];
        let in_text =
            |tag: Self| Self { span: start + tag.span.start..start + tag.span.end, ..tag };
        let mut tags = Self::all_in(near, has_jsx).into_iter().map(in_text);
        tags.find(|tag| tag.span.start < range.end && range.start < tag.span.end)
    }

    fn is_jsx_object(&self, text: &str) -> bool {
        let (before, tag) = text.split_at(self.span.start);
        tag.starts_with("{{")
            && before.strip_suffix('=').is_some_and(|it| it.ends_with(char::is_alphanumeric))
    }
}

impl Delimiters {
    fn find(&self, text: &str, from: usize, tags: &mut Vec<ServerTag>) {
        let bytes = text.as_bytes();
        let places = |needle| memmem::find_iter(&bytes[from..], needle).map(move |at| from + at);
        let mut closers = places(self.closer).peekable();
        let mut read_to = 0;
        for start in places(self.opener) {
            let inside = start + self.opener.len();
            if start < read_to || !self.can_hold(&text[inside..]) {
                continue;
            }
            while closers.next_if(|&closer| closer < inside).is_some() {}
            let end = closers.peek().map(|closer| closer + self.closer.len());
            let end = match self.opener {
                // The last block of a PHP file needs no closer.
                "<?" => end.or(is_php_block(&text[inside..]).then_some(text.len())),
                "<%" => end,
                _ => end.filter(|end| end - start <= LONGEST_TAG),
            };
            if let Some(end) = end {
                tags.push(ServerTag { span: start..end, languages: self.languages });
                read_to = end;
            }
        }
    }

    /// `<?xml` starts no code, and nor does the `<?` of a regular expression or the `%%` of a format.
    fn can_hold(&self, content: &str) -> bool {
        match self.opener {
            "<?" => is_php_block(content) || content.starts_with(['=', ' ', '\n', '\r']),
            "%%" => content.trim_start_matches(is_word_character).starts_with("%%"),
            _ => true,
        }
    }
}

/// A place at or before the first opener. Most pages have none, which one pass shows.
fn first_opener(bytes: &[u8]) -> Option<usize> {
    const CHUNK: usize = 128;
    // Without branches, this compiles to vector instructions.
    let starts_tag = |(&a, &b): (&u8, &u8)| {
        let after_brace = (a == b'{') & ((b == b'{') | (b == b'#') | (b == b'!'));
        let before_percent = (b == b'%') & ((a | 0x20 == b'{') | (a == b'<') | (a == b'%'));
        u8::from(after_brace | before_percent | ((a == b'<') & (b == b'?')))
    };
    let mut pairs = bytes.chunks(CHUNK).zip(bytes.get(1..)?.chunks(CHUNK));
    let chunk = pairs.position(|(a, b)| a.iter().zip(b).map(starts_tag).fold(0, |x, y| x | y) != 0);
    chunk.map(|chunk| chunk * CHUNK)
}

fn is_php_block(content: &str) -> bool {
    content.get(..3).is_some_and(|name| name.eq_ignore_ascii_case("php"))
}

/// Razor has no closer: its expression is a name, with the members, calls and indexes after it.
fn find_razor(text: &str, tags: &mut Vec<ServerTag>) {
    let bytes = text.as_bytes();
    let is_name_part = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let mut read_to = 0;
    for start in memchr::memchr_iter(b'@', bytes) {
        // After a name it is an address, as in `me@example.test` or `three@0.160`.
        if start < read_to || (start > 0 && is_name_part(bytes[start - 1])) {
            continue;
        }
        let (mut end, mut depth, mut at) = (start, 0usize, start + 1);
        while let Some(&byte) = bytes.get(at).filter(|_| at - start < LONGEST_TAG) {
            match byte {
                b'(' | b'[' => depth += 1,
                b')' | b']' if depth > 0 => depth -= 1,
                b'\n' => break,
                _ if depth > 0 || byte == b'.' || is_name_part(byte) => {}
                _ => break,
            }
            at += 1;
            if depth == 0 && byte != b'.' {
                end = at;
            }
        }
        read_to = at;
        // A bare `@name` is as likely a person, a CSS rule or a word of a doc comment.
        let name = text.get(start + 1..end).unwrap_or_default();
        let is_member = name.starts_with(char::is_uppercase) && name.contains('.');
        let starts_well = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '(');
        if starts_well && (is_member || name.contains(['(', '['])) {
            tags.push(ServerTag { span: start..end, languages: "Razor or Blade" });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, has_jsx: bool, expected: &[&str]) {
        let tags = ServerTag::all_in(text, has_jsx);
        assert_eq!(tags.into_iter().map(|tag| &text[tag.span]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn each_language_has_its_tags_found_whole() {
        for tag in [
            "{{ url_for('a',\n b='c') }}",
            "{%- trans 'é' %}",
            "{# it's #}",
            "{!! $a['b'] !!}",
            "<%= t('a') %>",
            "<?= $a['b'] ?>",
            "<?PHP echo 'a' ?>",
            "[% a('b') %]",
            "%%DATA%%",
            "@ViewData[\"é\"]",
            "@Url.Action(\"a\", new { b = (1) }).Trim()",
            "@Model.Name",
            "@(a ? \"b\" : \"c\")",
        ] {
            check(&format!("f('{tag}.');"), false, &[tag]);
        }
        check("a = <?php echo 1;", false, &["<?php echo 1;"]);
    }

    #[test]
    fn code_and_addresses_hold_none() {
        check("a = '<?xml version=\"1.0\"?>' + /<?b>/; class A {#b} // @param é", false, &[]);
        check("'me@Example.test', 'three@0.1', '@media (a)', '@me', '@(é", false, &[]);
        check("<a style={{ b: 1 }}>{{ c }}</a>", true, &["{{ c }}"]);
    }
}
