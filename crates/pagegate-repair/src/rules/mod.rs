//! One file for each rule: its manual, its examples and the readings that it proposes.
//!
//! A rule never decides. To add one, name it in `pagegate_contract::RepairRule`, list it in
//! [`ALL`], and make sure that `rivals` knows the other faults that look like its own. The tests
//! run every example.

mod decode_html_entity_operator;
mod escape_backticks_inside_template;
mod escape_embedded_script_end_tag;
mod escape_quote_inside_string;
mod escape_quotes_in_handler;
mod escape_raw_newline_in_string;
mod insert_missing_closing_delimiter;
mod insert_missing_comma;
mod insert_missing_key;
mod join_split_name;
mod normalize_curly_string_quotes;
mod normalize_html_attribute_quotes;
mod normalize_mismatched_string_quote;
mod normalize_unicode_lookalike;
mod quote_css_value;
mod remove_extra_closing_delimiter;
mod remove_markdown_fence;
mod remove_repeated_declaration;
mod remove_stray_backslashes;
mod replace_word_operator;
mod replace_wrong_closing_delimiter;
mod restore_script_end_tag;
mod restore_script_type;

use crate::rule::{Rule, RuleDoc};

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
    replace_word_operator::RULE,
    join_split_name::RULE,
    quote_css_value::RULE,
    insert_missing_comma::RULE,
    insert_missing_key::RULE,
    remove_repeated_declaration::RULE,
    escape_quotes_in_handler::RULE,
    restore_script_type::RULE,
];

/// The manual of every rule.
pub fn rules() -> impl Iterator<Item = &'static RuleDoc> {
    ALL.iter().map(|rule| &rule.doc)
}
