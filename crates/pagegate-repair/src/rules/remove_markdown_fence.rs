use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{line_end, line_start};

use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, remove};
use crate::rule::{Rule, RuleDoc};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Markup,
    propose: |scene| Vec::from_iter(propose(scene)),
    doc: RuleDoc {
        rule: RepairRule::RemoveMarkdownFence,
        summary: "A script is wrapped in the fence of a Markdown code block.",
        details: "Removes the fence's two lines. Such a script often parses, as templates, and then throws\n\
                  before any of its code runs.",
        repairs: &[(
            "<script>\n```js\nstart();\n```\n</script>",
            "<script>\n\nstart();\n\n</script>",
        )],
        refuses: &[(
            "<script>\n```js\nstart();\n</script>",
            "the block never ends, so the output may have been cut off",
            Refusal::NoReading,
        )],
    },
};

fn propose(scene: &Scene<'_>) -> Option<Reading> {
    let text = scene.text();
    let first = text.len() - text.trim_start().len();
    let last = text.trim_end().len().max(first);
    let closing = fence(text, line_start(text, last).max(first)..last)
        .filter(|fence| text[fence.clone()].ends_with('`'))?;
    let opening =
        fence(text, first..line_end(text, first)).filter(|opening| opening.end < closing.start);
    let start = scene.script.range.start;
    // What lies between two fences is code, sound or not. A lone closing one is the end of a block
    // that held the whole page, or of a template's text, so the code before it must be whole.
    let horizon = start + opening.as_ref().unwrap_or(&closing).end;
    let edits =
        opening.into_iter().chain([closing]).map(|it| remove(start + it.start..start + it.end));
    Some(Reading::new(edits.collect()).valid_up_to(horizon))
}

/// The backticks and language name of `line`, if it holds nothing else.
fn fence(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let whole = &text[line.clone()];
    let trimmed = whole.trim();
    let language = trimmed.strip_prefix("```")?.trim_start_matches(['`', ' ']);
    let start = line.start + whole.len() - whole.trim_start().len();
    language.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(start..start + trimmed.len())
}
