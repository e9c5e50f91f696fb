//! Tells the silent marks of a layer from the author's own.
//!
//! A layer escapes every occurrence of its characters, so it ended before the nearest one that
//! stands plain. A silent mark beyond that is the author's. One within reach is the layer's only if
//! something shows that the layer went through the literals there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use pagegate_syntax::scan::{Kind, is_word_character};

use super::loud::Sorted;
use super::{Layer, Mark, is_doubled_class};

/// With more than this within reach, the layer could not be undone within the budget anyway.
const MOST_REACHED: usize = pagegate_contract::MAX_EDITED_CHARACTERS;

/// How far a layer may have gone from each of its marks.
pub(super) struct Stretches<'s, 'm> {
    code: &'s str,
    sorted: &'s Sorted<'m>,
    /// By a mark's place and a character: the text around it in which that one is never plain.
    known: RefCell<HashMap<(usize, &'static str), Range<usize>>>,
}

impl<'s, 'm> Stretches<'s, 'm> {
    pub(super) fn new(code: &'s str, sorted: &'s Sorted<'m>) -> Self {
        Self { code, sorted, known: RefCell::default() }
    }

    /// The silent marks that belong to the layer, and whether that is certain of all within reach.
    pub(super) fn taken(&self) -> (Vec<&'m Mark>, bool) {
        let silent = self.sorted.silent.iter().copied();
        let reached: Vec<(&Mark, Kind)> = silent
            .filter(|&(mark, kind)| self.matters(mark, kind) && self.is_reached(mark))
            .take(MOST_REACHED + 1)
            .collect();
        if matches!(reached[..], [(only, _)] if self.is_quoted_name(only)) {
            return (Vec::new(), true);
        }
        let telling = reached.iter().filter(|&&(mark, kind)| self.is_telling(mark, kind));
        let mut sure: Vec<&Mark> = telling.map(|(mark, _)| *mark).collect();
        let went_through_literals = !sure.is_empty();
        sure.extend(&self.sorted.loud);
        let is_vouched_for = |&(mark, kind): &(&Mark, Kind)| {
            let joined = || sure.iter().filter(|it| self.is_unbroken(it, mark));
            let is_between = joined().any(|it| it.range.start <= mark.range.start)
                && joined().any(|it| it.range.start >= mark.range.start);
            // A backslash before `$` in a pattern is the layer's for a shell, and not for a template.
            let is_plain = !(kind == Kind::Regex && mark.plain == "$") && kind != Kind::Comment;
            went_through_literals
                && is_plain
                && (is_between || sure.iter().any(|it| self.is_on_line(it, mark)))
        };
        if reached.len() <= MOST_REACHED && reached.iter().all(is_vouched_for) {
            (reached.into_iter().map(|(mark, _)| mark).collect(), true)
        } else {
            (Vec::new(), false)
        }
    }

    /// Whether the program differs with and without the mark.
    fn matters(&self, mark: &Mark, kind: Kind) -> bool {
        match (mark.plain, kind) {
            ("\n", Kind::Comment) => self.has_loud("\n"),
            (_, Kind::Comment) => false,
            _ if mark.layer == Layer::Html => true,
            ("\\", _) | ("!" | "$" | "\"" | "'" | "`", Kind::Regex) | (_, Kind::JsxText) => true,
            ("$", Kind::TemplateText) => self.code[mark.range.end..].starts_with('{'),
            _ => false,
        }
    }

    fn has_loud(&self, plain: &str) -> bool {
        self.sorted.loud.iter().any(|mark| mark.plain == plain)
    }

    fn is_reached(&self, mark: &Mark) -> bool {
        // A model that escapes some templates by mistake often escapes only the placeholders of others.
        let is_placeholder =
            self.code[mark.range.start..].starts_with("\\${") && self.has_loud("`");
        // A `\n` that is not expanded leaves the code after a comment inside it, however far away.
        is_placeholder
            || mark.plain == "\n"
            || self.sorted.loud.iter().any(|loud| self.is_unbroken(loud, mark))
    }

    /// Whether one stretch can hold both marks: neither's character stands plain between them.
    fn is_unbroken(&self, sure: &Mark, other: &Mark) -> bool {
        [sure.plain, other.plain].into_iter().all(|plain| {
            let mut known = self.known.borrow_mut();
            let stretch =
                known.entry((sure.range.start, plain)).or_insert_with(|| self.around(sure, plain));
            stretch.contains(&other.range.start)
        })
    }

    fn around(&self, mark: &Mark, plain: &str) -> Range<usize> {
        // Tools differ on whether a `$` needs a backslash where no `{` follows.
        let plain = if plain == "$" { "${" } else { plain };
        let Range { start, end } = mark.range;
        let mut before = self.code[..start].rmatch_indices(plain).map(|(at, _)| at);
        let mut after = self.code[end..].match_indices(plain).map(|(at, _)| end + at);
        let is_plain = |&at: &usize| !self.is_in_mark(at);
        before.find(is_plain).unwrap_or(0)..after.find(is_plain).unwrap_or(self.code.len())
    }

    fn is_in_mark(&self, at: usize) -> bool {
        let Sorted { loud, silent, .. } = self.sorted;
        let next =
            silent.get(silent.partition_point(|(it, _)| it.range.end <= at)).map(|(it, _)| *it);
        // `\n` in a string is the author's single backslash, unless the layer has such marks.
        let of_layer = next.filter(|it| it.plain != "\n" || self.has_loud("\n"));
        of_layer.iter().chain(loud).any(|mark| mark.range.contains(&at))
    }

    fn is_on_line(&self, one: &Mark, other: &Mark) -> bool {
        let (one, other) = (one.range.start, other.range.start);
        !self.code[one.min(other)..one.max(other)].contains(['\n', '\r'])
    }

    /// Whether nobody would write this mark on purpose, so near to loud ones.
    fn is_telling(&self, mark: &Mark, kind: Kind) -> bool {
        match mark.plain {
            "\\" => kind == Kind::Regex && is_doubled_class(self.code, mark.range.start),
            "!" | "\"" | "'" | "`" => {
                kind == Kind::Regex
                    && mark.layer != Layer::Html
                    && self.sorted.loud.iter().any(|it| it.layer == mark.layer)
            }
            "<" => {
                let name = self.code[mark.range.end..].trim_start_matches('/');
                // Amid prose, a tag may be meant to be shown.
                let is_markup = self.code[..mark.range.start].ends_with(['\'', '"', '`', ';', '}']);
                name.starts_with(char::is_alphabetic)
                    && is_markup
                    && self.sorted.loud.iter().any(|it| self.is_on_line(it, mark))
            }
            _ => false,
        }
    }

    /// `show('&lt;')` beside one slip: a literal that is the entity alone, and that goes to the console or
    /// to a function of the script's own, is about that entity.
    fn is_quoted_name(&self, mark: &Mark) -> bool {
        let is_display = |callee: &str| {
            let owner = callee.trim_end_matches(is_word_character);
            !owner.ends_with('.') || owner.ends_with("console.")
        };
        let (before, after) = (&self.code[..mark.range.start], &self.code[mark.range.end..]);
        let callee = before.strip_suffix(['"', '\'']).and_then(|it| it.strip_suffix('('));
        mark.layer == Layer::Html
            && matches!(self.sorted.loud[..], [only] if only.plain == mark.plain)
            && after.strip_prefix(['"', '\'']).is_some_and(|it| it.starts_with(')'))
            && callee.is_some_and(is_display)
    }
}
