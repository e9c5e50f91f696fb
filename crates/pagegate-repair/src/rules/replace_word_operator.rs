use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Kind;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Token,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::ReplaceWordOperator,
        summary: "Python's `and`, `or` or `elif` stands in the code.",
        details: "Writes those on the fault's line as JavaScript does. `not` is left alone, since `!` binds tighter.",
        repairs: &[
            ("dark = hour > 20 or hour < 6;", "dark = hour > 20 || hour < 6;"),
            (
                "if (a) {\n  one();\n} elif (a.b and a.c) {\n  two();\n}",
                "if (a) {\n  one();\n} else if (a.b && a.c) {\n  two();\n}",
            ),
        ],
        refuses: &[
            (
                "if (done or next == None) stop();",
                "`None` would parse, and then throw",
                Refusal::Doubted(Objection::ForeignCode),
            ),
            (
                "start();\nsave and exit",
                "this is a comment that has lost its `//`",
                Refusal::SeveralReadings,
            ),
        ],
    },
};

fn meaning(word: &str) -> Option<&'static str> {
    match word {
        "and" => Some("&&"),
        "or" => Some("||"),
        "elif" | "elseif" | "elsif" => Some("else if"),
        _ => None,
    }
}

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let is_word = |at: &usize| {
        broken.tokens[*at].kind == Kind::Word && !matches!(broken.text_before(*at), "." | "?.")
    };
    let words = || broken.line_tokens().filter(is_word);
    let edit = |at: usize| Some(replace(broken.tokens[at].range(), meaning(broken.text(at))?));
    let edits: Vec<_> = words().filter_map(edit).collect();
    if edits.is_empty() {
        return Vec::new();
    }
    // Each of these parses, and means something else or throws.
    let is_foreign = |at: usize| match broken.text(at) {
        "True" | "False" | "None" | "not" | "in" | "len" | "range" | "abs" | "int" | "str" => true,
        "[" => broken.text(at + 1) == "-",
        "+" => broken.kind(at + 1) == Some(Kind::String) && meaning(broken.text(at + 2)).is_some(),
        _ => false,
    };
    let is_unknown = |at: usize| {
        let beside = [broken.text_before(at), broken.text(at + 1)];
        beside.iter().any(|word| meaning(word).is_some())
            && broken.text(at + 1) != "."
            && !broken.names().is_attested(broken.text(at))
    };
    // Python's `//` would have turned the rest of the line into a comment.
    let has_comment = broken.comments_before(broken.line_tokens().end).any(|it| {
        it.start < broken.line.end
            && !matches!(broken.text_before(broken.line_tokens().end), ";" | "{" | "}" | ",")
    });
    let reading = Reading::new(edits)
        .doubted_if(broken.line_tokens().any(is_foreign) || has_comment, Objection::ForeignCode)
        .doubted_if(words().any(is_unknown), Objection::UnknownName);
    vec![reading]
}
