//! What a file's own text says about whether a server has yet to fill it in.

use super::{ServerTag, signature};
use crate::html::{Region, regions};
use crate::{FileScript, Grammar, SourceFile, check_code};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TemplateEvidence {
    None,
    /// It has what may be tags, or nothing at all. Where it lies must decide.
    Weak,
    Certain,
}

/// Weighs a page, or a script file that does not compile.
pub fn template_evidence(file: &SourceFile) -> TemplateEvidence {
    let text = file.text().as_str();
    let has_front_matter = signature::has_front_matter(text);
    if file.markup().map_or(has_front_matter, |_| signature::starts_as_razor(text)) {
        return TemplateEvidence::Certain;
    }
    let grammar = Grammar::of_file(file.name()).unwrap_or(Grammar::AnyJavaScript);
    let has_jsx = match file.markup() {
        Some(markup) => markup.scripts().iter().any(|script| script.grammar.has_jsx()),
        None => grammar.has_jsx(),
    };
    let tags = ServerTag::all_in(text, has_jsx);
    if tags.is_empty() {
        let is_blank = text.trim_start().is_empty();
        return if is_blank { TemplateEvidence::Weak } else { TemplateEvidence::None };
    }
    let is_certain = has_front_matter
        || match file.markup() {
            Some(_) => page_is_a_template(file, &tags),
            None => code_is_a_template(text, grammar, false),
        };
    let holds_a_tag = |script: FileScript<'_>| {
        let range = &script.script.range;
        let next = tags.get(tags.partition_point(|tag| tag.span.start < range.start));
        next.is_some_and(|tag| tag.span.start < range.end)
    };
    if is_certain {
        TemplateEvidence::Certain
    } else if signature::fills_its_own_markup(text) && !file.inline_scripts(0).any(holds_a_tag) {
        TemplateEvidence::None
    } else {
        TemplateEvidence::Weak
    }
}

fn page_is_a_template(page: &SourceFile, tags: &[ServerTag]) -> bool {
    let text = page.text().as_str();
    let regions = regions(text);
    let mut fills_its_head = false;
    let mut previous_end = 0;
    for tag in tags {
        let (start, source) = (tag.span.start, &text[tag.span.clone()]);
        let (region_start, region) = regions[regions.partition_point(|it| it.0 <= start) - 1];
        // In the middle of a sentence, a tag may be what the sentence is about.
        let before =
            text[region_start.max(previous_end.min(start))..start].trim_end_matches([' ', '\t']);
        let stands_alone = before.is_empty() || before.ends_with(['\n', '\r']);
        let counts = match region {
            Region::Text => stands_alone,
            Region::Settings | Region::Head => true,
            Region::Quoted => false,
        };
        if counts && signature::is_a_servers(source) {
            return true;
        }
        fills_its_head |= region == Region::Head && !signature::is_placeholder(source);
        previous_end = if counts { tag.span.end } else { previous_end };
    }
    let mut scripts = page.inline_scripts(0);
    scripts.any(|it| code_is_a_template(it.code(), it.script.grammar, fills_its_head))
}

/// A string may mention any tag, so in code it counts only if the parser stops inside one.
/// With `any_tag_will_do`, the file has shown elsewhere that its tags are meant.
fn code_is_a_template(code: &str, grammar: Grammar, any_tag_will_do: bool) -> bool {
    let tags = ServerTag::all_in(code, grammar.has_jsx());
    let is_meant = |tag: &ServerTag| {
        let source = &code[tag.span.clone()];
        signature::is_a_servers(source) || (any_tag_will_do && !signature::is_placeholder(source))
    };
    tags.iter().any(is_meant)
        && check_code(code, grammar).is_err_and(|error| {
            let stopped_in = tags.iter().find(|tag| tag.span.contains(&error.offset));
            stopped_in.is_some_and(|tag| {
                is_meant(tag) || !signature::is_placeholder(&code[tag.span.clone()])
            })
        })
}
