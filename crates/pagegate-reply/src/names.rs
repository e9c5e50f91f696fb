//! What a reply calls a block, and what kind of file that is.

use crate::marks::starts_with;

/// Each extension that a file of a page may have, and the other names of its language.
const LANGUAGES: [(&str, &[&str]); 16] = [
    ("html", &["htm", "html5", "xhtml"]),
    ("js", &["javascript", "mjs", "cjs", "node"]),
    ("jsx", &[]),
    ("ts", &["typescript"]),
    ("tsx", &[]),
    ("css", &[]),
    ("json", &["jsonc", "webmanifest"]),
    ("svg", &[]),
    ("xml", &[]),
    ("csv", &[]),
    ("txt", &["text", "plaintext"]),
    ("md", &["markdown"]),
    ("glsl", &[]),
    ("vert", &[]),
    ("frag", &[]),
    ("wgsl", &[]),
];

/// The attributes by which tool calls name a file.
const PATH_ATTRIBUTES: [&str; 5] = ["path", "filepath", "filename", "file", "name"];

#[rustfmt::skip]
const FIRST_ELEMENTS: [&str; 20] = [
    "!doctype", "html", "head", "body", "meta", "title", "link", "style", "script", "div", "main", "section", "header",
    "nav", "canvas", "form", "h1", "p", "button", "table",
];

const LONGEST_PATH: usize = 200;
/// A caption is looked for in this much of the prose before a block.
const LONGEST_CAPTION: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Name {
    pub(crate) path: String,
    /// If not, a sentence merely mentions it, as "with p5.js" does.
    pub(crate) is_stated: bool,
}

impl Name {
    /// `None` unless `word` is a plain path, inside the project, of a kind of file that pages use.
    pub(crate) fn of(word: &str, is_stated: bool) -> Option<Self> {
        let path = word.trim_start_matches("./").trim_start_matches('/');
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
        let (_, extension) = path.rsplit_once('.')?;
        let is_path = path.len() <= LONGEST_PATH
            && !word.starts_with("//")
            && path.chars().all(is_in_path)
            && path.split('/').all(is_plain)
            && is_language(&extension.to_ascii_lowercase());
        is_path.then(|| Self { path: path.to_owned(), is_stated })
    }

    pub(crate) fn extension(&self) -> String {
        let own = self.path.rsplit('.').next().unwrap_or_default();
        extension_of(&own.to_ascii_lowercase(), false)
    }

    pub(crate) fn is_script(&self) -> bool {
        is_script(&self.extension())
    }

    /// Whether it can name a block with this extension. Models mark any script as JavaScript.
    fn suits(&self, extension: &str) -> bool {
        let own = self.extension();
        own == extension
            || is_script(&own) && is_script(extension)
            || own != "html" && matches!(extension, "" | "txt" | "xml" | "glsl")
    }
}

fn is_script(extension: &str) -> bool {
    matches!(extension, "js" | "jsx" | "ts" | "tsx")
}

fn is_in_path(character: char) -> bool {
    character.is_alphanumeric() && !is_of_unspaced_prose(character) || "._-/@".contains(character)
}

/// Chinese and Japanese put no space around a file's name.
fn is_of_unspaced_prose(character: char) -> bool {
    character >= '\u{2E80}'
}

fn usual_extension(language: &str) -> Option<&'static str> {
    LANGUAGES
        .iter()
        .find(|(own, others)| *own == language || others.contains(&language))
        .map(|it| it.0)
}

pub(crate) fn is_language(language: &str) -> bool {
    usual_extension(language).is_some()
}

pub(crate) fn extension_of(language: &str, starts_as_markup: bool) -> String {
    match usual_extension(language).unwrap_or(language) {
        "" | "txt" | "xml" if starts_as_markup => "html",
        extension => extension,
    }
    .to_owned()
}

pub(crate) fn starts_with_an_element(text: &str) -> bool {
    let Some(tag) = text.strip_prefix('<') else { return false };
    let name =
        tag.split(|it: char| it.is_whitespace() || "/>".contains(it)).next().unwrap_or_default();
    tag.starts_with("!--") || FIRST_ELEMENTS.iter().any(|it| it.eq_ignore_ascii_case(name))
}

/// From the fence's own line, else the block's first line, else the prose before it.
pub(crate) fn of_fenced(info: &str, prose: &str, code: &str, extension: &str) -> Option<Name> {
    let stated = |line| in_line(line, extension).map(|(name, _)| Name { is_stated: true, ..name });
    let first_line = code.trim_start().lines().next().unwrap_or_default();
    let is_comment = ["//", "/*", "<!--"].iter().any(|it| first_line.starts_with(it));
    let in_comment = || {
        in_line(first_line, extension)
            .filter(|(name, words)| is_comment && (name.is_stated || *words <= 2))
    };
    stated(info)
        .or_else(|| in_comment().map(|(name, _)| name))
        .or_else(|| in_caption(prose, extension))
}

/// From the last line of `prose`, or from the heading above that.
pub(crate) fn in_caption(prose: &str, extension: &str) -> Option<Name> {
    let near = &prose[prose.ceil_char_boundary(prose.len().saturating_sub(LONGEST_CAPTION))..];
    let mut lines = near.lines().rev().map(str::trim).filter(|it| !it.is_empty());
    let last = lines.next()?;
    let heading =
        lines.take(2).find(|it| it.starts_with(['#', '*'])).filter(|_| !last.starts_with('#'));
    let named = |line| in_line(line, extension).map(|(name, _)| name);
    named(last).or_else(|| named(heading?).filter(|it| it.is_stated))
}

pub(crate) fn speaks_of_markdown(info: &str, prose: &str) -> bool {
    of_fenced(info, prose, "", "md").is_some()
}

/// The one name in `line` that suits `extension`, and how many other words there are.
fn in_line(line: &str, extension: &str) -> Option<(Name, usize)> {
    let line = &line[..line.floor_char_boundary(LONGEST_CAPTION)];
    let words = line.split(|it| !is_in_path(it)).map(|word| word.trim_end_matches('.'));
    let words = words.filter(|word| word.contains(char::is_alphabetic));
    let mut names =
        words.clone().filter_map(|word| Name::of(word, false)).filter(|it| it.suits(extension));
    let name = names.next()?;
    let others = words.count() - 1;
    let is_set_off =
        |(before, after): &(&str, &str)| line.contains(&format!("{before}{}{after}", name.path));
    let is_stated = others == 0
        || line.starts_with('#') && others <= 1
        || starts_with(line.trim_start_matches(|it: char| !it.is_alphabetic()), "file")
        || [("`", "`"), ("**", "**"), ("(", ")"), ("\"", "\"")].iter().any(is_set_off);
    names.all(|it| it == name).then_some((Name { is_stated, ..name }, others))
}

/// The name of the tag that is all of `line`, and the file that it names.
pub(crate) fn in_tag(line: &str) -> Option<(&str, Name)> {
    let inside = line
        .strip_prefix('<')?
        .strip_suffix('>')
        .filter(|it| !it.contains('<') && !it.ends_with('/'))?;
    let (tag, attributes) = inside.split_once(' ')?;
    let parts: Vec<_> = attributes.split(['"', '\'']).collect();
    let names_a_file = |key: &str| {
        let key = key.trim().trim_end_matches('=').replace(['_', '-'], "");
        PATH_ATTRIBUTES.iter().any(|it| it.eq_ignore_ascii_case(&key))
    };
    let mut paths = parts.chunks_exact(2).filter(|pair| names_a_file(pair[0]));
    Some((tag, paths.find_map(|pair| Name::of(pair[1], true))?))
}
