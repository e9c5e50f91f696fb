use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Kind;

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::layer::{self, Layer, Mark};
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, remove};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Layer,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::RemoveStrayBackslashes,
        summary: "Code is escaped for a template, a string or a shell that it is not in.",
        details: "Undoes the whole layer as one patch: the backslashes before quotes, backticks, `${` and `!`,\n\
                  and a `\\n` between statements. Doubled backslashes in literals nearby are halved where a\n\
                  pattern such as `/\\\\d/` shows that the layer went through them.",
        repairs: &[
            (r"label = \`FPS: \${fps.toFixed(1)}\`;", "label = `FPS: ${fps.toFixed(1)}`;"),
            (r##"colour = \"#\" + digits.join(\"\");"##, r##"colour = "#" + digits.join("");"##),
            (
                r"show(\`\${text.split(/\\s+/).length} words\`);",
                r"show(`${text.split(/\s+/).length} words`);",
            ),
            (r"if (size \!== 1 && \!seen) add();", "if (size !== 1 && !seen) add();"),
            (r"title = 'Earth\\'s core';", r"title = 'Earth\'s core';"),
            (r"open();\nclose();", "open();\nclose();"),
            (r"label = `<b>${level}</b>\`;", "label = `<b>${level}</b>`;"),
        ],
        refuses: &[
            (
                r"text = \`one\\ntwo\`;",
                r"`\\n` may be a line break that was escaped as well",
                Refusal::Doubted(Objection::Leftovers(Layer::Template)),
            ),
            (
                r"drive = `C:\`;",
                "the backslash may be text",
                Refusal::Doubted(Objection::BackslashMayBeText),
            ),
        ],
    },
};

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let is_near = broken.code[broken.line.clone()].contains('\\');
    let layer = is_near.then(|| layer::undo(broken, &marks(broken.code))).flatten();
    Vec::from_iter(layer.or_else(|| escaped_closer(broken)))
}

fn marks(code: &str) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut from = 0;
    while let Some(at) = code.get(from..).and_then(|rest| rest.find('\\')).map(|at| from + at) {
        let escaped = match code.as_bytes().get(at + 1) {
            Some(b'`') => Some(("`", Layer::Template)),
            Some(b'"') => Some(("\"", Layer::Json)),
            Some(b'n') => Some(("\n", Layer::Json)),
            Some(b'\'') => Some(("'", Layer::SingleQuoted)),
            Some(b'$') => Some(("$", Layer::Shell)),
            Some(b'!') => Some(("!", Layer::Shell)),
            Some(b'\\') => Some(("\\", Layer::Backslashes)),
            _ => None,
        };
        from = at + if escaped.is_some() { 2 } else { 1 };
        marks.extend(escaped.map(|(plain, layer)| Mark { range: at..at + 2, plain, layer }));
    }
    marks
}

/// A template that runs on to the error because only its closing backtick is escaped.
fn escaped_closer(broken: &BrokenScript<'_>) -> Option<Reading> {
    const NEAR: usize = 4;
    let near =
        broken.error_token.saturating_sub(NEAR)..broken.tokens.len().min(broken.error_token + NEAR);
    let ends_with_code = |at: usize| {
        let (_, rest) =
            broken.text(at).split_once("\\`").filter(|(_, rest)| !rest.contains("\\`"))?;
        let is_end = rest.trim_start().starts_with([';', ')', ',']);
        (broken.tokens[at].kind == Kind::TemplateText && is_end).then_some((at, rest.len()))
    };
    let (token, rest) = near.chain([broken.tokens.len() - 1]).find_map(ends_with_code)?;
    let start = broken.tokens[broken.template_start(token)?].start;
    let backslash = broken.tokens[token].end - rest - "\\`".len();
    // A path or a drawing can end in a backslash that has lost its own escape.
    let text = &broken.code[start..backslash];
    let may_be_text = text.contains('\\')
        || !text.trim_end_matches([' ', '\t']).ends_with(['>', '\n', '.', '!', ';']);
    let reading = Reading::of(remove(backslash..backslash + 1)).anchored_at(start);
    // The code that the template ran over may hold more of the layer.
    let has_leftovers = broken.code[backslash + 1..broken.tokens[token].end].contains("\\\"");
    Some(
        reading
            .doubted_if(may_be_text, Objection::BackslashMayBeText)
            .doubted_if(has_leftovers, Objection::Leftovers(Layer::Shell)),
    )
}
