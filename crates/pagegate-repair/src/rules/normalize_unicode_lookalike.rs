use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, is_word_character};

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Token,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::NormalizeUnicodeLookalike,
        summary: "A Unicode look-alike stands where an operator or a bracket belongs.",
        details: "Replaces minus signs and dashes, `×`, `÷`, `≤`, `≥` and full-width punctuation in the code of\n\
                  the fault's line, and removes zero-width spaces there.",
        repairs: &[
            ("drift = on ? 1.5 : −1.5;", "drift = on ? 1.5 : -1.5;"),
            ("move（left，top）；", "move(left,top);"),
        ],
        refuses: &[
            ("if (a ≠ b) swap();", "`≠` is `!=` or `!==`", Refusal::SeveralReadings),
            (
                "start();\n注意：先保存，再退出",
                "this is a comment that has lost its `//`",
                Refusal::NoReading,
            ),
        ],
    },
};

/// What a character may stand for. Autocorrection makes a long dash of `-` and of `--`, and an
/// invisible character may be all that keeps two words apart.
fn meanings(character: char, touches_word: bool) -> Vec<String> {
    let texts: &[&str] = match character {
        '−' | '‐' | '‑' => &["-"],
        '–' | '—' if touches_word => &["-", "--"],
        '–' | '—' => &["-"],
        '×' | '∗' => &["*"],
        '÷' | '∕' => &["/"],
        '≤' => &["<="],
        '≥' => &[">="],
        '≠' => &["!==", "!="],
        '…' => &["..."],
        '\u{200b}' | '\u{2060}' | '\u{ad}' | '\u{200e}' | '\u{200f}' => &["", " "],
        // The full-width forms are ASCII at a fixed distance.
        '！'..='～' => {
            let ascii = char::from_u32(character as u32 - 0xfee0)
                .filter(|ascii| !matches!(ascii, '"' | '\'' | '`' | '\\'));
            return ascii.map(String::from).into_iter().collect();
        }
        _ => &[],
    };
    texts.iter().map(|text| (*text).to_owned()).collect()
}

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    if broken.kind(broken.error_token) != Some(Kind::Stray) {
        return Vec::new();
    }
    let is_foreign_prose = broken.line_tokens().any(|at| {
        broken.tokens[at].kind == Kind::Word
            && !broken.text(at).is_ascii()
            && !broken.names().is_attested(broken.text(at))
    });
    let touches_word = |at: usize| {
        let token = broken.tokens[at];
        broken.code[..token.start].ends_with(is_word_character)
            || broken.code[token.end..].starts_with(is_word_character)
    };
    let strays = (broken.error_token..broken.line_tokens().end)
        .filter(|&at| broken.tokens[at].kind == Kind::Stray);
    let choices: Vec<(usize, Vec<String>)> = strays
        .map(|at| {
            (
                at,
                broken
                    .text(at)
                    .chars()
                    .flat_map(|character| meanings(character, touches_word(at)))
                    .collect(),
            )
        })
        .collect();
    let choices: Vec<_> =
        choices.into_iter().take_while(|(_, meanings)| !meanings.is_empty()).collect();
    if choices.is_empty() || is_foreign_prose || is_prose(broken) {
        return Vec::new();
    }
    // One reading with every first meaning, and one for each other meaning in turn.
    let reading = |varied: usize| {
        let edit = |(index, (at, meanings)): (usize, &(usize, Vec<String>))| {
            replace(
                broken.tokens[*at].range(),
                if index == varied { &meanings[meanings.len() - 1] } else { &meanings[0] },
            )
        };
        Reading::new(choices.iter().enumerate().map(edit).collect())
    };
    let varied = (0..choices.len()).filter(|&index| choices[index].1.len() > 1);
    std::iter::once(usize::MAX).chain(varied).map(reading).collect()
}

/// `Setup — part`: a line of bare words around a dash would parse as a subtraction.
fn is_prose(broken: &BrokenScript<'_>) -> bool {
    let line = &broken.code[broken.line.clone()];
    line.chars().all(|character| {
        is_word_character(character)
            || character.is_whitespace()
            || matches!(character, '–' | '—' | '：' | '，' | ':' | ',' | '…')
    })
}
