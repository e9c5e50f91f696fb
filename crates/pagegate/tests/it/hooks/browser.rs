//! At the level `browser`, a page is run when the agent stops.

use super::*;
use crate::browser::{THROWS, config, page};

#[test]
#[ignore = "needs Chromium"]
fn a_page_is_run_at_the_stop_and_its_retry_is_recorded() {
    let mut desk =
        Desk::at_work("claude", &[("pagegate.toml", &config("")), ("old.html", &page(THROWS))]);
    desk.flags = &["--record", "../runs.jsonl"];
    assert_eq!(desk.write("index.html", &page(THROWS)), Value::Null);
    assert_eq!(held(&desk.stop()), ["index.html"]);
    assert_eq!(desk.write("index.html", &page("")), Value::Null);
    assert_eq!(desk.stop_again(), Value::Null);

    let report = reply(&desk.run(&["report", "../runs.jsonl", "--format", "json"], ""));
    assert_eq!([&report["tasks"]["total"], &report["tasks"]["savedByRetry"]], [1, 1], "{report}");
}

#[test]
#[ignore = "needs Chromium"]
fn each_page_of_a_changed_script_is_run() {
    let desk = Desk::at_work("claude", &[("pagegate.toml", &config(""))]);
    (0..9).for_each(|it| desk.put(&format!("{it}.html"), "<p>Ready<script src=app.js></script>"));
    desk.put("app.js", &format!("if (location.pathname === '/7.html') {{ {THROWS} }}"));
    assert_eq!(held(&desk.stop()), ["app.js"]);
}

#[test]
fn a_missing_browser_is_told_to_the_user_and_not_held_against_the_agent() {
    let desk =
        Desk::at_work("claude", &[("pagegate.toml", &config("program = 'no-such-browser'"))]);
    assert_eq!(desk.write("index.html", GOOD), Value::Null);
    let reply = desk.stop();
    assert!(
        held(&reply).is_empty()
            && reply["systemMessage"].as_str().unwrap().contains("no-such-browser"),
        "{reply}"
    );
}
