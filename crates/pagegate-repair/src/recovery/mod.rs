//! A way past a fault, so that the next one can be found. Its edits are never written.

mod set_aside;

use pagegate_contract::DiagnosticCode;
use pagegate_syntax::scan::{Bracket, line_end};
use pagegate_syntax::{Edit, Fault, ParseErrorKind, check_code};

use crate::reading::insert;
use crate::{Considered, Context, Proposal, propose_supposing};

/// What a script's count of brackets would be if it had only the one fault.
const COUNTS: [(Bracket, isize); 6] = [
    (Bracket::Round, 1),
    (Bracket::Round, -1),
    (Bracket::Square, 1),
    (Bracket::Square, -1),
    (Bracket::Curly, 1),
    (Bracket::Curly, -1),
];

/// A longer line holds several statements.
const LONGEST_LINE: usize = 200;

/// Past so many bytes, no further count is tried.
const MOST_WORK: usize = 4 << 20;

#[derive(Debug, Clone)]
pub struct Recovery {
    /// The readings that a reader should hear of, the likeliest first.
    pub hints: Vec<Considered>,
    /// In the file. Empty if there is no way on.
    pub edits: Vec<Edit>,
    pub trust: Trust,
    /// The bytes that were scanned and parsed for it, and for its proposal.
    pub work: usize,
}

/// How far the edited code is the author's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The edits are a safe patch.
    Exact,
    /// One statement may mean something else.
    Guessed,
    /// A block may end elsewhere.
    Regrouped,
    /// Code that does nothing known stands for a statement, or for more.
    SetAside,
}

/// `proposal` is the judge's answer to `fault`.
pub fn recover(
    file_text: &str,
    fault: &Fault,
    mut proposal: Proposal,
    context: &dyn Context,
) -> Recovery {
    let mut work = proposal.work;
    if let Ok(patch) = proposal.decision {
        proposal.readings.retain(|it| it.rule == Some(patch.rule) && it.edits == patch.edits);
        return Recovery {
            hints: proposal.readings,
            edits: patch.edits,
            trust: Trust::Exact,
            work,
        };
    }
    let mends = |reading: &Considered| reading.mends_statement && !reading.edits.is_empty();
    let is_explained = |proposal: &Proposal| {
        proposal.readings.iter().any(|it| it.is_hint && (mends(it) || it.edits.is_empty()))
    };
    let is_of_grammar = fault.error.is_some_and(|it| it.kind == ParseErrorKind::Syntax);
    let mut spare = Vec::new();
    for count in COUNTS {
        if is_explained(&proposal) || !is_of_grammar || work > MOST_WORK {
            break;
        }
        let other = propose_supposing(file_text, fault, context, Some(count));
        work += other.work + fault.script.as_ref().map_or(0, |it| it.range.len());
        spare.extend(
            if is_explained(&other) { std::mem::replace(&mut proposal, other) } else { other }
                .readings,
        );
    }

    let readings = || proposal.readings.iter().filter(|it| !it.edits.is_empty());
    let hinted = || readings().filter(|it| it.is_hint);
    let best = hinted()
        .find(|it| mends(it))
        .or(hinted().next())
        .or(readings().chain(&spare).find(|it| mends(it)));
    let (edits, trust) = match best {
        Some(best) => (
            best.edits.clone(),
            if best.bracket == Some(Bracket::Curly) { Trust::Regrouped } else { Trust::Guessed },
        ),
        None if fault.code == DiagnosticCode::JsRedeclared => {
            (vec![insert(fault.span.end, &format!("_{}", fault.span.start))], Trust::Guessed)
        }
        None => {
            (set_aside::edit(file_text, fault, &mut work).into_iter().collect(), Trust::SetAside)
        }
    };
    proposal.readings.retain(|it| it.is_hint && clears(file_text, fault, it, &mut work));
    Recovery { hints: proposal.readings, edits, trust, work }
}

/// Whether the parser gets past the lines of the fault and of the reading, once that is applied.
/// Trials look only at a window, and a hint that just moves the error would lead a reader astray.
fn clears(file_text: &str, fault: &Fault, reading: &Considered, work: &mut usize) -> bool {
    let (Some(script), Some(last)) = (&fault.script, reading.edits.last()) else { return true };
    let range = &script.range;
    let is_plain = script.code(file_text).as_str().len() == range.len();
    if !is_plain || reading.edits[0].range.start < range.start || last.range.end > range.end {
        return true;
    }
    let edited = Edit::apply_all(&file_text[..range.end], &reading.edits);
    *work += edited.len();
    let Err(next) = check_code(&edited[range.start..], script.grammar) else { return true };
    let place = fault.span.start.max(last.range.end).min(range.end);
    let next_offset = (range.start + next.offset + range.end).saturating_sub(edited.len());
    // A rule's quote may have a second fault on its line.
    let is_of_quote = reading.rule.is_some() && reading.bracket.is_none();
    let far_enough =
        if is_of_quote { place } else { line_end(file_text, place).min(place + LONGEST_LINE) };
    next.kind != ParseErrorKind::Syntax
        || next_offset > far_enough && (is_of_quote || reading.mends_statement)
}
