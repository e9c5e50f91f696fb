//! Comments that have swallowed code, or that stand in for it.

use std::ops::Range;

use pagegate_syntax::scan::{Bracket, indent_at, line_start};

use crate::broken_script::BrokenScript;
use crate::evidence::unpaired;
use crate::reading::{EditKind, LineDamage, Reading};

pub(super) fn against(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    opener: usize,
) -> Option<(LineDamage, usize)> {
    // The opener of a closer too many may have stood anywhere before it.
    let start = if reading.kind == EditKind::RemoveCloser { 0 } else { reading.anchor };
    // A closer that is added before its twins is as good as added after them.
    let twins = broken.code[reading.end()..]
        .trim_start_matches(reading.bracket.map_or(",", Bracket::closer));
    let after_edit = broken.token_at(broken.code.len() - twins.len());
    let rest_of_line = broken.tokens[after_edit.max(broken.error_token).min(broken.tokens.len())..]
        .iter()
        .skip(1)
        .take_while(|token| !token.leads_line);
    let last =
        (after_edit.max(broken.error_token) + 1 + rest_of_line.count()).min(broken.tokens.len());
    (broken.token_at(start)..=last).find_map(|token| {
        let comments: Vec<Range<usize>> = broken.comments_before(token).collect();
        let first = comments.first()?;
        let text: String = comments.iter().map(|it| &broken.code[it.clone()]).collect();
        let is_at_edit = token == after_edit || token == broken.token_at(reading.end());
        if holds_what_is_missing(reading, &text, is_at_edit) {
            return Some((LineDamage::Swallowed, first.start));
        }
        let is_elision = |comment: &&Range<usize>| {
            (first.start >= opener && starts_with_ellipsis(&broken.code[(*comment).clone()]))
                || (is_at_edit && ends_the_group(broken, reading, opener, comment))
        };
        comments.iter().find(is_elision).map(|comment| (LineDamage::Elided, comment.start))
    })
}

/// Whether the comments between two tokens hold the very bracket or comma that the code lacks.
fn holds_what_is_missing(reading: &Reading, text: &str, is_at_edit: bool) -> bool {
    let (opens, closes) = (|it| unpaired(text, it).0 > 0, |it| unpaired(text, it).1 > 0);
    match (reading.kind, reading.bracket) {
        (EditKind::AddCloser, Some(bracket)) => closes(bracket),
        (EditKind::RemoveCloser, Some(bracket)) => opens(bracket),
        (EditKind::Separator, _) => is_at_edit && text.contains([',', '}', ']']),
        _ => Bracket::ALL.into_iter().any(|bracket| opens(bracket) || closes(bracket)),
    }
}

/// `// ... rest unchanged`, in any language. Dots after words, as in `// wait...`, are prose.
fn starts_with_ellipsis(comment: &str) -> bool {
    let text = comment.trim_start_matches(['/', '*', ' ', '(', '[']);
    ["...", "…", "。。。", "⋯"].iter().any(|dots| text.starts_with(dots))
}

/// A comment in the place of a lost closer describes no code unless it heads the next statement,
/// so whatever its language it may stand for some.
fn ends_the_group(
    broken: &BrokenScript<'_>,
    reading: &Reading,
    opener: usize,
    comment: &Range<usize>,
) -> bool {
    let code = broken.code;
    let starts_line = |at: usize| code[line_start(code, at)..at].trim().is_empty();
    if reading.kind != EditKind::AddCloser || !starts_line(comment.start) {
        return false;
    }
    if comment.start < reading.offset()
        || (starts_line(reading.offset()) && !code[reading.offset()..].starts_with([')', ']', '}']))
    {
        return comment.start < reading.offset();
    }
    let after = &code[comment.end..];
    let (gap, next) = after.split_at(after.len() - after.trim_start().len());
    let heads_code = gap.matches('\n').count() < 2 && !next.starts_with([')', ']', '}']);
    !heads_code
        || indent_at(code, comment.start) > indent_at(code, opener)
        || speaks_of_elision(&code[comment.clone()])
}

/// For a comment that could head the next statement as well, only its words are left to go by.
fn speaks_of_elision(comment: &str) -> bool {
    const STEMS: &str = "... … rest unchang same remain exist omit previous before above continu etc snip \
        igual cambio mesm inchang même oben unveränd invariat остальн изменен 省略 其余 其他 不变 同上 同様 以下 残り 생략 동일 나머지";
    let comment = comment.to_lowercase();
    STEMS.split(' ').any(|stem| comment.contains(stem))
}
