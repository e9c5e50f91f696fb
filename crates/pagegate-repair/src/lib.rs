//! Turns a syntax fault into its one safe patch, or a refusal. There is no I/O here.
//!
//! That a patched script parses proves little: most faults can be made to parse in several ways,
//! and only one is what the author meant. So a fault is judged by all its *readings*:
//!
//! 1. The `rules` propose the edits that they would commit, and `rivals` adds edits that no rule
//!    would, such as a lost `(`, `+` or quote.
//! 2. A `trial` keeps those that parse past the fault.
//! 3. `evidence` drops readings that nobody would have written, and casts doubt on odd ones.
//! 4. If one program is left and a rule owns it, `corroboration` looks for what it leaves
//!    unexplained, and `rivals` for lost, repeated or swallowed lines that explain the fault too.
//! 5. The `judge` gives a patch only if nothing came of that.
//!
//! Where there is no patch, `recovery` still finds a way past the fault, to look for the next.

mod broken_script;
mod corroboration;
mod evidence;
mod finding;
mod judge;
mod layer;
mod names;
mod patched;
mod platform;
mod proposal;
mod reading;
mod recovery;
mod rivals;
mod rule;
mod rules;
mod scene;
mod sites;
mod trial;
mod window;

use std::rc::Rc;

use pagegate_syntax::Fault;
use pagegate_syntax::scan::{self, Bracket, Token};

use crate::broken_script::BrokenScript;
use crate::scene::Scene;

pub use finding::Objection;
pub use layer::Layer;
pub use proposal::{Considered, Fate, Patch, Proposal, Refusal};
pub use recovery::{Hint, Recovery, Trust, recover};
pub use rule::{RefusedExample, RuleDoc};
pub use rules::rules;

/// What the judge may ask of its caller.
pub trait Context {
    /// Whether another of the page's scripts declares `name` for all to use.
    fn declares(&self, name: &str) -> bool;

    fn is_out_of_time(&self) -> bool;

    /// A caller that has one script judged after each patch can spare reading all of it again.
    fn tokens(&self, code: &str, jsx: bool) -> Rc<Vec<Token>> {
        scan::tokens(code, jsx).into()
    }
}

/// Judges `fault`, the first of the file whose decoded text is `file_text`.
///
/// The work is bounded by size, so the answer does not depend on the machine, except that it is a
/// refusal once the time is out.
pub fn propose(file_text: &str, fault: &Fault, context: &dyn Context) -> Proposal {
    propose_supposing(file_text, fault, context, None)
}

/// `count` stands for the script's own count of unclosed brackets.
fn propose_supposing(
    file_text: &str,
    fault: &Fault,
    context: &dyn Context,
    count: Option<(Bracket, isize)>,
) -> Proposal {
    let Some(script) = &fault.script else { return Proposal::refused(Refusal::NoReading) };
    let code = script.code(file_text);
    let mut broken = BrokenScript::new(code.as_str(), script.grammar, fault.error, context);
    if let Some((bracket, unclosed)) = count {
        broken = broken.map(|it| it.supposing(bracket, unclosed));
    }
    let scene = Scene { file: file_text, fault, script, broken: broken.as_ref() };
    let error = fault.error.map(|error| code.to_file(error.offset));
    if error.is_some_and(|error| scene.is_in_server_tag(&(error..error + 1))) {
        return Proposal::refused(Refusal::ServerTag);
    }
    Proposal::of(&scene, judge::decide(&scene, context))
}
