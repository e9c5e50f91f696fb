//! Server-side templates: their tags, and the files that hold them.

mod tag;

pub use tag::ServerTag;
