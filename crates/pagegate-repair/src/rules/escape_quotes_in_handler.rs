use std::ops::Range;

use pagegate_contract::RepairRule;
use pagegate_syntax::scan::{Kind, Scanner, Token, line_end, line_start};
use pagegate_syntax::{Edit, Host};

use crate::finding::Objection;
use crate::layer::Layer;
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, replace};
use crate::rule::{Rule, RuleDoc};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Markup,
    propose,
    doc: RuleDoc {
        rule: RepairRule::EscapeQuotesInHandler,
        summary: "An event handler holds its attribute's own quote, bare or after a backslash.",
        details: "Writes each as the other kind of quote where it only delimits a string, and else as an entity.",
        repairs: &[
            (r#"<a onclick="show(\"saved\")">Save</a>"#, r#"<a onclick="show('saved')">Save</a>"#),
            (
                r#"<a onclick="show("it's on")">On</a>"#,
                r#"<a onclick="show(&quot;it's on&quot;)">On</a>"#,
            ),
        ],
        refuses: &[(
            r#"<a onclick="show(" title="Save">Save</a>"#,
            "the quote ends the attribute, and the rest of the call is lost",
            Refusal::NoRule,
        )],
    },
};

/// The most inner quotes of one handler, and how far they are looked for.
const MOST_QUOTES: usize = 16;
const REACH: usize = 600;

fn propose(scene: &Scene<'_>) -> Vec<Reading> {
    let Host::Attribute { quote: Some(quote) } = scene.script.host else { return Vec::new() };
    let (file, value) = (scene.file, &scene.script.range);
    let rest = &file
        [value.end..line_end(file, value.end).min(file.floor_char_boundary(value.end + REACH))];
    let quotes: Vec<usize> =
        rest.match_indices(quote).map(|(at, _)| value.end + at).take(MOST_QUOTES + 1).collect();
    let ends_attribute = |at: usize| {
        !file[..at].ends_with('\\')
            && file[at + 1..].starts_with(|next: char| next.is_ascii_whitespace() || next == '>')
            || file[at + 1..].starts_with("/>")
    };
    let rest_of_tag = &file[line_start(file, value.start)..value.end + rest.len()];
    let is_in_layer = rest_of_tag.contains(&format!("=\\{quote}"));
    let reading = |count: usize| {
        Reading::new(rewritten(file, value.start..quotes[count], quote))
            .valid_up_to(quotes[count])
            .doubted_if(is_in_layer, Objection::Leftovers(Layer::Json))
    };
    (1..quotes.len()).filter(|&count| ends_attribute(quotes[count])).map(reading).collect()
}

/// The edits for each `quote` in `value`. One that only delimits a string can be of the other
/// kind; any other is data, and must stay the character that it is.
fn rewritten(file: &str, value: Range<usize>, quote: char) -> Vec<Edit> {
    let (other, entity) = if quote == '"' { ("'", "&quot;") } else { ("\"", "&#39;") };
    // A space in the place of each backslash keeps the offsets.
    let code = file[value.clone()].replace(&format!("\\{quote}"), &format!(" {quote}"));
    let is_plain_string = |token: &Token| {
        let text = token.text(&code);
        token.kind == Kind::String
            && text.starts_with(quote)
            && !text.contains(other)
            && !text.contains('&')
    };
    let strings = Scanner::new(&code, false).filter(is_plain_string);
    let delimiters: Vec<usize> = strings.flat_map(|token| [token.start, token.end - 1]).collect();
    let edit = |(at, _): (usize, &str)| {
        let text = if delimiters.contains(&at) { other } else { entity };
        let at = value.start + at;
        replace(at - usize::from(file[..at].ends_with('\\'))..at + 1, text)
    };
    code.match_indices(quote).map(edit).collect()
}
