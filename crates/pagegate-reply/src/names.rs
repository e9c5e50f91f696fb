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
    /// It heads the block. A sentence may also state a file to which the block is only a change.
    pub(crate) is_title: bool,
}

impl Name {
    /// `None` unless `word` is a plain path, inside the project, of a kind of file that pages use.
    pub(crate) fn of(word: &str) -> Option<Self> {
        let path = word.trim_start_matches("./").trim_start_matches('/');
        let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
        let (_, extension) = path.rsplit_once('.')?;
        let is_path = path.len() <= LONGEST_PATH
            && !word.starts_with("//")
            && path.chars().all(is_in_path)
            && path.split('/').all(is_plain)
            && is_language(&extension.to_ascii_lowercase());
        is_path.then(|| Self { path: path.to_owned(), is_stated: true, is_title: true })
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
    let first_line = code.trim_start().lines().next().unwrap_or_default();
    in_line(info, extension)
        .and_then(|name| Name::of(&name.path))
        .or_else(|| in_comment(first_line).filter(|it| it.suits(extension)))
        .or_else(|| in_caption(prose, extension))
}

/// The file that a line names, if the line is a comment and says little else.
pub(crate) fn in_comment(line: &str) -> Option<Name> {
    let is_comment = ["//", "/*", "<!--"].iter().any(|it| line.trim_start().starts_with(it));
    let titled = |extension| in_line(line, extension).filter(|it| it.is_title);
    is_comment.then(|| titled("").or_else(|| titled("html")))?
}

/// From the last line of `prose`, or from the heading above that.
pub(crate) fn in_caption(prose: &str, extension: &str) -> Option<Name> {
    let near = &prose[prose.ceil_char_boundary(prose.len().saturating_sub(LONGEST_CAPTION))..];
    let mut lines = near.lines().rev().map(str::trim).filter(|it| !it.is_empty());
    let last = lines.next()?;
    let heading =
        lines.take(2).find(|it| it.starts_with(['#', '*'])).filter(|_| !last.starts_with('#'));
    in_line(last, extension).or_else(|| in_line(heading?, extension).filter(|it| it.is_stated))
}

pub(crate) fn speaks_of_markdown(info: &str, prose: &str) -> bool {
    of_fenced(info, prose, "", "md").is_some()
}

/// The one name in `line` that suits `extension`.
fn in_line(line: &str, extension: &str) -> Option<Name> {
    let line = &line[..line.floor_char_boundary(LONGEST_CAPTION)];
    let words = line.split(|it| !is_in_path(it)).map(|word| word.trim_end_matches('.'));
    let words = words.filter(|word| word.contains(char::is_alphabetic));
    let mut names = words.clone().filter_map(Name::of).filter(|it| it.suits(extension));
    let name = names.next()?;
    let others = words.count() - 1
        + line.chars().filter(|it| it.is_alphabetic() && is_of_unspaced_prose(*it)).count() / 2;
    let is_set_off =
        |(before, after): &(&str, &str)| line.contains(&format!("{before}{}{after}", name.path));
    let is_set_off = [("`", "`"), ("**", "**"), ("(", ")"), ("\"", "\"")].iter().any(is_set_off);
    // In "p5.js sketch" the name is a library's.
    let is_last = line.trim_end_matches(|it: char| !it.is_alphanumeric()).ends_with(&name.path);
    let is_heading = line.trim_start().starts_with(['#', '*', '/', '<']);
    let is_title = others == 0
        || is_heading
            && others <= 2
            && (is_set_off || line.contains('(') || is_last && others == 1)
        || starts_with(line.trim_start_matches(|it: char| !it.is_alphabetic()), "file");
    names.all(|it| it == name).then_some(Name {
        is_stated: is_title || is_set_off,
        is_title,
        ..name
    })
}

/// A file that a tool call names at the start of `text`, in an attribute or in an element of its own.
pub(crate) struct Tagged<'a> {
    pub(crate) name: Name,
    /// The element that holds the file, and where its content starts.
    pub(crate) tag: &'a str,
    pub(crate) start: usize,
}

pub(crate) fn in_tags(text: &str) -> Option<Tagged<'_>> {
    let head = &text[..text.floor_char_boundary(LONGEST_CAPTION)];
    let (tag, attributes, rest) = start_tag(head)?;
    let parts: Vec<_> = attributes.split(['"', '\'']).collect();
    let names_a_file = |key: &str| {
        let key = key.trim().trim_end_matches('=').replace(['_', '-'], "");
        PATH_ATTRIBUTES.iter().any(|it| it.eq_ignore_ascii_case(&key))
    };
    if let Some(name) = parts
        .as_chunks()
        .0
        .iter()
        .filter(|[key, _]| names_a_file(key))
        .find_map(|[_, value]| Name::of(value))
    {
        return Some(Tagged { name, tag, start: head.len() - rest.len() });
    }
    let (path, rest) = rest.split_once(&format!("</{tag}>"))?;
    let name = Name::of(path.trim())
        .filter(|_| names_a_file(tag) || parts.get(1).is_some_and(|it| names_a_file(it)))?;
    let (tag, _, rest) = start_tag(rest.trim_start())?;
    Some(Tagged { name, tag, start: head.len() - rest.len() })
}

/// Its name, its attributes and what follows it.
fn start_tag(text: &str) -> Option<(&str, &str, &str)> {
    let (inside, rest) =
        text.strip_prefix('<')?.split_once('>').filter(|it| !it.0.ends_with('/'))?;
    let (tag, attributes) = inside.split_once(' ').unwrap_or((inside, ""));
    Some((tag, attributes, rest))
}
