//! Reads a generated table. Each line is a key of words, a tab and a value.
//!
//! The lines are sorted, so they are searched where they stand, and a process that checks one page
//! pays only for what that page asks.
//!
//! In `browser.txt` a value is a kind. In a library's table it is a list of runs, such as
//! `function:0.100.0-0.124.0`, over the versions in its `versions` line. A version in no run lacks
//! the thing.
//!
//! | Key | Kind |
//! |---|---|
//! | `file PATH` | `script` if it loaded as a classic script, `module` if its imports are known, else `other` |
//! | `covers FOLDER/` | `yes`: each `.js` and `.mjs` file in the folder has a `file` line |
//! | `default unpkg`, `default jsdelivr` | The path that the package's bare name serves |
//! | `imports PATH SPECIFIER` | `yes`: the module imports this bare specifier, itself or through others |
//! | `defines PATH NAME` | `function`, `primitive` or `other`, for a global that the script adds |
//! | `patches NAME` | `yes`: the library adds this member to one of the browser's objects |
//! | `shape SHAPE` | `yes`, for a kind of object such as `Math`, `<canvas>` or `sketch.createSlider()` |
//! | `member SHAPE NAME` | As for `defines`. What every object has is listed only under `{}` |
//! | `extends SHAPE` | The shape whose members it inherits |

use std::sync::{OnceLock, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The values of one shape's members, by name.
pub(crate) type Members = FxHashMap<&'static str, &'static str>;

/// What a table says of one shape.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) name: &'static str,
    pub(crate) presence: &'static str,
    /// Looked up on first use, since a page asks for few inherited members.
    parent: OnceLock<Option<&'static Entry>>,
    pub(crate) members: Members,
}

pub(crate) struct Table {
    pub(crate) name: &'static str,
    text: &'static str,
    /// Those asked for so far. A page asks for their members again and again.
    shapes: RwLock<FxHashMap<&'static str, &'static Entry>>,
}

macro_rules! table {
    ($name:literal, $file:literal) => {
        Table {
            name: $name,
            text: include_str!(concat!("../facts/", $file, ".txt")),
            shapes: RwLock::new(FxHashMap::with_hasher(FxBuildHasher)),
        }
    };
}

pub(crate) static BROWSER: Table = table!("Chromium", "browser");

/// By their names on npm.
pub(crate) static LIBRARIES: [Table; 21] = [
    table!("@babel/standalone", "babel-standalone"),
    table!("@tailwindcss/browser", "tailwindcss-browser"),
    table!("cannon", "cannon"),
    table!("canvas-confetti", "canvas-confetti"),
    table!("chart.js", "chart.js"),
    table!("d3", "d3"),
    table!("dat.gui", "dat.gui"),
    table!("gsap", "gsap"),
    table!("jquery", "jquery"),
    table!("katex", "katex"),
    table!("lil-gui", "lil-gui"),
    table!("marked", "marked"),
    table!("mathjax", "mathjax"),
    table!("mathjs", "mathjs"),
    table!("matter-js", "matter-js"),
    table!("p5", "p5"),
    table!("plotly.js-dist-min", "plotly.js-dist-min"),
    table!("react", "react"),
    table!("react-dom", "react-dom"),
    table!("three", "three"),
    table!("tone", "tone"),
];

impl Table {
    pub(crate) fn value(&self, key: &[&str]) -> Option<&'static str> {
        Some(self.line(key)?.1)
    }

    /// For each line whose key starts with these words, the rest of its key, and its value.
    pub(crate) fn under(
        &self,
        words: &[&str],
    ) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
        let start = words.join(" ") + " ";
        let (block, mut next) = (self.block(&start), 0);
        // A cold check reads thousands of lines, and `str::lines` is slow on short ones.
        memchr::memchr_iter(b'\n', block.as_bytes()).filter_map(move |end| {
            let line = &block[std::mem::replace(&mut next, end + 1) + start.len()..end];
            let tab = line.bytes().position(|byte| byte == b'\t')?;
            Some((&line[..tab], line[tab + 1..].trim_ascii_end()))
        })
    }

    /// The same, for the lines of one topic that hold `text`.
    pub(crate) fn mentioning(&self, topic: &str, text: &str) -> Vec<(&'static str, &'static str)> {
        let block = self.block(&format!("{topic} "));
        let found = memchr::memmem::find_iter(block.as_bytes(), text);
        found
            .filter_map(|at| {
                block[line_start(block, at) + topic.len() + 1..].lines().next()?.split_once('\t')
            })
            .collect()
    }

    pub(crate) fn shape(&self, name: &str) -> Option<&'static Entry> {
        if let Some(entry) = self.shapes.read().unwrap_or_else(PoisonError::into_inner).get(name) {
            return Some(entry);
        }
        let (key, presence) = self.line(&["shape", name])?;
        let name = key.strip_prefix("shape ")?;
        let mut shapes = self.shapes.write().unwrap_or_else(PoisonError::into_inner);
        // There are only so many shapes, and each is made once.
        Some(shapes.entry(name).or_insert_with(|| {
            // From a list, the map gets its size at once.
            let members = Members::from_iter(Vec::from_iter(self.under(&["member", name])));
            Box::leak(Box::new(Entry { name, presence, parent: OnceLock::new(), members }))
        }))
    }

    /// The shape whose members one of this table's inherits.
    pub(crate) fn parent_of(&self, entry: &Entry) -> Option<&'static Entry> {
        *entry.parent.get_or_init(|| self.shape(self.value(&["extends", entry.name])?))
    }

    fn line(&self, key: &[&str]) -> Option<(&'static str, &'static str)> {
        let start = key.join(" ") + "\t";
        let line = self.text[first_line_where(self.text, |rest| rest >= start.as_str())..]
            .lines()
            .next()?;
        line.split_once('\t').filter(|_| line.starts_with(&start))
    }

    /// The lines that begin with `start`.
    fn block(&self, start: &str) -> &'static str {
        let rest = &self.text[first_line_where(self.text, |rest| rest >= start)..];
        &rest[..first_line_where(rest, |rest| !rest.starts_with(start))]
    }
}

/// The start of the first line from which on the text passes `test`, as all later lines do.
fn first_line_where(text: &str, test: impl Fn(&str) -> bool) -> usize {
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = line_start(text, low.midpoint(high));
        if test(&text[middle..]) {
            high = middle;
        } else {
            low = memchr::memchr(b'\n', &text.as_bytes()[middle..])
                .map_or(high, |end| middle + end + 1);
        }
    }
    low
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

impl std::fmt::Debug for Table {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_table_is_found_by_its_key() {
        for table in LIBRARIES.iter().chain([&BROWSER]) {
            for (key, value) in table.text.lines().map(|line| line.split_once('\t').unwrap()) {
                assert_eq!(table.value(&[key]), Some(value), "{table:?}: {key}");
            }
            assert!(table.text.ends_with('\n'), "{table:?}");
            assert_eq!((table.value(&["file"]), table.value(&["zzz"])), (None, None));
        }
    }
}
