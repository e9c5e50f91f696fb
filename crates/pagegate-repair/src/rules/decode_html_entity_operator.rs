use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Kind;

use crate::broken_script::BrokenScript;
use crate::reading::{Reading, remove, replace};
use crate::rule::{Proposer, Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::DecodeHtmlEntityOperator,
        summary: "`&lt;`, `&gt;` or `&amp;` stands in code, where HTML does not decode it.",
        details: "Decodes every one in the script's code as one patch, since `a &lt; b` can also parse, as\n\
                  `a & lt; b`, and would then stay wrong unnoticed. Those in strings and comments stay.",
        repairs: &[
            (
                "for (let i = 0; i &lt; 3; i++) show('&lt;');",
                "for (let i = 0; i < 3; i++) show('&lt;');",
            ),
            (
                "wide = width &gt; 9;\nif (wide &amp;&amp; on) grow();",
                "wide = width > 9;\nif (wide && on) grow();",
            ),
        ],
        refuses: &[(
            "let lt = 4;\nfor (let i = mask &lt; i &lt; 3; i++) step();",
            "`lt` is also a variable",
        )],
    },
};

const ENTITIES: [(&str, &str); 8] = [
    ("lt", "<"),
    ("gt", ">"),
    ("amp", "&"),
    ("le", "<="),
    ("ge", ">="),
    ("#60", "<"),
    ("#62", ">"),
    ("#38", "&"),
];

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    if !broken.code[broken.line.clone()].contains('&') {
        return Vec::new();
    }
    let entities: Vec<(usize, &str)> =
        (1..broken.tokens.len()).filter_map(|at| Some((at, entity_at(broken, at)?))).collect();
    let is_at_fault = entities.iter().any(|&(at, _)| broken.line_tokens().contains(&at));
    let is_also_variable = ENTITIES.iter().any(|(entity, _)| {
        let as_entity = entities.iter().filter(|&&(name, _)| broken.text(name) == *entity).count();
        as_entity > 0
            && broken.names().variable(entity).is_some_and(|usage| usage.count > as_entity)
    });
    if !is_at_fault || is_also_variable {
        return Vec::new();
    }
    let edit = |&(name, operator): &(usize, &str)| {
        let (start, end) = (broken.tokens[name].start, broken.tokens[name].end + 1);
        if operator == "&" { remove(start..end) } else { replace(start - 1..end, operator) }
    };
    // After the `<` of a JSX tag, what the scanner took for code may be text.
    let opens_tag = |&(name, operator): &(usize, &str)| {
        operator == "<"
            && broken.code[broken.tokens[name].end + 1..].starts_with(char::is_alphabetic)
    };
    let may_reach_text =
        broken.grammar.has_jsx() && entities.len() > 1 && entities.iter().any(opens_tag);
    vec![
        Reading::new(entities.iter().map(edit).collect())
            .doubted_if(may_reach_text, "an entity may stand in JSX text"),
    ]
}

/// The operator that token `name` names, if `&` and `;` stand tight around it.
fn entity_at(broken: &BrokenScript<'_>, name: usize) -> Option<&'static str> {
    let token = broken.tokens[name];
    let is_tight = token.kind == Kind::Word
        && broken.code[..token.start].ends_with('&')
        && broken.code[token.end..].starts_with(';');
    ENTITIES
        .iter()
        .find(|(entity, _)| is_tight && *entity == token.text(broken.code))
        .map(|(_, operator)| *operator)
}
