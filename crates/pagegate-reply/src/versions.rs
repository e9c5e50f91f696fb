//! Of several blocks that could be one file, the one that is, if the text itself shows it.
//!
//! No word of the prose counts, since a reply may be in any language.

use std::collections::HashSet;

use pagegate_syntax::{Grammar, SourceFile};

use crate::blocks::Block;

/// Either could be meant.
pub(crate) type Rivals<'a, 'b> = [&'b Block<'a>; 2];

/// A page that a later one completes is a step on the way to it. `pages` are in order.
pub(crate) fn of_page<'a, 'b>(pages: &[&'b Block<'a>]) -> Result<&'b Block<'a>, Rivals<'a, 'b>> {
    let (&last, earlier) = pages.split_last().expect("a file has a block");
    let mut others = earlier.iter().filter(|it| it.text.trim() != last.text.trim()).peekable();
    if others.peek().is_none() {
        return Ok(last);
    }
    let (whole, has_code): (HashSet<_>, _) = (lines(last).collect(), has_own_code(last));
    let links_a_file = |line: &&str| line.starts_with("<link") || line.starts_with("<script src");
    let is_a_step = |page: &Block<'_>| {
        has_code
            && lines(page).all(|it| whole.contains(it) || links_a_file(&it))
            && !has_own_code(page)
    };
    others.find(|it| !is_a_step(it)).map_or(Ok(last), |&rival| Err([rival, last]))
}

/// The longest is the file, if each other block is quoted from it or is a short suggestion after it.
pub(crate) fn of_file<'a, 'b>(blocks: &[&'b Block<'a>]) -> Result<&'b Block<'a>, Rivals<'a, 'b>> {
    let longest = *blocks.iter().max_by_key(|it| it.text.len()).expect("a file has a block");
    let whole: HashSet<_> = lines(longest).collect();
    let is_quoted = |block: &Block<'_>| lines(block).all(|it| whole.contains(it));
    let is_suggestion = |block: &Block<'_>| {
        block.range.start > longest.range.start
            && block.text.len() * 2 < longest.text.len()
            && !block.name.as_ref().is_some_and(|it| it.is_title)
    };
    let rival = blocks.iter().find(|it| !is_quoted(it) && !is_suggestion(it));
    rival.map_or(Ok(longest), |&rival| Err([rival, longest]))
}

/// Whether a script element of the page has more than comments in it.
pub(crate) fn has_own_code(page: &Block<'_>) -> bool {
    let file = SourceFile::page("", page.text.as_bytes().to_vec());
    let mut scripts = file.inline_scripts(0).filter(|it| it.script.grammar != Grammar::Handler);
    scripts.any(|it| it.code().lines().map(str::trim).any(says_something))
}

fn lines<'b>(block: &'b Block<'_>) -> impl Iterator<Item = &'b str> {
    block.text.lines().map(str::trim).filter(|line| says_something(line))
}

fn says_something(line: &str) -> bool {
    let is_between = |start, end| line.starts_with(start) && line.ends_with(end);
    !(line.is_empty()
        || line.starts_with("//")
        || is_between("/*", "*/")
        || is_between("<!--", "-->"))
}
