//! An address at which a library, in that version, has no file.

use pagegate_contract::DiagnosticCode::{LoadDeadAddress, LoadUnresolvedImport};
use pagegate_platform::{LibraryFile, Remote};
use pagegate_syntax::{Fault, quoted};

use super::Edge;
use crate::page::{Page, Source, Tag};

/// The page may do without it. If it does not, the walk finds what is lacking.
pub(super) fn of_tag(page: &Page<'_>, tag: &Tag<'_>) -> Option<Fault> {
    let Source::Remote(Remote::Missing(file)) = &tag.source else { return None };
    Some(
        page.fault(LoadDeadAddress, tag.range(), format!("{}, so this loads nothing", lacks(file)))
            .hint(describe(file)),
    )
}

pub(super) fn of_import(page: &Page<'_>, edge: &Edge<'_>) -> Option<Fault> {
    let Remote::Missing(file) = page.remote(edge.link) else { return None };
    let message = format!("{}, so this module never runs", lacks(file));
    Some(edge.site().fault(LoadUnresolvedImport, message).hint(describe(file)))
}

fn lacks(file: &LibraryFile) -> String {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    format!(
        "{} {} has no {} at this address",
        file.release.name(),
        file.release.version(),
        quoted(name)
    )
}

/// Where to find a file that is missing.
pub(crate) fn describe(file: &LibraryFile) -> String {
    let name = file.path.rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or_default();
    let package = file.release.name();
    match (file.versions(), file.release.add_on(name)) {
        (Some((first, last)), _) => {
            format!(
                "{package} has this file from version {first} to {last}. Use one of those for all its files."
            )
        }
        (None, Some(path)) => format!("This version has `{path}`."),
        (None, None) => format!("No version of {package} has this file."),
    }
}
