//! What indentation says about a reading that changes how brackets pair up.

use pagegate_syntax::scan::{self, Bracket, Brackets, FlawKind, Kind, Layout};

use crate::broken_script::BrokenScript;
use crate::finding::Finding;
use crate::reading::{Reading, ReadingKind};
use crate::sites;

/// A script is consistently indented if at most one line in this many disagrees with its brackets.
const LINES_FOR_EACH_FLAW: usize = 100;

pub(crate) struct Indentation {
    /// The places where the edited script's indentation disagrees with its brackets.
    pub(crate) flaws: usize,
    /// Whether the edited script is indented well enough for that to be evidence.
    pub(crate) is_consistent: bool,
    pub(crate) finding: Finding,
}

impl Indentation {
    pub(crate) fn of(broken: &BrokenScript<'_>, reading: &Reading, patched: &str) -> Self {
        let tokens = scan::tokens(patched, broken.grammar.has_jsx());
        let layout = Layout::of(patched, &tokens);
        let flaws = layout.flaws.len();
        // The body of a wrapper function is often left flat, so one flat block is no sign of disorder.
        let forgiven = usize::from(layout.flaws.iter().any(|flaw| flaw.kind == FlawKind::Flat));
        let is_consistent = layout.indented_blocks > forgiven
            && (flaws - forgiven) * LINES_FOR_EACH_FLAW <= layout.lines;

        let mut finding = Finding::None;
        if reading.kind == ReadingKind::Bracket(Bracket::Curly) {
            let edit = reading.after_edits(reading.end());
            let at = tokens.partition_point(|token| token.end < edit).min(tokens.len() - 1);
            let brackets = Brackets::of(&tokens);
            let block = if matches!(tokens[at].kind, Kind::Open(_)) {
                Some(at)
            } else {
                brackets.open_before(at)
            };
            let is_near = |token: usize| {
                token.abs_diff(at) <= 1
                    || (token > at && !tokens[at + 1..token].iter().any(|token| token.leads_line))
            };
            let contradicts = layout
                .flaws
                .iter()
                .any(|flaw| (flaw.opener == block && block.is_some()) || is_near(flaw.token));
            finding = Finding::doubts_if(
                contradicts && (is_consistent || layout.indented_blocks > 0),
                "the block's indentation does not bear it out",
            )
            .or_worse(Finding::doubts_if(
                !is_consistent && sites::relies_on_indentation(broken),
                "only indentation could place the brace, and the script's is not consistent",
            ));
        }
        Self { flaws, is_consistent, finding }
    }
}
