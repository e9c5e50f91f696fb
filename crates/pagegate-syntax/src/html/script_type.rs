//! Whether a `<script>` runs, and by which grammar.

use super::Markup;
use super::structure::Element;
use super::tags::Tag;
use crate::{Grammar, Host};

/// The grammar of a script element; `None` for one that is data, or that is never run.
pub(super) fn grammar_of(tag: &Tag<'_>, element: Element) -> Option<Grammar> {
    let is_html = element == Element::Html;
    // White space around a type is dropped. Around a language it makes another one.
    let language = || tag.get("language").filter(|it| !it.is_empty());
    let given = match tag.get("type") {
        None if let Some(name) = language().filter(|_| is_html) => {
            Some(format!("text/{}", Some(&name).filter(|it| it.trim_ascii() == *it)?))
        }
        given => given,
    };
    let given = given.unwrap_or_default().to_ascii_lowercase();
    // Babel ignores the parameters of a type. A browser runs no type that has any.
    let is_for_babel = matches!(given.split(';').next(), Some("text/babel" | "text/jsx"));
    Some(match given.trim_ascii() {
        _ if given == "module" => Grammar::Module,
        _ if given == "importmap" => Grammar::ImportMap,
        name if given.is_empty() || is_javascript_type(name) => {
            if is_html && (tag.has("nomodule") || is_for_another_event(tag)) {
                return None;
            }
            Grammar::Classic
        }
        _ if is_for_babel && has_typescript_preset(tag) => Grammar::Tsx,
        _ if is_for_babel => Grammar::Jsx,
        "text/typescript" | "application/typescript" => Grammar::TypeScript,
        "text/tsx" => Grammar::Tsx,
        _ => return None,
    })
}

#[rustfmt::skip]
fn is_javascript_type(name: &str) -> bool {
    match name.split_once('/') {
        Some(("text" | "application", "javascript" | "ecmascript" | "x-javascript" | "x-ecmascript")) => true,
        Some(("text", "jscript" | "livescript")) => true,
        Some(("text", name)) => matches!(name.strip_prefix("javascript1.").map(str::as_bytes), Some([b'0'..=b'5'])),
        _ => false,
    }
}

/// With both `for` and `event`, a script runs only if they name the window's load.
fn is_for_another_event(tag: &Tag<'_>) -> bool {
    let value = |name| tag.get(name).map(|value| value.trim_ascii().to_ascii_lowercase());
    value("for").zip(value("event")).is_some_and(|(target, event)| {
        target != "window" || !matches!(event.as_str(), "onload" | "onload()")
    })
}

/// Pages also register TypeScript presets of their own, under names such as `tsx`.
fn has_typescript_preset(tag: &Tag<'_>) -> bool {
    let names = [tag.get("data-presets"), tag.get("data-plugins")];
    let mut names = names.iter().flatten().flat_map(|list| list.split([',', '-']));
    names.any(|name| matches!(name.trim(), "typescript" | "tsx" | "ts"))
}

/// To a browser TypeScript is data, such as an editor's sample. It counts as code only if another
/// script on the page names a compiler.
pub(super) fn drop_uncompiled_typescript(page: &mut Markup, text: &str) {
    const COMPILERS: [&str; 6] = ["typescript", "tsx", "babel", "sucrase", "esbuild", "swc"];
    let is_typed = |grammar| matches!(grammar, Grammar::TypeScript | Grammar::Tsx);
    let scripts = page.scripts.iter().map(|it| {
        let tag =
            if let Host::Element { start_tag, .. } = &it.host { start_tag.clone() } else { 0..0 };
        (it.grammar, tag, &text[it.range.clone()])
    });
    let mut all = scripts.chain(page.loads.iter().map(|it| (it.grammar, it.tag.clone(), &*it.src)));
    if !all.clone().any(|(grammar, ..)| is_typed(grammar)) {
        return;
    }
    let mentions = |text: &str, names: &[&str]| {
        let text = text.to_ascii_lowercase();
        names.iter().any(|name| text.contains(name))
    };
    let is_compiled = all.any(|(grammar, tag, content)| match is_typed(grammar) {
        true => mentions(&text[tag], &["text/babel", "text/jsx"]),
        false => mentions(content, &COMPILERS),
    });
    if !is_compiled {
        page.scripts.retain(|it| !is_typed(it.grammar));
        page.loads.retain(|it| !is_typed(it.grammar));
    }
}
