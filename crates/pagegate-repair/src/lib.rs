//! Turns a syntax fault into its one safe patch, or a refusal. There is no I/O here.
//!
//! That a patched script parses proves little: most faults can be made to parse in several ways,
//! and only one is what the author meant. So a fault is judged by all its *readings*:
//!
//! 1. The `rules` propose the edits that they would commit, and `rivals` adds edits that no rule
//!    would, such as a lost `(`, `+` or quote.
//! 2. A `trial` keeps those that parse past the fault.
//! 3. `evidence` drops readings that nobody would have written, and casts doubt on odd ones.
//! 4. The `judge` gives a patch only if one program is left, a rule owns it and nothing doubts it.

mod broken_script;
mod evidence;
mod finding;
mod judge;
mod names;
mod page;
mod platform;
mod proposal;
mod reading;
mod rivals;
mod rule;
mod rules;
mod script_in_file;
mod sites;
mod trial;
mod window;

use std::ops::Range;

use pagegate_syntax::{Fault, ServerTag};

pub use proposal::{Hint, Patch, Proposal};
pub use rule::{Example, RuleDoc};
pub use rules::rules;

/// Judges `fault`, the first of the file whose decoded text is `file_text`.
///
/// The work is bounded by size, so the answer does not depend on the machine, except that it is a
/// refusal once `out_of_time` returns true.
pub fn propose(file_text: &str, fault: &Fault, out_of_time: &dyn Fn() -> bool) -> Proposal {
    let refusal = Proposal::Refused { readings: Vec::new() };
    let Some(script) = &fault.script else { return refusal };
    // A server replaces its tags before a browser reads the code. What looks like a fault inside
    // one is none, and an edit there changes the server's program.
    let is_in_tag =
        |range: &Range<usize>| ServerTag::at(file_text, range, script.grammar.has_jsx()).is_some();
    let error = fault.error.map(|error| script.code(file_text).to_file(error.offset));
    if error.is_some_and(|error| is_in_tag(&(error..error + 1))) {
        return refusal;
    }
    match page::propose(file_text, script, fault.error, out_of_time) {
        Proposal::Patch(patch) if patch.edits.iter().any(|edit| is_in_tag(&edit.range)) => refusal,
        proposal => proposal,
    }
}
