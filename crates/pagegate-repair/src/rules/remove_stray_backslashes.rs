use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, line_end};

use super::{Proposer, Rule, RuleDoc};
use crate::reading::{Reading, remove};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    proposer: Proposer::Code(propose),
    doc: RuleDoc {
        rule: RepairRule::RemoveStrayBackslashes,
        summary: "A string or a template has its delimiters escaped, as if it stood inside another.",
        details: "Removes those backslashes from the fault to the end of its line, or of the template.\n\
                  The ones before a template's `${` go in the same patch, or the page would print them.",
        repairs: &[
            (r"label = \`FPS: \${fps.toFixed(1)}\`;", "label = `FPS: ${fps.toFixed(1)}`;"),
            (r##"colour = \"#\" + digits.join(\"\");"##, r##"colour = "#" + digits.join("");"##),
        ],
        refuses: &[
            (r"text = \`one\\ntwo\`;", r"`\\n` may be a line break that was escaped as well"),
            (r#"folder = "C:\temp\";"#, "the backslash may be text"),
        ],
    },
};

/// How far a template is followed, in bytes.
const REACH: usize = 64 << 10;
const DEEPEST: usize = 8;

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let code = &scene.code[..scene.code.floor_char_boundary(scene.error + REACH)];
    let mut walk = Walk { code, backslashes: Vec::new() };
    let starts_here = matches!(code.as_bytes()[scene.error..], [b'\\', b'`' | b'\'' | b'"', ..]);
    if !starts_here || walk.code_from(scene.error, 0).is_none() {
        return Vec::new();
    }
    vec![Reading::new(walk.backslashes.into_iter().map(|at| remove(at..at + 1)).collect())]
}

/// Reads over-escaped code, noting the backslashes to remove. Each method gives the offset after
/// what it read, or `None` if the text has another reading.
struct Walk<'a> {
    code: &'a str,
    backslashes: Vec<usize>,
}

impl Walk<'_> {
    /// Reads code to the end of its line or, inside `depth` templates, to the placeholder's `}`.
    fn code_from(&mut self, mut at: usize, depth: usize) -> Option<usize> {
        let mut braces = 0;
        loop {
            let end = if depth == 0 { line_end(self.code, at) } else { self.code.len() };
            let stop = Scanner::new(&self.code[at..end], false).find(|token| {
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
            let Some(stop) = stop else { return (depth == 0).then_some(end) };
            if stop.kind != Kind::Stray {
                return Some(at + stop.end);
            }
            at = self.literal(at + stop.start, depth)?;
        }
    }

    /// Reads the literal whose opening delimiter follows the backslash at `start`.
    fn literal(&mut self, start: usize, depth: usize) -> Option<usize> {
        let bytes = self.code.as_bytes();
        let delimiter = *bytes
            .get(start + 1)
            .filter(|byte| matches!(byte, b'`' | b'\'' | b'"') && depth < DEEPEST)?;
        self.backslashes.push(start);
        let mut at = start + 2;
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
