//! What is certain to fail as a page loads. Nothing is run or fetched.
//!
//! - `document` asks whether the file is a page, and all of one.
//! - `links` follows addresses: files, packages, exports and Babel.
//! - `walk` follows the code that certainly runs, and asks `throws` about each step that cannot
//!   succeed.
//! - `names` looks at the rest of the code, for names that nothing supplies.
//!
//! Each file in `document`, `links`, `throws` and `names` is one check. An error is certain;
//! whatever is not known makes a check keep silent.

mod clues;
mod document;
mod links;
mod names;
mod page;
mod spelling;
mod throws;
mod walk;

use oxc_allocator::Allocator;
use pagegate_contract::DiagnosticCode;
use pagegate_model::{PageModel, Setting};
use pagegate_syntax::Fault;

use crate::page::Page;

/// What the checks need to know besides the page's model.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The names that a host gives its pages.
    pub globals: &'a [String],
    /// Asked only once there is something to report.
    pub setting: &'a dyn Fn() -> Setting,
}

/// What keeps the page from being whole and, if all its code `compiles`, from loading.
pub fn faults(model: &PageModel, compiles: bool, context: Context<'_>) -> Vec<Fault> {
    let Some((index, source)) = model.page() else { return Vec::new() };
    let mut faults = document::faults(index, source, compiles, context);
    // Where code or markup is lost, much else seems to be missing.
    let is_whole = faults.iter().all(|it| it.code == DiagnosticCode::HtmlStrayText);
    let arena = Allocator::default();
    if compiles
        && is_whole
        && let Some(page) = Page::of(model, context)
    {
        faults.extend(links::faults(&page));
        faults.extend(walk::faults(&page, &arena));
        names::add_faults(&page, &mut faults);
    }
    faults
}
