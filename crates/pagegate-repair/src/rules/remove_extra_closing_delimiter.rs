use pagegate_contract::RepairRule;
use pagegate_syntax::scan::is_word_character;

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, remove, replace};
use crate::rule::{Rule, RuleDoc};
use crate::sites;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::RemoveCloser,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::RemoveExtraClosingDelimiter,
        summary: "One `)`, `]` or `}` is too many.",
        details: "Removes it, unless removing another one, or restoring a lost opener, gives another program\n\
                  that someone could have written. A `}` that ends deeper lines or a statement is never extra.",
        repairs: &[
            ("roll = Math.floor(Math.random()));", "roll = Math.floor(Math.random());"),
            (
                "function stop() {\n  clearTimeout(1);\n}\n}\nstop();",
                "function stop() {\n  clearTimeout(1);\n}\n\nstop();",
            ),
        ],
        refuses: &[
            (
                "if (won) {\n  cheer();\n}\n  sigh();\n}",
                "the line that opened the second block is lost",
                Refusal::DamagedLines,
            ),
            ("mean = a + b) / 2;", "a `(` may be lost", Refusal::SeveralReadings),
            (
                "roll = Math.floorMath.random());",
                "a `(` was lost between two names",
                Refusal::SeveralReadings,
            ),
            (
                "if (ready)\n  prepare();\n  start();\n}",
                "indentation shows that a `{` is lost",
                Refusal::NoRule,
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let Some(surplus) = broken.may_be_bracket_fault().then(|| sites::surplus(broken)).flatten()
    else {
        return Vec::new();
    };
    let reading = |&closer: &usize| {
        let token = broken.tokens[closer];

        let keeps_words_apart = broken.code[..token.start].ends_with(is_word_character)
            && broken.code[token.end..].starts_with(is_word_character);
        let edit =
            if keeps_words_apart { replace(token.range(), " ") } else { remove(token.range()) };
        let opener = broken.brackets.partner(closer).unwrap_or(closer);
        surplus.reading(broken, edit).anchored_at(broken.tokens[opener].start)
    };
    // Of two closers that give one program, the later is the extra one.
    surplus.closers.iter().rev().map(reading).collect()
}
