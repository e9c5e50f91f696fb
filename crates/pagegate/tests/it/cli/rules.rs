//! `pagegate rules`.

use assert_cmd::cargo::cargo_bin_cmd;

fn rules(arguments: &[&str]) -> String {
    let output = cargo_bin_cmd!("pagegate").arg("rules").args(arguments).assert().success();
    String::from_utf8(output.get_output().stdout.clone()).unwrap()
}

#[test]
fn the_docs_page_holds_what_the_command_prints() {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference/repair-rules.md");
    let page = std::fs::read_to_string(page).unwrap();
    let from_first_rule = &page[page.find("## ").unwrap()..];
    assert_eq!(
        from_first_rule,
        rules(&["--all"]),
        "put the output of `pagegate rules --all` there"
    );
}

#[test]
fn a_listed_rule_is_shown_with_its_examples() {
    let list = rules(&[]);
    let manual = rules(&[list.lines().next().unwrap()]);
    assert!(manual.contains("Repairs:") && manual.contains("Refuses, because"), "{manual}");
}

#[test]
fn an_unknown_rule_is_wrong_use() {
    let output = cargo_bin_cmd!("pagegate").args(["rules", "guess"]).assert().code(2);
    assert!(
        String::from_utf8_lossy(&output.get_output().stderr).contains("no rule named \"guess\"")
    );
}
