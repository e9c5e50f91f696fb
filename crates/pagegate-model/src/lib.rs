//! What a page is made of: its kind, its files, its scripts and what cannot be seen.
//!
//! A [`Gatherer`] reads through [`Files`], follows the page's tags and imports, and gives a
//! [`PageModel`]. Every check is a function of that model, so every interface judges the same
//! files in the same way.

mod address;
mod bundler;
mod cache;
mod files;
mod gather;
mod import_map;
mod judge;
mod page;
mod reader;
mod resolve;
mod selection;
mod site;
mod surroundings;

pub use cache::{FileCache, Memo};
pub use files::{FileError, Files, Found, MemoryFiles, name_of, normalize};
pub use gather::Gatherer;
pub use import_map::ImportMap;
pub use judge::MAX_FAULTS;
pub use page::{FileProblem, Link, PageFile, PageKind, PageModel, PageScript, PageTag, Unseen};
pub use selection::{Limits, Selection};
pub use site::{Dependence, Served, Site};
pub use surroundings::Setting;
