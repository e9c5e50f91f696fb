//! Scripts that end too late or too soon, where that leaves no syntax error.

use std::ops::Range;

use super::Markup;
use crate::scan::{Kind, Scanner, line_end};
use crate::{Host, Script, check_code};

/// Whether the ignored text of a script that has a `src` holds another script of the page. Such
/// text may also be a note or settings for the loaded code, but those start with no tag.
pub(super) fn swallows_a_script(start_tag: &str, text: &str) -> bool {
    let mut rest = text.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|it| it.split_once("-->")) {
        rest = after.trim_start();
    }
    let is_markup = start_tag.ends_with("/>") || (rest.starts_with('<') && !rest.starts_with("<!"));
    if !is_markup || rest.trim_end() == start_tag {
        return false;
    }
    // The end tag is that of the last script to start, unless that one has an escaped end of its own.
    let rest = rest.trim_end().to_ascii_lowercase();
    rest.rfind("<script").is_some_and(|last| {
        let before = rest[..last].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with(['>', '\n', '\r']))
            && !rest.ends_with("/script>")
            && !rest.ends_with("-->")
    })
}

impl Markup {
    /// The scripts that an end tag in a line comment cuts short, each with the end tag that is then
    /// left over. The code between the two is shown as text.
    pub(crate) fn spilling<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = (&'a Script, Range<usize>)> {
        let spares = &self.spare_end_tags;
        let elements = self
            .scripts
            .iter()
            .filter(|it| !spares.is_empty() && matches!(it.host, Host::Element { .. }));
        let next_starts = elements.clone().skip(1).map(|it| it.range.start).chain([usize::MAX]);
        elements.zip(next_starts).filter_map(move |(script, next_start)| {
            let after = &spares[spares.partition_point(|spare| spare.start < script.range.end)..];
            let mut own =
                after.iter().take_while(|spare| spare.start < next_start).take(MOST_SPARES);
            Some((script, own.find(|spare| spills(text, script, spare.start))?.clone()))
        })
    }
}

/// Further comments may hold end tags too, and this many are looked past.
const MOST_SPARES: usize = 4;

/// Whether the script ends in a line comment, and is code that does something up to `meant_end`.
fn spills(text: &str, script: &Script, meant_end: usize) -> bool {
    let Range { start, end } = script.range;
    let tokens = |code| Scanner::new(code, script.grammar.has_jsx());
    let last = tokens(&text[start..end])
        .last()
        .filter(|it| it.kind == Kind::Comment && start + it.end == end);
    let Some(comment) =
        last.map(|it| &text[start + it.start..end]).filter(|it| it.starts_with("//"))
    else {
        return false;
    };
    let line_end = line_end(text, end);
    let Some(rest) = text.get(line_end..meant_end) else { return false };
    // Tags after the end tag are the page's, unless the comment has started some itself.
    let is_all_comment = comment.contains('<') || !text[end + 1..line_end].contains('<');
    is_all_comment
        && tokens(rest).any(|token| matches!(token.text(rest), "(" | "="))
        && [end, meant_end].iter().all(|&end| check_code(&text[start..end], script.grammar).is_ok())
}
