use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{Bracket, Kind, indent_at, line_start};

use super::{Proposer, Rule, RuleDoc};
use crate::evidence::platform;
use crate::reading::{Reading, insert};
use crate::scene::Scene;
use crate::sites;

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::InsertMissingClosingDelimiter,
        summary: "One `)`, `]` or `}` is missing.",
        details: "Inserts it where every other place either does not parse or gives code that nobody writes.\n\
                  A block's `}` goes where the script's consistent indentation ends the block. Nothing is\n\
                  ever added after the script's last token.",
        repairs: &[
            ("const items = [1, 2;", "const items = [1, 2];"),
            ("if (window.ready {\n  start();\n}", "if (window.ready) {\n  start();\n}"),
            (
                "name = document.getElementById('name'.value;",
                "name = document.getElementById('name').value;",
            ),
            (
                "function save(form) {\n  if (!form) {\n    return;\n  send(form);\n}",
                "function save(form) {\n  if (!form) {\n    return; }\n  send(form);\n}",
            ),
        ],
        refuses: &[
            ("total = (a + b * c;", "the bracket could close after `b` or after `c`"),
            (
                "function run() {\none();\nif (x) {\ntwo();\n}\nthree();",
                "no indentation places the brace",
            ),
            ("function pay() {\n  charge(amount);", "the output may have been cut off"),
        ],
    },
};

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let lost_closer = scene.may_be_bracket_fault().then(|| sites::lost_closer(scene)).flatten();
    let Some((opener, sites)) = lost_closer else { return Vec::new() };
    let Some(bracket) = scene.bracket(opener) else { return Vec::new() };
    let ends_abruptly = scene.error_token == scene.tokens.len()
        && !matches!(scene.text_before(scene.error_token), ";" | "}" | ")");
    let reading = |edit: Edit| {
        let reading = Reading::of(edit).anchored_at(scene.tokens[opener].start).pairing(bracket);
        reading.doubted_if(ends_abruptly, "the script ends in the middle of a statement")
    };

    let mut readings = Vec::new();
    for site in sites {
        if !scene.is_after_last_token(scene.tokens[site].end) && can_close_after(scene, site) {
            let closed = reading(close_after(scene, site, bracket));
            let is_empty = scene.opens_block(site)
                && scene.tokens[site + 1].leads_line
                && scene.kind(site + 1) == Some(Kind::Word);
            let closed = closed.doubted_if(is_empty, "the block may go on without being indented");
            readings.push(closed.doubted_if(
                is_out_of_style(scene, site),
                "the block opens at the end of a line and closes inside one",
            ));
        }
        let seams = sites::seams(scene, site).into_iter();
        readings.extend(seams.map(|at| {
            let first = &scene.code[scene.tokens[site].start..at];
            let is_new = scene.kind(site) == Some(Kind::Word)
                && scene.names().count(first) == 0
                && !platform::knows(first);
            reading(insert(at, bracket.closer()))
                .doubted_if(is_new, "it makes a name that the script uses nowhere")
        }));
    }
    readings
}

/// Whether the grammar leaves any chance of a closer after `token`. It spares half of the trials,
/// each of which parses the whole unclosed block.
fn can_close_after(scene: &Scene<'_>, token: usize) -> bool {
    let is_operator = |at: usize| {
        scene.kind(at) == Some(Kind::Punctuation)
            && !matches!(scene.text(at), ";" | "," | ":" | "++" | "--")
    };
    let is_text = matches!(
        scene.tokens[token].kind,
        Kind::TemplateStart | Kind::TemplateText | Kind::JsxText
    );
    // No operator can follow the block of a statement or of an arrow function.
    let ends_statement = scene.brackets.open_before(token + 1).is_some_and(|opener| {
        let head = scene.brackets.partner(opener.saturating_sub(1)).unwrap_or(opener);
        scene.text(opener) == "{"
            && matches!(scene.text_before(head), "if" | "for" | "while" | "else" | "try" | "=>")
    });
    let needs_operand =
        is_operator(token + 1) && !matches!(scene.text(token + 1), "!" | "-" | "+" | "~");
    !(is_text || is_operator(token) || (ends_statement && needs_operand))
}

/// Whether a `}` after `token` would close a block of several lines in the middle of a statement's line.
fn is_out_of_style(scene: &Scene<'_>, token: usize) -> bool {
    let block = scene.brackets.open_before(token + 1).filter(|&opener| scene.opens_block(opener));
    block.is_some_and(|opener| scene.tokens[opener + 1].leads_line)
        && !scene.tokens[token + 1].leads_line
        && !matches!(scene.text(token), ";" | "}")
}

/// Puts the closer between `token` and the next, where the author would have.
fn close_after(scene: &Scene<'_>, token: usize, bracket: Bracket) -> Edit {
    let (code, closer) = (scene.code, bracket.closer());
    let (end, next) = (scene.tokens[token].end, scene.tokens[token + 1]);
    let opener = scene
        .brackets
        .open_before(token + 1)
        .filter(|&opener| next.leads_line && scene.tokens[opener + 1].leads_line);
    if let Some(opener) = opener {
        let indent = indent_at(code, scene.tokens[opener].start);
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
        code[end..next.start].rfind("*/").filter(|_| scene.text(token) == bracket.opener())
    {
        return insert(end + at + "*/".len(), closer);
    }
    let is_spaced = bracket == Bracket::Curly && scene.text(token) == ";" && next.leads_line;
    insert(end, if is_spaced { " }" } else { closer })
}
