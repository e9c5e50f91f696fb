//! Tries a reading that edits the file: the page is read anew, to see what the script then is.

use pagegate_syntax::scan::line_end;
use pagegate_syntax::{Edit, Grammar, Host, Markup, check_code, digest, with_program};

use super::{TrialResult, Viable};
use crate::reading::Reading;
use crate::scene::Scene;

/// `None` unless the script has an end, and is valid up to the end of its horizon's line. A
/// later fault is left for a later patch.
pub(super) fn run(scene: &Scene<'_>, reading: &Reading) -> Option<Viable> {
    let file = Edit::apply_all(scene.file, &reading.edits);
    let error = if scene.script.host == Host::File {
        first_error(&file, scene.script.grammar)
    } else {
        let markup = Markup::parse(&file);
        let start = reading.after_edits(scene.script.range.start.saturating_sub(1)) + 1;
        let is_own = |range: &std::ops::Range<usize>| (range.start..=range.end).contains(&start);
        if markup.unended_scripts().any(|script| is_own(&script.range)) {
            return None;
        }
        // There is none if its text is now data, or if it loads its code from elsewhere.
        markup.scripts().iter().find(|script| is_own(&script.range)).and_then(|script| {
            let code = script.code(&file);
            first_error(code.as_str(), script.grammar)
                .map(|at| code.to_file(at.min(code.as_str().len())))
        })
    };
    let horizon = line_end(&file, reading.after_edits(reading.horizon.unwrap_or(reading.end())));
    let result =
        TrialResult::Parsed { tree: digest(&file) as u64, clutter: 0, end: scene.file.len() };
    error.is_none_or(|error| error > horizon).then(|| Viable {
        reading: reading.clone(),
        start: 0,
        result,
        finding: reading.finding,
    })
}

fn first_error(code: &str, grammar: Grammar) -> Option<usize> {
    let parsed = match grammar {
        Grammar::ImportMap => check_code(code, grammar),
        _ => with_program(code, grammar, |_| ()),
    };
    parsed.err().map(|error| error.offset)
}
