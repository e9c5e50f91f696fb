use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, indent_at};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Separator,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::InsertMissingComma,
        summary: "A comma is missing between two items of an array or an object.",
        details: "Inserts it where no operator could stand in its place, and the two items are in line with each other.",
        repairs: &[
            ("rows = [\n  { id: 1 }\n  { id: 2 },\n];", "rows = [\n  { id: 1 },\n  { id: 2 },\n];"),
            ("size = {\n  width: 4\n  height: 3\n};", "size = {\n  width: 4,\n  height: 3\n};"),
        ],
        refuses: &[
            ("lines = [\n  'one'\n  'two'\n];", "a `+` may be lost", Refusal::SeveralReadings),
            (
                "rows = [\n  { id: 1 }\n  { id: 1 }\n];",
                "an edit may have written the line twice",
                Refusal::DamagedLines,
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let next = broken.error_token;
    let is_list = |&opener: &usize| match broken.text(opener) {
        "[" => true,
        "{" => !broken.opens_block(opener),
        _ => false,
    };
    let Some(opener) =
        broken.brackets.open_before(next).filter(is_list).filter(|_| next < broken.tokens.len())
    else {
        return Vec::new();
    };
    // Within a line, a lost token looks just like a lost comma, unless records meet.
    let leads_line = broken.tokens[next].leads_line;
    let records_meet = broken.text_before(next) == "}" && broken.text(next) == "{";
    if opener + 1 == next || !(leads_line || records_meet) {
        return Vec::new();
    }
    let mut first = next - 1;
    while first > opener + 1
        && !(broken.text_before(first) == ","
            && broken.brackets.open_before(first - 1) == Some(opener))
    {
        first = match broken.tokens[first - 1].kind {
            Kind::Close(_) => broken.brackets.partner(first - 1).unwrap_or(first - 1),
            _ => first - 1,
        };
    }
    let depth = |token: usize| indent_at(broken.code, broken.tokens[token].start);
    let is_in_line =
        !leads_line || (depth(first) == depth(next) && broken.line_leader(first) > opener);
    let reading = Reading::of(insert(broken.tokens[next - 1].end, ","))
        .anchored_at(broken.tokens[first].start);
    // A key that has lost its value would pass for a variable of that name.
    let is_bare_key = first + 1 == next
        && broken.text(opener) == "{"
        && broken.names().variable(broken.text(first)).is_none_or(|it| it.count < 2);
    vec![
        reading
            .doubted_if(!is_in_line, Objection::AgainstIndentation)
            .doubted_if(is_bare_key, Objection::UnknownName),
    ]
}
