use pagegate_contract::RepairRule;
use pagegate_syntax::Host;
use pagegate_syntax::scan::line_end;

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
        details: "Writes each as the other kind of quote or, if the handler has that too, as an entity.",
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
    let Some(count) = quotes.iter().position(|&at| ends_attribute(at)).filter(|&count| count > 0)
    else {
        return Vec::new();
    };
    let (other, entity) = if quote == '"' { ("'", "&quot;") } else { ("\"", "&#39;") };
    let text = if file[value.start..quotes[count]].contains(other) { entity } else { other };
    let edit = |&at: &usize| replace(at - usize::from(file[..at].ends_with('\\'))..at + 1, text);
    vec![Reading::new(quotes[..count].iter().map(edit).collect()).valid_up_to(quotes[count])]
}
