//! Readings for JSX tags that do not pair up. All that follows an open element is its text, so the
//! parser may stop far from the fault. Indentation says which element it is.

use std::ops::Range;

use pagegate_syntax::quoted;
use pagegate_syntax::scan::{Kind, Token, indent_at, line_end, line_start};

use super::habits::{Habit, fix};
use super::probe::Probe;
use crate::reading::{insert, remove, replace};

/// The last ones before the error are looked at.
const MOST_TAGS: usize = 600;
const MOST_SUSPECTS: usize = 3;

struct Tag<'a> {
    name: &'a str,
    range: Range<usize>,
    is_end: bool,
}

/// The reading with which the parser gets furthest. `tokens` reach the end of the error's line.
pub(super) fn find(probe: &Probe<'_>, tokens: &[Token]) -> Option<Habit> {
    let Probe { code, error, .. } = *probe;
    let tags = tags_in(code, tokens);
    let tags = &tags[tags.len().saturating_sub(MOST_TAGS)..];
    let openers =
        (0..tags.len()).filter(|&index| !tags[index].is_end && tags[index].range.end <= error);
    let mut suspects: Vec<_> = openers
        .filter_map(|index| Some((&tags[index], open_to(code, &tags[index..], error)?)))
        .collect();
    suspects.sort_by_key(|(tag, end)| end - tag.range.start);

    let mut habits: Vec<_> = html_comment(code, error).into_iter().collect();
    for &(tag, end) in suspects.iter().take(MOST_SUSPECTS) {
        habits.extend(closings(code, tags, tag, end));
    }
    let spare =
        tags.iter().find(|it| it.is_end && it.range.contains(&error) && suspects.is_empty());
    habits.extend(spare.map(|it| {
        fix(
            remove(it.range.clone()),
            format!("remove {}, which closes nothing", quoted(&code[it.range.clone()])),
        )
    }));
    let reaches = habits
        .into_iter()
        .rev()
        .map(|habit| (probe.reach(std::slice::from_ref(&habit.edit)), habit));
    reaches
        .filter(|(reach, _)| *reach > line_end(code, error))
        .max_by_key(|(reach, _)| *reach)
        .map(|(_, habit)| habit)
}

/// In the order of their ends, without those that close themselves.
fn tags_in<'a>(code: &'a str, tokens: &[Token]) -> Vec<Tag<'a>> {
    let (mut tags, mut begun) = (Vec::new(), Vec::new());
    for token in tokens.iter().filter(|it| it.kind == Kind::JsxMarkup) {
        begun.extend(token.text(code).starts_with('<').then_some(token.start));
        if token.text(code).ends_with('>')
            && let Some(start) = begun.pop()
        {
            let text = &code[start..token.end];
            let is_end = text.starts_with("</");
            let name = text[1 + usize::from(is_end)..]
                .split(|it: char| it.is_whitespace() || "/>".contains(it))
                .next();
            let is_whole = !is_end && text.ends_with("/>");
            tags.extend(name.filter(|_| !is_whole).map(|name| Tag {
                name,
                range: start..token.end,
                is_end,
            }));
        }
    }
    tags
}

/// Where the lines under the first of `tags` end, if that is before `error` and it is still open there.
fn open_to(code: &str, tags: &[Tag<'_>], error: usize) -> Option<usize> {
    let (indent, mut end) =
        (indent_at(code, tags[0].range.start), line_end(code, tags[0].range.end));
    let next = loop {
        let next = code.len() - code[end..].trim_start().len();
        if next == code.len() || indent_at(code, next) <= indent {
            break next;
        } else if next > error {
            return None;
        }
        end = line_end(code, next);
    };
    let is_its_own = |tag: &&Tag<'_>| {
        tag.range.start < end
            || tag.range.start == next && tag.is_end && indent_at(code, next) == indent
    };
    let mut depth = 0;
    let mut alike = tags.iter().take_while(is_its_own).filter(|it| it.name == tags[0].name);
    let closes = alike.any(|tag| {
        depth += if tag.is_end { -1 } else { 1 };
        depth == 0
    });
    (!closes).then(|| code[..end].trim_end().len())
}

/// The ways to close `tag`, whose lines end at `end`, the likeliest first.
fn closings(code: &str, tags: &[Tag<'_>], tag: &Tag<'_>, end: usize) -> Vec<Habit> {
    let (shown, end_tag) = (quoted(&format!("<{}>", tag.name)), format!("</{}>", tag.name));
    let indent = indent_at(code, tag.range.start);
    let is_in_its_place = |it: &&Tag<'_>| {
        let is_in_line = line_start(code, it.range.start) == line_start(code, tag.range.end)
            || indent_at(code, it.range.start) == indent;
        it.is_end
            && it.range.start >= tag.range.end
            && is_in_line
            && (it.range.end == end
                || code[end.min(it.range.start)..it.range.start].trim().is_empty()
                    && it.range.start > end)
    };
    let renamed = tags.iter().find(is_in_its_place).map(|other| {
        let advice =
            format!("replace {} with {}", quoted(&code[other.range.clone()]), quoted(&end_tag));
        fix(replace(other.range.clone(), &end_tag), advice)
    });
    let is_empty = tag.range.end >= end || matches!(tag.name, "br" | "hr" | "img" | "input");
    let closed = if is_empty {
        fix(insert(tag.range.end - 1, " /"), format!("end this {shown} with `/>`"))
    } else {
        fix(insert(end, &end_tag), format!("close the {shown} above with {}", quoted(&end_tag)))
    };
    [closed].into_iter().chain(renamed).collect()
}

fn html_comment(code: &str, error: usize) -> Option<Habit> {
    let line = line_start(code, error);
    let start = line + code[line..line_end(code, error)].find("<!--")?;
    let end = start + code[start..].find("-->")? + "-->".len();
    Some(Habit {
        edit: remove(start..end),
        advice: "write this comment as `{/* … */}`".to_owned(),
        is_fix: false,
    })
}
