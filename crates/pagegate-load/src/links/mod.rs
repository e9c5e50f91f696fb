//! What a page's tags and imports lead to.

pub(crate) mod babel;
mod bare_import;
pub(crate) mod dead_address;
pub(crate) mod exports;
mod missing_file;
mod module_as_script;

use pagegate_model::Link;
use pagegate_syntax::{Fault, Import};

use crate::page::{Page, Script, Site, Source, Timing};

/// One import of one script.
struct Edge<'a> {
    script: Script<'a>,
    import: &'a Import,
    link: &'a Link,
    /// A tag's module does not run unless it succeeds.
    is_needed: bool,
}

pub(crate) fn faults(page: &Page<'_>) -> Vec<Fault> {
    let mut faults = babel::faults(page);
    for tag in &page.tags {
        faults.extend(missing_file::of_tag(page, tag));
        faults.extend(dead_address::of_tag(page, tag));
        faults.extend(module_as_script::of_tag(page, tag));
    }
    for edge in edges(page) {
        faults.extend(missing_file::of_import(&edge));
        if edge.is_needed {
            faults.extend(bare_import::of_import(page, &edge));
            faults.extend(dead_address::of_import(page, &edge));
            faults.extend(exports::of_import(page, &edge));
        }
    }
    faults
}

fn edges<'a>(page: &Page<'a>) -> Vec<Edge<'a>> {
    let mut is_needed = vec![false; page.scripts.len()];
    let runs = |timing| timing != Timing::Compiled || babel::is_loaded(page);
    let modules = page.tags.iter().filter(|tag| tag.is_module() && runs(tag.timing));
    let mut next: Vec<_> = modules
        .filter_map(|tag| if let Source::Local(it) = tag.source { Some(it) } else { None })
        .collect();
    while let Some(script) = next.pop() {
        if !std::mem::replace(&mut is_needed[script], true) {
            next.extend(
                page.scripts[script].static_imports().filter_map(|(_, link)| link.script()),
            );
        }
    }
    let of_script = |(&script, is_needed): (&Script<'a>, bool)| {
        let imports = script.summary.into_iter().flat_map(|it| &it.imports).zip(script.links);
        imports.map(move |(import, link)| Edge {
            script,
            import,
            link,
            is_needed: is_needed && !import.is_dynamic,
        })
    };
    page.scripts.iter().zip(is_needed).flat_map(of_script).collect()
}

impl<'a> Edge<'a> {
    /// Its specifier.
    fn site(&self) -> Site<'a> {
        self.script.site(self.import.span.clone())
    }
}
