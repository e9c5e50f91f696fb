//! Finds what may be the tags of a server's template language, such as `{{ url_for('a') }}`.

use std::ops::Range;

use memchr::memmem;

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

const DELIMITERS: [Delimiters; 7] = [
    Delimiters { opener: "{{", closer: "}}", languages: "Jinja, Django, Handlebars or Go" },
    Delimiters { opener: "{%", closer: "%}", languages: "Jinja, Django, Twig or Liquid" },
    Delimiters { opener: "{#", closer: "#}", languages: "Jinja, Django or Twig" },
    Delimiters { opener: "{!!", closer: "!!}", languages: "Blade" },
    Delimiters { opener: "<%", closer: "%>", languages: "EJS, ERB or JSP" },
    Delimiters { opener: "<?", closer: "?>", languages: "PHP" },
    Delimiters { opener: "[%", closer: "%]", languages: "Template Toolkit" },
];

impl ServerTag {
    /// The tags in `text`, by their start. With `has_jsx`, `style={{...}}` is none.
    pub fn all_in(text: &str, has_jsx: bool) -> Vec<Self> {
        let mut tags = Vec::new();
        for delimiters in &DELIMITERS {
            delimiters.find(text, &mut tags);
        }
        find_razor(text, &mut tags);
        if has_jsx {
            tags.retain(|tag| !tag.is_jsx_object(text));
        }
        tags.sort_by_key(|tag| tag.span.start);
        tags
    }

    /// Whether a change to `range`, which may be empty, would change the tag.
    pub fn is_changed_by(&self, range: &Range<usize>) -> bool {
        self.span.start < range.end && range.start < self.span.end
    }

    fn is_jsx_object(&self, text: &str) -> bool {
        let (before, tag) = text.split_at(self.span.start);
        tag.starts_with("{{")
            && before.strip_suffix('=').is_some_and(|it| it.ends_with(char::is_alphanumeric))
    }
}

impl Delimiters {
    fn find(&self, text: &str, tags: &mut Vec<ServerTag>) {
        let bytes = text.as_bytes();
        let mut closers = memmem::find_iter(bytes, self.closer).peekable();
        let mut read_to = 0;
        for start in memmem::find_iter(bytes, self.opener) {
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

    /// `<?xml` starts no code, and nor does the `<?` of a regular expression.
    fn can_hold(&self, content: &str) -> bool {
        self.opener != "<?" || is_php_block(content) || content.starts_with(['=', ' ', '\n', '\r'])
    }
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
