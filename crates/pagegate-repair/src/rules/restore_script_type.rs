use pagegate_contract::RepairRule;
use pagegate_syntax::{Grammar, Host};
use serde_json::{Map, Value};

use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading, insert};
use crate::rule::{Rule, RuleDoc};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Markup,
    propose: |scene| Vec::from_iter(propose(scene)),
    doc: RuleDoc {
        rule: RepairRule::RestoreScriptType,
        summary: "Structured data or an import map stands in a script that has no `type`.",
        details: "Adds the type, where the text is JSON with `@context`, or with nothing but an import map's keys.",
        repairs: &[
            (
                r#"<script>{"@context": "https://schema.org"}</script>"#,
                r#"<script type="application/ld+json">{"@context": "https://schema.org"}</script>"#,
            ),
            (
                r#"<script>{"imports": {"a": "./a.js"}}</script>"#,
                r#"<script type="importmap">{"imports": {"a": "./a.js"}}</script>"#,
            ),
        ],
        refuses: &[(
            r#"<script>{"volume": 3}</script>"#,
            "nothing says what reads this data",
            Refusal::NoReading,
        )],
    },
};

fn propose(scene: &Scene<'_>) -> Option<Reading> {
    let Host::Element { start_tag, end_tag: Some(_) } = &scene.script.host else { return None };
    let has_type = scene.file[start_tag.clone()].to_ascii_lowercase().contains("type");
    (scene.script.grammar == Grammar::Classic && !has_type).then_some(())?;
    let data: Map<String, Value> = serde_json::from_str(scene.text()).ok()?;
    let is_of_import_map = |(key, value): (&String, &Value)| match key.as_str() {
        "imports" => value
            .as_object()
            .is_some_and(|it| it.values().all(|to| to.as_str().is_some_and(|to| to.contains('/')))),
        other => matches!(other, "scopes" | "integrity"),
    };
    let name = match data.contains_key("@context") {
        true => "application/ld+json",
        false => data.iter().all(is_of_import_map).then_some("importmap")?,
    };
    let typed = insert(start_tag.start + "<script".len(), &format!(" type=\"{name}\""));
    Some(Reading::of(typed).valid_up_to(scene.script.range.end))
}
