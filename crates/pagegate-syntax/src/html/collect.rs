//! Keeps the code that a browser would run, as the tags go by.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::Encoding;
use html5gum::State;
use rustc_hash::FxHashSet;

use super::script_ends::swallows_a_script;
use super::structure::{Element, Structure};
use super::tags::{self, Listener, Next, Tag, Unfinished};
use super::{Load, Markup, NamedElement, PageEnd, entities, handlers, script_type};
use crate::script::Decoded;
use crate::{Grammar, Handler, Host, Script};

/// The page's code. If `tree` gives up, the error is the code up to there.
pub(super) fn collect(
    text: &str,
    encoding: &'static Encoding,
    tree: impl Structure,
) -> Result<Markup, Box<Markup>> {
    let mut collector = Collector {
        text,
        encoding,
        tree,
        page: Markup::default(),
        read_to: 0,
        open: None,
        root_handlers: FxHashSet::default(),
        events_of_tag: Vec::new(),
    };
    let unfinished = tags::read(text.as_bytes(), &mut collector);
    if collector.tree.has_given_up() {
        return Err(Box::new(collector.page));
    }
    Ok(collector.finish(unfinished))
}

struct Collector<'a, S> {
    text: &'a str,
    encoding: &'static Encoding,
    tree: S,
    page: Markup,
    /// The end of the last token.
    read_to: usize,
    open: Option<Open>,
    /// Handlers of `<html>` and `<body>`, which a second such tag cannot replace.
    root_handlers: FxHashSet<(Vec<u8>, &'static str)>,
    /// The handlers of the current tag, of which only the first of each name counts.
    events_of_tag: Vec<&'static str>,
}

/// An element whose end matters.
struct Open {
    start_tag: Range<usize>,
    /// `None` unless its text is run.
    grammar: Option<Grammar>,
    content: Content,
}

enum Content {
    RawText,
    Script,
    SvgScript(Decoded),
}

impl<S: Structure> Listener for Collector<'_, S> {
    fn tag(&mut self, tag: &Tag<'_>) -> Next {
        self.read_text_before(&tag.range);
        let next = if tag.is_end {
            self.tree.end_tag(tag);
            self.close(tag);
            Next::Markup
        } else {
            let element = self.tree.start_tag(tag);
            self.close_svg_script(tag);
            self.start(tag, element)
        };
        if self.tree.has_given_up() {
            self.page.bad_ending = Some(PageEnd::TooComplex { at: tag.range.start });
            return Next::Stop;
        }
        next
    }

    fn declaration(&mut self, range: Range<usize>) {
        self.read_text_before(&range);
        self.page.is_document |=
            matches!(self.text.as_bytes()[range], [b'<', b'!', b'd' | b'D', ..]);
    }

    fn allows_cdata(&mut self) -> bool {
        self.tree.in_foreign_content()
    }
}

