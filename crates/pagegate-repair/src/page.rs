//! The page's side of a repair: faults in where a script starts and ends, and carrying a patch
//! from a script's code back into the file.

use pagegate_syntax::{Code, Edit, Host, ParseError, Script};

use crate::broken_script::BrokenScript;
use crate::judge::{self, Decision};
use crate::rule::Proposer;
use crate::rules;
use crate::script_in_file::ScriptInFile;
use crate::{Hint, Patch, Proposal};

pub(crate) fn propose(
    file: &str,
    script: &Script,
    error: Option<ParseError>,
    out_of_time: &dyn Fn() -> bool,
) -> Proposal {
    let code = script.code(file);
    let broken = BrokenScript::new(code.as_str(), script.grammar, error);

    // Until the script's extent is right, its code is not the author's, so these rules go first.
    let placed = ScriptInFile { file, script, broken: broken.as_ref() };
    for rule in rules::ALL {
        if let Proposer::Extent(propose) = rule.proposer
            && let Some(edits) = propose(&placed)
        {
            return Proposal::Patch(Patch::new(rule.doc.rule, edits, file));
        }
    }

    // Where the page, or an attribute's quote, ended the code, the check has already said so, and
    // guesses at brackets would mislead.
    let was_ended = |broken: &BrokenScript<'_>| match script.host {
        Host::Element { end_tag: None, .. } => true,
        Host::Attribute { .. } => broken.error_token == broken.tokens.len(),
        _ => false,
    };
    let Some(broken) = &broken else { return Proposal::Refused { readings: Vec::new() } };
    let standing = match judge::decide(broken, out_of_time) {
        Decision::Repair(rule, reading) => {
            let edits: Option<Vec<Edit>> =
                reading.edits.iter().map(|edit| to_file(edit, &code, &script.host)).collect();
            match edits {
                Some(edits) => return Proposal::Patch(Patch::new(rule, edits, file)),
                None => vec![reading],
            }
        }
        Decision::Refuse(_) if was_ended(broken) => Vec::new(),
        Decision::Refuse(standing) => standing,
    };
    let readings = standing
        .iter()
        .map(|reading| Hint {
            offset: code.to_file(reading.offset()),
            description: reading.describe(broken.code),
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
