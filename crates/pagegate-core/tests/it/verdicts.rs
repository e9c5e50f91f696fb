use pagegate_contract::{CheckStatus, DiagnosticSource};
use pagegate_model::MAX_FAULTS;
use pagegate_syntax::{Grammar, ParseError, ParseErrorKind, check_code, with_program};

use crate::{file, page};

#[test]
fn a_file_that_no_tag_loads_is_judged_by_its_extension() {
    for (name, code, passes) in [
        ("a.js", "with (a) { return 010; }", true),
        ("a.js", "export default await <b/>;", true),
        ("a.js", "const top = 1; f() = 1;", true),
        ("a.js", "import a from 'a'; with (a) {}", false),
        ("a.js", "let a: number;", false),
        ("a.MJS", "await 1; export {};", true),
        ("a.mjs", "return;", false),
        ("a.cjs", "return module.exports;", true),
        ("a.cjs", "export {};", false),
        ("a.jsx", "<a>-></a>", true),
        ("a.jsx", "<a>{b, c}</a>", true),
        ("a.cjs", "let = 1, a = 2; let\nconst b = 1; let: c", true),
        ("a.jsx", "<a></b>", false),
        ("a.ts", "@d class A { private a = <B>b; f(): void; }", true),
        ("a.ts", "const a = <b/>;", false),
        ("a.ts", "let a; let a;", false),
        ("a.ts", "const a: number;", false),
        ("a.d.ts", "export const a: number;", true),
        ("a.tsx", "const f = <T,>(a: T) => <b>{a!}</b>;", true),
    ] {
        let status = file(name, code).status();
        assert_eq!(status == CheckStatus::Pass, passes, "{name}: {code}");
    }
}

#[test]
fn a_file_that_no_tag_loads_shares_no_names() {
    let project = page("<script>let a</script>").with_related("a.js", "let a");
    assert_eq!(project.status(), CheckStatus::Pass);
}

#[test]
fn the_script_that_runs_later_is_the_one_at_fault() {
    for (attribute, at_fault) in [("", "index.html"), ("defer", "a.js")] {
        let page = page(&format!("<script {attribute} src=a.js></script><script>let a</script>"));
        let report = page.with("a.js", "var a").check();
        let diagnostic = &report.diagnostics()[0];
        assert_eq!(diagnostic.file, at_fault);
        assert_ne!(diagnostic.labels[0].file, at_fault);
    }
}

#[test]
fn a_script_that_fails_declares_nothing() {
    let html = "<script>let a, top</script><script>let b; (</script><script>let a, b</script>";
    assert_eq!(page(html).check().validation.metrics.initial_diagnostic_count, 2);
}

#[test]
fn a_loaded_classic_script_inherits_the_encoding_of_its_page() {
    // In Shift_JIS the character's second byte is that of a backslash.
    let status = |tag: &str| {
        let page = page(&format!("<meta charset=shift_jis><script {tag} src=a.js></script>"));
        page.with("a.js", *b"'\x95\\'").status()
    };
    assert_eq!(status(""), CheckStatus::Pass);
    assert_eq!(status("type=module"), CheckStatus::Repairable);
    assert_eq!(status("charset=utf-8"), CheckStatus::Repairable);
}

#[test]
fn positions_are_those_of_the_file_where_entities_were_decoded() {
    let page = page(
        "<a onclick=\"f(&quot;😀&quot;) x\">\r\n<svg><script>1 &lt;<!-- --><![CDATA[ ;]]></script></svg><b",
    );
    let places: Vec<_> =
        page.check().diagnostics().iter().map(|it| (it.line, it.column, it.source)).collect();
    let (script, html) = (DiagnosticSource::InlineScript, DiagnosticSource::Html);
    assert_eq!(places, [(1, 31, script), (2, 38, script), (2, 57, html)]);
}

#[test]
fn a_fault_outranks_a_limit() {
    let deep = format!("<script>{}1</script>", "!".repeat(20_000));
    assert_eq!(page(&deep).status(), CheckStatus::Incomplete);
    let both = page(&format!("{deep}<script>a b</script>")).check().validation.result;
    assert_eq!((both.status, both.reason), (CheckStatus::Repairable, None));
}

#[test]
fn the_check_stops_after_enough_faults() {
    let found =
        |html: String| page(&html).check().validation.metrics.initial_diagnostic_count as usize;
    assert_eq!(found("<script>a b</script>".repeat(50_000)), MAX_FAULTS);
    let large = format!("<script>a b/*{}*/</script>", " ".repeat(800_000));
    assert_eq!(found(large.repeat(3)), 2);
}

#[test]
fn check_code_gives_the_place_and_the_kind() {
    for (code, offset, kind) in [
        ("a /* c */ b", 10, ParseErrorKind::Syntax),
        ("let a; var a", 11, ParseErrorKind::Redeclared),
        ("a = /(/; break", 4, ParseErrorKind::Early),
        ("// c\n```js\na\n```", 5, ParseErrorKind::Syntax),
    ] {
        assert_eq!(check_code(code, Grammar::Classic), Err(ParseError { offset, kind }), "{code}");
    }
}

#[test]
fn with_program_runs_only_the_parser_and_may_be_nested() {
    let lengths = with_program("let a, a; return", Grammar::Classic, |outer| {
        with_program("a", Grammar::Module, |inner| (outer.body.len(), inner.body.len()))
    });
    assert_eq!(lengths, Ok(Ok((2, 1))));
}

#[test]
fn a_file_that_only_has_a_scripts_extension_blocks_nothing() {
    for bytes in [&b"G@\0\x10\0\0\xb0\r\xff\xff"[..], b"<?xml version=\"1.0\"?><TS></TS>"] {
        let result = page("<p>Clip").with_related("clip.ts", bytes).check().validation.result;
        assert_eq!((result.status, result.not_inspected.len()), (CheckStatus::Pass, 1));
        assert_eq!(file("clip.ts", "").with("clip.ts", bytes).status(), CheckStatus::Skipped);
    }
}
