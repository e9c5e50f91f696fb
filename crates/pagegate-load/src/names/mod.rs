//! Names that nothing in the page supplies, wherever they are used.

pub(crate) mod causes;
mod handlers;
mod undeclared;

use pagegate_ir::{Kind, Node, Role};
use pagegate_platform::{Remote, Shape, is_window_property};
use pagegate_syntax::Fault;
use rustc_hash::FxHashSet;

use crate::clues::NAMES_OF_WINDOW;
use crate::page::{Page, Script, Source};

/// Each costs a look over the page's code.
const MOST_NAMES: usize = 100;

/// `faults` are those found so far, whose names need no second word.
pub(crate) fn add_faults(page: &Page<'_>, faults: &mut Vec<Fault>) {
    let mut names = unsupplied(page);
    if names.is_empty() {
        return;
    }
    let text_of =
        |fault: &Fault| page.model.files[fault.file].source.text().as_str().get(fault.span.clone());
    faults.iter().filter_map(text_of).for_each(|name| _ = names.remove(name));
    faults.extend(handlers::faults(page, &mut names));
    faults.extend(undeclared::faults(page, names));
}

/// The names that the code uses, and that it can never have.
fn unsupplied<'a>(page: &Page<'a>) -> FxHashSet<&'a str> {
    if !page.is_all_known() {
        return FxHashSet::default();
    }
    let uses = page
        .programs()
        .flat_map(|(script, program)| program.globals().map(move |it| script.name(it)));
    let mut names: FxHashSet<_> = uses.collect();
    names.retain(|name| !is_window_property(name) && *name != "arguments");
    if names.is_empty() {
        return names;
    }
    for (site, _) in page.shared_declarations() {
        names.remove(site.text());
    }
    for tag in &page.tags {
        if let Source::Remote(Remote::Script(file)) = &tag.source {
            file.defines().for_each(|name| _ = names.remove(name));
        }
    }
    let sketch = page.sketch();
    names.retain(|name| {
        let is_p5s = sketch.is_some_and(|it| it.member(name).is_some());
        !is_p5s && !page.is_hosts_global(name) && !page.elements.has_name(name)
    });
    // The order of a set must not decide which names get a look.
    let mut doubtful: Vec<_> = names.drain().collect();
    doubtful.sort_unstable();
    doubtful.truncate(MOST_NAMES);
    let is_unsupplied = |name: &&str| !page.clues().may_define(name) && !page.may_inherit(name);
    names.extend(doubtful.into_iter().filter(is_unsupplied));
    if !names.is_empty() && (page.markup.has_frames || !page.is_closed()) {
        names.clear();
    }
    // Code that asks whether a name is there expects that it may not be.
    let mut previous = Kind::Block;
    for (script, node) in page.nodes().take(if names.is_empty() { 0 } else { usize::MAX }) {
        let is_probe = match (std::mem::replace(&mut previous, node.kind), node.kind) {
            (Kind::TypeOf, Kind::Global) => true,
            (_, Kind::Member { .. }) => node.role == Role::Tested && is_on_window(script, node),
            _ => false,
        };
        if is_probe {
            names.remove(script.name(node));
        }
    }
    names
}

fn is_on_window(script: Script<'_>, member: &Node) -> bool {
    let object = script.site(member.span()).text().split(['.', '?']).next();
    object.is_some_and(|it| NAMES_OF_WINDOW.contains(&it))
}

/// In an attribute, a name may be a member of the element, of its form or of the document.
pub(crate) fn may_be_handlers_member(page: &Page<'_>, name: &str) -> bool {
    matches!(name, "event" | "evt" | "source" | "lineno" | "colno" | "error")
        || Shape::is_any_element_member(name)
        || page.elements.has_name(name)
        || page.assigns(name)
        || page.mentions(&["customElements", ".prototype", "assign(document"])
            && page.has_text(|text| text == name)
}
