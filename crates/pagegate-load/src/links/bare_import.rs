//! An import of a package's name that no import map resolves.

use pagegate_contract::DiagnosticCode::{LoadUnresolvedImport, LoadUnseenFile};
use pagegate_model::{Link, PageKind};
use pagegate_platform::Remote;
use pagegate_syntax::{Fault, Grammar, quoted};

use super::Edge;
use crate::page::{Page, Source};

pub(super) fn of_import(page: &Page<'_>, edge: &Edge<'_>) -> Option<Fault> {
    let (name, cause) = match edge.link {
        Link::Bare => (&*edge.import.specifier, ""),
        Link::Remote(_) if page.model.kind == PageKind::Plain => {
            let Remote::Module(file) = page.remote(edge.link) else { return None };
            let name = file
                .bare_imports()
                .into_iter()
                .find(|it| !page.model.import_map.may_resolve(it))?;
            (name, ", which this file imports")
        }
        _ => return None,
    };
    let unresolved = format!("no import map resolves {}{cause}", quoted(name));
    let is_served = *edge.link == Link::Bare && page.setting().has_packages;
    let fault = if is_served || may_get_a_map(page) {
        edge.site().fault(
            LoadUnseenFile,
            format!("{unresolved}, so it loads only if a server or a script supplies it"),
        )
    } else {
        edge.site().fault(LoadUnresolvedImport, format!("{unresolved}, so this module never runs"))
    };
    let is_file = name.ends_with(".js") && !name.contains('/');
    Some(fault.hint(if is_file {
        format!("If a local file is meant, write {}.", quoted(&format!("./{name}")))
    } else {
        format!(
            "Before the first module, give {} an address in a `<script type=\"importmap\">`.",
            quoted(name)
        )
    }))
}

/// Only a classic script runs early enough to add one.
fn may_get_a_map(page: &Page<'_>) -> bool {
    let mut classic = page.tags.iter().filter(|tag| tag.model.grammar == Grammar::Classic);
    !page.may_look()
        || page.is_embedded()
        || classic.any(|tag| match tag.source {
            Source::Local(script) => page.scripts[script].code.contains("importmap"),
            Source::Remote(Remote::Unknown) | Source::Unseen => true,
            Source::Remote(_) => false,
        })
}
