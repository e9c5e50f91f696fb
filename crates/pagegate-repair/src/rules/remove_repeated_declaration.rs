use std::collections::HashSet;

use pagegate_contract::{DiagnosticCode, RepairRule};
use pagegate_syntax::scan::{self, Brackets, Kind, Token};

use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, remove};
use crate::rivals::repeated_near;
use crate::rule::{Rule, RuleDoc};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Statement,
    propose: |scene| Vec::from_iter(propose(scene)),
    doc: RuleDoc {
        rule: RepairRule::RemoveRepeatedDeclaration,
        summary: "A constant is declared twice, with the same literal.",
        details: "Removes the later declaration, where both are at the top level or in one run of declarations.",
        repairs: &[(
            "const DOOR = 4;\nconst KEY = 5;\nconst DOOR = 4;\nshow(DOOR);",
            "const DOOR = 4;\nconst KEY = 5;\n\nshow(DOOR);",
        )],
        refuses: &[
            ("const DOOR = 4;\nconst DOOR = 6;", "the values differ", Refusal::NoReading),
            (
                "let score = 0;\nplay();\nlet score = 0;",
                "the second may be meant to reset the variable",
                Refusal::NoReading,
            ),
            (
                "const STEP = 4;\nmove(STEP);\nconst STEP = 4;\nmove(STEP);",
                "an edit may have written the call twice as well",
                Refusal::Doubted(Objection::RepeatedLines),
            ),
        ],
    },
};

fn propose(scene: &Scene<'_>) -> Option<Reading> {
    let fault = scene.fault;
    let first = fault
        .labels
        .first()
        .filter(|it| fault.code == DiagnosticCode::JsRedeclared && it.file == fault.file)?;
    let (start, text) = (scene.script.range.start, scene.text());
    let tokens = scan::tokens(text, scene.script.grammar.has_jsx());
    let index_of = |name: usize| tokens.iter().position(|token| start + token.start == name);
    let name = index_of(fault.span.start)?;
    let (own, value) = constant(
        text,
        tokens.get(name.checked_sub(2).unwrap_or(name.checked_sub(1)?)..)?,
        name > 1,
    )?;

    // The first may stand in an earlier script of the page, so it is read from the file.
    let line = scan::line_start(scene.file, first.span.start);
    let keyword = line + scene.file[line..first.span.start].rfind("const ")?;
    let earlier = &scene.file[keyword..];
    let earlier_tokens: Vec<Token> =
        scan::Scanner::new(earlier, false).filter(|it| it.kind != Kind::Comment).take(6).collect();
    let is_same = keyword + earlier_tokens.get(1)?.start == first.span.start
        && constant(earlier, &earlier_tokens, false)?.1 == value;

    // In a function, lost lines may have run two blocks together.
    let brackets = Brackets::of(&tokens);
    let is_one_run = || {
        let Some(first) = index_of(first.span.start) else { return false };
        (first..name).all(|at| {
            let starts_statement = tokens[at].leads_line || tokens[at - 1].text(text) == ";";
            !starts_statement
                || brackets.open_before(at) != brackets.open_before(name)
                || matches!(tokens[at].text(text), "const" | "let")
        })
    };
    let is_placed = brackets.open_before(name).is_none() || is_one_run();
    let line = scan::line_start(text, own.start)..scan::line_end(text, own.start);
    let without = [&text[..line.start], &text[line.end..]].concat();
    let is_next_line = scene.file[first.span.end..start + own.start].lines().count() <= 2;
    let is_in_repeat = repeated_near(text, own.start).is_some() && !is_next_line
        || repeated_near(&without, line.start).is_some();
    // A line that was copied to be changed still has the old name, and nothing declares the new one.
    let is_constant = |at: &usize| {
        let word = tokens[*at].text(text);
        word.len() > 2
            && word.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
            && tokens[at - 1].text(text) != "."
    };
    let follows = |at: usize, signs: &[&str]| {
        tokens.get(at + 1).is_some_and(|it| signs.contains(&it.text(text)))
    };
    let (declared, used): (Vec<_>, Vec<_>) =
        (1..tokens.len()).filter(is_constant).partition(|&at| follows(at, &["=", ".", ":", "("]));
    let declared: HashSet<&str> = declared.into_iter().map(|at| tokens[at].text(text)).collect();
    let lacks_constant = index_of(first.span.start).is_some()
        && used.iter().any(|&at| !declared.contains(tokens[at].text(text)));
    let reading = Reading::of(remove(start + own.start..start + own.end));
    (is_same && is_placed).then(|| {
        reading
            .doubted_if(is_in_repeat, Objection::RepeatedLines)
            .doubted_if(lacks_constant && is_next_line, Objection::UnknownName)
    })
}

/// The place and the value of `const name = literal;`, if `tokens` start with that, or do so after
/// one that ends a statement.
fn constant<'t>(
    text: &'t str,
    tokens: &[Token],
    has_lead: bool,
) -> Option<(std::ops::Range<usize>, &'t str)> {
    let (lead, tokens) = tokens.split_at(usize::from(has_lead));
    let [keyword, _, sign, rest @ ..] = tokens else { return None };
    let stands_alone = lead.iter().all(|it| {
        matches!(it.text(text), ";" | "}" | "{")
            || (keyword.leads_line && it.text(text) != "export")
    });
    let literal = usize::from(rest.first()?.text(text) == "-");
    let last = rest.get(literal)?;
    let is_literal = matches!(last.kind, Kind::Number | Kind::String)
        || matches!(last.text(text), "true" | "false" | "null");
    let end = match rest.get(literal + 1) {
        Some(next) if next.text(text) == ";" => next.end,
        Some(next)
            if !next.leads_line
                || (next.kind != Kind::Word && !text[next.start..].starts_with("</")) =>
        {
            return None;
        }
        _ => last.end,
    };
    (stands_alone && keyword.text(text) == "const" && sign.text(text) == "=" && is_literal)
        .then(|| (keyword.start..end, &text[rest[0].start..last.end]))
}
