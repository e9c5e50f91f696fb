//! `pagegate explain`, and the docs that are made from it.

use pagegate_contract::DiagnosticCode;
use pagegate_render::CodeDoc;
use strum::VariantArray;

use super::*;

fn codes_of(example: &str, is_page: bool) -> Vec<String> {
    let page = if is_page { example.to_owned() } else { format!("<script>\n{example}\n</script>") };
    let folder = Folder::with(&[
        ("index.html", &page),
        ("cart.js", "export const total = 1;"),
        ("pagegate.toml", "globals = ['price', 'tax']"),
    ]);
    let line = folder.run("check --format json").json_lines().remove(0);
    let findings = ["diagnostics", "warnings"].map(|it| line[it].as_array().unwrap().clone());
    findings.concat().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_example_has_its_fault_and_its_fix_has_none() {
    for &code in DiagnosticCode::VARIANTS.iter().filter(|it| !it.is_of_browser()) {
        let Some([broken, fixed]) = CodeDoc::of(code).example else {
            let is_of_a_reply = code.meaning().starts_with("A model's reply");
            assert!(
                code.gap().is_some() || code.as_str().starts_with("FILE_") || is_of_a_reply,
                "{code} has no example"
            );
            continue;
        };
        assert_eq!(codes_of(broken, fixed.starts_with('<')), [code.as_str()]);
        assert_eq!(codes_of(fixed, fixed.starts_with('<')), [""; 0], "{code}");
    }
}

#[test]
fn a_code_is_taken_in_any_case_and_an_unknown_one_is_wrong_use() {
    let folder = Folder::with(&[]);
    assert!(folder.run("explain js-redeclared").stdout.contains("    - let total = 2;"));
    assert!(folder.run("explain").stdout.contains("LOAD_NOT_DEFINED\n"));
    let run = folder.run("explain JS_NOPE");
    assert!(run.code == 2 && run.stderr.contains("JS_NOPE"), "{run:?}");
}

#[test]
fn the_docs_and_sarif_say_what_the_command_does() {
    let folder = Folder::with(&[("index.html", BROKEN)]);
    let docs = include_str!("../../../../../docs/reference/codes.md");
    assert!(
        docs.ends_with(&folder.run("explain --all").stdout),
        "put `pagegate explain --all` in docs/reference/codes.md"
    );
    let log: Value = serde_json::from_str(&folder.run("check --format sarif").stdout).unwrap();
    let help = &log["runs"][0]["tool"]["driver"]["rules"][0]["help"]["markdown"];
    assert_eq!(*help, folder.run("explain JS_UNEXPECTED_TOKEN").stdout);
}
