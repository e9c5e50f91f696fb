//! What each format makes of a fault.

use serde_json::json;

use super::*;

const TWICE: &str = "<script>\nlet total = 1;\n</script>\n<script>\nlet total = 2;\n</script>\n";

/// The text above the carets.
fn underlined(output: &str) -> String {
    let lines: Vec<_> = output.lines().collect();
    let carets = lines.iter().position(|line| line.contains(" ^")).unwrap();
    let columns = lines[carets - 1].chars().zip(lines[carets].chars());
    columns.filter(|(_, mark)| *mark == '^').map(|(character, _)| character).collect()
}

#[test]
fn text_shows_the_fault_and_the_places_that_explain_it() {
    let output = Folder::with(&[("a.html", TWICE)]).run("check").stdout;
    assert!(output.starts_with("error[JS_REDECLARED]: "), "{output}");
    for part in [" --> a.html:5:5\n", "2 | let total = 1;\n  |     ----- ", "5 | let total = 2;\n"]
    {
        assert!(output.contains(part), "{part} is not in {output}");
    }
    assert_eq!(underlined(&output), "total");
    assert!(!output.contains(":::"), "{output}");
}

#[test]
fn a_long_line_is_cut_to_a_window_and_keeps_its_true_column() {
    let filler = "f(1);".repeat(20_000);
    let page = format!("<script>let twice;{filler}let twice;{filler}</script>");
    let output = Folder::with(&[("a.html", &page)]).run("check").stdout;
    assert!(
        output.contains(&format!("a.html:1:{}\n", page.rfind("twice").unwrap() + 1)),
        "{output}"
    );
    assert_eq!(underlined(&output), "twice");
    assert!(output.contains("1 | <script>let twice;") && output.len() < 1500, "{output}");
}

#[test]
fn every_kind_of_line_end_shows_the_same_text() {
    let shown = |line_end| {
        Folder::with(&[("a.html", &format!("\u{feff}{}", TWICE.replace('\n', line_end)))])
            .run("check")
            .stdout
    };
    assert_eq!([shown("\r\n"), shown("\r")], [shown("\n"), shown("\n")]);
}

#[test]
fn no_control_character_of_a_page_or_its_name_is_printed() {
    let nasty = "\x1b]0;title\x07\u{9b}2J\u{202e}";
    let site = Folder::with(&[
        (&format!("{nasty}\n::error::a.html"), &format!("<script>let a = {nasty};</script>")),
        (
            "b.html",
            &format!("<script src='{nasty}.js'></script><!--{nasty}--><script>f('a\");</script>"),
        ),
    ]);
    for arguments in ["check", "check --format concise", "check --format github", "fix"] {
        let output = site.run(arguments).stdout;
        assert!(!output.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']), "{output:?}");
        assert!(output.contains('␛') && !output.contains("\n::error::"), "{output:?}");
    }
}

#[test]
fn a_page_of_many_faults_shows_the_first_and_counts_the_rest() {
    let page: String = (0..25).map(|n| format!("<script>let a{n}, a{n};</script>\n")).collect();
    let output = Folder::with(&[("a.html", &page)]).run("check").stdout;
    assert_eq!(output.matches("error[").count(), 20);
    assert!(output.contains("5 more faults"), "{output}");
}

#[test]
fn github_annotations_are_escaped_and_start_at_the_checkout() {
    let site = Folder::with(&[("web/a,b:100%.html", TWICE)]);
    let run =
        site.shell("export GITHUB_WORKSPACE=$(pwd -P); cd web; pagegate check --format github -q");
    let start = "::error title=pagegate (JS_REDECLARED),file=web/a%2Cb%3A100%25.html,\
                 line=5,col=5,endLine=5,endColumn=10::web/a,b:100%25.html:5:5: ";
    assert!(run.stdout.starts_with(start) && run.stdout.contains("%0A"), "{run:?}");
    assert_eq!((run.code, run.stdout.lines().count()), (1, 1));
}

#[test]
fn sarif_has_the_places_in_utf16_and_the_whole_repair_as_one_fix() {
    let page = "<script>\nshow('😀', \"<a id=\"a\">go</a>\");\nconst state = 'ready\";\n</script>";
    let site = Folder::with(&[("my page.html", page), ("z.html", TWICE)]);
    let log: Value = serde_json::from_str(&site.run("check --format sarif").stdout).unwrap();
    let results = &log["runs"][0]["results"];

    let change = &results[0]["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "my%20page.html");
    let replacement = |line, start, end, text| {
        let region =
            json!({ "startLine": line, "startColumn": start, "endLine": line, "endColumn": end });
        json!({ "deletedRegion": region, "insertedContent": { "text": text } })
    };
    let expected =
        [replacement(2, 19, 19, "\\"), replacement(2, 21, 21, "\\"), replacement(3, 21, 22, "'")];
    assert_eq!(change["replacements"], json!(expected));

    assert_eq!(results[2]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
    assert!(results[1].get("fixes").is_none() && results[2].get("fixes").is_none());
}

#[test]
fn sarif_has_what_github_needs_to_show_a_result() {
    let site = Folder::with(&[("pages/z.html", TWICE)]);
    std::os::unix::fs::symlink("pages/z.html", site.path("link.html")).unwrap();
    let log: Value =
        serde_json::from_str(&site.run("check link.html --format sarif").stdout).unwrap();
    let (rule, result) =
        (&log["runs"][0]["tool"]["driver"]["rules"][0], &log["runs"][0]["results"][0]);
    assert_eq!(rule["fullDescription"]["text"], "A name is declared twice.");
    assert!(rule["help"]["text"].as_str().unwrap().contains("rename one"));
    assert!(result["message"]["text"].as_str().unwrap().contains("[line 2](0)"));
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "pages/z.html"
    );
}

#[test]
fn no_name_and_no_text_becomes_a_command_to_a_ci_runner() {
    let page = "<script>\n::warning::a ##[error]b ##vso[task.complete]\n</script>";
    let site = Folder::with(&[("::warning::a.html", page), (" ::error::##[error]b.html", page)]);
    for arguments in ["check --format concise", "check", "fix", "check no\n::error::such"] {
        let Run { stdout, stderr, code } = site.run(arguments);
        assert_ne!(code, 0);
        for line in stdout.lines().chain(stderr.lines()) {
            assert!(!line.trim_start().starts_with("::") && !line.contains("##"), "{line}");
        }
    }
    assert!(site.run("check --format concise").stdout.contains("\n./::warning::a.html:2:1: "));
}

#[test]
fn explain_prints_each_reading_with_the_reason_why_it_fell() {
    let page = "<script>\nname = document.getElementById('name'.value;\n</script>";
    let project = Folder::with(&[("index.html", page)]);
    let shown = project.run("fix --diff --explain index.html").stderr;
    for part in [
        "index.html:2:44: patched by insert_missing_closing_delimiter",
        "reading at 2:38: insert `)` after",
        "      chosen",
        "      ruled out: it reads a property that such a value does not have",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
    assert!(!project.run("fix --diff index.html").stderr.contains("reading at"));

    let line = project.run("fix --explain --format json index.html").json_lines().remove(0);
    assert_eq!(line["explanations"][0]["rule"], "insert_missing_closing_delimiter");
    assert_eq!(line["explanations"][0]["readings"][0]["fate"], "chosen");
}
