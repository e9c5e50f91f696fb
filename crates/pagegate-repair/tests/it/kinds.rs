//! The edges of the kinds of fault that the rules own.

use pagegate_repair::Layer;
use pagegate_repair::Objection::*;
use pagegate_repair::Refusal::*;

use crate::{refuses, repairs};

#[test]
fn a_handlers_quote_is_swapped_only_where_it_delimits_a_string() {
    repairs("<a onclick='alert(`It's on`)'>x</a>", "<a onclick='alert(`It&#39;s on`)'>x</a>");
    repairs(
        r#"<a onclick="go(x.split(/"/))">x</a>"#,
        r#"<a onclick="go(x.split(/&quot;/))">x</a>"#,
    );
    repairs(
        r#"<a onclick="say("Saved: " + id)">x</a>"#,
        r#"<a onclick="say('Saved: ' + id)">x</a>"#,
    );
    refuses(r#"<a id=\"x\" onclick="say(\"a\")">x</a>"#, Doubted(Leftovers(Layer::Json)));
}

#[test]
fn a_comma_is_not_added_beside_lost_ones_that_parse() {
    refuses("level = {\n  name: 'one'\n  grid: [\n    [1, 0]\n    [0, 1]\n  ]\n};", DamagedLines);
    refuses("rows = [\n  { id: 1 }\n  ...\n  { id: 9 }\n];", DamagedLines);
}

#[test]
fn a_pattern_does_not_borrow_a_slash_or_guess_at_a_line_break() {
    refuses("digits = /^\\d+$\n// only digits\ncheck(digits);", NoReading);
    refuses("rows = text.split(/\n?\n/);", Doubted(StillBroken));
    refuses("rows = text.split(/[\n\n]+/);", Doubted(StillBroken));
    refuses("safe = text.replace(/\n/g, '\\\n');", Doubted(Leftovers(Layer::Expanded)));
}

#[test]
fn a_number_is_no_half_of_a_name_that_stands_alone_too() {
    refuses("let x = 4, x2 = 9;\nhalf = x 2;", NoRule);
}

#[test]
fn no_other_python_is_left_beside_a_word_operator() {
    for test in ["not (a > 2)", "a in [1, 2]", "a[-1] > 0", "abs(a) < 2"] {
        refuses(&format!("let a, ok;\nif (ok and {test}) go();"), Doubted(ForeignCode));
    }
}

#[test]
fn a_css_value_is_quoted_only_where_css_will_read_it() {
    repairs(
        "let on;\nbox.style.color = on ? var(--a) : var(--b);",
        "let on;\nbox.style.color = on ? 'var(--a)' : 'var(--b)';",
    );
    for broken in
        ["ink = var(--ink);", "size = parseInt(var(--size));", "new Chart(c, { fill: var(--a) });"]
    {
        refuses(broken, Doubted(UnsureOfValue));
    }
}

#[test]
fn a_constant_is_removed_only_if_it_says_nothing_new() {
    refuses("const SIZE = 40\n  * 2;\nconst SIZE = 40;", NoReading);
    refuses("const WIDTH = 4;\nconst WIDTH = 4;\nshow(WIDTH, HEIGHT);", Doubted(UnknownName));
}

#[test]
fn no_half_of_a_layer_is_left() {
    refuses("// set up\\nstart();\ngo();\\nstop();", Doubted(Leftovers(Layer::Json)));
    let html = Doubted(Leftovers(Layer::Html));
    refuses("if (a &gt; b) list.append('&gt;');", html);
    refuses("if (n &gt; 0) note = 'Use the &lt;div&gt; tag';", html);
    refuses("<script>if (a &gt; 1) go();</script><script>x = a &lt; b;</script>", html);
    refuses("ink = “var(–main)”;", Doubted(Leftovers(Layer::SmartQuotes)));
    repairs(r"a = `${on ? \`yes\` : \`no \${n}\`}`;", "a = `${on ? `yes` : `no ${n}`}`;");
}

#[test]
fn data_with_a_key_named_imports_is_no_import_map() {
    refuses(r#"<script>{"imports": {"cars": 3}}</script>"#, NoReading);
}

#[test]
fn a_start_tag_that_lost_its_end_gets_only_that() {
    let page = |end: &str| {
        format!("<script src=\"a.js\"{end}</script>\n<h1>Hi</h1>\n<script>go();</script>")
    };
    repairs(&page(""), &page(">"));
}

#[test]
fn closers_are_miscounted_at_the_end_of_a_callback_or_a_long_sum() {
    repairs(
        "open();\nqueueMicrotask(() => { close(); }\nstop();",
        "open();\nqueueMicrotask(() => { close(); })\nstop();",
    );
    repairs("a = 1;\nb = 2\n  + a * (3\n  + a));", "a = 1;\nb = 2\n  + a * (3\n  + a);");
}

#[test]
fn curly_quotes_in_a_templates_text_are_not_straightened() {
    refuses(
        "a = `${on ? “x” : b}`;\nc = `Delete “${a}”?`;",
        Doubted(Leftovers(Layer::SmartQuotes)),
    );
}
