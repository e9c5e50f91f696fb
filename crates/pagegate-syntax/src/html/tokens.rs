//! A page's tags as a plain list, for the rare questions that reading it once does not answer.

use std::ops::Range;

use super::tags::{self, Listener, Next, Tag};

/// What lies between two tokens is text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// A tag's, in lower case.
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Start {
        closes_itself: bool,
    },
    End,
    /// A comment, a doctype or a processing instruction.
    Declaration,
}

pub fn tokens(text: &str) -> Vec<Token> {
    struct List(Vec<Token>);
    impl Listener for List {
        fn tag(&mut self, tag: &Tag<'_>) -> Next {
            let kind = if tag.is_end {
                TokenKind::End
            } else {
                TokenKind::Start { closes_itself: tag.self_closing }
            };
            let name = String::from_utf8_lossy(&tag.name).into_owned();
            self.0.push(Token { kind, name, range: tag.range.clone() });
            // In SVG, `<title/>` and `<style/>` are whole.
            if tag.is_end || tag.self_closing && *tag.name != *b"script" {
                Next::Markup
            } else {
                tags::content_of(&tag.name)
            }
        }

        fn declaration(&mut self, range: Range<usize>) {
            self.0.push(Token { kind: TokenKind::Declaration, name: String::new(), range });
        }
    }
    let mut list = List(Vec::new());
    tags::read(text.as_bytes(), &mut list);
    list.0
}

/// The decoded value of an attribute of the tag that `start_tag` is.
pub fn attribute(start_tag: &str, name: &str) -> Option<String> {
    struct Finder<'a>(&'a str, Option<String>);
    impl Listener for Finder<'_> {
        fn tag(&mut self, tag: &Tag<'_>) -> Next {
            self.1 = tag.get(self.0);
            Next::Stop
        }
    }
    let mut finder = Finder(name, None);
    tags::read(start_tag.as_bytes(), &mut finder);
    finder.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_cut_and_spelt_as_the_standard_has_them() {
        let tags = tokens("<DIV\r\nid=a><a\0B/><b=c><Title></b></TITLE\r></é><x");
        let names: Vec<_> = tags.iter().map(|token| token.name.as_str()).collect();
        assert_eq!(names, ["div", "a\u{fffd}b", "b=c", "title", "title", ""]);
        let tag = "<a =b=1 C\r\n= '2'd/e=3 \"f=4>";
        let values = ["=b", "c", "d", "e", "\"f"].map(|name| attribute(tag, name).unwrap());
        assert_eq!(values, ["1", "2", "", "3", "4"]);
    }
}
