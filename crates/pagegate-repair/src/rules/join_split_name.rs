use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, is_reserved_word};

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, remove};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Token,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::JoinSplitName,
        summary: "A space splits a name in two.",
        details: "Removes the space, where the page or the platform has the whole name and one half is no name.",
        repairs: &[
            (
                "const fadePhase = 0.5;\ngrey = (fade Phase) * 20;",
                "const fadePhase = 0.5;\ngrey = (fadePhase) * 20;",
            ),
            ("const high Score = 0;\nshow(highScore);", "const highScore = 0;\nshow(highScore);"),
        ],
        refuses: &[(
            "let row, Size, rowSize;\nmove(row Size);",
            "both halves are names too, so an operator or a comma may be lost",
            Refusal::SeveralReadings,
        )],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    // The parser stops at either half.
    let join = |second: usize| {
        let (one, other) = (broken.tokens.get(second.checked_sub(1)?)?, broken.tokens.get(second)?);
        let are_halves = one.kind == Kind::Word
            && (other.kind == Kind::Word
                || (other.kind == Kind::Number
                    && !broken.names().is_attested(one.text(broken.code))))
            && &broken.code[one.end..other.start] == " "
            && !is_reserved_word(one.text(broken.code));
        let name = [one.text(broken.code), other.text(broken.code)].concat();
        (are_halves && broken.names().knows(&name))
            .then(|| Reading::of(remove(one.end..other.start)))
    };
    [broken.error_token, broken.error_token + 1].into_iter().filter_map(join).collect()
}
