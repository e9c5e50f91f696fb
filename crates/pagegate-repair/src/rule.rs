//! What a rule is made of.

use std::fmt;

use pagegate_contract::RepairRule;

use crate::broken_script::BrokenScript;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading};
use crate::scene::Scene;

pub(crate) struct Rule {
    pub(crate) doc: RuleDoc,
    /// What all its readings change.
    pub(crate) kind: EditKind,
    pub(crate) propose: fn(&Scene<'_>) -> Vec<Reading>,
}

/// A rule's manual. `Display` gives it as Markdown, for the terminal and the docs alike.
#[derive(Debug, Clone, Copy)]
pub struct RuleDoc {
    pub rule: RepairRule,
    pub(crate) summary: &'static str,
    pub(crate) details: &'static str,
    /// Broken and repaired texts. One that starts with `<` is HTML; any other is a script.
    pub repairs: &'static [(&'static str, &'static str)],
    pub refuses: &'static [RefusedExample],
}

/// A broken text, why it has no one repair, and how the judge comes to that.
pub type RefusedExample = (&'static str, &'static str, Refusal);

impl RuleDoc {
    /// What the rule repairs, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

impl fmt::Display for RuleDoc {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let block = |out: &mut fmt::Formatter<'_>, sign: &str, text: &str| {
            text.lines()
                .try_for_each(|line| writeln!(out, "{}", format!("    {sign}{line}").trim_end()))
        };
        writeln!(out, "## {}\n\n{}\n\n{}\n\nRepairs:", self.rule, self.summary, self.details)?;
        for (broken, repaired) in self.repairs {
            writeln!(out)?;
            block(out, "- ", broken)?;
            block(out, "+ ", repaired)?;
        }
        for (broken, reason, _) in self.refuses {
            writeln!(out, "\nRefuses, because {reason}:\n")?;
            block(out, "", broken)?;
        }
        Ok(())
    }
}

/// The offsets, from `start` to the end of the error's line, of the characters that `wanted`
/// accepts and no backslash escapes.
pub(crate) fn unescaped<'s>(
    broken: &'s BrokenScript<'_>,
    start: usize,
    wanted: impl Fn(char) -> bool + 's,
) -> impl Iterator<Item = usize> + 's {
    let mut is_escaped = false;
    broken.code[start.min(broken.line.end)..broken.line.end].char_indices().filter_map(
        move |(at, character)| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && character == '\\';
            (!was_escaped && wanted(character)).then_some(start + at)
        },
    )
}

/// The quote that opens the string token `string`.
pub(crate) fn quote_of(broken: &BrokenScript<'_>, string: usize) -> char {
    char::from(broken.code.as_bytes()[broken.tokens[string].start])
}
