use std::collections::HashSet;
use std::ops::Range;

use pagegate_contract::{DiagnosticCode, RepairRule};
use pagegate_syntax::FaultLabel;
use pagegate_syntax::scan::{self, Brackets, Kind, Scanner, Token};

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
    let Scene { file, fault, script, .. } = *scene;
    let is_in_file = |label: &&FaultLabel| {
        fault.code == DiagnosticCode::JsRedeclared && label.file == fault.file
    };
    // The first may stand in an earlier script of the page, so both are read from the file.
    let first = Constant::named_at(file, fault.labels.first().filter(is_in_file)?.span.start)?;
    let own = Constant::named_at(file, fault.span.start).filter(|own| own.value == first.value)?;

    let (start, text) = (script.range.start, scene.text());
    let tokens = scan::tokens(text, script.grammar.has_jsx());
    let token_at = |offset: usize| tokens.iter().position(|token| start + token.start == offset);
    let (first_keyword, keyword) = (token_at(first.range.start), token_at(own.range.start)?);
    stands_alone(text, &tokens, keyword, first_keyword).then_some(())?;

    let is_next_line = file[first.range.end..own.range.start].lines().count() <= 2;
    let place = own.range.start - start;
    let line = scan::line_start(text, place)..scan::line_end(text, place);
    let without_it = [&text[..line.start], &text[line.end..]].concat();
    let is_in_repeat = (!is_next_line && repeated_near(text, place).is_some())
        || repeated_near(&without_it, line.start).is_some();
    // A line that was copied to be changed still has the old name, and nothing declares the new one.
    let was_copied = is_next_line && first_keyword.is_some() && lacks_a_constant(text, &tokens);
    Some(
        Reading::of(remove(own.range))
            .doubted_if(is_in_repeat, Objection::RepeatedLines)
            .doubted_if(was_copied, Objection::UnknownName),
    )
}

/// `const name = literal;` in a file.
struct Constant<'f> {
    range: Range<usize>,
    value: &'f str,
}

impl<'f> Constant<'f> {
    fn named_at(file: &'f str, name: usize) -> Option<Self> {
        let start = file[..name].trim_end().strip_suffix("const")?.len();
        let text = &file[start..];
        let tokens: Vec<Token> =
            Scanner::new(text, false).filter(|it| it.kind != Kind::Comment).take(6).collect();
        let [_, _, sign, value @ ..] = tokens.as_slice() else { return None };
        let minus = usize::from(value.first()?.text(text) == "-");
        let literal = value.get(minus)?;
        let is_literal = matches!(literal.kind, Kind::Number | Kind::String)
            || matches!(literal.text(text), "true" | "false" | "null");
        let starts_anew =
            |next: &Token| next.kind == Kind::Word || text[next.start..].starts_with("</");
        let end = match value.get(minus + 1) {
            Some(next) if next.text(text) == ";" => next.end,
            Some(next) if !(next.leads_line && starts_anew(next)) => return None,
            _ => literal.end,
        };
        (sign.text(text) == "=" && is_literal)
            .then(|| Self { range: start..start + end, value: &text[value[0].start..literal.end] })
    }
}

/// Whether the declaration at `keyword` is a statement of its own that can only be a repetition.
/// In a function, lost lines may have run two blocks together, so there only declarations may
/// stand between the two.
fn stands_alone(text: &str, tokens: &[Token], keyword: usize, first: Option<usize>) -> bool {
    let brackets = Brackets::of(tokens);
    let block = brackets.open_before(keyword);
    let before = |at: usize| at.checked_sub(1).map_or(";", |previous| tokens[previous].text(text));
    let starts_statement =
        |at: usize| matches!(before(at), ";" | "}" | "{") || tokens[at].leads_line;
    let is_other_statement = |at: usize| {
        brackets.open_before(at) == block
            && (before(at) == ";" || tokens[at].leads_line)
            && !matches!(tokens[at].text(text), "const" | "let")
    };
    starts_statement(keyword)
        && before(keyword) != "export"
        && (block.is_none() || first.is_some_and(|first| !(first..keyword).any(is_other_statement)))
}

/// Whether the script reads a name in capitals that it never gives a value.
fn lacks_a_constant(text: &str, tokens: &[Token]) -> bool {
    let (mut declared, mut read) = (HashSet::new(), HashSet::new());
    for three in tokens.windows(3) {
        let [before, word, after] = [0, 1, 2].map(|at| three[at].text(text));
        if before != "."
            && word.len() > 2
            && word.bytes().all(|it| it.is_ascii_uppercase() || it == b'_')
        {
            let names =
                if matches!(after, "=" | "." | ":" | "(") { &mut declared } else { &mut read };
            names.insert(word);
        }
    }
    !read.is_subset(&declared)
}
