//! Reads one file as a browser would: its encoding, the scripts in its markup, and their syntax.
//!
//! There is no I/O here. Offsets are byte offsets into a file's decoded [`Text`].
//!
//! ```
//! use pagegate_contract::Level;
//! use pagegate_syntax::{SourceFile, judge_script};
//!
//! let page = SourceFile::page("index.html", b"<script>let a = ;</script>".to_vec());
//! let script = page.inline_scripts(0).next().unwrap();
//! let fault = judge_script(script, Level::Syntax).result.unwrap_err();
//! assert_eq!(page.text().position(fault.span.start), (1, 17));
//! ```

mod edit;
mod explain;
mod fault;
mod file;
mod globals;
mod grammar;
mod html;
mod js;
mod judge;
pub mod scan;
mod script;
mod summary;
mod template;
mod text;

pub use edit::Edit;
pub use explain::{end_of_word, quoted, start_of_word};
pub use fault::{Advice, Fault, FaultLabel};
pub use file::{SourceFile, canonical_entry, is_code_file, is_page_file};
pub use grammar::Grammar;
pub use html::{Load, Markup, NamedElement, Region, Token, TokenKind, attribute, regions, tokens};
pub use js::{
    ParseError, ParseErrorKind, STEPS_TO_PARSE_A_BYTE, check_code, parse_import_map, with_program,
    with_stack,
};
pub use judge::{Judgement, judge_script, markup_faults, name_clashes};
pub use script::{Code, FileScript, Handler, Host, Script};
pub use summary::{BabelSyntax, Export, Exports, Import, ImportedName, Summary};
pub use template::{ServerTag, TemplateEvidence, template_evidence};
pub use text::{Text, digest};
