use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, line_end};
use pagegate_syntax::{Edit, Host, Markup};

use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert, remove, replace};
use crate::rule::{Rule, RuleDoc};
use crate::scene::{Scene, find_tag};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Markup,
    propose,
    doc: RuleDoc {
        rule: RepairRule::RestoreScriptEndTag,
        summary: "The script's own end tag is escaped, mistyped or misplaced.",
        details: "Corrects or moves the tag, where the code before it is a whole script and only markup\n\
                  follows. An end tag is added only to a script that has a `src`, and so no code to lose.",
        repairs: &[
            ("<script>start();<\\/script>\n</body>", "<script>start();</script>\n</body>"),
            ("<script>start();\n</section>\n</body>", "<script>start();\n</script>\n</body>"),
            ("<script>start();\n</body></script>", "<script>start();\n</script></body>"),
            (
                "<script>if (ready) {\n  start();\n</script>\n}\n</script>",
                "<script>if (ready) {\n  start();\n\n}\n</script>",
            ),
            (
                "<script src=\"a.js\" />\n<script>go();</script>",
                "<script src=\"a.js\"></script>\n<script>go();</script>",
            ),
            (
                "<script src=\"a.js\">\n<script>go();</script>",
                "<script src=\"a.js\"></script>\n<script>go();</script>",
            ),
        ],
        refuses: &[
            (
                "<script>start();\n</body>",
                "`</body>` is the page's own tag, and the end of the script may be lost",
                Refusal::NoReading,
            ),
            (
                "<script>if (ready) {\n<\\/script>\n</body>",
                "the code before the tag is not whole",
                Refusal::NoReading,
            ),
            (
                "<script>app.ini\n</body></script>",
                "the code stops at a word, which may be half of one",
                Refusal::Doubted(Objection::AbruptEnd),
            ),
        ],
    },
};

const END_TAG: &str = "</script>";

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let Host::Element { start_tag, end_tag } = &scene.script.host else { return Vec::new() };
    // The start tag has lost its `>`, and taken the end tag for an attribute.
    if let Some(at) = find_tag(&scene.file[..start_tag.end], start_tag.start + 1, "</script") {
        return vec![Reading::of(insert(at, ">"))];
    }
    let start = scene.script.range.start;
    let in_script = |tag: Range<usize>| {
        let code = &scene.file[start..tag.start];
        let rest = &scene.file[tag.end..scene.script.range.end];
        let edits = match end_tag {
            Some(end_tag) if find_tag(rest, 0, "<script").is_none() => {
                move_end_tag(scene.file, tag, end_tag.clone())
            }
            _ => correct_tag(scene, tag),
        };
        let reading = Reading::new(edits?).valid_up_to(start + code.len());
        Some(reading.doubted_if(ends_openly(scene, code), Objection::AbruptEnd))
    };
    let is_in_code = |tag: &Range<usize>| !is_inside_something(scene, tag.start - start);
    // Once the first tag ends the script, the later ones are markup.
    let mended = tags_near_error(scene).into_iter().find(is_in_code).and_then(in_script);
    let mended =
        match Markup::parse(&format!("{}{END_TAG}", &scene.file[start_tag.clone()])).loads() {
            [] => mended,
            _ if scene.file[start_tag.clone()].ends_with("/>") => close_at_once(scene, start_tag),
            _ => mended
                .filter(|it| scene.file[start..it.offset()].trim().len() < END_TAG.len())
                .or_else(|| close_at_once(scene, start_tag)),
        };
    mended
        .into_iter()
        .chain(end_tag.clone().and_then(|it| remove_early_end_tag(scene, it)))
        .collect()
}

/// A script with a `src` has no text of its own, so the markup after its start tag is the page's.
fn close_at_once(scene: &Scene<'_>, start_tag: &Range<usize>) -> Option<Reading> {
    let tag = &scene.file[start_tag.clone()];
    if let Some(open) = tag.strip_suffix("/>") {
        let end = start_tag.start + open.trim_end().len();
        return Some(Reading::of(replace(end..start_tag.end, &format!(">{END_TAG}"))));
    }
    let rest = &scene.file[start_tag.end..];
    let page_goes_on =
        ["</script", "</body", "</html"].iter().any(|tag| find_tag(rest, 0, tag).is_some());
    (rest.trim_start().starts_with('<') && page_goes_on)
        .then(|| Reading::of(insert(start_tag.end, END_TAG)))
}

