//! Makes files of a reply's blocks. Where two readings are as likely, it chooses neither.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pagegate_contract::DiagnosticCode::{HtmlNoPageInReply, HtmlRivalPages};
use pagegate_syntax::{Fault, SourceFile, canonical_entry};

use crate::Extracted;
use crate::blocks::{Block, Reading};
use crate::names::Name;

const INDEX: &str = "index.html";
const MOST_SHOWN_CHARACTERS: usize = 60;

type Files<'a, 'b> = BTreeMap<String, &'b Block<'a>>;

pub(crate) fn choose<'a>(reply: &str, reading: Reading<'a>) -> Result<Extracted<'a>, Box<Fault>> {
    let (markup, others): (Vec<_>, Vec<_>) =
        reading.blocks.iter().partition(|it| it.extension == "html");
    let mut files = pages(reply, &markup)?;
    let entry = match entry_of(&files) {
        Some(entry) => entry,
        None if files.is_empty() => return Err(no_page(reply, &reading)),
        None => {
            return Err(rivals(
                reply,
                files.into_values(),
                "several pages, and none is index.html",
            ));
        }
    };
    add_named(reply, &others, &mut files)?;
    add_unnamed(&entry, &others, &mut files);
    if let Some(script) = script_left_out(&entry, &reading.blocks, &files) {
        let what = "its page in pieces: this script is for the page, which does not load it";
        return Err(rivals(reply, [files[&entry], script].into_iter(), what));
    }
    let files = files.into_iter().map(|(name, block)| (name, block.text.clone())).collect();
    Ok(Extracted { entry, files })
}

/// Beside a whole page, other markup is a sample of its use.
fn pages<'a, 'b>(reply: &str, markup: &[&'b Block<'a>]) -> Result<Files<'a, 'b>, Box<Fault>> {
    let has_document = markup.iter().any(|it| it.is_document);
    let mut pages = Files::new();
    for &block in markup.iter().filter(|it| it.is_document || !has_document) {
        let name = block.name.as_ref().filter(|it| it.is_stated || markup.len() > 1);
        let what = "several pages, or one in pieces, and any could be meant";
        add(reply, &mut pages, name.map_or(INDEX, |it| &it.path), block, what)?;
    }
    // A page with no name is the front page only of a site that links it all together.
    if let Some(&unnamed) = pages.get(INDEX).filter(|it| it.name.is_none() && pages.len() > 1) {
        let linked: BTreeSet<_> = addresses(&unnamed.text).map(|it| it.path).collect();
        if let Some((_, &other)) =
            pages.iter().find(|(name, _)| *name != INDEX && !linked.contains(*name))
        {
            return Err(rivals(
                reply,
                [unnamed, other].into_iter(),
                "several pages, and any could be meant",
            ));
        }
    }
    Ok(pages)
}

fn entry_of(pages: &Files<'_, '_>) -> Option<String> {
    let front_pages = || pages.keys().filter(|it| file_name(it) == INDEX);
    canonical_entry(pages.keys()).or_else(|| canonical_entry(front_pages())).cloned()
}

/// A name that was only mentioned counts if some block asks for such a file.
fn add_named<'a, 'b>(
    reply: &str,
    blocks: &[&'b Block<'a>],
    files: &mut Files<'a, 'b>,
) -> Result<(), Box<Fault>> {
    let named = |is_stated: bool| {
        let named = blocks.iter().filter_map(|block| Some((*block, block.name.as_ref()?)));
        named.filter(move |(_, name)| name.is_stated == is_stated)
    };
    let versions =
        |name: &Name| format!("several versions of {}, and any could be meant", name.path);
    for (block, name) in named(true) {
        add(reply, files, &name.path, block, &versions(name))?;
    }
    if named(false).next().is_none() {
        return Ok(());
    }
    let texts = files.values().chain(blocks).map(|it| &*it.text);
    let mut wanted: BTreeSet<_> =
        texts.flat_map(addresses).map(|it| file_name(&it.path).to_owned()).collect();
    files.keys().for_each(|name| _ = wanted.remove(file_name(name)));
    for (block, name) in named(false).filter(|(_, name)| wanted.contains(file_name(&name.path))) {
        add(reply, files, &name.path, block, &versions(name))?;
    }
    Ok(())
}

