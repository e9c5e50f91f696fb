//! The page's side of a repair: faults in where a script starts and ends, and carrying a patch
//! from a script's code back into the file.

use pagegate_syntax::{Code, Edit, Host, ParseError, Script, scan};

use crate::judge::{self, Verdict};
use crate::rules::{self, Proposer};
use crate::scene::Scene;
use crate::{Hint, Patch, Proposal};

/// A broken script in its file.
pub(crate) struct Placed<'a> {
    pub(crate) file: &'a str,
    pub(crate) script: &'a Script,
    /// `None` if the code has no fault of grammar.
    pub(crate) scene: Option<&'a Scene<'a>>,
}

impl Placed<'_> {
    /// The script's text as the file has it.
    pub(crate) fn text(&self) -> &str {
        &self.file[self.script.range.clone()]
    }

    /// Whether `code`, put in the script's place, is valid up to the end of the line that holds
    /// `offset`. A later fault is left for a later patch.
    pub(crate) fn parses_past(&self, code: &str, offset: usize) -> bool {
        first_error(code, self.script).is_none_or(|error| error > scan::line_end(code, offset))
    }

    pub(crate) fn parses(&self, code: &str) -> bool {
        first_error(code, self.script).is_none()
    }
}

fn first_error(code: &str, script: &Script) -> Option<usize> {
    pagegate_syntax::with_program(code, script.grammar, |_| ()).err().map(|error| error.offset)
}

pub(crate) fn propose(
    file: &str,
    script: &Script,
    error: Option<ParseError>,
    out_of_time: &dyn Fn() -> bool,
) -> Proposal {
    let code = script.code(file);
    let scene = Scene::new(code.as_str(), script.grammar, error);

    // Until the script's extent is right, its code is not the author's, so these rules go first.
    let placed = Placed { file, script, scene: scene.as_ref() };
    for rule in rules::ALL {
        if let Proposer::Extent(propose) = rule.proposer
            && let Some(edits) = propose(&placed)
        {
            return Proposal::Patch(Patch::new(rule.doc.rule, edits, file));
        }
    }

    // Where the page, or an attribute's quote, ended the code, the check has already said so, and
    // guesses at brackets would mislead.
    let was_ended = |scene: &Scene<'_>| match script.host {
        Host::Element { end_tag: None, .. } => true,
        Host::Attribute { .. } => scene.error_token == scene.tokens.len(),
        _ => false,
    };
    let Some(scene) = &scene else { return Proposal::Refused { readings: Vec::new() } };
    let standing = match judge::decide(scene, out_of_time) {
        Verdict::Repair(rule, reading) => {
            let edits: Option<Vec<Edit>> =
                reading.edits.iter().map(|edit| to_file(edit, &code, &script.host)).collect();
            match edits {
                Some(edits) => return Proposal::Patch(Patch::new(rule, edits, file)),
                None => vec![reading],
            }
        }
        Verdict::Refuse(_) if was_ended(scene) => Vec::new(),
        Verdict::Refuse(standing) => standing,
    };
    let readings = standing
        .iter()
        .map(|reading| Hint {
            offset: code.to_file(reading.offset()),
            description: reading.describe(scene.code),
        })
        .collect();
    Proposal::Refused { readings }
}

/// Moves an edit from the code into the file, or gives `None` if its text cannot stand there.
fn to_file(edit: &Edit, code: &Code<'_>, host: &Host) -> Option<Edit> {
    let fits = match host {
        Host::Attribute { quote: Some(quote) } => !edit.text.contains([*quote, '&']),
        Host::Attribute { quote: None } => !edit.text.contains([' ', '>', '&']),
        Host::SvgElement => !edit.text.contains(['<', '&']),
        _ => true,
    };
    fits.then(|| Edit { range: code.range_to_file(edit.range.clone()), text: edit.text.clone() })
}

/// The next tag from `from` on that starts with `prefix`, such as `</script`, in any case.
pub(crate) fn find_tag(text: &str, from: usize, prefix: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'<', bytes.get(from..)?).map(|at| from + at).find(|&at| {
        let ends_name = bytes
            .get(at + prefix.len())
            .is_some_and(|byte| byte.is_ascii_whitespace() || matches!(byte, b'>' | b'/'));
        ends_name && bytes[at..at + prefix.len()].eq_ignore_ascii_case(prefix.as_bytes())
    })
}
