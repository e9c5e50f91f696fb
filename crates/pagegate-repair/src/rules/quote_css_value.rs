use pagegate_contract::{MAX_EDITED_CHARACTERS, RepairRule};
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
        rule: RepairRule::QuoteCssValue,
        summary: "A CSS value stands in the code without quotes.",
        details: "Quotes each `var(--name)`, `#colour` and length from the fault on. It must be given to a `style`\n\
                  or, in a script that paints on no canvas, stand in a record.",
        repairs: &[
            (
                "theme = { name: 'day', ok: var(--ok), bad: #f44 };",
                "theme = { name: 'day', ok: 'var(--ok)', bad: '#f44' };",
            ),
            ("box.style.width = 50%;", "box.style.width = '50%';"),
        ],
        refuses: &[
            (
                "ctx.fillStyle = var(--ink);",
                "a canvas knows no CSS variables",
                Refusal::Doubted(Objection::UnsureOfValue),
            ),
            ("size = { width: 50px };", "this is the number or the text", Refusal::NoReading),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    /// The parser may stop at any token of the value.
    const LONGEST: usize = 2;
    let first = broken.error_token.saturating_sub(LONGEST);
    let value_at = |at: usize| Some((at, end_of_value(broken, at)?));
    if (first..=broken.error_token).find_map(value_at).is_none() {
        return Vec::new();
    }
    let values: Vec<(usize, usize)> =
        (first..broken.tokens.len()).filter_map(value_at).take(MAX_EDITED_CHARACTERS).collect();
    let quote = |&(first, last): &(usize, usize)| {
        [insert(broken.tokens[first].start, "'"), insert(broken.tokens[last].end, "'")]
    };
    // A canvas knows no CSS variables, and a script that writes colours as numbers may want one.
    let paints = ["getContext", "fillStyle", "strokeStyle", "Chart", "createCanvas", "0x"]
        .iter()
        .any(|sign| broken.code.contains(sign));
    let may_be_wrong = |&(first, _): &(usize, usize)| {
        let is_in_record = broken.text_before(first) == ":"
            && matches!(broken.text(first.wrapping_sub(3)), "{" | ",");
        !(is_given_to_style(broken, first) || (is_in_record && !paints))
    };
    let reading = Reading::new(values.iter().flat_map(quote).collect());
    let reading = reading.doubted_if(values.iter().any(may_be_wrong), Objection::UnsureOfValue);
    vec![reading.doubted_if(may_have_lost_all_quotes(broken, &values), Objection::LostCharacters)]
}

/// A shell eats every quote of a stretch of code, and most other strings then parse as names or
/// numbers. A colour is no slip of that kind if its record has a string that is still quoted.
fn may_have_lost_all_quotes(broken: &BrokenScript<'_>, values: &[(usize, usize)]) -> bool {
    let has_quoted_neighbour = |at: usize| {
        let record = broken.brackets.open_before(at).filter(|_| broken.text_before(at) == ":")?;
        (record..broken.brackets.partner(record)?)
            .find(|&at| broken.tokens[at].kind == Kind::String)
    };
    let is_bare = |at: &usize| broken.tokens[*at].kind != Kind::String;
    let (first, last) = (values[0].0, values[values.len() - 1].1);
    let start = (0..first).rev().take_while(is_bare).last().unwrap_or(first);
    let end = (last..broken.tokens.len()).take_while(is_bare).last().unwrap_or(last);
    let is_unknown = |at: usize| {
        let word = broken.text(at);
        broken.tokens[at].kind == Kind::Word
            && matches!(
                broken.text_before(at),
                "=" | "(" | "," | ":" | "[" | "?" | "+" | "===" | "case"
            )
            && broken.text(at + 1) != ":"
            && !values.iter().any(|&(first, _)| first == at)
            && (!broken.names().is_attested(word)
                || matches!(word, "rgb" | "rgba" | "hsl" | "hsla"))
    };
    (start..=end).any(is_unknown)
        || values
            .iter()
            .any(|&(at, _)| broken.text(at).starts_with('#') && has_quoted_neighbour(at).is_none())
}

/// `box.style.width = `, with or without a condition before the value.
fn is_given_to_style(broken: &BrokenScript<'_>, value: usize) -> bool {
    let statement = (0..value).rev().take_while(|&at| !matches!(broken.text(at), ";" | "{" | "}"));
    let sign = statement.take(32).find(|&at| broken.text(at) == "=");
    matches!(broken.text_before(value), "=" | "?" | ":")
        && sign.is_some_and(|at| broken.text(at.wrapping_sub(3)) == "style")
}

/// The last token of the CSS value that starts at `at`, if one does and it is a whole operand.
fn end_of_value(broken: &BrokenScript<'_>, at: usize) -> Option<usize> {
    let text = broken.text(at);
    let last = match broken.kind(at)? {
        Kind::Word
            if text == "var" && broken.text(at + 1) == "(" && broken.text(at + 2) == "--" =>
        {
            broken.brackets.partner(at + 1).filter(|&closer| {
                let name = &broken.code[broken.tokens[at + 2].start..broken.tokens[closer].start];
                name.chars().all(|it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_'))
            })?
        }
        Kind::Word => {
            let digits = text.strip_prefix('#')?;
            (matches!(digits.len(), 3 | 4 | 6 | 8)
                && digits.bytes().all(|it| it.is_ascii_hexdigit()))
            .then_some(at)?
        }
        Kind::Number if is_given_to_style(broken, at) => {
            let unit = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            match unit {
                "" => (broken.text(at + 1) == "%").then_some(at + 1)?,
                _ => {
                    matches!(unit, "px" | "em" | "rem" | "vh" | "vw" | "s" | "ms").then_some(at)?
                }
            }
        }
        _ => return None,
    };
    let starts_operand = matches!(
        broken.text_before(at),
        ":" | "=" | "," | "(" | "[" | "?" | "||" | "${" | "return"
    );
    let ends_operand = matches!(broken.text(last + 1), "," | ";" | ")" | "]" | "}" | ":" | "")
        || broken.tokens[last + 1].leads_line;
    (starts_operand && ends_operand).then_some(last)
}
