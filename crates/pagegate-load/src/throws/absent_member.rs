//! A member that the browser's object, or this version of a library, does not have.

use pagegate_contract::DiagnosticCode;
use pagegate_ir::Role;
use pagegate_platform::Remote;
use pagegate_syntax::{Fault, quoted};

use crate::links::dead_address::describe;
use crate::names::causes::for_p5s_dashes;
use crate::page::{Page, Site, Source};
use crate::spelling::suggest;
use crate::walk::{AbsentMember, Walk};

pub(crate) fn check<'a>(
    walk: &mut Walk<'a>,
    site: &Site<'a>,
    member: &AbsentMember<'a>,
    role: Role,
) {
    let (page, AbsentMember { name, owner, owner_id }) = (walk.page, *member);
    if walk.is_in_the_dark() || !walk.has_reported(name) && page.may_add_member(name) {
        return;
    }
    let may_be_supplied = match owner.name {
        "window" | "document" => {
            let clues = walk.clues();
            clues.may_put_on_window(name)
                || role != Role::Callee
                    && (page.elements.has_name(name) || clues.may_make_id(page, name))
        }
        // Plotly gives the element of a plot the methods of an event emitter.
        tag if tag.starts_with('<') => {
            page.library("plotly.js-dist-min").is_some()
                || owner_id.is_some_and(|id| walk.clues().may_make_id(page, id))
        }
        _ => false,
    };
    if may_be_supplied {
        return;
    }
    let (code, what) = match role {
        Role::Callee => (DiagnosticCode::LoadNotAFunction, "calling it"),
        _ => (DiagnosticCode::LoadNotAssigned, "using it as an object"),
    };
    let place = match owner.release {
        Some(release) => format!("in {} {}", release.name(), release.version()),
        None if owner.name.starts_with('<') => format!("on a {}", quoted(owner.name)),
        None => "in the browser".to_owned(),
    };
    let message =
        format!("{} does not exist {place}, so {what} throws a TypeError", quoted(site.text()));
    let fault = site.fault(code, message);
    walk.report(name, if walk.has_reported(name) { fault } else { explain(page, member, fault) });
}

fn explain(page: &Page<'_>, member: &AbsentMember<'_>, fault: Fault) -> Fault {
    let AbsentMember { name, owner, .. } = *member;
    let is_its_file = |path: &str| {
        path.rsplit('/').next().is_some_and(|file| file.split('.').next() == Some(name))
    };
    for tag in &page.tags {
        match &tag.source {
            Source::Remote(Remote::Missing(file)) if is_its_file(&file.path) => {
                return fault
                    .label_in(page.file, tag.range(), "this address does not exist")
                    .hint(describe(file));
            }
            Source::Remote(Remote::Script(file)) if is_its_file(&file.path) => {
                return fault
                    .label_in(page.file, tag.range(), "loaded here")
                    .hint("Load the add-on before this script.");
            }
            _ => {}
        }
    }
    let Some(release) = owner.release else { return suggest(fault, name, owner.names()) };
    match (owner.versions_with(name), release.add_on(name)) {
        (Some((first, last)), _) => {
            fault.hint(format!("{} has it from version {first} to {last}.", release.name()))
        }
        (None, Some(path)) => {
            fault.hint(format!("It is an add-on. Load {} from the same version.", quoted(path)))
        }
        _ if release.name() == "p5"
            && let Some(advice) = for_p5s_dashes(name) =>
        {
            fault.hint(advice)
        }
        (None, None) => suggest(fault, name, owner.names()),
    }
}
