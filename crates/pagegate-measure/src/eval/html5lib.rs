//! html5lib's tree-construction tests, `html5lib/*.dat`: the scripts that we find in each
//! document must be the live ones of its expected tree.

use std::path::Path;

use pagegate_syntax::Markup;

use super::score::Score;
use super::{files_in, read};

pub(super) fn score(data: &Path) -> anyhow::Result<Vec<Score>> {
    let mut results = Vec::new();
    for file in files_in(data.join("html5lib"), "dat")? {
        let text = format!("\n{}", String::from_utf8_lossy(&read(&file)?));
        for (test, number) in text.split("\n#data\n").skip(1).zip(1..) {
            // Pages are whole documents, read with scripts enabled.
            if test.contains("\n#document-fragment\n") || test.contains("\n#script-off\n") {
                continue;
            }
            let document = test.split("\n#errors").next().unwrap_or_default();
            let tree = test.split("\n#document").nth(1).unwrap_or_default();
            let (found, expected) = (scripts_found(document), scripts_in_tree(tree));
            let miss = || format!("{} #{number}: {found:?}, not {expected:?}", file.display());
            results.push((found != expected).then(miss));
        }
    }
    let score = Score::of("html5lib documents give their trees' scripts", results);
    Ok(Vec::from_iter((!score.is_empty()).then_some(score)))
}

/// The text of each script that has any, the one that the page ends in included.
fn scripts_found(document: &str) -> Vec<String> {
    let page = Markup::parse(document);
    let scripts = page.scripts().iter().chain(page.unclosed_script());
    let mut texts: Vec<_> = scripts.map(|it| it.code(document).as_str().to_owned()).collect();
    texts.retain(|text| !text.is_empty());
    texts.sort();
    texts
}

/// A tree has a line for each node: `| `, two spaces for each level, and the node.
fn scripts_in_tree(tree: &str) -> Vec<String> {
    let mut texts = Vec::new();
    let mut path: Vec<&str> = Vec::new();
    let mut is_data = false;
    for line in tree.trim_end().split("\n| ").skip(1) {
        let node = line.trim_start_matches(' ');
        path.truncate((line.len() - node.len()) / 2);
        let in_script = matches!(path.last(), Some(&("<script>" | "<svg script>")));
        match node.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Some(text) if in_script && !is_data && !path.contains(&"content") => {
                texts.push(text.to_owned());
            }
            _ if in_script => is_data |= node.starts_with("type=") && !node.contains("javascript"),
            _ => is_data = false,
        }
        path.push(node);
    }
    texts.sort();
    texts
}
