use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Kind;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Token,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::InsertMissingKey,
        summary: "An object has a value such as `ball.x` or `y - 1` with no key.",
        details: "Takes the key from the value, where another object of the script has just the keys that this gives.",
        repairs: &[
            (
                "gap = distance({ x, y }, { ball.x, ball.y });",
                "gap = distance({ x, y }, { x: ball.x, y: ball.y });",
            ),
            (
                "const { x, y } = cell;\nvisit({ x, y - 1 });",
                "const { x, y } = cell;\nvisit({ x, y: y - 1 });",
            ),
        ],
        refuses: &[(
            "save({ user.name, this.state });",
            "this may be a list, or a `...` may be lost",
            Refusal::Doubted(Objection::NoSuchRecord),
        )],
    },
};

/// Objects with more tokens than this are not looked into.
const MOST_TOKENS: usize = 64;

/// An entry of an object.
struct Entry<'a> {
    first: usize,
    key: &'a str,
    lacks_key: bool,
}

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let opener = broken.brackets.open_before(broken.error_token);
    let Some(own) = opener.and_then(|opener| entries(broken, opener)) else { return Vec::new() };
    let edit =
        |entry: &Entry<'_>| insert(broken.tokens[entry.first].start, &format!("{}: ", entry.key));
    let edits: Vec<_> = own.iter().filter(|entry| entry.lacks_key).map(edit).collect();
    if edits.is_empty() {
        return Vec::new();
    }
    let is_twin = |other: Vec<Entry<'_>>| {
        other.iter().all(|entry| !entry.lacks_key)
            && other.iter().map(|entry| entry.key).eq(own.iter().map(|entry| entry.key))
    };
    let has_twin =
        own.len() > 1 && (0..broken.tokens.len()).filter_map(|at| entries(broken, at)).any(is_twin);
    vec![Reading::new(edits).doubted_if(!has_twin, Objection::NoSuchRecord)]
}

/// The entries of the object that `opener` opens, if each has a key or gives one.
fn entries<'a>(broken: &BrokenScript<'a>, opener: usize) -> Option<Vec<Entry<'a>>> {
    (broken.text(opener) == "{" && !broken.opens_block(opener)).then_some(())?;
    let closer = broken.brackets.partner(opener).filter(|closer| closer - opener <= MOST_TOKENS)?;
    let is_comma =
        |at: usize| broken.text(at) == "," && broken.brackets.open_before(at) == Some(opener);
    let starts = (opener + 1..closer).filter(|&at| at == opener + 1 || is_comma(at - 1));
    let entry = |first: usize| {
        (broken.tokens[first].kind == Kind::Word).then_some(())?;
        let mut name = first;
        while broken.text(name + 1) == "." {
            name += 2;
        }
        let lacks_key = name > first || !matches!(broken.text(first + 1), ":" | "," | "}");
        let is_value = matches!(broken.text(name + 1), "," | "}" | "+" | "-" | "*" | "/");
        (is_value || !lacks_key).then(|| Entry { first, key: broken.text(name), lacks_key })
    };
    starts.map(entry).collect()
}
