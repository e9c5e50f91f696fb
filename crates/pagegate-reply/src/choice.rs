//! Makes files of a reply's blocks. Where two readings are as likely, it chooses neither.

use std::collections::{BTreeMap, BTreeSet};

use pagegate_syntax::{Fault, canonical_entry};

use crate::blocks::{Block, Reading};
use crate::faults::{no_page, rivals};
use crate::names::Name;
use crate::{Extracted, versions};

const INDEX: &str = "index.html";

type Files<'a, 'b> = BTreeMap<String, &'b Block<'a>>;
/// For each name, the blocks that could be that file, in order.
type Versions<'a, 'b> = BTreeMap<String, Vec<&'b Block<'a>>>;

pub(crate) fn choose<'a>(reply: &str, reading: Reading<'a>) -> Result<Extracted<'a>, Box<Fault>> {
    let (markup, others): (Vec<_>, Vec<_>) =
        reading.blocks.iter().partition(|it| it.extension == "html");
    let mut files = pages(reply, &markup)?;
    let front_pages = || files.keys().filter(|it| file_name(it) == INDEX);
    let Some(entry) =
        canonical_entry(files.keys()).or_else(|| canonical_entry(front_pages())).cloned()
    else {
        return Err(match files.into_values().collect::<Vec<_>>()[..] {
            [first, second, ..] => {
                rivals(reply, [first, second], "several pages, and none is index.html")
            }
            _ => no_page(reply, &reading),
        });
    };
    for (name, blocks) in other_files(&entry, files[&entry], &others) {
        let what = format!("several versions or pieces of {name}");
        files.insert(name, versions::of_file(&blocks).map_err(|it| rivals(reply, it, &what))?);
    }
    if let Some(script) = script_left_out(files[&entry], &reading.blocks) {
        let what = "its page in pieces: this script is for the page, which does not load it";
        return Err(rivals(reply, [files[&entry], script], what));
    }
    let files = files.into_iter().map(|(name, block)| (name, block.text.clone())).collect();
    Ok(Extracted { entry, files })
}

/// Beside a whole page, other markup is a sample of its use.
fn pages<'a, 'b>(reply: &str, markup: &[&'b Block<'a>]) -> Result<Files<'a, 'b>, Box<Fault>> {
    let has_document = markup.iter().any(|it| it.is_document);
    let mut named = Versions::new();
    for &block in markup.iter().filter(|it| it.is_document || !has_document) {
        let name = block.name.as_ref().filter(|it| it.is_stated || markup.len() > 1);
        named.entry(name.map_or(INDEX, |it| &it.path).to_owned()).or_default().push(block);
    }
    let several =
        |blocks| rivals(reply, blocks, "several pages, or one in pieces, and any could be meant");
    let pages = named.into_iter().map(|(name, blocks)| Ok((name, versions::of_page(&blocks)?)));
    let pages: Files<'_, '_> = pages.collect::<Result<_, _>>().map_err(several)?;
    // A page with no name is the front page only of a site that it links together.
    if let Some(&unnamed) = pages.get(INDEX).filter(|it| it.name.is_none() && pages.len() > 1) {
        let linked: BTreeSet<_> = addresses(&unnamed.text).map(|it| it.path).collect();
        if let Some((_, &other)) =
            pages.iter().find(|(name, _)| *name != INDEX && !linked.contains(*name))
        {
            return Err(several([unnamed, other]));
        }
    }
    Ok(pages)
}

fn other_files<'a, 'b>(
    entry: &str,
    page: &Block<'a>,
    blocks: &[&'b Block<'a>],
) -> Versions<'a, 'b> {
    let mut files = Versions::new();
    if blocks.is_empty() {
        return files;
    }
    let folder = entry.strip_suffix(file_name(entry)).unwrap_or_default();
    let loaded: BTreeMap<_, _> =
        addresses(&page.text).map(|it| (format!("{folder}{}", it.path), it.extension())).collect();
    let mut places: BTreeMap<_, Vec<_>> = BTreeMap::new();
    loaded.keys().for_each(|path| places.entry(file_name(path)).or_default().push(path));
    let imported: BTreeSet<_> = blocks
        .iter()
        .flat_map(|it| addresses(&it.text))
        .map(|it| file_name(&it.path).to_owned())
        .collect();

    let mut nameless = Vec::new();
    for &block in blocks {
        // A heading often gives a file's name, and leaves its folder to the page.
        let path = block.name.as_ref().and_then(|Name { path, is_stated, .. }| {
            match places.get(&**path).map(Vec::as_slice) {
                Some(&[place]) => Some(place),
                _ => {
                    (*is_stated || loaded.contains_key(path) || imported.contains(file_name(path)))
                        .then_some(path)
                }
            }
        });
        match path {
            Some(path) => files.entry(path.clone()).or_default().push(block),
            None => nameless.push(block),
        }
    }

    // If the page loads one file of a kind that no title names, a nameless block may be that file.
    for extension in ["js", "css"] {
        let is_titled = |block: &&Block<'_>| block.name.as_ref().is_some_and(|it| it.is_title);
        let lacks_a_title =
            |path: &String| !files.get(path).is_some_and(|it| it.iter().any(is_titled));
        let mut open =
            loaded.iter().filter(|(path, kind)| *kind == extension && lacks_a_title(path));
        let (Some((path, _)), None) = (open.next(), open.next()) else { continue };
        let named = files.get(path).map(|it| it[0]);
        let is_before_its_tweak = |block: &Block<'_>| {
            named.is_none_or(|it| {
                block.range.start < it.range.start && block.text.len() > it.text.len()
            })
        };
        for &block in
            nameless.iter().filter(|it| it.extension == extension && is_before_its_tweak(it))
        {
            files.entry(path.clone()).or_default().push(block);
        }
    }
    files
}

/// A page with no code of its own does nothing without the block that works on its elements.
fn script_left_out<'a, 'b>(page: &Block<'a>, blocks: &'b [Block<'a>]) -> Option<&'b Block<'a>> {
    let is_script = |block: &&Block<'_>| {
        block.extension == "js"
            || !block.is_document && block.text.trim_start().starts_with("<script")
    };
    let mut scripts =
        blocks.iter().filter(is_script).filter(|it| it.range != page.range).peekable();
    scripts.peek()?;
    if versions::has_own_code(page) || addresses(&page.text).any(|it| it.is_script()) {
        return None;
    }
    let ids: BTreeSet<_> =
        page.text.split(" id=").skip(1).filter_map(|it| in_quotes(it).next()).collect();
    scripts.find(|it| in_quotes(&it.text).any(|word| ids.contains(word.trim_start_matches('#'))))
}

/// The local files that `text` names in quotes.
fn addresses(text: &str) -> impl Iterator<Item = Name> {
    in_quotes(text).filter_map(|it| Name::of(it.split(['?', '#']).next()?))
}

/// With all that stands between two quoted strings, which does no harm.
fn in_quotes(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'']).skip(1)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
