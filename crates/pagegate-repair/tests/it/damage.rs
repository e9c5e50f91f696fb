//! What edits and tools do to whole lines and stretches of code, where part of it looks like a slip.

use pagegate_repair::Layer;
use pagegate_repair::Objection::*;
use pagegate_repair::Refusal::*;

use crate::{hints, refuses, repairs};

/// The script is refused, and the first hint names the damage.
#[track_caller]
fn sees(broken: &str, damage: &str) {
    refuses(broken, DamagedLines);
    let hints = hints(broken);
    assert!(hints[0].contains(damage), "{hints:?}");
}

#[test]
fn a_lost_header_is_no_extra_brace() {
    let lost = "opens a bracket may be lost";
    sees("function draw() {\n  show();\n}\n\n// Delete all\n  notes.length = 0;\n}\ndraw();", lost);
    sees("function end(won) {\n  if (won) {\n    win();\n  }\n    lose();\n  }\n}", lost);
    sees("function end(won) {\n  if (won) { win(); }\n  lose(); }\n  stop();\n}", lost);
    sees("function draw() {\n    show();\n  }\n}", lost);
}

#[test]
fn no_hint_removes_the_closer_of_a_lost_header() {
    let hints = hints("function draw() {\n  show();\n}\n  wipe();\n}\ndraw();");
    assert!(hints.iter().all(|hint| !hint.contains("remove")), "{hints:?}");
}

#[test]
fn repeated_lines_are_no_bracket_fault() {
    sees("function add(n) {\n  total += n;\n}\n  total += n;\n}\nadd(5);", "repeats");
    sees("rows = [\n  { id: 1 }\n  { id: 1 }\n];", "repeats");
}

#[test]
fn a_comment_may_have_swallowed_the_bracket() {
    sees("mins = Math.floor(secs // 60);\n;", "hides the rest");
    sees("sizes = [1, 2 // small, 4];\nshow(sizes);", "hides the rest");
    sees("function one() {\n  a();\n}\n// Reset function two() {\n  b();\n}", "hides the rest");
    repairs("log(a; // as in log(b)", "log(a); // as in log(b)");
}

#[test]
fn a_comment_at_a_blocks_end_may_stand_for_code_in_any_language() {
    let with = |comment: &str| {
        format!(
            "function save(a) {{\n  if (a) {{\n    a();\n  }}\n{comment}\nfunction load() {{\n  save();\n}}"
        )
    };
    for comment in
        ["  // ... more", "  // a többi marad", "// a többi marad\n", "// 其余代码", "/* … */"]
    {
        sees(&with(comment), "left out");
    }
    repairs(&with("// Load it"), &with("// Load it").replace("  }\n//", "  }}\n//"));
}

#[test]
fn a_closer_that_went_with_its_line_may_have_taken_code_along() {
    let lost = "code may be lost";
    sees("function save() {\n  open();\n\nfunction load() {\n  save();\n}", lost);
    sees("let a = 1;\nshow(a, 2\nshow(a, 3);\nshow(a, 4);", lost);
    sees("rows = [\n  { id: 1, n: 2 },\n  { id: 2,\n  { id: 3, n: 4 },\n];", lost);
    sees("dot = make(() => {\n  return { x: 1, y: 2,\n});", lost);
    // After a nested block it is a miscount, unless a name shows that more is missing.
    let after_block = |first: &str, last: &str| {
        format!(
            "function pick(a) {{\n{first}  if (a) {{\n    a();\n  }}\nfunction load() {{\n  {last};\n}}"
        )
    };
    repairs(&after_block("", "pick()"), &after_block("", "pick()").replace("  }\nf", "  }}\nf"));
    sees(&after_block("", "lostHelper()"), lost);
    sees(&after_block("  const kept = 1;\n", "pick()"), lost);
    refuses(&after_block("", "alert(pick())"), Doubted(NoResult));
}

#[test]
fn two_lost_closers_are_a_lost_line() {
    let script = "function save(rows) {\n  let xml =\n    rows.map(r => {\n      return r.name;\n  alert(xml);\n}\nsave();";
    refuses(script, DamagedLines);
}

#[test]
fn a_brace_may_not_cut_a_name_off_from_its_use() {
    refuses(
        "function run(on) {\n  if (on) {\n    const step = 1;\n    go(step);\n  \n  go(step);\n}",
        Doubted(NameOutOfScope),
    );
}

#[test]
fn a_layer_is_undone_whole_or_named() {
    repairs(
        "parts = rgb.match(/\\\\d+/g);\nhex = \\\"#\\\" + parts;",
        "parts = rgb.match(/\\d+/g);\nhex = \"#\" + parts;",
    );
    repairs("say(&quot;hi&quot;);", "say(\"hi\");");
    repairs(r"row = \`\${on ? \`yes\` : ''}\`;", "row = `${on ? `yes` : ''}`;");
    refuses("tab = \\\"a\\\";\nrows = text.split('\\\\t');", Doubted(Leftovers(Layer::Json)));
    refuses("if (a &lt; b) go();\nif (key === '&lt;') back();", Doubted(Leftovers(Layer::Html)));
    let large = "for (i = 0; i &lt; 3; i++);\n".repeat(9);
    refuses(&large, Doubted(LargeLayer(Layer::Html)));
    assert!(hints(&large)[0].contains("escaped for HTML"));
}

#[test]
fn a_plain_character_shows_where_a_layer_ended() {
    repairs(
        "a = \\\"x\\\";\nb = \"y\";\nc = 'C:\\\\temp';",
        "a = \"x\";\nb = \"y\";\nc = 'C:\\\\temp';",
    );
}

#[test]
fn a_slip_is_not_repaired_amid_what_a_tool_left() {
    refuses(
        "text = rows.join('\n');\nword = new RegExp('\\w+');",
        Doubted(Leftovers(Layer::Expanded)),
    );
    refuses("text = rows.join('\n');\nword = /\u{8}a/;", Doubted(LostCharacters));
    refuses("title = 'It's on';\ndigits = /\\\\d+/;", Doubted(Leftovers(Layer::Backslashes)));
    refuses(
        "run(() => {\n  a();\n}});\nfunction b() {{\n  c();\n}}",
        Doubted(Leftovers(Layer::FormatString)),
    );
    let full = "show('a line of a script that a tool has wrapped at sixty');\n";
    refuses(
        &format!(
            "{full}{full}{full}note = 'and one more line that was too long for it, by\nseveral words';"
        ),
        Doubted(WrappedLine),
    );
}

#[test]
fn an_expanded_line_break_keeps_its_kind() {
    repairs("a();\ncsv = rows.join('\r\n');\nb();", "a();\ncsv = rows.join('\\r\\n');\nb();");
}