/// If the page lacks one file of a kind, and one block of that kind is left, that is the file.
fn add_unnamed<'a, 'b>(entry: &str, blocks: &[&'b Block<'a>], files: &mut Files<'a, 'b>) {
    let folder = entry.strip_suffix(file_name(entry)).unwrap_or_default();
    for extension in ["js", "css"] {
        let is_left = |block: &&&Block<'_>| {
            block.extension == extension
                && block
                    .name
                    .as_ref()
                    .is_none_or(|it| !it.is_stated && !files.contains_key(&it.path))
        };
        let Some(block) = only(blocks.iter().filter(is_left)) else { continue };
        let wanted = addresses(&files[entry].text).filter(|it| it.extension() == extension);
        let wanted: BTreeSet<_> = wanted.map(|it| format!("{folder}{}", it.path)).collect();
        if let Some(name) = only(wanted.into_iter().filter(|it| !files.contains_key(it))) {
            files.insert(name, block);
        }
    }
}

/// A page with no code of its own does nothing without the block that works on its elements.
fn script_left_out<'a, 'b>(
    entry: &str,
    blocks: &'b [Block<'a>],
    files: &Files<'a, 'b>,
) -> Option<&'b Block<'a>> {
    let is_script = |block: &&Block<'_>| {
        block.extension == "js"
            || !block.is_document && block.text.trim_start().starts_with("<script")
    };
    let page = files[entry];
    let mut scripts =
        blocks.iter().filter(is_script).filter(|it| it.range != page.range).peekable();
    scripts.peek()?;
    let file = SourceFile::page(entry, page.text.as_bytes().to_vec());
    if file.inline_scripts(0).next().is_some() || addresses(&page.text).any(|it| it.is_script()) {
        return None;
    }
    let ids: BTreeSet<_> =
        page.text.split(" id=").skip(1).filter_map(|it| in_quotes(it).next()).collect();
    scripts.find(|it| in_quotes(&it.text).any(|word| ids.contains(word.trim_start_matches('#'))))
}

/// With all that stands between two quoted strings, which does no harm.
fn in_quotes(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'']).skip(1)
}

/// The local files that `text` names in quotes.
fn addresses(text: &str) -> impl Iterator<Item = Name> {
    in_quotes(text).filter_map(|it| Name::of(it.split(['?', '#']).next()?, true))
}

fn add<'a, 'b>(
    reply: &str,
    files: &mut Files<'a, 'b>,
    name: &str,
    block: &'b Block<'a>,
    what: &str,
) -> Result<(), Box<Fault>> {
    match files.entry(name.to_owned()) {
        Entry::Vacant(place) => _ = place.insert(block),
        Entry::Occupied(other) if other.get().text.trim() == block.text.trim() => {}
        Entry::Occupied(other) => {
            return Err(rivals(reply, [*other.get(), block].into_iter(), what));
        }
    }
    Ok(())
}

fn rivals<'a: 'b, 'b>(
    reply: &str,
    blocks: impl Iterator<Item = &'b Block<'a>>,
    what: &str,
) -> Box<Fault> {
    let mut places: Vec<_> = blocks.map(|it| first_line(reply, it.range.clone())).collect();
    places.sort_by_key(|place| place.start);
    let fault = Fault::new(0, HtmlRivalPages, places[1].clone(), format!("the reply has {what}"));
    let hint = "Give one version of each file, whole and in one block. Of several pages, name the first index.html.";
    Box::new(fault.label(places[0].clone(), "the other starts here").hint(hint))
}

fn no_page(reply: &str, reading: &Reading<'_>) -> Box<Fault> {
    let answer = first_line(reply, reading.answer.clone());
    let (place, cause) = match (&reading.endless_reasoning, reading.blocks.first()) {
        (Some(start), _) => (start.clone(), "it ends in its reasoning"),
        (_, Some(code)) => (first_line(reply, code.range.clone()), "none of its code is HTML"),
        _ if answer.is_empty() && reading.answer.start > 0 => {
            (answer, "nothing follows its reasoning")
        }
        _ if answer.is_empty() => (answer, "it is empty"),
        _ => (answer, "it is only prose, such as a refusal or a question"),
    };
    let fault = Fault::new(0, HtmlNoPageInReply, place, format!("the reply has no page: {cause}"));
    Box::new(fault.hint("Reply with the whole page, in one fenced block of HTML."))
}

/// The start of the first line in `range` that is not blank.
fn first_line(reply: &str, range: Range<usize>) -> Range<usize> {
    let text = reply[range.clone()].trim_start();
    let shown =
        text.chars().take(MOST_SHOWN_CHARACTERS).take_while(|it| !matches!(it, '\r' | '\n'));
    let start = range.end - text.len();
    start..start + shown.map(char::len_utf8).sum::<usize>()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
