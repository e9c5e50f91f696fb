//! Faults that look like one that a rule repairs, and must not be taken for it.

use pagegate_repair::Objection::*;
use pagegate_repair::Refusal::*;
use pagegate_repair::{Layer, propose};
use pagegate_syntax::SourceFile;

use crate::{Alone, IN_TIME, faults, hints, page, refuses, repair, repairs};

#[test]
fn a_lost_quote_is_no_mismatch_and_no_apostrophe() {
    refuses(r#"html += '<a href=";"#, SeveralReadings);
    refuses(r#"html += name + ">' + rest;"#, SeveralReadings);
    refuses(r#"text = text.replace(/&quot;/g, '");"#, SeveralReadings);
    refuses("grade = a > 9 ? 'top':a>5? ★ good':a>2?'fair':'poor';", NoRule);
    refuses("switch(a){case'easy':b=4;break;casehard':b=6;break;case'x':b=8}", NoRule);
    refuses("say(You've got ${count} left`);", NoReading);
    refuses(r#"if(c==="'){if(d==='"'){go();}}"#, SeveralReadings);
    refuses(
        "<script type=module>import a from'./a.js;import b from'https://b.test/b.js';a(b);\n</script>",
        SeveralReadings,
    );
    refuses("row = {\n  back: 'Verso,\n  empty: Done' };", NoRule);
}

#[test]
fn a_lost_opener_is_no_extra_closer() {
    refuses("all = Promise.all(\n  one(),\n  two()\n]);", SeveralReadings);
    refuses("let p1 = 0, p = [1, 2];\nmove(p[0], p1], p1);", SeveralReadings);
    refuses("size = getSize);", SeveralReadings);
    refuses("now = moment);\nleft = moment.duration(now);", SeveralReadings);
    // With this many lines, only the places that indentation points at are tried.
    let lines = "  step();\n".repeat(20);
    refuses(
        &format!(
            "function run() {{\n{lines}  if (a ||\n      b)\n    done = [\n      1];\n  }}\n}}"
        ),
        SeveralReadings,
    );
    refuses(
        "function put() {\n  move(\n    (x + 1) * size,\n    y + 1) * size\n  );\n}",
        SeveralReadings,
    );
    refuses("const up = new THREE.Vector3();\nspeed = up.length);", SeveralReadings);
    refuses("start = new Date[time);\nDate.now();", SeveralReadings);
    refuses("const stop = () =>\n  clear();\n};", SeveralReadings);
}

#[test]
fn a_doubled_opener_is_no_missing_closer() {
    refuses("function run() {{\n  start();\n}\nrun();", NoRule);
    refuses("d[[i + 1] = g;\nd[i] = r;", NoReading);
}

#[test]
fn a_block_that_is_not_indented_is_not_taken_for_an_empty_one() {
    refuses(
        "function step() {\n  if (boss) {\n    fight();\n  } else {\n  march();\n  fire();\n  draw();\n}",
        DamagedLines,
    );
}

#[test]
fn code_is_never_turned_into_text() {
    refuses("label = `${String{hour).trim()} h`;", Doubted(BracketInText));
    refuses("label = 'Score: 'this.score' pts';", SeveralReadings);
    refuses("a = find('time), b = find('msg's');", Doubted(ListAsText));
    refuses(
        "<script type=text/babel>a = (&lt;b>salt &amp; pepper</b>);</script>",
        Doubted(Leftovers(Layer::Html)),
    );
    refuses("a=get('one).value;b=get('two').value;c=get(three').value;", Doubted(ListAsText));
    let jsx = "<script type=text/babel>a = <b>{on && Array.from({ length: 4 }}, (_, i) => i)}</b>;</script>";
    assert!(repair(jsx).is_err() || repair(jsx).unwrap().0 == jsx.replace("}}", "}"));
    refuses("label = 'Width: 'window.innerWidth'px';", SeveralReadings);
    refuses(r#"cell = (n) => "<td colspan="n">";"#, Doubted(DataAsText));
    refuses("const a = 'red\nconst b = blue'\ngo(a, b)", NoRule);
    refuses("let n = 3;\ndraw(); — n\nshow(n);", NoReading);
    refuses("one = \\`a\\`;\ntwo = `n is \\${n}`;", Doubted(Leftovers(Layer::Template)));
    refuses("label = `~ ${minutesm ${seconds}s`;\nminutes = 1;", Doubted(UnknownName));
    refuses("style = { align: 'center' justify: center', gap: 1 };", Doubted(ListAsText));
    refuses("label = `${names.join(', '}}`;", SeveralReadings);
}

#[test]
fn a_cut_off_script_is_never_closed() {
    refuses("function run() {\n  one();\n  two();", NoRule);
    refuses("total = sum(a + b", SeveralReadings);
    refuses("<script>\n", NoReading);
    refuses("(function () {\nconst a = 1;\nfunction run() {\n  one();\n}\nrun();", NoRule);
    refuses("link = '<a href=\"", NoRule);
}

#[test]
fn what_the_script_says_of_its_names_places_a_bracket() {
    let declarations = "function clamp(value, low, high) {}\nfunction rand(low, high) {}\n";
    repairs(
        &format!("{declarations}x = clamp(rand(1, 2, 0, 9);"),
        &format!("{declarations}x = clamp(rand(1, 2), 0, 9);"),
    );
    repairs(
        "for (let y = 0; y < 9; y++) grid[y[x] = 0;\nx++;",
        "for (let y = 0; y < 9; y++) grid[y][x] = 0;\nx++;",
    );
    refuses("if(window.StickStick.create({mode:1});resize();", Doubted(EmptyBody));
    refuses("dot = { x: 1 };\ny = scale(result.x[i];", SeveralReadings);
    // Redundant parentheses hide nothing from the evidence.
    refuses(
        "time = { hours: 2 };\nn = Number((row.hours.textContent || '0'.trim());",
        SeveralReadings,
    );
    // `i` is a number elsewhere, but not in this callback.
    refuses(
        "for (let i = 0; i < 3; i++) step();\nrest = all.filter(i => i.word !== one.word;",
        SeveralReadings,
    );
}

#[test]
fn a_fault_is_judged_apart_from_the_next_one() {
    repairs(r#"show('one", 'two");"#, "show('one', 'two');");
    repairs(
        r#"row = 'From " + a + ' to " + b + ' only";"#,
        "row = 'From ' + a + ' to ' + b + ' only';",
    );
    repairs("log('done';\nname = 'x\";", "log('done');\nname = 'x';");
    repairs("ids = ['a','b\"].map(i => i + '—');", "ids = ['a','b'].map(i => i + '—');");
}

#[test]
fn short_scripts_are_repaired_too() {
    repairs("row = `<li>${format(x}</li>`;", "row = `<li>${format(x)}</li>`;");
    repairs("row = '<b>\n' + name + '\n</b>';", r"row = '<b>\n' + name + '\n</b>';");
    repairs("label = '你好’;", "label = '你好';");
    repairs("ready(function () {\n  go();\n}));", "ready(function () {\n  go();\n});");
    let switch = |closer| {
        format!(
            "switch (name) {{\n  case 1: {{\n    open();\n    break;{closer}\n  case 2:\n    close();\n}}\nstop();"
        )
    };
    repairs(&switch(""), &switch(" }"));
    repairs(r#"height = "He is 5'10" tall";"#, r#"height = "He is 5'10\" tall";"#);
    repairs(
        r#"row = (item) => "<li class="item">" + item;"#,
        r#"row = (item) => "<li class=\"item\">" + item;"#,
    );
}

#[test]
fn a_patch_goes_where_an_entity_encoded_handler_has_the_fault() {
    repairs(
        r#"<a onclick="if (a &lt; 2) say('It's on')">x</a>"#,
        r#"<a onclick="if (a &lt; 2) say('It\'s on')">x</a>"#,
    );
}

#[test]
fn a_refusal_names_its_rival_readings() {
    assert_eq!(
        hints("total = (a + b * c;"),
        ["insert `)` after `total = (a + b`", "insert `)` after `total = (a + b * c`"]
    );
    assert!(hints("function pay() {\n  charge(amount);")[0].contains("cut short"));
}

#[test]
fn a_fault_with_thousands_of_places_gets_an_answer() {
    refuses(&"a = \\`x\\`;\n".repeat(20_000), Doubted(LargeLayer(Layer::Template)));
    let spaced_out =
        |closer| format!("function f() {{\n  return 1;{closer}{}\nf();", "\n ".repeat(200_000));
    repairs(&spaced_out(""), &spaced_out(" }"));
    refuses(&"for (i = 0; i &lt; 3; i++);\n".repeat(20_000), Doubted(LargeLayer(Layer::Html)));
    refuses(&format!("a = '{}", "+/*".repeat(200_000)), Exhausted);
    refuses(&format!("(function () {{ {} )();", "a();".repeat(100_000)), NoReading);
}

#[test]
fn there_is_no_patch_once_the_time_is_up() {
    let file = SourceFile::page("index.html", page(r#"a = 'b";"#).into());
    let fault = &faults(&file)[0];
    assert!(propose(file.text().as_str(), fault, &IN_TIME).decision.is_ok());
    let late = propose(file.text().as_str(), fault, &Alone { is_out_of_time: true });
    assert_eq!(late.decision, Err(Exhausted));
}

#[test]
fn nothing_inside_a_servers_tag_is_edited() {
    for tag in [
        "{{ url_for('index') }}",
        "{% url 'save' %}",
        "<?php echo $row['name']; ?>",
        "<%= t('guest') %>",
        "@Html.Raw('name')",
        "{{ first\n  or second }}",
    ] {
        refuses(&format!("fetch('{tag}');"), ServerTag);
        refuses(&format!("fetch(\"{}\");", tag.replace('\'', "\"")), ServerTag);
        refuses(&format!("<button onclick=\"return confirm('{tag}')\">Delete</button>"), ServerTag);
    }
}

#[test]
fn a_fault_beside_what_looks_like_a_tag_is_still_repaired() {
    repairs(r#"const row = '{{name}}";"#, "const row = '{{name}}';");
    let jsx = |quote| {
        format!(
            "<script type=text/babel>\nconst a = <b style={{{{\n  color: 'red{quote},\n}}}} />;\n</script>"
        )
    };
    repairs(&jsx('"'), &jsx('\''));
}

#[test]
fn a_prime_is_no_mismatched_quote_beside_other_primes() {
    refuses(r#"label(first ? "A' : "B'");"#, SeveralReadings);
}

#[test]
fn a_bracket_does_not_make_a_condition_constant() {
    repairs("if (['a', 'b'.includes(key)) go();", "if (['a', 'b'].includes(key)) go();");
}

#[test]
fn a_callbacks_second_parameter_can_be_anything() {
    refuses("b = r * 2 - b * 3;\nrows.sort((a, b) => a[2 - b[2]);", SeveralReadings);
}

#[test]
fn a_sketchs_map_is_not_an_arrays() {
    repairs("scale = (x => p.map(x, 0, 9, 0, 90);", "scale = (x) => p.map(x, 0, 9, 0, 90);");
}
