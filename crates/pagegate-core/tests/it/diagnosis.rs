//! All the faults of a page are told at once.

use crate::{Project, file, page};

/// The line and the code of each error.
fn told(project: &Project) -> Vec<(u32, String)> {
    let report = project.check();
    assert_eq!(report.diagnostics(), project.preview().diagnostics());
    report.diagnostics().iter().map(|it| (it.line, it.code.clone())).collect()
}

fn lines(code: &str) -> Vec<u32> {
    told(&file("a.js", code)).into_iter().map(|(line, _)| line).collect()
}

#[test]
fn faults_with_a_patch_with_rival_readings_and_with_none_are_all_listed() {
    assert_eq!(
        lines("a = 'b\";\nok();\nc = (d + e * f;\nok();\ng = h for i in j;\nok();\nlet k, k;"),
        [1, 3, 5, 7]
    );
}

#[test]
fn a_later_fault_that_evens_the_count_of_brackets_hides_nothing() {
    let report = file("a.js", "show(total;\none();\ntwo();\nshow(total));").check();
    let hints: Vec<_> = report.diagnostics().iter().map(|it| &*it.hints[0]).collect();
    assert!(
        matches!(hints[..], [first, second] if first.contains("insert `)`") && second.contains("remove `)`")),
        "{hints:?}"
    );
}

#[test]
fn one_fault_has_no_echo() {
    for code in [
        "function f() {\n  if (a) {\n    b();\n  c();\n}\nfunction g() {\n  return 1;\n}",
        "const rows = [\n  { id: 1 },\n  ...\n];\nshow(rows);",
        "function f() {\n<<<<<<< HEAD\n  a();\n=======\n  b();\n>>>>>>> main\n}",
        "class A {\n  go() for {\n    a();\n  }\n  stop() {}\n}",
        "a = `<p>${b}</p>;\nc = `<b>${d}</b>`;\ne = `<i>${f}</i>`;",
    ] {
        assert_eq!(lines(code).len(), 1, "{code}");
    }
}

#[test]
fn a_habit_of_another_language_gets_its_own_fix_and_no_echo() {
    for (name, line, fix) in [
        ("a.js", "if (not ok) go();", "write `!`"),
        ("a.js", "title = f'Score {n}';", "f-string"),
        ("a.js", "if (a) b();\n  elif (c) d();\n  else e();", "`else if`"),
        ("a.js", "Draw the grid", "`//`"),
        ("a.js", "a = `one ${b};\n  c = `two ${d}`;", "backtick"),
        ("a.js", "a = [1 2];", "insert `,`"),
        ("a.mjs", "const a = b() as HTMLElement;", "plain JavaScript"),
        ("a.mjs", "const a = await b();", "`async`"),
        ("a.jsx", "a = (\n    <p>\n      <br>\n    </p>\n  );", "end this `<br>`"),
        ("a.jsx", "a = (\n    <div>\n      <div>\n        x\n    </div>\n  );", "with `</div>`"),
        ("a.jsx", "a = (\n    <div>\n      x\n    </span>\n  );", "replace `</span>`"),
    ] {
        let report = file(
            name,
            &format!(
                "function f() {{\n  {line}\n  return 1;\n}}\nfunction g() {{\n  const h = 2;\n}}"
            ),
        )
        .check();
        let [fault] = report.diagnostics() else { panic!("{line}: {:?}", report.diagnostics()) };
        assert!(fault.hints[0].contains(fix), "{line}: {:?}", fault.hints);
    }
}

#[test]
fn what_was_not_read_is_said() {
    let hints =
        |code: &str| file("a.js", code).check().diagnostics().last().unwrap().hints.join(" ");
    assert!(
        hints(&format!("function for (@ {{\n{}}}", "  a();\n".repeat(9)))
            .contains("Lines 2 to 11 cannot be read")
    );
    assert!(hints(&"a = 'b\";\n".repeat(200)).contains("The list ends here"));
}

#[test]
fn a_fault_that_recurs_is_told_once_with_its_lines() {
    let report = file("a.js", &"a = 'b\";\n".repeat(12)).check();
    let [fault] = report.diagnostics() else { panic!("{report:?}") };
    assert!(
        fault.message.ends_with("(and 11 more, at lines 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)"),
        "{fault:?}"
    );
    assert_eq!(fault.labels.len(), 11);
}

#[test]
fn what_is_certain_to_fail_at_load_is_added() {
    let codes =
        |code| told(&file("index.html", code)).into_iter().map(|it| it.1).collect::<Vec<_>>();
    assert_eq!(
        codes("let a = 1, b = (a + a * a;\ngone();"),
        ["JS_UNBALANCED_BRACKET", "LOAD_NOT_DEFINED"]
    );
    // The broken statement may declare the name, or give the variable its value.
    assert_eq!(codes("let rows for rows in table;\nrows.push(1);").len(), 1);
    assert_eq!(codes("let rows, a = 1;\n(a + a * rows = [];\nrows.push(1);").len(), 1);
}

#[test]
fn a_file_that_only_a_mended_script_imports_is_judged_and_quoted() {
    let project = page("<script type=module>import './a.js'; let b = (1 + 2 * 3;</script>")
        .with("a.js", "let c = ;");
    assert_eq!(project.broken_files(), ["a.js", "index.html"]);
    assert!(project.check().feedback().unwrap().contains("1 | let c = ;"));
}

/// A missing bound shows as a test that never finishes.
#[test]
fn the_work_is_bounded() {
    let report = file("a.js", &"a = b for c;\nok();\n".repeat(3000)).check();
    assert!((1..=100).contains(&report.diagnostics().len()));
}
