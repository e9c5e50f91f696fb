//! What each tag becomes, for the pages where that is plain without a tree.
//!
//! Most pages are HTML with a few well-nested SVG icons. At the first tag that is anything else
//! this gives up, and the page is read again with the tree builder.

use super::structure::{Element, Structure};
use super::tags::Tag;

#[derive(Default)]
pub(super) struct Shortcut {
    /// The names of the open SVG elements, outermost first and each after a space.
    svg: Vec<u8>,
    in_form: bool,
    has_given_up: bool,
}

impl Structure for Shortcut {
    #[inline]
    fn start_tag(&mut self, tag: &Tag<'_>) -> Element {
        if self.svg.is_empty() && *tag.name != *b"svg" {
            self.has_given_up |= match &*tag.name {
                b"math" | b"template" | b"frameset" => true,
                b"form" => std::mem::replace(&mut self.in_form, true),
                name => may_be_dropped(name) && tag.events().next().is_some(),
            };
            return Element::Html;
        }
        let parent_holds_html = matches!(self.innermost(), b"title" | b"desc" | b"foreignobject");
        self.has_given_up |= parent_holds_html || *tag.name == *b"script" || ends_svg(&tag.name);
        if !tag.self_closing {
            self.svg.push(b' ');
            self.svg.extend_from_slice(&tag.name);
        }
        Element::Svg
    }

    #[inline]
    fn end_tag(&mut self, tag: &Tag<'_>) {
        if self.svg.is_empty() {
            self.in_form &= *tag.name != *b"form";
        } else if self.innermost() == &*tag.name {
            self.svg.truncate(self.svg.len() - tag.name.len() - 1);
        } else {
            self.has_given_up = true;
        }
    }

    fn text(&mut self, _: &str) -> bool {
        false
    }

    fn in_template(&self) -> bool {
        false
    }

    fn in_svg_script(&self) -> bool {
        false
    }

    fn in_foreign_content(&self) -> bool {
        !self.svg.is_empty()
    }

    fn has_given_up(&self) -> bool {
        self.has_given_up
    }
}

impl Shortcut {
    /// Enough of the innermost name to tell it from those that matter, however long it is.
    fn innermost(&self) -> &[u8] {
        let tail = &self.svg[self.svg.len().saturating_sub(32)..];
        tail.iter().rposition(|&byte| byte == b' ').map_or(&[], |at| &tail[at + 1..])
    }
}

/// Whether the tag, and with it any handler, is ignored where it is out of place.
#[rustfmt::skip]
fn may_be_dropped(name: &[u8]) -> bool {
    matches!(
        name,
        b"caption" | b"col" | b"colgroup" | b"frame" | b"head" | b"select" | b"tbody" | b"td" | b"tfoot"
            | b"th" | b"thead" | b"tr"
    )
}

/// Whether the tag may close the SVG that it stands in.
#[rustfmt::skip]
fn ends_svg(name: &[u8]) -> bool {
    matches!(
        name,
        b"b" | b"big" | b"blockquote" | b"body" | b"br" | b"center" | b"code" | b"dd" | b"div" | b"dl"
            | b"dt" | b"em" | b"embed" | b"font" | [b'h', b'1'..=b'6'] | b"head" | b"hr" | b"i" | b"img"
            | b"li" | b"listing" | b"menu" | b"meta" | b"nobr" | b"ol" | b"p" | b"pre" | b"ruby" | b"s"
            | b"small" | b"span" | b"strike" | b"strong" | b"sub" | b"sup" | b"table" | b"tt" | b"u"
            | b"ul" | b"var"
    )
}

#[cfg(test)]
mod tests {
    use encoding_rs::UTF_8;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::collect::collect;
    use super::super::tree::Tree;
    use super::*;

    fn markup() -> impl Strategy<Value = String> {
        const NAMES: &str = "a b base body button col colgroup desc div foreignObject form frame g \
            head html iframe image input noscript option p path plaintext script script select \
            style svg svg svg table td textarea title tr";
        let name = || prop::sample::select(NAMES.split_whitespace().collect::<Vec<_>>());
        let rest = prop::sample::select(vec![">", ">", "/>", " onclick=a>"]);
        let piece = prop_oneof![
            4 => (name(), rest).prop_map(|(name, rest)| format!("<{name}{rest}")),
            2 => name().prop_map(|name| format!("</{name}>")),
            2 => name().prop_map(|name| format!("<{name}>a</{name}>")),
            1 => prop::sample::select(vec!["a", " ", "<!--", "-->", "<![CDATA[", "]]>"]).prop_map(String::from),
        ];
        prop::collection::vec(piece, 1..12).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_gives_up_or_agrees_with_the_tree_builder(text in markup()) {
            if let Ok(page) = collect(&text, UTF_8, Shortcut::default()) {
                prop_assert_eq!(Ok(page), collect(&text, UTF_8, Tree::new()));
            }
        }
    }
}
