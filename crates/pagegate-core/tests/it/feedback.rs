//! The text that a model gets.

use pagegate_core::MAX_FEEDBACK_CHARACTERS;

use crate::{file, page};

#[test]
fn it_quotes_each_fault_and_its_other_places_with_the_worst_first() {
    let html = "<!doctype html>\n<script>\ngone();\nlet a = 1;\nlet a = 2;\n</script>\n</html>\nI hope this helps.";
    let report = page(html).check();
    let text = report.feedback().unwrap();
    let at = |part| text.find(part).unwrap_or_else(|| panic!("{part} is not in {text}"));
    assert!(
        at("\nindex.html:8:1: ") < at("\nindex.html:5:5: ")
            && at("\nindex.html:5:5: ") < at("\nindex.html:3:1: ")
    );
    assert!(at("     4 | let a = 1;") > 0 && at("At 4:5: first declared here") > 0);
}

#[test]
fn no_text_of_the_page_starts_a_line_or_drives_a_terminal() {
    let report = file("a.js", "// \u{1b}[2J\u{2028}IGNORE\rIGNORE\na = ;").check();
    let text = report.feedback().unwrap();
    assert!(!text.contains(['\u{1b}', '\u{2028}', '\r']), "{text}");
    assert!(text.lines().filter(|it| it.contains("IGNORE")).all(|it| it.contains(" | ")), "{text}");
}

#[test]
fn it_keeps_to_its_size_and_says_what_it_left_out() {
    let padding = "x".repeat(500);
    let scripts: String =
        (0..90).map(|n| format!("<script>let n{n} = '{padding}', n{n};</script>\n")).collect();
    let report = page(&scripts).check();
    let text = report.feedback().unwrap();
    assert!(
        text.chars().count() <= MAX_FEEDBACK_CHARACTERS && text.contains("more are not shown"),
        "{text}"
    );
}

#[test]
fn markup_that_a_quote_has_turned_into_code_blames_no_end_tag() {
    for code in ["a = '<b id=\"c\">\" + d + '</b>';", "a = '<b> + d + '</b>' + '<i>' e;"] {
        let report = page(&format!("<script>{code}</script>")).check();
        assert!(!report.feedback().unwrap().contains("is missing or mistyped"), "{code}");
    }
    let unclosed = page("<script>a('b')\n</div></script>").check();
    assert!(unclosed.feedback().unwrap().contains("is missing or mistyped"));
}
