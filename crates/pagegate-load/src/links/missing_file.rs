//! A local script that does not exist.

use pagegate_contract::DiagnosticCode::{LoadMissingFile, LoadUnseenFile};
use pagegate_model::Link;
use pagegate_syntax::{Fault, quoted};

use super::Edge;
use crate::page::{Page, Tag};

const FIX: &str = "Write the file, or correct the address.";

pub(super) fn of_tag(page: &Page<'_>, tag: &Tag<'_>) -> Option<Fault> {
    let Link::Missing { may_be_supplied, .. } = tag.model.link else { return None };
    let address = quoted(tag.model.address.as_deref()?);
    // A page that expects the failure may load another copy.
    let has_fallback = || tag.attribute("onerror").is_some() || page.clues().runs_unseen_code;
    Some(if may_be_supplied || has_fallback() || page.is_embedded() {
        page.fault(LoadUnseenFile, tag.range(), unseen(&address))
    } else {
        page.fault(
            LoadMissingFile,
            tag.range(),
            format!("{address} does not exist, so its code never runs"),
        )
        .hint(FIX)
    })
}

pub(super) fn of_import(edge: &Edge<'_>) -> Option<Fault> {
    let Link::Missing { may_be_supplied, .. } = *edge.link else { return None };
    let address = quoted(&edge.import.specifier);
    Some(if may_be_supplied || !edge.is_needed {
        edge.site().fault(LoadUnseenFile, unseen(&address))
    } else {
        let has_extension =
            edge.import.specifier.rsplit('/').next().is_some_and(|name| name.contains('.'));
        let message = format!("{address} does not exist, so this module never runs");
        let fix = if has_extension {
            FIX
        } else {
            "A browser adds no extension. Give the file's whole name."
        };
        edge.site().fault(LoadMissingFile, message).hint(fix)
    })
}

fn unseen(address: &str) -> String {
    format!(
        "{address} is not among the page's files, so it loads only if a server or a build supplies it"
    )
}
