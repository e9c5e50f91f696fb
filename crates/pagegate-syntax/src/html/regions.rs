//! Divides a page by what its text is there for, which decides what a server's tag in it shows.

use std::ops::Range;

use super::tags::{self, Listener, Next, Tag};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Region {
    /// Between tags.
    Text,
    /// Inside a tag, or a style sheet.
    Settings,
    /// The title, and the tags that a browser acts on before any script could fill them in.
    Head,
    /// Scripts, comments, samples of code and templates for a script to fill in.
    Quoted,
}

/// The regions of `text`, each with its start, in order.
pub fn regions(text: &str) -> Vec<(usize, Region)> {
    let mut divider = Divider { text, regions: vec![(0, Region::Text)], quote: None };
    tags::read(text.as_bytes(), &mut divider);
    divider.regions
}

struct Divider<'a> {
    text: &'a str,
    regions: Vec<(usize, Region)>,
    /// The name of the quoting element that is open, and how many of that name are.
    quote: Option<(Vec<u8>, usize)>,
}

impl Listener for Divider<'_> {
    fn tag(&mut self, tag: &Tag<'_>) -> Next {
        let own = match &*tag.name {
            _ if self.quote.is_some() => Region::Quoted,
            b"html" | b"link" | b"meta" | b"script" => Region::Head,
            _ => Region::Settings,
        };
        match &mut self.quote {
            Some((name, open)) if *name == *tag.name && !tag.self_closing => {
                *open = if tag.is_end { *open - 1 } else { *open + 1 };
            }
            None if !tag.is_end && !tag.self_closing && quotes(tag) => {
                self.quote = Some((tag.name.to_vec(), 1));
            }
            _ => {}
        }
        self.quote.take_if(|(_, open)| *open == 0);
        let after = match &*tag.name {
            _ if self.quote.is_some() => Region::Quoted,
            b"title" if !tag.is_end => Region::Head,
            b"style" if !tag.is_end => Region::Settings,
            _ => Region::Text,
        };
        self.regions.push((tag.range.start, own));
        for attribute in tag.attributes.iter().filter(|it| holds_prose_or_code(it.name)) {
            if !attribute.value.is_empty() {
                let Range { start, end } = attribute.value;
                self.regions.extend([(start, Region::Quoted), (end, own)]);
            }
        }
        self.regions.push((tag.range.end, after));
        if tag.is_end { Next::Markup } else { tags::content_of(&tag.name) }
    }

    fn declaration(&mut self, range: Range<usize>) {
        let around = self.regions.last().map_or(Region::Text, |&(_, region)| region);
        if self.text[range.clone()].starts_with("<!--") {
            self.regions.push((range.start, Region::Quoted));
        }
        self.regions.push((range.end, around));
    }
}

fn quotes(tag: &Tag<'_>) -> bool {
    let names_code = |class: String| {
        let mut words = class.split(|it: char| !it.is_ascii_alphabetic());
        words.any(|word| matches!(word, "code" | "highlight" | "snippet" | "syntax"))
    };
    match &*tag.name {
        b"script" | b"template" | b"textarea" | b"xmp" => true,
        b"pre" | b"code" | b"samp" | b"kbd" | b"tt" => true,
        b"div" | b"span" | b"p" | b"td" => tag.get("class").is_some_and(names_code),
        _ => false,
    }
}

fn holds_prose_or_code(attribute: &[u8]) -> bool {
    let name = attribute.to_ascii_lowercase();
    matches!(&*name, b"alt" | b"placeholder" | b"title" | b"content")
        || name.starts_with(b"on")
        || name.starts_with(b"data-")
}
