//! One file for each rule: its manual, its examples and the readings that it proposes.
//!
//! A rule never decides. To add one, name it in `pagegate_contract::RepairRule`, list it in
//! [`ALL`], and make sure that `rivals` knows the other faults that look like its own. The tests
//! run every example.

mod decode_html_entity_operator;
mod escape_backticks_inside_template;
mod escape_embedded_script_end_tag;
mod escape_quote_inside_string;
mod escape_raw_newline_in_string;
mod insert_missing_closing_delimiter;
mod normalize_curly_string_quotes;
mod normalize_html_attribute_quotes;
mod normalize_mismatched_string_quote;
mod normalize_unicode_lookalike;
mod remove_extra_closing_delimiter;
mod remove_markdown_fence;
mod remove_stray_backslashes;
mod replace_wrong_closing_delimiter;
mod restore_script_end_tag;

use std::fmt;

use pagegate_contract::RepairRule;
use pagegate_syntax::Edit;

use crate::page::Placed;
use crate::reading::Reading;
use crate::scene::Scene;

pub(crate) const ALL: &[Rule] = &[
    normalize_mismatched_string_quote::RULE,
    normalize_html_attribute_quotes::RULE,
    escape_quote_inside_string::RULE,
    escape_raw_newline_in_string::RULE,
    normalize_curly_string_quotes::RULE,
    remove_stray_backslashes::RULE,
    escape_backticks_inside_template::RULE,
    escape_embedded_script_end_tag::RULE,
    restore_script_end_tag::RULE,
    insert_missing_closing_delimiter::RULE,
    remove_extra_closing_delimiter::RULE,
    replace_wrong_closing_delimiter::RULE,
    decode_html_entity_operator::RULE,
    normalize_unicode_lookalike::RULE,
    remove_markdown_fence::RULE,
];

pub(crate) struct Rule {
    pub(crate) doc: RuleDoc,
    pub(crate) proposer: Proposer,
}

#[derive(Clone, Copy)]
pub(crate) enum Proposer {
    /// Readings of a fault in the code, for the judge to weigh.
    Code(fn(&Scene<'_>) -> Vec<Reading>),
    /// Edits to the file that change which text is the script. The text around the script allows
    /// one such reading at most, so it is given only once it is known to parse.
    Extent(fn(&Placed<'_>) -> Option<Vec<Edit>>),
}

/// A rule's manual. `Display` gives it as Markdown, for the terminal and the docs alike.
#[derive(Debug, Clone, Copy)]
pub struct RuleDoc {
    pub rule: RepairRule,
    summary: &'static str,
    details: &'static str,
    /// Each with the repaired text as its outcome.
    pub repairs: &'static [Example],
    /// Each with the reason as its outcome.
    pub refuses: &'static [Example],
}

/// A broken text and its outcome. A text that starts with `<` is HTML; any other is a script.
pub type Example = (&'static str, &'static str);

impl RuleDoc {
    /// What the rule repairs, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

/// The manual of every rule.
pub fn rules() -> impl Iterator<Item = &'static RuleDoc> {
    ALL.iter().map(|rule| &rule.doc)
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
        for (broken, reason) in self.refuses {
            writeln!(out, "\nRefuses, because {reason}:\n")?;
            block(out, "", broken)?;
        }
        Ok(())
    }
}

/// The offsets, from `start` to the end of the error's line, of the characters that `wanted`
/// accepts and no backslash escapes.
fn unescaped<'s>(
    scene: &'s Scene<'_>,
    start: usize,
    wanted: impl Fn(char) -> bool + 's,
) -> impl Iterator<Item = usize> + 's {
    let mut is_escaped = false;
    scene.code[start.min(scene.line.end)..scene.line.end].char_indices().filter_map(
        move |(at, character)| {
            let was_escaped = is_escaped;
            is_escaped = !was_escaped && character == '\\';
            (!was_escaped && wanted(character)).then_some(start + at)
        },
    )
}

/// The quote that opens the string token `string`.
fn quote_of(scene: &Scene<'_>, string: usize) -> char {
    char::from(scene.code.as_bytes()[scene.tokens[string].start])
}
