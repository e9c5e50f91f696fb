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
    // The end tag is that of the last script to start, unless that one has an escaped end of its own.
    let rest = if is_markup { rest.to_ascii_lowercase() } else { String::new() };
    rest.rfind("<script").is_some_and(|last| {
        !rest[last..].trim_end().ends_with("/script>") && !rest.trim_end().ends_with("-->")
    })
}

impl Markup {
    /// The scripts that an end tag in a line comment cuts short, each with the end tag that is then
    /// left over. The code between the two is shown as text.
    pub(crate) fn spilling<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = (&'a Script, Range<usize>)> {
        let mut seen = 0;
        self.spare_end_tags.iter().filter_map(move |spare| {
            let before = self.scripts.partition_point(|script| script.range.start < spare.start);
            let since = &self.scripts[std::mem::replace(&mut seen, before)..before];
            let script = since.iter().rfind(|it| matches!(it.host, Host::Element { .. }))?;
            let Range { start, end } = script.range;
            let tokens = |code| Scanner::new(code, script.grammar.has_jsx());
            let ends_in_comment = tokens(&text[start..end]).last().is_some_and(|last| {
                last.kind == Kind::Comment
                    && start + last.end == end
                    && text[start + last.start..].starts_with("//")
            });
            let rest = text.get(line_end(text, end)..spare.start).filter(|_| ends_in_comment)?;
            let is_code = tokens(rest).any(|token| token.kind != Kind::Comment)
                && [end, spare.start]
                    .iter()
                    .all(|&end| check_code(&text[start..end], script.grammar).is_ok());
            is_code.then(|| (script, spare.clone()))
        })
    }
}
