use pagegate_contract::RepairRule;
use pagegate_syntax::scan::Scanner;
use pagegate_syntax::{Host, Markup, check_code};

use crate::broken_script::BrokenScript;
use crate::finding::Objection;
use crate::layer::{self, Layer, Mark};
use crate::proposal::Refusal;
use crate::reading::{EditKind, Reading};
use crate::rule::{Rule, RuleDoc};
use crate::scene::Scene;

pub(super) const RULE: Rule = Rule {
    kind: EditKind::Layer,
    propose: |scene| {
        let readings = scene.in_code(propose).into_iter();
        readings
            .map(|it| {
                it.doubted_if(hides_in_other_script(scene), Objection::Leftovers(Layer::Html))
            })
            .collect()
    },
    doc: RuleDoc {
        rule: RepairRule::DecodeHtmlEntityOperator,
        summary: "Code is escaped for HTML, which does not decode it in a script.",
        details: "Decodes every entity in the script's code as one patch, since `a &lt; b` can also parse, as\n\
                  `a & lt; b`. Those in literals nearby are decoded too where an escaped tag shows that the\n\
                  layer went through them, and stay where a plain `<`, `>` or `&` shows that it ended before.",
        repairs: &[
            (
                "wide = width &gt; 9;\nif (wide &amp;&amp; on) grow();",
                "wide = width > 9;\nif (wide && on) grow();",
            ),
            ("if (n &gt; 0) show('&lt;li&gt;' + n);", "if (n > 0) show('<li>' + n);"),
            (
                "if (i &lt; 3) safe = text.replace(/</g, '&lt;');",
                "if (i < 3) safe = text.replace(/</g, '&lt;');",
            ),
        ],
        refuses: &[
            (
                "if (a &amp;&amp; b) title = 'Salt &amp; pepper';",
                "the entity in the string may be the author's",
                Refusal::Doubted(Objection::Leftovers(Layer::Html)),
            ),
            (
                "if (n &gt; 0) show('&lt;ul&gt;&lt;li&gt;' + n + '&lt;/li&gt;&lt;/ul&gt;');",
                "the whole layer is over the budget, and half of it would print the tags",
                Refusal::Doubted(Objection::LargeLayer(Layer::Html)),
            ),
            (
                "let lt = 4;\nfor (let i = mask &lt; i &lt; 3; i++) step();",
                "`lt` is also a variable",
                Refusal::Doubted(Objection::NameInUse),
            ),
        ],
    },
};

const ENTITIES: [(&str, &str); 14] = [
    ("lt", "<"),
    ("gt", ">"),
    ("amp", "&"),
    ("quot", "\""),
    ("apos", "'"),
    ("le", "<="),
    ("ge", ">="),
    ("#60", "<"),
    ("#62", ">"),
    ("#38", "&"),
    ("#34", "\""),
    ("#39", "'"),
    ("#039", "'"),
    ("#x27", "'"),
];

fn propose(broken: &BrokenScript<'_>) -> Vec<Reading> {
    let marks_in = |start: usize, text: &str| -> Vec<Mark> {
        let mark = |(at, _): (usize, &str)| {
            let is_named = |name: &str| {
                text[at + 1..].strip_prefix(name).is_some_and(|it| it.starts_with(';'))
            };
            let (name, plain) = ENTITIES.into_iter().find(|(name, _)| is_named(name))?;
            Some(Mark { range: start + at..start + at + name.len() + 2, plain, layer: Layer::Html })
        };
        text.match_indices('&').filter_map(mark).collect()
    };
    if marks_in(broken.line.start, &broken.code[broken.line.clone()]).is_empty() {
        return Vec::new();
    }
    let is_variable = |at: usize| {
        ENTITIES.iter().any(|(name, _)| *name == broken.text(at))
            && !broken.code[..broken.tokens[at].start].ends_with(['&', '.'])
    };
    let is_also_variable = (0..broken.tokens.len()).any(is_variable);
    let reading = layer::undo(broken, &marks_in(0, broken.code));
    Vec::from_iter(reading.map(|it| it.doubted_if(is_also_variable, Objection::NameInUse)))
}

/// Whether another script of the page has an entity in its code and compiles even so, which no
/// later patch would come to.
fn hides_in_other_script(scene: &Scene<'_>) -> bool {
    let markup = (scene.script.host != Host::File).then(|| Markup::parse(scene.file));
    markup.iter().flat_map(Markup::scripts).filter(|it| *it != scene.script).any(|script| {
        let code = script.code(scene.file).as_str();
        let is_entity =
            |at: usize| ["&lt;", "&gt;", "&amp;"].iter().any(|it| code[at..].starts_with(it));
        Scanner::new(code, script.grammar.has_jsx())
            .any(|token| token.text(code) == "&" && is_entity(token.start))
            && check_code(code, script.grammar).is_ok()
    })
}
