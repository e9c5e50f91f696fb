use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner};

use crate::broken_script::BrokenScript;
use crate::reading::{Reading, remove};
use crate::rule::{Proposer, Rule, RuleDoc};

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::RemoveStrayBackslashes,
        summary: "A string or a template has its delimiters escaped, as if it stood inside another.",
        details: "Removes those backslashes from the fault to the end of the script, as one patch. The ones\n\
                  before such a template's `${` go too, or the page would print its placeholders.",
        repairs: &[
            (r"label = \`FPS: \${fps.toFixed(1)}\`;", "label = `FPS: ${fps.toFixed(1)}`;"),
            (r##"colour = \"#\" + digits.join(\"\");"##, r##"colour = "#" + digits.join("");"##),
            (r"label = `Level ${level}\`;", "label = `Level ${level}`;"),
        ],
        refuses: &[
            (r"text = \`one\\ntwo\`;", r"`\\n` may be a line break that was escaped as well"),
            (r#"folder = "C:\temp\";"#, "the backslash may be text"),
        ],
    },
};

/// The deepest nesting of templates that is followed.
const DEEPEST: usize = 8;

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let mut walk = Walk { code: broken.code, backslashes: Vec::new() };
    let starts_here =
        matches!(broken.code.as_bytes()[broken.error..], [b'\\', b'`' | b'\'' | b'"', ..]);
    let first_end = if starts_here {
        walk.literal(broken.error, 0)
    } else {
        escaped_closer(broken).and_then(|start| walk.text(start + 1, b'`', 0))
    };
    let Some(first_end) = first_end else { return Vec::new() };
    // Where a later literal has another reading, it is a fault of its own.
    let of_first = walk.backslashes.len();
    if walk.code_from(first_end, 0).is_none() {
        walk.backslashes.truncate(of_first);
    }
    let mends_template = walk.backslashes.iter().any(|&at| broken.code[at + 1..].starts_with('`'));
    let leaves_placeholder = broken
        .code
        .match_indices("\\${")
        .any(|(at, _)| walk.backslashes.binary_search(&at).is_err());
    let reading = Reading::new(walk.backslashes.iter().map(|&at| remove(at..at + 1)).collect());
    vec![reading.doubted_if(
        mends_template && leaves_placeholder,
        "another template's placeholder may be escaped by the same mistake",
    )]
}

/// The start of a template that runs on to the error because its own closing backtick is escaped.
fn escaped_closer(broken: &BrokenScript<'_>) -> Option<usize> {
    const NEAR: usize = 4;
    let near =
        broken.error_token.saturating_sub(NEAR)..broken.tokens.len().min(broken.error_token + NEAR);
    let ends_with_code = |at: &usize| {
        let pieces: Vec<&str> = broken.text(*at).split("\\`").collect();
        broken.tokens[*at].kind == Kind::TemplateText
            && pieces.len() == 2
            && pieces[1].trim_start().starts_with([';', ')', ','])
    };
    let last_text = broken.tokens.len() - 1;
    let text = near.chain([last_text]).find(ends_with_code)?;
    Some(broken.tokens[broken.template_start(text)?].start)
}

/// Reads over-escaped code, noting the backslashes to remove. Each method gives the offset after
/// what it read, or `None` if the text has another reading.
struct Walk<'a> {
    code: &'a str,
    backslashes: Vec<usize>,
}

impl Walk<'_> {
    /// Reads code to its end or, inside `depth` templates, to the placeholder's `}`.
    fn code_from(&mut self, mut at: usize, depth: usize) -> Option<usize> {
        let mut braces = 0;
        loop {
            let stop = Scanner::new(&self.code[at..], false).find(|token| {
                match token.text(&self.code[at..]) {
                    "{" | "${" => {
                        braces += 1;
                        false
                    }
                    "}" if braces > 0 => {
                        braces -= 1;
                        false
                    }
                    "}" => depth > 0,
                    text => text == "\\" && token.kind == Kind::Stray,
                }
            });
            let Some(stop) = stop else { return (depth == 0).then_some(self.code.len()) };
            if stop.kind != Kind::Stray {
                return Some(at + stop.end);
            }
            at = self.literal(at + stop.start, depth)?;
        }
    }

    /// Reads the literal whose opening delimiter follows the backslash at `start`.
    fn literal(&mut self, start: usize, depth: usize) -> Option<usize> {
        let delimiter = *self
            .code
            .as_bytes()
            .get(start + 1)
            .filter(|byte| matches!(byte, b'`' | b'\'' | b'"') && depth < DEEPEST)?;
        self.backslashes.push(start);
        self.text(start + 2, delimiter, depth)
    }

    /// Reads a literal's text and its closing delimiter.
    fn text(&mut self, mut at: usize, delimiter: u8, depth: usize) -> Option<usize> {
        let bytes = self.code.as_bytes();
        loop {
            at = match *bytes.get(at..)? {
                [] | [b'\\', b'\\', ..] => return None,
                [b'\n' | b'\r', ..] if delimiter != b'`' => return None,
                [b'\\', byte, ..] if byte == delimiter => {
                    self.backslashes.push(at);
                    return Some(at + 2);
                }
                [byte, ..] if byte == delimiter => return Some(at + 1),
                [b'\\', b'$', b'{', ..] if delimiter == b'`' => {
                    self.backslashes.push(at);
                    self.code_from(at + 3, depth + 1)?
                }
                [b'$', b'{', ..] if delimiter == b'`' => self.code_from(at + 2, depth + 1)?,
                _ => at + 1,
            };
        }
    }
}
