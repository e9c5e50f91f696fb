use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Bracket, Kind, indent_at, line_start};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};
use crate::sites;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::AddCloser,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::InsertMissingClosingDelimiter,
        summary: "One `)`, `]` or `}` is missing.",
        details: "Inserts it where every other place either does not parse or gives code that nobody writes.\n\
                  A block's `}` goes where the script's consistent indentation ends the block. If its whole\n\
                  line is gone, the block must end in another block or in a jump, and no name may miss its\n\
                  declaration or its use. Nothing is ever added after the script's last token.",
        repairs: &[
            ("const items = [1, 2;", "const items = [1, 2];"),
            ("if (window.ready {\n  start();\n}", "if (window.ready) {\n  start();\n}"),
            (
                "name = document.getElementById('name'.value;",
                "name = document.getElementById('name').value;",
            ),
            (
                "function save(form) {\n  if (!form) {\n    return;\n  form.submit();\n}",
                "function save(form) {\n  if (!form) {\n    return; }\n  form.submit();\n}",
            ),
        ],
        refuses: &[
            (
                "function save() {\n  open();\n\nfunction load() {\n  save();\n}",
                "more than the `}` may be lost",
                Refusal::DamagedLines,
            ),
            (
                "total = (a + b * c;",
                "the bracket could close after `b` or after `c`",
                Refusal::SeveralReadings,
            ),
            (
                "function run() {\none();\nif (x) {\ntwo();\n}\nthree();",
                "no indentation places the brace",
                Refusal::SeveralReadings,
            ),
            (
                "function pay() {\n  charge(amount);",
                "the output may have been cut off",
                Refusal::NoRule,
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let lost_closer = broken.may_be_bracket_fault().then(|| sites::lost_closer(broken)).flatten();
    let Some((opener, sites)) = lost_closer else { return Vec::new() };
    let Some(bracket) = broken.bracket(opener) else { return Vec::new() };
    let ends_abruptly = broken.error_token == broken.tokens.len()
        && !matches!(broken.text_before(broken.error_token), ";" | "}" | ")");
    let reading = |edit: Edit| {
        let reading = Reading::of(edit).anchored_at(broken.tokens[opener].start).pairing(bracket);
        reading.doubted_if(ends_abruptly, Objection::AbruptEnd)
    };

    let mut readings = Vec::new();
    for site in sites {
        if !broken.is_after_last_token(broken.tokens[site].end) && can_close_after(broken, site) {
            let closed = reading(close_after(broken, site, bracket));
            let is_empty = broken.opens_block(site)
                && broken.tokens[site + 1].leads_line
                && broken.kind(site + 1) == Some(Kind::Word);
            let closed = closed.doubted_if(is_empty, Objection::AgainstIndentation);
            readings.push(
                closed.doubted_if(is_out_of_style(broken, site), Objection::AgainstIndentation),
            );
        }
        let seams = sites::seams(broken, site).into_iter();
        readings.extend(seams.map(|at| {
            let first = &broken.code[broken.tokens[site].start..at];
            let is_new = broken.kind(site) == Some(Kind::Word) && !broken.names().knows(first);
            reading(insert(at, bracket.closer())).doubted_if(is_new, Objection::UnknownName)
        }));
    }
    readings
}

/// Whether the grammar leaves any chance of a closer after `token`. It spares half of the trials,
/// each of which parses the whole unclosed block.
fn can_close_after(broken: &BrokenScript<'_>, token: usize) -> bool {
    let is_operator = |at: usize| {
        broken.kind(at) == Some(Kind::Punctuation)
            && !matches!(broken.text(at), ";" | "," | ":" | "++" | "--")
    };
    let is_text = matches!(
        broken.tokens[token].kind,
        Kind::TemplateStart | Kind::TemplateText | Kind::JsxText
    );
    // No operator can follow the block of a statement or of an arrow function.
    let ends_statement = broken.brackets.open_before(token + 1).is_some_and(|opener| {
        let head = broken.brackets.partner(opener.saturating_sub(1)).unwrap_or(opener);
        broken.text(opener) == "{"
            && matches!(broken.text_before(head), "if" | "for" | "while" | "else" | "try" | "=>")
    });
    let needs_operand =
        is_operator(token + 1) && !matches!(broken.text(token + 1), "!" | "-" | "+" | "~");
    !(is_text || is_operator(token) || (ends_statement && needs_operand))
}

/// Whether a `}` after `token` would close a block of several lines in the middle of a statement's line.
fn is_out_of_style(broken: &BrokenScript<'_>, token: usize) -> bool {
    let block = broken.brackets.open_before(token + 1).filter(|&opener| broken.opens_block(opener));
    block.is_some_and(|opener| broken.tokens[opener + 1].leads_line)
        && !broken.tokens[token + 1].leads_line
        && !matches!(broken.text(token), ";" | "}")
}

/// Puts the closer between `token` and the next, where the author would have.
fn close_after(broken: &BrokenScript<'_>, token: usize, bracket: Bracket) -> Edit {
    let (code, closer) = (broken.code, bracket.closer());
    let (end, next) = (broken.tokens[token].end, broken.tokens[token + 1]);
    let opener = broken
        .brackets
        .open_before(token + 1)
        .filter(|&opener| next.leads_line && broken.tokens[opener + 1].leads_line);
    if let Some(opener) = opener {
        let indent = indent_at(code, broken.tokens[opener].start);
        // What is left of the closer's line: `);`, `else {`, or only its indentation.
        let continues =
            next.kind != Kind::Word || matches!(next.text(code), "else" | "catch" | "finally");
        if continues
            && indent_at(code, next.start) <= indent + 1
            && indent_at(code, next.start) >= indent
        {
            let line = line_start(code, next.start);
            let own_space = usize::from(
                next.kind == Kind::Word
                    && indent_at(code, next.start) > indent
                    && next.start > line,
            );
            return insert(next.start - own_space, closer);
        }
        let gap = &code[end..next.start];
        let breaks = gap
            .match_indices(['\n', '\r'])
            .map(|(at, _)| end + at)
            .filter(|&at| !code[..at].ends_with('\r'));
        let mut blank_lines = breaks.filter(|&at| code[line_start(code, at)..at].trim().is_empty());
        if let Some(at) =
            blank_lines.find(|&at| indent_at(code, at) == indent).filter(|_| !gap.contains("/*"))
        {
            return insert(at, closer);
        }
    }
    // `{/* note */}` in JSX: left outside the braces, the comment would be text.
    if let Some(at) =
        code[end..next.start].rfind("*/").filter(|_| broken.text(token) == bracket.opener())
    {
        return insert(end + at + "*/".len(), closer);
    }
    let is_spaced = bracket == Bracket::Curly && broken.text(token) == ";" && next.leads_line;
    insert(end, if is_spaced { " }" } else { closer })
}
