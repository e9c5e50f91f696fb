use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, indent_at};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::ReplaceCloser,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::ReplaceWrongClosingDelimiter,
        summary: "A bracket is closed by one of another kind, or two closers have changed places.",
        details: "Replaces the closer, unless the opener could be the wrong one.",
        repairs: &[
            (
                "pick = [1, 2][Math.floor(Math.random() * 2)};",
                "pick = [1, 2][Math.floor(Math.random() * 2)];",
            ),
            (
                "rows.forEach((row) => {\n  draw(row);\n)};",
                "rows.forEach((row) => {\n  draw(row);\n});",
            ),
        ],
        refuses: &[("cell = lookup(key];", "this is a call or an index", Refusal::SeveralReadings)],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let closer = broken.error_token;
    let Some(Kind::Close(found)) = broken.kind(closer) else { return Vec::new() };
    let opener = broken.brackets.open_before(closer);
    let Some((opener, wanted)) = opener.and_then(|opener| Some((opener, broken.bracket(opener)?)))
    else {
        return Vec::new();
    };
    if wanted == found {
        return Vec::new();
    }
    let correct = replace(broken.tokens[closer].range(), wanted.closer());
    let mut readings = Vec::new();
    // If the closer is needed where it is, something before it is missing instead. A `}` that
    // ends a placeholder too early turns the right one into text, where it is not counted.
    let is_in_placeholder = broken.code[broken.error + 1..broken.line.end].contains('}')
        && broken.code[..broken.error].contains("${");
    if broken.unclosed(wanted) > 0 && (broken.unclosed(found) < 0 || is_in_placeholder) {
        readings.push(
            Reading::of(correct.clone()).anchored_at(broken.tokens[opener].start).pairing(wanted),
        );
    }
    if let Some(outer) = broken
        .brackets
        .open_before(opener)
        .filter(|_| broken.kind(closer + 1) == Some(Kind::Close(wanted)))
    {
        let swapped =
            Reading::new(vec![correct, replace(broken.tokens[closer + 1].range(), found.closer())]);
        let is_uneven = broken.unclosed(wanted) != 0 || broken.unclosed(found) != 0;
        let swapped = swapped.doubted_if(is_uneven, Objection::MoreBrackets);
        readings.push(swapped.anchored_at(broken.tokens[outer].start).pairing(wanted));
    }
    let is_misplaced = !is_in_place(broken, opener, closer);
    readings
        .into_iter()
        .map(|reading| reading.doubted_if(is_misplaced, Objection::MoreBrackets))
        .collect()
}

/// Whether `closer` stands where the closer of `opener` would.
fn is_in_place(broken: &BrokenScript<'_>, opener: usize, closer: usize) -> bool {
    let (open, close) = (broken.tokens[opener], broken.tokens[closer]);
    if broken.tokens[opener + 1].leads_line {
        close.leads_line
    } else if close.leads_line {
        indent_at(broken.code, close.start) == indent_at(broken.code, open.start)
    } else {
        !broken.opens_block(opener) || matches!(broken.text_before(closer), ";" | "}" | "{")
    }
}
