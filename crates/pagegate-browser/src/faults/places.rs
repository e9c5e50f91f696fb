//! From the browser's addresses and positions to places in the user's files.

use std::collections::HashMap;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oxc_sourcemap::SourceMap;
use pagegate_model::PageModel;
use pagegate_syntax::SourceFile;

use crate::serve::{ORIGIN, Source, Traffic};
use crate::visit::{Call, Script};

const MOST_FOLDERS: usize = 12;

/// A file's index, and a span in its text.
pub(super) type Place = (usize, Range<usize>);

pub(super) struct Places<'a> {
    model: &'a PageModel,
    /// The model's files, and then the others that the browser was given.
    files: Vec<&'a SourceFile>,
    by_url: HashMap<&'a str, usize>,
    scripts: &'a HashMap<String, Script>,
    page: usize,
}

impl<'a> Places<'a> {
    pub(super) fn new(
        model: &'a PageModel,
        traffic: &'a Traffic,
        scripts: &'a HashMap<String, Script>,
    ) -> Self {
        let mut files: Vec<_> = model.files.iter().map(|file| &file.source).collect();
        let mut by_url = HashMap::new();
        for (url, source) in &traffic.sources {
            let index = match source {
                Source::Part(index) => *index,
                Source::Other(file) => {
                    files.push(file);
                    files.len() - 1
                }
            };
            by_url.insert(&**url, index);
        }
        Self { model, files, by_url, scripts, page: model.page().map_or(0, |(index, _)| index) }
    }

    pub(super) fn other_files(&self) -> Vec<SourceFile> {
        self.files[self.model.files.len()..].iter().copied().cloned().collect()
    }

    /// For what concerns the page as a whole.
    pub(super) fn start_of_page(&self) -> Place {
        (self.page, 0..0)
    }

    /// `None` unless the call is in one of the user's files.
    pub(super) fn of_call(&self, call: &Call) -> Option<Place> {
        // A worker numbers its scripts anew.
        let script = self.scripts.get(&call.script_id).filter(|it| it.url == call.url);
        let (file, offset) =
            script.and_then(|it| self.before_compiling(call, it)).or_else(|| {
                let file = *self.by_url.get(call.url.split('#').next()?)?;
                let offset = match script.filter(|_| file == self.page) {
                    Some(script) => self.in_page(call, script),
                    None => offset_at(self.text(file), call.line_number, call.column_number),
                };
                Some((file, offset?))
            })?;
        let rest = &self.text(file)[offset..];
        let word = rest.find(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
        let length = word.unwrap_or(rest.len()).max(rest.chars().next().map_or(0, char::len_utf8));
        Some((file, offset..offset + length))
    }

    /// Whether the file is a library that the project keeps a copy of.
    pub(super) fn is_vendored(&self, file: usize) -> bool {
        let name = self.files[file].name();
        name.ends_with(".min.js")
            || name.split('/').any(|it| matches!(it, "node_modules" | "vendor"))
    }

    /// Where a file gives this address, or as much of its end as the file has.
    pub(super) fn of_address(&self, address: &str) -> Option<Place> {
        let address = address.strip_prefix(ORIGIN).unwrap_or(address).split('?').next()?;
        let tails = address.match_indices('/').take(MOST_FOLDERS).map(|(at, _)| &address[at + 1..]);
        let tails = [address].into_iter().chain(tails).filter(|it| it.len() > 2);
        tails.into_iter().find_map(|tail| self.with_text(tail).next())
    }

    /// Where this text is, if that is one place.
    pub(super) fn of_text(&self, text: &str) -> Option<Place> {
        let mut places = self.with_text(text);
        places.next().filter(|_| places.next().is_none())
    }

    fn with_text<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Place> {
        let others = (0..self.files.len()).filter(|it| *it != self.page && !self.is_vendored(*it));
        [self.page].into_iter().chain(others).flat_map(move |file| {
            self.text(file).match_indices(text).map(move |(at, _)| (file, at..at + text.len()))
        })
    }

    /// Chromium counts lines in markup otherwise than in code, and puts a handler at the end of its
    /// tag. So the script is found by its length, and the call from the script's start.
    fn in_page(&self, call: &Call, script: &Script) -> Option<usize> {
        let line = call.line_number.checked_sub(script.start_line)?;
        let column =
            call.column_number.saturating_sub(if line == 0 { script.start_column } else { 0 });
        let roughly = offset_at(self.text(self.page), script.start_line, script.start_column)
            .unwrap_or_default();
        let inline = self
            .model
            .scripts
            .iter()
            .filter(|it| it.file == self.page)
            .map(|it| self.model.in_file(it));
        let length = |code: &str| code.encode_utf16().count() - code.matches("\r\n").count();
        let alike = inline
            .filter(|it| it.code().len() >= script.length && length(it.code()) == script.length);
        let nearest = alike.min_by_key(|it| it.script.range.start.abs_diff(roughly))?;
        let offset = offset_at(nearest.code(), line, column)?;
        Some(nearest.in_file(offset..offset).start)
    }

    /// Where a call in what Babel has made was written.
    fn before_compiling(&self, call: &Call, script: &Script) -> Option<(usize, usize)> {
        let (_, encoded) = script.source_map.split_once("base64,")?;
        let json = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
        let map = SourceMap::from_json_string(&json).ok()?;
        let token =
            map.lookup_token(&map.generate_lookup_table(), call.line_number, call.column_number)?;
        let source = map.get_source_content(token.get_source_id()?)?;
        self.model.scripts.iter().find_map(|script| {
            let (file, range) = (script.file, script.script.range.clone());
            let code = &self.text(file)[range.clone()];
            // The HTML parser has made all line ends alike.
            code.lines().eq(source.lines()).then_some(())?;
            Some((file, range.start + offset_at(code, token.get_src_line(), token.get_src_col())?))
        })
    }

    fn text(&self, file: usize) -> &'a str {
        self.files[file].text().as_str()
    }
}

/// `line` and `column` count from 0, and the column in UTF-16 units.
fn offset_at(text: &str, line: u32, column: u32) -> Option<usize> {
    let ends = text.match_indices(['\n', '\r', '\u{2028}', '\u{2029}']);
    let ends =
        ends.filter(|(at, _)| !text[*at..].starts_with("\r\n")).map(|(at, end)| at + end.len());
    let start = [0].into_iter().chain(ends).nth(line as usize)?;
    let mut units = 0;
    let is_reached = |it: char| {
        units += it.len_utf16();
        units > column as usize || matches!(it, '\n' | '\r')
    };
    Some(text[start..].find(is_reached).map_or(text.len(), |at| start + at))
}
