//! Scripts that end too late or too soon, with no syntax error to show for it.

use crate::page;

fn codes(html: &str) -> Vec<String> {
    page(html)
        .with_globals(&["go"])
        .check()
        .diagnostics()
        .iter()
        .map(|it| it.code.clone())
        .collect()
}

#[test]
fn a_loaded_script_that_swallows_the_next_is_broken_and_repaired() {
    let rest = "<h1>Hello</h1>\n<script>go();</script>";
    for tag in ["<script src=a.js />", r"<script src=a.js><\/script>", "<script src=a.js>"] {
        let html = format!("{tag}\n{rest}");
        assert_eq!(codes(&html), ["HTML_UNCLOSED_SCRIPT"], "{tag}");
        let repaired = page(&html).preview().repair().unwrap().after.clone();
        assert_eq!(repaired, format!("<script src=a.js></script>\n{rest}").as_bytes());
    }
}

#[test]
fn other_text_in_a_loaded_script_is_ignored() {
    for text in [
        "",
        "<!-- <script>old()</script -->",
        r"<\/script>",
        r#"{ "embed": "<script src=b.js><\/script>" }"#,
        "// Usage: <script src=a.js>",
    ] {
        assert_eq!(codes(&format!("<script src=a.js>{text}</script>")), [""; 0], "{text}");
    }
    assert_eq!(codes("<script src=a.js />\n// loaded by a <script> tag\n</script>"), [""; 0]);
    assert_eq!(codes("<script src=a.js /></script><svg><script href=b.js /></svg>"), [""; 0]);
}

#[test]
fn an_end_tag_in_a_line_comment_is_a_fault_only_if_code_is_left_over() {
    let spilled = "<script>\n// Embed: <script src=a.js></script>\ngo();\n</script>";
    assert_eq!(codes(spilled), ["JS_END_TAG_IN_SCRIPT"]);
    let twice = "<script>\n// a </script> b\n// c </script> d\ngo();\n</script>";
    assert_eq!(
        page(twice).with_globals(&["go"]).preview().repair().unwrap().patches[0].characters,
        2
    );
    for html in [
        "<script>go(); // done</script>\n<p>Hello</p>",
        "<script>go(); // done</script>\n</script>",
        "<script>go(); //--></script>\n<p>Hello there</p>\n</script>",
        "<script>go(); // done</script><h1>Hello</h1>\nWelcome\n</script>",
        "<script>go(); // one</script>\n<script>stop();</script>",
    ] {
        assert_eq!(codes(html), [""; 0], "{html}");
    }
}
