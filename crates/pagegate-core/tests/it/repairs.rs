//! What the rest of a page has to do with a repair.

use pagegate_contract::RepairRule;
use pagegate_core::{Cache, Fate, Goal, Obstacle, Refusal};

use crate::{Project, file, page};

const GREETING: &str = "show('Hello 'userName'!');";

#[test]
fn a_name_of_another_script_is_not_turned_into_text() {
    for other in ["let userName = 'Ann';", "let userName = ;"] {
        let report =
            page(&format!("<script>{GREETING}</script><script>{other}</script>")).preview();
        assert_eq!(report.deliberations()[0].decision, Err(Refusal::SeveralReadings), "{other}");
    }
    assert!(file("index.html", GREETING).with_globals(&["show"]).preview().repair().is_some());
}

#[test]
fn pages_that_share_a_script_each_get_their_own_verdict_on_it() {
    let is_fixable = |cache: &Cache, own: &str| {
        let html = format!("<script>{own}</script><script src=a.js></script>");
        let project = Project::of(&[("index.html", &html), ("a.js", GREETING)]);
        project.with_globals(&["show"]).run(cache, Goal::Preview).repair().is_some()
    };
    let pages = [("let other;", true), ("let userName;", false)];
    for order in [[0, 1], [1, 0]] {
        let cache = Cache::default();
        for (own, expected) in order.map(|at| pages[at]) {
            assert_eq!(is_fixable(&cache, own), expected, "{own}");
        }
    }
}

#[test]
fn a_constant_that_an_earlier_script_has_is_removed_from_the_later() {
    let report = page("<script>const N = 4;</script>\n<script>const N = 4; go(N);</script>")
        .with_globals(&["go"])
        .preview();
    assert_eq!(
        report.repair().unwrap().after,
        b"<script>const N = 4;</script>\n<script> go(N);</script>"
    );
}

#[test]
fn a_layer_past_the_budget_is_named() {
    let report = file("index.html", &"if (a &lt; b) go();\n".repeat(9)).preview();
    assert_eq!(report.obstacle(), Some(Obstacle::OverBudget));
    assert!(report.diagnostics()[0].hints.iter().any(|hint| hint.contains("escaped for HTML")));
}

#[test]
fn deliberations_count_in_the_file_as_it_was_read() {
    let report = file("index.html", "a = rows.join('\n');\ntotal = (a + b * c;").preview();
    let [first, second] = report.deliberations() else { panic!("{report:?}") };
    assert_eq!(first.decision, Ok(RepairRule::EscapeRawNewlineInString));
    assert_eq!(first.readings[0].fate, Fate::Chosen);
    assert_eq!(second.decision, Err(Refusal::SeveralReadings));
    assert_eq!(report.position(&second.file, second.readings[0].offset), Some((4, 15)));
}