impl<S: Structure> Collector<'_, S> {
    fn read_text_before(&mut self, token: &Range<usize>) {
        let start = std::mem::replace(&mut self.read_to, token.end);
        let text = &self.text[start..token.start];
        if self.page.body_start.is_none() && self.open.is_none() && !text.trim_ascii().is_empty() {
            self.page.body_start = Some(start);
        }
        if !text.is_empty()
            && self.tree.text(text)
            && let Some(Open { content: Content::SvgScript(code), .. }) = &mut self.open
        {
            entities::push_svg_text(code, text, start);
        }
    }

    fn start(&mut self, tag: &Tag<'_>, element: Element) -> Next {
        self.add_traits(tag);
        if element == Element::Dropped {
            return Next::Markup;
        }
        let is_live = !self.tree.in_template();
        if is_live {
            self.add_handlers(tag, element);
        }
        self.add_names(tag, element, is_live);
        let next =
            if element == Element::Html { tags::content_of(&tag.name) } else { Next::Markup };
        let (content, is_script) = match (element, &*tag.name, &next) {
            (Element::Html, b"base", _) if is_live && self.page.base.is_none() => {
                self.page.base = tag.get("href").map(|href| (tag.range.start, href));
                return next;
            }
            _ if self.open.is_some() => return next,
            (Element::Html, b"script", _) => (Content::Script, true),
            (Element::Svg, b"script", _) => (Content::SvgScript(Decoded::default()), true),
            (_, _, Next::Text(State::RawText | State::RcData)) => (Content::RawText, false),
            _ => return next,
        };
        let grammar = (is_script && is_live).then(|| self.inline_grammar(tag, element)).flatten();
        self.open = Some(Open { start_tag: tag.range.clone(), grammar, content });
        self.close_svg_script(tag);
        next
    }

    /// The grammar of a script's own text. One with an address loads that in its place.
    fn inline_grammar(&mut self, tag: &Tag<'_>, element: Element) -> Option<Grammar> {
        let grammar = script_type::grammar_of(tag, element)?;
        let src = match element {
            Element::Svg => tag.get("href").or_else(|| tag.get("xlink:href")),
            _ => tag.get("src"),
        };
        let Some(src) = src else { return Some(grammar) };
        if grammar == Grammar::ImportMap {
            return None;
        }
        let is_deferred = tag.has("defer") || tag.has("async");
        // Modules are always UTF-8, and so is what Babel fetches.
        let encoding = (grammar == Grammar::Classic).then(|| {
            let label = tag.get("charset").unwrap_or_default();
            Encoding::for_label(label.as_bytes()).unwrap_or(self.encoding)
        });
        self.page.loads.push(Load { src, grammar, tag: tag.range.clone(), is_deferred, encoding });
        None
    }

    /// What a tag says of the page, even where the tree has no place for it.
    fn add_traits(&mut self, tag: &Tag<'_>) {
        if self.page.body_start.is_none() && !may_be_in_head(&tag.name) {
            self.page.body_start = Some(tag.range.start);
        }
        match &*tag.name {
            b"html" | b"head" | b"body" => self.page.is_document = true,
            b"iframe" | b"frameset" | b"object" | b"embed" => self.page.has_frames = true,
            _ => {}
        }
    }

    fn add_names(&mut self, tag: &Tag<'_>, element: Element, is_live: bool) {
        for attribute in &tag.attributes {
            let is_id = attribute.name.eq_ignore_ascii_case(b"id");
            if is_id || attribute.name.eq_ignore_ascii_case(b"name") {
                self.page.named_elements.push(NamedElement {
                    name: attribute.value.clone(),
                    is_id,
                    tag: tag.range.start + 1..tag.range.start + 1 + tag.name.len(),
                    is_html: element == Element::Html,
                    is_live,
                });
            }
        }
    }

    fn add_handlers(&mut self, tag: &Tag<'_>, element: Element) {
        self.events_of_tag.clear();
        for (event, attribute) in tag.events() {
            let Some(event) = handlers::event_named(event, &tag.name, element) else { continue };
            if self.events_of_tag.contains(&event) {
                continue;
            }
            self.events_of_tag.push(event);
            let is_root = element == Element::Html && matches!(&*tag.name, b"html" | b"body");
            if is_root && !self.root_handlers.insert((tag.name.to_vec(), event)) {
                continue;
            }
            let range = attribute.value.clone();
            let decoded = entities::attribute(&self.text[range.clone()], range.start).map(Arc::new);
            let parameter = if element == Element::Svg { "evt" } else { "event" };
            let handler =
                Some(Handler { event, is_on_body: is_root && *tag.name == *b"body", parameter });
            let host = Host::Attribute { quote: attribute.quote };
            self.page.scripts.push(Script {
                range,
                grammar: Grammar::Handler,
                host,
                decoded,
                handler,
            });
        }
    }

    fn close(&mut self, end_tag: &Tag<'_>) {
        self.page.has_spare_end_tag |=
            self.open.is_none() && matches!(&*end_tag.name, b"script" | b"style");
        if self.open.is_none() && *end_tag.name == *b"script" {
            self.page.spare_end_tags.push(end_tag.range.clone());
        }
        self.close_svg_script(end_tag);
        let closed = self.open.take_if(|open| !matches!(open.content, Content::SvgScript(_)));
        let Some(Open { start_tag, grammar, .. }) = closed else { return };
        let range = start_tag.end..end_tag.range.start;
        let swallows = self.page.loads.last().is_some_and(|load| load.tag == start_tag)
            && swallows_a_script(&self.text[start_tag.clone()], &self.text[range.clone()]);
        let host = Host::Element { start_tag, end_tag: Some(end_tag.range.clone()) };
        match grammar {
            Some(grammar) => self.page.scripts.push(Script::new(range, grammar, host)),
            None if swallows => {
                self.page.swallowing.push(Script::new(range, Grammar::Classic, host))
            }
            None if *end_tag.name != *b"style" => {
                self.page.has_ids_in_text |=
                    memchr::memmem::find(self.text[range].as_bytes(), b"id=").is_some();
            }
            None => {}
        }
    }

    /// Other tags can close an SVG script too, but only its own end tag runs it.
    #[inline(always)]
    fn close_svg_script(&mut self, tag: &Tag<'_>) {
        let is_closed = |open: &mut Open| {
            matches!(open.content, Content::SvgScript(_)) && !self.tree.in_svg_script()
        };
        if let Some(Open { start_tag, grammar: Some(grammar), content: Content::SvgScript(code) }) =
            self.open.take_if(is_closed)
            && tag.is_end
            && *tag.name == *b"script"
        {
            let script = Script::new(start_tag.end..tag.range.start, grammar, Host::SvgElement);
            self.page.scripts.push(Script { decoded: Some(Arc::new(code)), ..script });
        }
    }

    fn finish(mut self, unfinished: Option<Unfinished>) -> Markup {
        self.page.bad_ending = match (self.open, unfinished) {
            (Some(Open { start_tag, content: Content::Script, grammar }), unfinished) => {
                let end = match unfinished {
                    Some(Unfinished::Tag(end_tag)) => end_tag,
                    _ => self.text.len(),
                };
                let host = Host::Element { start_tag: start_tag.clone(), end_tag: None };
                let script =
                    Script::new(start_tag.end..end, grammar.unwrap_or(Grammar::Classic), host);
                Some(PageEnd::InScript { start_tag, script, is_code: grammar.is_some() })
            }
            (Some(Open { start_tag, .. }), _) => Some(PageEnd::InText { start_tag }),
            (None, Some(Unfinished::Tag(start))) => Some(PageEnd::InTag { start }),
            (None, Some(Unfinished::Comment(start))) => Some(PageEnd::InComment { start }),
            (None, None) => None,
        };
        self.page
    }
}

fn may_be_in_head(name: &[u8]) -> bool {
    matches!(
        name,
        b"html"
            | b"head"
            | b"base"
            | b"link"
            | b"meta"
            | b"noscript"
            | b"script"
            | b"style"
            | b"title"
    )
}
