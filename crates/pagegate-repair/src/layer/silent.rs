//! Tells the silent marks of a layer from the author's own.

use pagegate_syntax::scan::{Kind, line_end, line_start};

use super::loud::Sorted;
use super::{Layer, Mark, is_doubled_class};

/// The silent marks that belong to the layer, and whether that is certain of all it may have reached.
pub(super) fn taken<'m>(code: &str, sorted: &Sorted<'m>) -> (Vec<&'m Mark>, bool) {
    let reached: Vec<(&Mark, Kind)> = sorted
        .silent
        .iter()
        .copied()
        .filter(|&(mark, kind)| matters(code, sorted, mark, kind) && is_reached(code, sorted, mark))
        .take(MOST_REACHED + 1)
        .collect();
    if matches!(reached[..], [(only, _)] if is_quoted_name(code, sorted, only)) {
        return (Vec::new(), true);
    }
    // Where one shows that the layer went through literals, so it did between there and the loud ones.
    let is_telling = |&&(mark, kind): &&(&Mark, Kind)| is_telling(code, sorted, mark, kind);
    let telling: Vec<&Mark> = reached.iter().filter(is_telling).map(|(mark, _)| *mark).collect();
    let is_vouched_for = |&(mark, kind): &(&Mark, Kind)| {
        let has_neighbour = |side: fn(usize, usize) -> bool| {
            let known = sorted.loud.iter().chain(&telling);
            known
                .filter(|it| side(it.range.start, mark.range.start))
                .any(|it| is_unbroken(code, sorted, it, mark))
        };
        let shares_line = sorted.loud.iter().chain(&telling).any(|it| is_on_line(code, it, mark));
        // A backslash before `$` in a pattern may be the author's in one layer and not in the next.
        let is_plain = !(kind == Kind::Regex && mark.plain == "$") && kind != Kind::Comment;
        !telling.is_empty()
            && is_plain
            && (shares_line || (has_neighbour(|a, b| a <= b) && has_neighbour(|a, b| a >= b)))
    };
    if reached.len() <= MOST_REACHED && reached.iter().all(is_vouched_for) {
        (reached.into_iter().map(|(mark, _)| mark).collect(), true)
    } else {
        (Vec::new(), false)
    }
}

/// With more than this, the layer could not be undone within the budget anyway.
const MOST_REACHED: usize = pagegate_contract::MAX_EDITED_CHARACTERS;

/// Whether the program differs with and without the mark.
fn matters(code: &str, sorted: &Sorted<'_>, mark: &Mark, kind: Kind) -> bool {
    match (mark.plain, kind) {
        ("\n", Kind::Comment) => has_loud(sorted, "\n"),
        (_, Kind::Comment) => false,
        _ if mark.layer == Layer::Html => true,
        ("\\", _) | ("!" | "$", Kind::Regex) | (_, Kind::JsxText) => true,
        ("\"" | "'" | "`", Kind::Regex) => sorted.loud.iter().any(|loud| loud.layer == mark.layer),
        ("$", Kind::TemplateText) => code[mark.range.end..].starts_with('{'),
        _ => false,
    }
}

fn has_loud(sorted: &Sorted<'_>, plain: &str) -> bool {
    sorted.loud.iter().any(|mark| mark.plain == plain)
}

fn is_reached(code: &str, sorted: &Sorted<'_>, mark: &Mark) -> bool {
    // A model that escapes some templates by mistake often escapes only the placeholders of others.
    let is_placeholder = code[mark.range.start..].starts_with("\\${") && has_loud(sorted, "`");
    is_placeholder || sorted.loud.iter().any(|loud| is_unbroken(code, sorted, loud, mark))
}

/// Whether one stretch of escaping can hold both marks: neither's character stands plain between them.
fn is_unbroken(code: &str, sorted: &Sorted<'_>, one: &Mark, other: &Mark) -> bool {
    let between = one.range.end.min(other.range.end)..one.range.start.max(other.range.start);
    let is_in = |marks: &mut dyn Iterator<Item = &Mark>, at: usize| {
        marks.next().is_some_and(|mark| mark.range.contains(&at))
    };
    let is_escaped = |at: usize| {
        let silent = &sorted.silent[sorted.silent.partition_point(|(it, _)| it.range.end <= at)..];
        // `\n` in a string is the author's single backslash, unless the layer has such marks.
        let of_layer = |it: &&Mark| it.plain != "\n" || has_loud(sorted, it.plain);
        is_in(&mut silent.iter().take(1).map(|(it, _)| *it).filter(of_layer), at)
            || is_in(&mut sorted.loud.iter().copied().filter(|it| it.range.end > at), at)
    };
    let text = code.get(between.clone()).unwrap_or_default();
    [one.plain, other.plain].into_iter().all(|plain| {
        // Tools differ on whether a `$` needs a backslash where no `{` follows.
        let plain = if plain == "$" { "${" } else { plain };
        text.match_indices(plain).all(|(at, _)| is_escaped(between.start + at))
    })
}

fn is_on_line(code: &str, one: &Mark, other: &Mark) -> bool {
    (line_start(code, one.range.start)..line_end(code, one.range.start))
        .contains(&other.range.start)
}

/// Whether nobody would write this mark on purpose, so near to loud ones.
fn is_telling(code: &str, sorted: &Sorted<'_>, mark: &Mark, kind: Kind) -> bool {
    let rest = &code[mark.range.end..];
    match mark.plain {
        "\\" => kind == Kind::Regex && is_doubled_class(code, mark.range.start),
        "!" | "\"" | "'" | "`" => kind == Kind::Regex && mark.layer != Layer::Html,
        "<" => {
            let starts_tag = rest.trim_start_matches('/').starts_with(char::is_alphabetic);
            starts_tag && sorted.loud.iter().any(|loud| is_on_line(code, loud, mark))
        }
        _ => false,
    }
}

/// `show('&lt;')` beside one slip: a literal that is the entity alone, and that the code neither
/// compares nor searches for, is about that entity.
fn is_quoted_name(code: &str, sorted: &Sorted<'_>, mark: &Mark) -> bool {
    const SEARCHES: [&str; 7] =
        ["includes", "ndexOf", "startsWith", "endsWith", "split", "join", "push"];
    let callee =
        code[..mark.range.start].strip_suffix(['"', '\'']).and_then(|it| it.strip_suffix('('));
    let is_alone =
        code[mark.range.end..].strip_prefix(['"', '\'']).is_some_and(|it| it.starts_with(')'));
    mark.layer == Layer::Html
        && matches!(sorted.loud[..], [only] if only.plain == mark.plain)
        && is_alone
        && callee.is_some_and(|callee| !SEARCHES.iter().any(|name| callee.ends_with(name)))
}
