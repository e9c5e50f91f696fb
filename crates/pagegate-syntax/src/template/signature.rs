//! Tells the tags that only a server writes from those that Vue, a format string or a generator's
//! placeholder has too.

/// Helpers and filters that the common frameworks give their templates.
#[rustfmt::skip]
const SERVER_WORDS: [&str; 13] = [
    "url_for", "static_url", "reverse_url", "csrf_token", "gettext", "tojson", "safe", "escapejs", "json_encode",
    "jsonify", "relative_url", "absolute_url", "raw",
];

const RAZOR_OBJECTS: [&str; 9] = [
    "Model",
    "ViewData",
    "ViewBag",
    "TempData",
    "Html",
    "Url",
    "Json",
    "RenderBody",
    "RenderSection",
];

const BLADE_DIRECTIVES: [&str; 6] = ["extends", "section", "yield", "include", "json", "vite"];

/// Whether `tag`, with its delimiters, is in a language that only servers use.
pub(super) fn is_a_servers(tag: &str) -> bool {
    if let Some(expression) = tag.strip_prefix('@') {
        let name = first_word(expression);
        return RAZOR_OBJECTS.contains(&name) || BLADE_DIRECTIVES.contains(&name);
    }
    let (opener, rest) = tag.split_at(2);
    let content = rest.trim_start_matches(['-', '+', '~']).trim_start();
    match opener {
        "{{" => is_server_expression(content.trim_end_matches(['}', '-', '~', ' '])),
        "{%" | "[%" => content.starts_with(char::is_alphabetic),
        "{#" => content.len() < rest.len(),
        "%%" => false,
        _ => true,
    }
}

/// Whether `tag` is a name in capitals, as a generator's own placeholders are.
pub(super) fn is_placeholder(tag: &str) -> bool {
    !tag.contains(char::is_lowercase)
}

/// Whether the first line is one that only a Razor file starts with.
pub(super) fn starts_as_razor(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    let directive = line.strip_prefix('@').map(first_word);
    line.starts_with("@{")
        || matches!(directive, Some("model" | "page" | "using" | "inherits" | "inject"))
}

/// Whether the page starts a framework that reads mustaches in the browser.
pub(super) fn fills_its_own_markup(text: &str) -> bool {
    ["createApp(", "new Vue(", "petite-vue", " ng-app"].iter().any(|sign| text.contains(sign))
}

/// Whether the file starts with a site generator's block of settings.
pub(super) fn has_front_matter(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_end);
    lines.next() == Some("---") && lines.any(|line| line == "---")
}

fn is_server_expression(content: &str) -> bool {
    if content.contains(['{', ';']) {
        return false;
    }
    // Handlebars' blocks, partials and comments, and Hugo's shortcodes.
    let after_sign = content.strip_prefix(['#', '/', '>', '<', '%']).map(str::trim_start);
    let is_block = after_sign.is_some_and(|it| it.starts_with(char::is_alphabetic));
    is_block || content.starts_with("!--") || is_go(content) || calls_a_server_helper(content)
}

/// Go's templates have fields such as `.Title`, and name one another in quotes.
fn is_go(content: &str) -> bool {
    let is_field = |word: &str| {
        let name = word.trim_start_matches('$').strip_prefix('.');
        name.is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    let names_a_template = content
        .split_once(" \"")
        .is_some_and(|(action, _)| matches!(action, "define" | "template" | "partial" | "block"));
    names_a_template || (!content.contains('\n') && content.split([' ', '(']).any(is_field))
}

fn calls_a_server_helper(content: &str) -> bool {
    let filters = content.split('|').skip(1).map(|filter| first_word(filter.trim_start()));
    let called = Some(first_word(content)).filter(|name| content[name.len()..].starts_with('('));
    filters.chain(called).any(|name| SERVER_WORDS.contains(&name))
}

fn first_word(text: &str) -> &str {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap_or_default()
}
