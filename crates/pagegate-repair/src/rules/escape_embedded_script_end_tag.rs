use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, Token, is_reserved_word};
use pagegate_syntax::{Edit, Host};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};
use crate::scene::{Scene, find_tag};

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Markup,
    propose: |scene| Vec::from_iter(propose(scene)),
    doc: RuleDoc {
        rule: RepairRule::EscapeEmbeddedScriptEndTag,
        summary: "A `</script>` inside a string, template, comment or regular expression ends the script.",
        details: "Writes each such tag as `<\\/script>`, which means the same to JavaScript, where the script\n\
                  then parses up to a later end tag.",
        repairs: &[
            (
                "<script>page = '<script>go()</script>';</script>",
                r"<script>page = '<script>go()<\/script>';</script>",
            ),
            (
                "<script>function save() {\n  // no </script> here\n}</script>",
                "<script>function save() {\n  // no <\\/script> here\n}</script>",
            ),
            (
                "<script>// Embed with <script src=a.js></script>\nstart();</script>",
                "<script>// Embed with <script src=a.js><\\/script>\nstart();</script>",
            ),
        ],
        refuses: &[
            (
                "<script>page = String.raw`</script>`;</script>",
                "`String.raw` would keep the backslash",
                Refusal::Doubted(Objection::RawText),
            ),
            (
                "<script>start(); /* set up</script>\n<script>/* later */ finish();</script>",
                "the comment was never closed, and the next script is a script of its own",
                Refusal::NoReading,
            ),
        ],
    },
};

/// One patch escapes at most as many tags as a delivery has characters, and one more to show it.
const MOST_TAGS: usize = pagegate_contract::MAX_EDITED_CHARACTERS + 1;

fn propose(scene: &Scene<'_>) -> Option<Reading> {
    let Host::Element { end_tag: Some(end_tag), .. } = &scene.script.host else { return None };
    let (file, start) = (scene.file, scene.script.range.start);
    scene.broken.is_none_or(may_end_in_literal).then_some(())?;

    // Every later end tag is escaped for the scan, which then shows the first that stands in code.
    let tags: Vec<usize> =
        std::iter::successors(Some(end_tag.start), |&at| find_tag(file, at + 1, "</script"))
            .take(MOST_TAGS + 1)
            .collect();
    let last = *tags.last().filter(|_| tags.len() > 1)?;
    let edits: Vec<Edit> = tags.iter().map(|&at| insert(at + 1 - start, "\\")).collect();
    let code = Edit::apply_all(&file[start..last + 1], &edits);
    let mut scanner = Scanner::new(&code, scene.script.grammar.has_jsx());
    let mut literal = Literal::default();
    let (mut horizon, mut takes_a_script) = (start, false);
    for (count, &tag) in tags.iter().enumerate() {
        let at = tag - start + count;
        if !literal.advance(&mut scanner, &code, at) {
            let edits: Vec<Edit> = tags[..count].iter().map(|&at| insert(at + 1, "\\")).collect();
            let reads_raw = code[..at].contains(".raw") && literal.was_tagged;
            return (count > 0).then(|| {
                Reading::new(edits)
                    .valid_up_to(horizon.min(tag))
                    .ruled_out_if(takes_a_script, Objection::ScriptAsText)
                    .doubted_if(reads_raw, Objection::RawText)
            });
        }
        // A page that is text has an end tag for each script. If this text leaves one open up to
        // the real end tag, it was never closed, and that script is the page's own.
        let next_tag = tags.get(count + 1).map_or(code.len(), |next| next - start + count + 1);
        let end = literal.token?.end;
        takes_a_script = end < next_tag && find_tag(&code[..end], at, "<script").is_some();
        horizon = end.min(next_tag) + start - count - 1;
    }
    None
}

/// Whether the code's last token is open, or a comment follows it.
fn may_end_in_literal(broken: &BrokenScript<'_>) -> bool {
    broken.tokens.last().is_none_or(|last| {
        last.unterminated
            || last.kind == Kind::TemplateStart
            || !broken.code[last.end..].trim().is_empty()
            || last.end == broken.code.len()
    })
}

/// Follows the scanner from tag to tag.
#[derive(Default)]
struct Literal {
    token: Option<Token>,
    /// Whether the template being read follows a name.
    is_tagged: bool,
    /// Whether an escaped tag lay in such a template.
    was_tagged: bool,
}

impl Literal {
    /// Moves to the token that holds `at`, and tells whether a backslash is harmless in it.
    fn advance(&mut self, scanner: &mut Scanner<'_>, code: &str, at: usize) -> bool {
        while self.token.is_none_or(|token| token.end <= at) {
            let previous = self.token;
            self.token = scanner.next();
            let Some(token) = self.token else { return false };
            if token.kind == Kind::TemplateStart {
                self.is_tagged |= previous
                    .is_some_and(|tag| tag.kind == Kind::Word && !is_reserved_word(tag.text(code)));
            }
        }
        let Some(token) = self.token else { return false };
        self.was_tagged |= token.kind == Kind::TemplateText && self.is_tagged;
        // A literal that the scan's own end left open holds the real end tag, as a last line comment does.
        token.start <= at
            && token.end < code.len()
            && !token.unterminated
            && matches!(token.kind, Kind::String | Kind::TemplateText | Kind::Comment | Kind::Regex)
    }
}