/// Text that looks like a tag, on the line of the error or the one before it.
fn tags_near_error(scene: &Scene<'_>) -> Vec<Range<usize>> {
    const LONGEST_TAG: usize = 20;
    const NEAR: usize = 200;
    let (file, script) = (scene.file, &scene.script.range);
    // Without an error there is no code to go by, as in a script that has a `src`.
    let error = script.start + scene.broken.map_or(0, |broken| broken.error);
    let from = file.floor_char_boundary(error.saturating_sub(NEAR)).max(script.start);
    let to = line_end(file, error).min(script.end).min(file.floor_char_boundary(error + NEAR));
    let tag_at = |at: usize| {
        let length = file.as_bytes()[at..script.end]
            .iter()
            .take(LONGEST_TAG)
            .position(|&byte| byte == b'>')?;
        let inside = file[at + 1..at + length].trim_matches([' ', '\\', '/']);
        let is_name = inside.len() > 1 && inside.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_name
            && (file[at..at + length].contains(['/', '\\'])
                || inside.eq_ignore_ascii_case("script")))
        .then_some(at..at + length + 1)
    };
    let near = &file[from..to];
    let tags = near.match_indices('<').filter_map(|(at, _)| tag_at(from + at));
    let unbracketed =
        ["&lt;/script&gt;", "/script>"].into_iter().flat_map(|damaged| near.match_indices(damaged));
    tags.chain(unbracketed.map(|(at, text)| from + at..from + at + text.len())).collect()
}

/// Most text that looks like a tag is markup in a string, and the tokens show that at no cost.
fn is_inside_something(scene: &Scene<'_>, offset: usize) -> bool {
    scene.broken.is_some_and(|broken| {
        let next = broken.token_at(offset);
        let is_in_comment = || broken.comments_before(next).any(|it| it.contains(&offset));
        broken.brackets.open_before(next).is_some()
            || broken.tokens.get(next).is_some_and(|token| token.start < offset)
            || is_in_comment()
    })
}

/// A last word may be half of one.
fn ends_openly(scene: &Scene<'_>, code: &str) -> bool {
    let tokens = Scanner::new(code, scene.script.grammar.has_jsx());
    let last = tokens.filter(|token| token.kind != Kind::Comment).last();
    last.is_some_and(|last| matches!(last.kind, Kind::Word | Kind::Number))
}

fn name_of(tag: &str) -> String {
    tag.trim_start_matches("&lt;")
        .trim_end_matches("&gt;")
        .trim_matches(['<', '>', ' ', '\\', '/'])
        .to_ascii_lowercase()
}

/// The tag stands where the end tag belongs, and no other element needs it.
fn correct_tag(scene: &Scene<'_>, tag: Range<usize>) -> Option<Vec<Edit>> {
    let (file, text) = (scene.file, &scene.file[tag.clone()]);
    let (name, rest) = (name_of(text), file[tag.end..].trim_start());
    let count = |prefix: &str| {
        std::iter::successors(find_tag(file, 0, prefix), |&at| find_tag(file, at + 1, prefix))
            .filter(|at| !(scene.script.range.start..tag.start).contains(at))
            .count()
    };
    let is_needed = name != "script"
        && (matches!(name.as_str(), "body" | "html" | "head")
            || count(&format!("</{name}")) <= count(&format!("<{name}")));
    let markup_follows = rest.starts_with('<') || (rest.is_empty() && text.contains(['/', '\\']));
    if is_needed || !markup_follows {
        return None;
    }
    // Only what differs is edited, so that the patch counts as few characters as it changes.
    let (old, new) = (text.as_bytes(), END_TAG.as_bytes());
    let same = |(old, new): &(&u8, &u8)| old.eq_ignore_ascii_case(new);
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    Some(vec![replace(tag.start + head..tag.end - tail, &END_TAG[head..END_TAG.len() - tail])])
}

/// Only the page's own end tags stand between the code and the script's end tag.
fn move_end_tag(file: &str, first: Range<usize>, end_tag: Range<usize>) -> Option<Vec<Edit>> {
    let between = &file[first.start..end_tag.start];
    let is_plain_end_tag = |tag: &str| {
        tag.trim()
            .strip_prefix("</")
            .is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    };
    let only_end_tags = between.trim_end().split_terminator('>').all(is_plain_end_tag)
        && between.trim_end().ends_with('>');
    only_end_tags.then(|| vec![insert(first.start, END_TAG), remove(end_tag)])
}

/// The end tag comes in the middle of the code, whose rest has an end tag of its own.
fn remove_early_end_tag(scene: &Scene<'_>, end_tag: Range<usize>) -> Option<Reading> {
    let file = scene.file;
    let rest = &file[end_tag.end..find_tag(file, end_tag.end, "</script")?];
    let is_own_line = file[..end_tag.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r'])
        && rest.trim_start_matches([' ', '\t']).starts_with(['\n', '\r']);
    let ends_between_tokens = || {
        Scanner::new(scene.text(), scene.script.grammar.has_jsx())
            .last()
            .is_some_and(|token| !token.unterminated && token.kind != Kind::JsxText)
    };
    let is_rest_of_code = scene.broken.is_some()
        && is_own_line
        && find_tag(rest, 0, "<script").is_none()
        && ends_between_tokens();
    let horizon = end_tag.end + rest.len();
    is_rest_of_code.then(|| Reading::of(remove(end_tag)).valid_up_to(horizon))
}
