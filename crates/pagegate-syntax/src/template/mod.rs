//! Server-side templates: their tags, and the files that hold them.

mod evidence;
mod signature;
mod tag;

pub use evidence::{TemplateEvidence, template_evidence};
pub use tag::ServerTag;
