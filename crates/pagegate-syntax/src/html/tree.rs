//! html5ever's tree builder, asked only what each tag becomes. No tree is kept.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{self, TagKind, Token, TokenSink};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, QualName, local_name, ns};

use super::structure::{Element, Structure};
use super::tags::Tag;

/// The tree builder searches its stack of open elements for many tags, so its time grows with
/// the square of the depth. This allows about 10,000 nested `<div>`.
const MAX_STEPS: u64 = 100_000_000;
const STEPS_FOR_AN_ELEMENT: u64 = 20;

/// The attributes on which tree construction depends.
const STRUCTURAL_ATTRIBUTES: [(&[u8], &[&str]); 3] = [
    (b"font", &["color", "face", "size"]),
    (b"input", &["type"]),
    (b"annotation-xml", &["encoding"]),
];

pub(super) struct Tree {
    builder: TreeBuilder<Rc<Node>, Sink>,
    /// Only the builder owns nodes, so an element is open for as long as it is alive.
    templates: Vec<Weak<Node>>,
    svg_script: Weak<Node>,
}

impl Tree {
    pub(super) fn new() -> Self {
        let builder = TreeBuilder::new(Sink::default(), TreeBuilderOpts::default());
        Self { builder, templates: Vec::new(), svg_script: Weak::new() }
    }

    fn process_tag(&self, tag: &Tag<'_>) {
        let structural = STRUCTURAL_ATTRIBUTES.iter().filter(|(name, _)| *name == &*tag.name);
        let attributes = structural.flat_map(|(_, names)| *names).filter_map(|&name| {
            // One stand-in for every other value keeps the list of formatting elements short.
            let value =
                tag.get(name).map(|it| if *tag.name == *b"font" { "".into() } else { it })?;
            Some(Attribute { name: QualName::new(None, ns!(), name.into()), value: value.into() })
        });
        self.process(Token::TagToken(tokenizer::Tag {
            kind: if tag.is_end { TagKind::EndTag } else { TagKind::StartTag },
            name: LocalName::from(String::from_utf8_lossy(&tag.name)),
            self_closing: tag.self_closing,
            attrs: attributes.collect(),
            had_duplicate_attributes: false,
        }));
    }

    fn process(&self, token: Token) {
        // The result names the tokenizer's next state, which also follows from the element.
        let _ = self.builder.process_token(token, 1);
    }
}

impl Structure for Tree {
    fn start_tag(&mut self, tag: &Tag<'_>) -> Element {
        self.builder.sink.last_element.take();
        self.process_tag(tag);
        let node = self.builder.sink.last_element.take();
        // The tag may have implied other elements, but its own is the last to be made.
        let is_its_own = |node: &Rc<Node>| {
            node.name.local.as_bytes().eq_ignore_ascii_case(&tag.name) || *tag.name == *b"image"
        };
        let Some(node) = node.filter(is_its_own) else {
            return Element::Dropped;
        };
        match (&node.name.ns, &*tag.name) {
            (&ns!(html), b"template") if is_inert_template(tag) => {
                self.templates.push(Rc::downgrade(&node));
            }
            (&ns!(svg), b"script") if !self.in_svg_script() => {
                self.svg_script = Rc::downgrade(&node);
            }
            _ => {}
        }
        match node.name.ns {
            ns!(svg) => Element::Svg,
            ns!(mathml) => Element::MathMl,
            _ => Element::Html,
        }
    }

    fn end_tag(&mut self, tag: &Tag<'_>) {
        self.process_tag(tag);
        self.builder.sink.last_element.take();
        while self.templates.pop_if(|template| template.strong_count() == 0).is_some() {}
    }

    fn text(&mut self, text: &str) -> bool {
        // The builder only asks whether text is blank.
        let stand_in = if text.trim_ascii_start().is_empty() { " " } else { "x" };
        self.process(Token::CharacterTokens(stand_in.into()));
        self.in_svg_script() && self.builder.sink.text_parent.take().ptr_eq(&self.svg_script)
    }

    fn in_template(&self) -> bool {
        !self.templates.is_empty()
    }

    fn in_svg_script(&self) -> bool {
        self.svg_script.strong_count() > 0
    }

    fn in_foreign_content(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }

    fn has_given_up(&self) -> bool {
        self.builder.sink.steps.get() > MAX_STEPS
    }
}

/// The content of a declarative shadow root is live.
fn is_inert_template(tag: &Tag<'_>) -> bool {
    let mode = tag.get("shadowrootmode").map(|mode| mode.to_ascii_lowercase());
    !matches!(mode.as_deref(), Some("open" | "closed"))
}

struct Node {
    name: QualName,
    holds_html: bool,
}

struct Sink {
    /// Stands for the document, and for every other node that is not an element.
    other: Rc<Node>,
    last_element: RefCell<Option<Rc<Node>>>,
    text_parent: RefCell<Weak<Node>>,
    steps: Cell<u64>,
}

impl Default for Sink {
    fn default() -> Self {
        let name = QualName::new(None, ns!(), local_name!(""));
        Self {
            other: Rc::new(Node { name, holds_html: false }),
            last_element: RefCell::default(),
            text_parent: RefCell::default(),
            steps: Cell::new(0),
        }
    }
}

impl Sink {
    fn count(&self, steps: u64) {
        self.steps.set(self.steps.get() + steps);
    }
}

impl TreeSink for Sink {
    type Handle = Rc<Node>;
    type Output = ();
    type ElemName<'a> = &'a QualName;

    fn create_element(&self, name: QualName, _: Vec<Attribute>, flags: ElementFlags) -> Rc<Node> {
        self.count(STEPS_FOR_AN_ELEMENT);
        let node =
            Rc::new(Node { name, holds_html: flags.mathml_annotation_xml_integration_point });
        self.last_element.replace(Some(node.clone()));
        node
    }

    /// A second `<html>` or `<body>` gives its attributes to the first.
    fn add_attrs_if_missing(&self, target: &Rc<Node>, _: Vec<Attribute>) {
        self.last_element.replace(Some(target.clone()));
    }

    fn append(&self, parent: &Rc<Node>, child: NodeOrText<Rc<Node>>) {
        if matches!(child, NodeOrText::AppendText(_)) {
            self.text_parent.replace(Rc::downgrade(parent));
        }
    }

    fn elem_name<'a>(&'a self, target: &'a Rc<Node>) -> &'a QualName {
        self.count(1);
        &target.name
    }

    fn same_node(&self, a: &Rc<Node>, b: &Rc<Node>) -> bool {
        self.count(1);
        Rc::ptr_eq(a, b)
    }

    fn is_mathml_annotation_xml_integration_point(&self, node: &Rc<Node>) -> bool {
        node.holds_html
    }

    fn get_document(&self) -> Rc<Node> {
        self.other.clone()
    }

    fn get_template_contents(&self, _: &Rc<Node>) -> Rc<Node> {
        self.other.clone()
    }

    fn create_comment(&self, _: StrTendril) -> Rc<Node> {
        self.other.clone()
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> Rc<Node> {
        self.other.clone()
    }

    fn append_based_on_parent_node(&self, _: &Rc<Node>, _: &Rc<Node>, _: NodeOrText<Rc<Node>>) {}
    fn append_before_sibling(&self, _: &Rc<Node>, _: NodeOrText<Rc<Node>>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn finish(self) {}
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn remove_from_parent(&self, _: &Rc<Node>) {}
    fn reparent_children(&self, _: &Rc<Node>, _: &Rc<Node>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
}
