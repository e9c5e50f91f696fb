//! Levels and `[codes]`.

use super::*;

#[test]
fn the_level_is_the_flags_else_the_environments_else_the_files() {
    let folder = Folder::with(&[("site/index.html", WORKING)]);
    let level = |command| {
        folder.shell(&format!("{command} --format json")).json_lines()[0]["level"].clone()
    };
    assert_eq!(level("pagegate check"), "load");
    folder.write("site/pagegate.toml", "level = 'syntax'");
    assert_eq!(level("pagegate check"), "syntax");
    assert_eq!(level("PAGEGATE_LEVEL=LOAD pagegate check"), "load");
    assert_eq!(level("PAGEGATE_LEVEL=load pagegate fix --level syntax"), "syntax");
    assert_eq!(folder.run("check --level deep").code, 2);
}

#[test]
fn a_warning_is_shown_in_every_format_and_blocks_nothing() {
    let config = "[codes]\nJS_UNTERMINATED_STRING = 'warning'";
    let folder = Folder::with(&[("index.html", FIXABLE), ("pagegate.toml", config)]);
    for (format, shown) in [
        ("text", "warning[JS_UNTERMINATED_STRING]"),
        ("concise", "[warning]"),
        ("github", "::warning "),
        ("sarif", "\"level\": \"warning\""),
        ("json", "\"diagnostics\":[],\"warnings\":[{\"code\":\"JS_UNTERMINATED_STRING\""),
    ] {
        let run = folder.run(&format!("fix --format {format}"));
        assert!(run.code == 0 && run.stdout.contains(shown), "{run:?}");
    }
    assert_eq!(folder.read("index.html"), FIXABLE);
}

#[test]
fn an_unknown_code_or_severity_is_named() {
    for (line, named) in [("JS_NOTHING = 'off'", "JS_NOTHING"), ("JS_REDECLARED = 'loud'", "loud")]
    {
        let config = format!("[codes]\n{line}");
        let run = Folder::with(&[("index.html", WORKING), ("pagegate.toml", &config)]).run("check");
        assert!(run.code == 2 && run.stderr.contains(named), "{run:?}");
    }
}

#[test]
fn the_file_names_the_globals_that_a_host_supplies() {
    let folder = Folder::with(&[("index.html", "<script>hostApi.ready();</script>")]);
    let run = folder.run("check");
    assert!(run.code == 1 && run.stdout.contains("`globals`"), "{run:?}");
    folder.write("pagegate.toml", "globals = ['hostApi']");
    assert_eq!(folder.run("check").code, 0);
}
