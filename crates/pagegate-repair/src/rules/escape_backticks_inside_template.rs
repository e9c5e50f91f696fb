use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, line_end, line_start};

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Escape,
    propose: |scene| scene.in_code(propose),
    doc: RuleDoc {
        rule: RepairRule::EscapeBackticksInsideTemplate,
        summary: "Markdown code in a template's text ends the template early.",
        details: "Escapes the backticks of each `code span` and fenced block, up to the template's real end.",
        repairs: &[
            (
                "notes = `<li>Speed uses `deltaTime` in ms.</li>`;",
                r"notes = `<li>Speed uses \`deltaTime\` in ms.</li>`;",
            ),
            (
                "help = `Run:\n```sh\nmake\n```\n`;",
                "help = `Run:\n\\`\\`\\`sh\nmake\n\\`\\`\\`\n`;",
            ),
        ],
        refuses: &[
            (
                "first = `one;\nsecond = `two`;",
                "the first template has lost its closing backtick",
                Refusal::SeveralReadings,
            ),
            (
                "row = `<b>{on ? `yes` : ''}</b>`;",
                "the inner template was meant to be live, and a `$` is lost",
                Refusal::NoReading,
            ),
        ],
    },
};

/// How far the template is followed, in bytes.
const REACH: usize = 64 << 10;

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    // The text after a false end can pass as code for a few tokens.
    let line_before = broken.line_leader(broken.line_tokens().start.saturating_sub(1));
    let ends = (line_before..broken.error_token.min(broken.tokens.len()))
        .filter(|&at| broken.tokens[at].kind == Kind::TemplateEnd);
    let recent: Vec<usize> = ends.rev().take(4).collect();
    recent.into_iter().filter_map(|end| escape_from(broken, end)).collect()
}

/// Takes the backtick of token `false_end` as the first of the inner ones.
fn escape_from(broken: &BrokenScript<'_>, false_end: usize) -> Option<Reading> {
    let start = broken.template_start(false_end)?;
    let code = &broken.code[..broken.code.floor_char_boundary(broken.error + REACH)];
    // A tag may read the raw text, which a backslash changes.
    if broken.text_before(start) == "raw"
        || broken.kind(start.wrapping_sub(1)) == Some(Kind::TemplateEnd)
    {
        return None;
    }
    let mut inner = Vec::new();
    let mut at = broken.tokens[false_end].start;
    while let Some(span) = code_span(code, broken.tokens[start].end, at) {
        at = next_backtick(code, span.last()? + 1)?;
        inner.extend(span);
    }
    let edits: Vec<_> = inner.into_iter().map(|at| insert(at, "\\")).collect();
    (!edits.is_empty()).then(|| Reading::new(edits).anchored_at(broken.tokens[start].start))
}

/// The backticks of the Markdown span or fenced block that opens at `at`, if one does.
fn code_span(code: &str, text_start: usize, at: usize) -> Option<Vec<usize>> {
    let before = &code[line_start(code, at).max(text_start)..at];
    if code[at..].starts_with("```") && before.trim().is_empty() {
        let close = at + 3 + code[at + 3..].find('`')?;
        let is_fence = code[close..].starts_with("```") && !code[at..close].contains("${");
        return is_fence.then(|| (at..at + 3).chain(close..close + 3).collect());
    }
    let line = &code[at + 1..line_end(code, at)];
    let span = &line[..line.find('`')?];
    let is_in_braces =
        before.matches('{').count() > before.matches('}').count() && !before.contains("//");
    let follows_code = before.trim_end().ends_with(['?', '=', '+', '&', '|'])
        || before.trim_end().ends_with("=>")
        || before.trim_end().ends_with("return");
    let has_room = before.is_empty()
        || before.ends_with([' ', '\t', '(', '>', '*', '/', '"', '\''])
        || before.ends_with(|last: char| !last.is_ascii());
    let is_tight = !span.is_empty()
        && span.trim() == span
        && !span.starts_with([',', ';', ')', ']', '}', '+', ':'])
        && !span.ends_with(['+', ',', '=', '(']);
    (has_room
        && is_tight
        && !is_in_braces
        && !follows_code
        && !span.contains("${")
        && !span.ends_with('\\'))
    .then(|| vec![at, at + 1 + span.len()])
}

/// The next backtick of the template's own text, from `from` on.
fn next_backtick(code: &str, from: usize) -> Option<usize> {
    let reopened = format!("`{}", &code[from..]);
    let mut depth = 0;
    let end = Scanner::new(&reopened, false).find(|token| {
        depth += i32::from(token.kind == Kind::TemplateStart)
            - i32::from(token.kind == Kind::TemplateEnd);
        depth == 0
    })?;
    Some(from + end.start - 1)
}
