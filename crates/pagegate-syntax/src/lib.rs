//! Finds the scripts of an HTML page and judges their syntax as a browser would.
//!
//! There is no I/O here. Offsets are byte offsets into a file's decoded [`Text`].
//!
//! ```
//! use pagegate_syntax::{SourceFile, check};
//!
//! let files = [SourceFile::page("index.html", b"<script>let a = ;</script>".to_vec())];
//! let diagnostics = check(&files).diagnostics(&files);
//! assert_eq!((diagnostics[0].line, diagnostics[0].column), (1, 17));
//! ```

mod check;
mod edit;
mod explain;
mod fault;
mod file;
mod globals;
mod grammar;
mod html;
mod js;
pub mod scan;
mod script;
mod template;
mod text;

pub use check::{Checker, MAX_FAULTS, Verdict, check};
pub use edit::Edit;
pub use fault::{Fault, FaultCode, FaultLabel};
pub use file::{SourceFile, is_code_file, is_page_file};
pub use grammar::Grammar;
pub use html::{Load, Page};
pub use js::{ParseError, ParseErrorKind, check_code, with_program};
pub use script::{Code, Host, Script};
pub use template::ServerTag;
pub use text::Text;
