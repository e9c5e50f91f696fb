use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;
use pagegate_syntax::scan::{line_end, line_start};

use crate::reading::remove;
use crate::rule::{Proposer, Rule, RuleDoc};
use crate::script_in_file::ScriptInFile;

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Extent(propose),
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
        )],
    },
};

fn propose(placed: &ScriptInFile<'_>) -> Option<Vec<Edit>> {
    let text = placed.text();
    let first = text.len() - text.trim_start().len();
    let last = text.trim_end().len().max(first);
    let closing = fence(text, line_start(text, last).max(first)..last)
        .filter(|fence| text[fence.clone()].ends_with('`'))?;
    let opening =
        fence(text, first..line_end(text, first)).filter(|opening| opening.end < closing.start);
    // A lone closing fence is the end of a block that held the whole page, or of a template's text.
    let is_fence =
        opening.is_some() || (placed.broken.is_some() && placed.parses(&text[..closing.start]));
    let start = placed.script.range.start;
    is_fence.then(|| {
        opening
            .into_iter()
            .chain([closing])
            .map(|fence| remove(start + fence.start..start + fence.end))
            .collect()
    })
}

/// The backticks and language name of `line`, if it holds nothing else.
fn fence(text: &str, line: Range<usize>) -> Option<Range<usize>> {
    let whole = &text[line.clone()];
    let trimmed = whole.trim();
    let language = trimmed.strip_prefix("```")?.trim_start_matches(['`', ' ']);
    let start = line.start + whole.len() - whole.trim_start().len();
    language.bytes().all(|byte| byte.is_ascii_alphabetic()).then_some(start..start + trimmed.len())
}
