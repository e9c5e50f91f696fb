//! Each kind of mistake gets its own code, and points at its cause.

use pagegate_contract::{DiagnosticCode, Level};

use crate::{Project, file, page};

/// The first fault as its code and, for its place and each label, the rest of that line.
fn summary(project: Project) -> String {
    let report = project.at(Level::Syntax).check();
    let fault = report.diagnostics().first().expect("a fault");
    let labels = fault.labels.iter().map(|label| (label.line, label.column));
    let places = [(fault.line, fault.column)].into_iter().chain(labels).map(|(line, column)| {
        let line = report.source(&fault.file).unwrap().split('\n').nth(line as usize - 1).unwrap();
        line.chars().skip(column as usize - 1).collect::<String>()
    });
    places.fold(fault.code.clone(), |summary, place| format!("{summary} «{place}»"))
}

#[track_caller]
fn script(code: &str, expected: &str) {
    assert_eq!(summary(file("index.html", code)), expected);
}

#[track_caller]
fn html(html: &str, expected: &str) {
    assert_eq!(summary(page(html)), expected);
}

#[test]
fn a_lost_closer_points_at_its_opener_and_where_it_belonged() {
    script(
        "function f() {\n  if (a) { // here\n    b(); // after\n  c();\n} // end",
        "JS_UNBALANCED_BRACKET «» «{ // here» « // after»",
    );
    script("a = b[c * 2; d", "JS_UNBALANCED_BRACKET «; d» «[c * 2; d»");
    script("f('a'; g", "JS_UNBALANCED_BRACKET «; g» «('a'; g»");
}

#[test]
fn an_extra_closer_is_found_by_its_indentation() {
    script(
        "function f() {\n  a();\n  } // extra\n  return 1;\n}",
        "JS_UNBALANCED_BRACKET «return 1;» «} // extra»",
    );
    script("f(a)); b", "JS_UNBALANCED_BRACKET «); b»");
}

#[test]
fn a_name_declared_twice_shows_both_declarations() {
    script("let a = 1;\nconst a = 2;", "JS_REDECLARED «a = 2;» «a = 1;»");
    html(
        "<script>var a = 1\n</script><script>let a = 2\n</script>",
        "JS_REDECLARED «a = 2» «a = 1»",
    );
    script("const top = 1", "JS_REDECLARED «top = 1»");
}

#[test]
fn an_end_tag_in_text_is_named_as_the_cause() {
    script("a = '</script>';", "JS_END_TAG_IN_SCRIPT «</script>';» «'</script>';»");
    script("a = `${b}\n</script>`;", "JS_END_TAG_IN_SCRIPT «</script>`;» «`${b}»");
    script(
        "{\n// </script> or <script>\n}",
        "JS_END_TAG_IN_SCRIPT «</script> or <script>» «// </script> or <script>»",
    );
    html("<script>a = 'cut</script>", "JS_UNTERMINATED_STRING «'cut</script>»");
}

#[test]
fn text_that_ends_too_late_or_too_soon_shows_its_quotes() {
    script("a = 'b\";", "JS_UNTERMINATED_STRING «'b\";»");
    script("a = 'it's';", "JS_UNEXPECTED_TOKEN «s';» «'it's';» «'s';»");
    script("a = `b;", "JS_UNTERMINATED_TEMPLATE «`b;»");
    script("/* a", "JS_UNTERMINATED_COMMENT «/* a»");
    script("a = /b;", "JS_UNTERMINATED_REGEX «/b;»");
    html("<a onclick=\"f(\"b\")\">", "JS_UNBALANCED_BRACKET «\"b\")\">» «(\"b\")\">» «\"b\")\">»");
}

#[test]
fn a_stray_character_is_named() {
    script("a = “b”;", "JS_INVALID_CHARACTER «“b”;»");
    script("a = \\\"b\\\";", "JS_INVALID_CHARACTER «\\\"b\\\";»");
    script("# note", "JS_INVALID_CHARACTER «# note»");
    script("a\u{200b} = 1", "JS_INVALID_CHARACTER «\u{200b} = 1»");
}

#[test]
fn other_languages_are_recognised() {
    script("```js\na();\n```", "JS_MARKDOWN_FENCE «```js»");
    script("a();\n```", "JS_MARKDOWN_FENCE «```»");
    script("a = {{ b }};", "JS_TEMPLATE_SYNTAX «{{ b }};»");
    script("if (a) {{\n  b = {{ c: 1 }};\n}}", "JS_TEMPLATE_SYNTAX «{{ c: 1 }};»");
    script("a = <b>c</b>;", "JS_MARKUP_IN_SCRIPT «<b>c</b>;»");
    script("a();\n</div>", "JS_MARKUP_IN_SCRIPT «</div>»");
    script("if (a &lt; b) c();", "JS_UNEXPECTED_TOKEN «&lt; b) c();»");
    script("let a: string;", "JS_UNSUPPORTED_SYNTAX «: string;»");
    script("import a from 'a';", "JS_MODULE_SYNTAX «import a from 'a';»");
}

#[test]
fn other_errors_keep_the_place_that_the_parser_gives() {
    script("a = 1 +", "JS_UNEXPECTED_END «»");
    script("a = /[z-a]/;", "JS_INVALID_REGEX «/[z-a]/;»");
    script("break;", "JS_EARLY_ERROR «break;»");
    html("<script type=importmap>\n{\"a\": 1,\n}\n</script>", "JS_INVALID_IMPORT_MAP «}»");
}

#[test]
fn a_page_that_ends_early_is_told_from_one_that_lacks_an_end_tag() {
    html(" \n", "HTML_EMPTY_PAGE « »");
    html("<p>\n<script>a(", "HTML_CUT_OFF «<script>a(» «»");
    html("<script>a()\n<\\/script>\n", "HTML_UNCLOSED_SCRIPT «<script>a()» «» «<\\/script>»");
    html("<script>a()\n</body></html>", "HTML_UNCLOSED_SCRIPT «<script>a()» «» «</body></html>»");
    assert!(
        DiagnosticCode::HtmlCutOff.ends_early() && !DiagnosticCode::HtmlUnclosedScript.ends_early()
    );
}

#[test]
fn a_message_holds_little_of_the_page_and_no_control_character() {
    let name = "n".repeat(5000);
    for code in
        [format!("a '\u{1b}[2J{name}'"), format!("let {name}, {name}"), format!("a.#{name}")]
    {
        let message = file("a.js", &code).check().diagnostics()[0].message.clone();
        assert!(message.len() < 250 && !message.contains(char::is_control), "{message}");
    }
}
