//! An import of a name that the module does not export.

use pagegate_contract::DiagnosticCode;
use pagegate_model::{Link, PageKind};
use pagegate_platform::{Remote, Shape};
use pagegate_syntax::{Exports, Fault, quoted};
use rustc_hash::FxHashSet;

use super::Edge;
use crate::page::Page;
use crate::spelling::suggest;

/// Bounds the work for each import of a module that passes on those of many others.
const MOST_MODULES: usize = 200;

pub(super) fn of_import(page: &Page<'_>, edge: &Edge<'_>) -> Vec<Fault> {
    let wanted =
        edge.import.names.iter().filter_map(|it| Some((it.name.as_deref()?, it.span.clone())));
    let exports = wanted.clone().next().and_then(|_| exports_of(page, edge.link));
    let Some(exports) = exports else { return Vec::new() };
    let fault_of = |(name, span)| {
        let (module, site) = (quoted(&edge.import.specifier), edge.script.site(span));
        let lack = if name == "default" {
            "has no default export".to_owned()
        } else {
            format!("does not export {}", quoted(name))
        };
        let fault = site.fault(
            DiagnosticCode::LoadMissingExport,
            format!("{module} {lack}, so this module never runs"),
        );
        match edge.link {
            _ if exports.is_empty() && edge.link.script().is_none() => fault.hint(
                "The file is a classic script. Load it with a tag, or import the library's module.",
            ),
            _ if name == "default" => {
                fault.hint("Import its names in braces, or all of them with `* as`.")
            }
            Link::Script(_) => suggest(fault, name, exports.iter().copied())
                .hint("Export it there, or correct the import."),
            _ => suggest(fault, name, exports.iter().copied()),
        }
    };
    wanted.filter(|(name, _)| !exports.contains(name)).map(fault_of).collect()
}

/// The names that a library's module exports, where the tables have them.
pub(crate) fn of_library(remote: &Remote) -> Option<Shape> {
    let is_main =
        |path: &str| matches!(path, "build/three.module.js" | "build/three.module.min.js");
    match remote {
        Remote::Module(file) if is_main(&file.path) => file.release.shape("module"),
        Remote::Bundled(file) if file.path.is_empty() || is_main(&file.path) => {
            file.release.shape("module")
        }
        _ => None,
    }
}

/// `None` if there may be others.
fn exports_of<'a>(page: &Page<'a>, link: &Link) -> Option<FxHashSet<&'a str>> {
    let first = match link {
        Link::Script(script) => *script,
        Link::Remote(_) => {
            return match page.remote(link) {
                Remote::Script(_) => Some(FxHashSet::default()),
                // A CDN that rewrites a module may add a default export.
                remote @ Remote::Bundled(_) => {
                    Some(of_library(remote)?.names().chain(["default"]).collect())
                }
                remote => Some(of_library(remote)?.names().collect()),
            };
        }
        _ => return None,
    };
    let (mut names, mut modules, mut next) = (FxHashSet::default(), vec![first], 0);
    while let Some(script) = modules.get(next).map(|it| page.scripts[*it]) {
        // To a bundler, a file without exports may be CommonJS or a list of types.
        let is_closed =
            |exports: &&Exports| !exports.is_open || page.model.kind != PageKind::Bundled;
        let exports = Some(&script.summary?.exports).filter(is_closed)?;
        names.extend(
            exports.names.iter().map(|it| &*it.name).filter(|name| next == 0 || *name != "default"),
        );
        for (_, link) in script.static_imports().filter(|(import, _)| import.exports_all) {
            let module = link.script().filter(|_| modules.len() < MOST_MODULES)?;
            if !modules.contains(&module) {
                modules.push(module);
            }
        }
        next += 1;
    }
    Some(names)
}
