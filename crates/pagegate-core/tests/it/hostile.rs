//! Input that would overflow the parsers' stack or keep them busy without end. A missing bound
//! shows as a crash or as a test that never finishes.

use pagegate_contract::CheckStatus::{self, Incomplete, Pass, Repairable};

use crate::{Project, file, page};

const FULL_SIZE: usize = 2_000_000;

/// Checks on a thread that has almost no stack of its own.
fn status(project: Project) -> CheckStatus {
    let thread = std::thread::Builder::new().stack_size(64 << 10);
    let checking = thread.spawn(move || {
        let result = project.check().validation.result;
        assert_eq!(result.diagnostics.is_empty(), result.status == Pass);
        result.status
    });
    checking.unwrap().join().unwrap()
}

fn filled(unit: &str, bytes: usize) -> String {
    unit.repeat(bytes / unit.len())
}

fn nested(opener: &str, inside: &str, closer: &str, depth: usize) -> String {
    format!("{}{inside}{}", opener.repeat(depth), closer.repeat(depth))
}

#[test]
fn every_recursive_construct_fits_the_stack_that_it_is_given() {
    #[rustfmt::skip]
    let javascript = [
        "(", "[", "{", "!", "- ", "a=>", "a+", "a=", "a?", "a?a:", "a**", "a.", "a(", "a[", "a:", "new ", "do ",
        "if(a)", "if(a);else ", "`${", "({a:", "[...", "function f(){", "(class extends ", "/(", "async a=>",
    ];
    let others = [("a.ts", "a as ["), ("a.ts", "<a>"), ("a.ts", "a as("), ("a.jsx", "<a>{")];
    for (name, unit) in javascript.map(|unit| ("index.html", unit)).into_iter().chain(others) {
        assert_ne!(status(file(name, &(filled(unit, 40_000) + "@"))), Pass, "{unit}");
        // Where this completes the construct, its tree is walked too.
        status(file(name, &(filled(unit, 40_000) + "a")));
    }
}

#[test]
fn a_whole_file_of_nesting_is_refused() {
    for unit in ["(", "!", "a=>", "a+"] {
        assert_eq!(
            status(file("index.html", &(filled(unit, FULL_SIZE) + "a"))),
            Incomplete,
            "{unit}"
        );
    }
    let groups = format!("/{}/", nested("(", "", ")", FULL_SIZE / 2));
    assert_eq!(status(file("index.html", &groups)), Incomplete);
}

#[test]
fn what_makes_oxc_repeat_itself_is_refused() {
    let array = format!("[{}]", filled("1,", 200_000));
    for (name, code) in [
        ("index.html", nested("async(", "await @", ")", 40)),
        ("index.html", nested("async(a=function(){", "await", "})=>1", 40)),
        ("index.html", nested("async /**/(')',", "await @", ")", 40)),
        ("index.html", nested("\\u0061sync(", "await @", ")", 40)),
        ("index.html", format!("a = {{}} / {} / 1", nested("async(", &array, ")", 5))),
        ("index.html", (nested("( ", "0", "/**/)", 9000) + ";").repeat(10)),
        ("index.html", nested("{var a;", "", "}", 9000)),
        ("index.html", format!("function f({}) {{}}", filled("a,", 100_000))),
        ("index.html", format!("/{}/", filled("(?<a>)|", 50_000))),
        ("a.mjs", format!("let a; export {{{}}}", filled("a,", FULL_SIZE))),
        ("a.mjs", nested("[", &filled("static,", 700_000), "]", 4000)),
        ("a.mjs", nested("[", &format!("()=>{{{}}}", filled("var eval;", 900_000)), "]", 4000)),
        ("a.ts", filled("f<(a=", 120)),
        ("a.ts", filled("a as ({a=", 400)),
        ("index.html", filled("a as ({[", 400)),
        ("index.html", "a as ".to_owned() + &nested("a<infer a extends ", "a", "?a:a>", 40)),
        ("a.ts", filled("a<", 20_000)),
        ("a.jsx", format!("let a: b; {}", filled("f<(a=", 120))),
    ] {
        assert_eq!(status(file(name, &code)), Incomplete, "{code:.40}");
    }
}

#[test]
fn no_slash_or_comment_hides_such_code() {
    let exponential = nested("f<(a=\")\",b=", "1", ")", 27);
    let without_types = nested("async(\")\",", "await @", ")", 40);
    let deep = nested("[", "", "]", FULL_SIZE / 2);
    for (before, after) in [
        ("x=function(){}/", "/1"),
        ("x=a++/1+'/',", "//'"),
        ("let y\n/'/,", "//'"),
        ("a.if(b)/", "/1"),
        ("//\u{2028}", ""),
        ("a\\',", "//'"),
    ] {
        for (name, code) in
            [("a.ts", &exponential), ("index.html", &without_types), ("index.html", &deep)]
        {
            assert_eq!(
                status(file(name, &format!("{before}{code}{after}"))),
                Incomplete,
                "{before}"
            );
        }
    }
}

#[test]
fn flat_code_is_never_too_complex() {
    // Unoptimised, a byte is priced as eight are in a release.
    let numbered =
        |unit: fn(usize) -> String| (0..FULL_SIZE / unit(99_999).len()).map(unit).collect();
    for (name, code) in [
        ("a.js", numbered(|n| format!("function f{n}(a){{return a/2}}"))),
        ("a.js", filled("a = b(c)\n", FULL_SIZE)),
        ("a.js", filled("(function(){})();", FULL_SIZE)),
        ("a.js", filled("a=b?c:d,", FULL_SIZE) + "e"),
        ("a.js", filled("while(a)b++/2;do{}while(c);", FULL_SIZE)),
        ("a.js", filled("if(a){}/b/.test(c);", FULL_SIZE)),
        ("a.js", format!("a = [{}].length / 2", filled("[[1]],", FULL_SIZE))),
        ("a.mjs", format!("export default {{{}}}", filled("a:{b:1},", FULL_SIZE))),
        ("a.ts", numbered(|n| format!("const a{n}: Map<A, B> = f(b < c)\n"))),
    ] {
        assert_eq!(status(file(name, &code)), Pass, "{code:.40}");
    }
}

#[test]
fn costly_scripts_share_one_budget() {
    let script = format!("<script>{}</script>", nested("async(", "1", ")", 11));
    let status_of = |text: &str| status(page(text).with_globals(&["async"]));
    assert_eq!(status_of(&script), Pass);
    assert_eq!(status_of(&script.repeat(50)), Incomplete);
}

#[test]
fn code_that_is_only_long_or_fairly_deep_passes() {
    let functions: String =
        (0..30_000).map(|n| format!("function f{n}(a){{return[a]}}\n")).collect();
    for code in [
        nested("[", "", "]", 2000),
        nested("(a=", "1", ")", 2000),
        nested("a(async (b = 1) => {", "", "})", 100),
        nested("(function(){", "", "})()", 500),
        filled("a+", 40_000) + "a",
        filled("if(a);else ", 20_000) + ";",
        filled("a?b:", 60_000) + "c",
        functions,
        format!("a = {{{}}}", filled("a:[-1],", 1_000_000)),
        format!("a = '{}'", filled("(", FULL_SIZE)),
        format!("a = '{}'", filled("(a=", 100_000)),
    ] {
        let project = file("index.html", &code).with_globals(&["a", "b", "c"]);
        assert_eq!(status(project), Pass, "{code:.40}");
    }
}

#[test]
fn deeply_generic_types_pass() {
    let schema = nested("Struct<{ readonly a: Union<[", "A", "]>; }>", 20);
    assert_eq!(status(file("a.ts", &format!("export type T = {schema};"))), Pass);
}

#[test]
fn one_long_broken_line_is_explained() {
    assert_eq!(
        status(file("index.html", &format!("a = \"{}';", filled("é", 1_500_000)))),
        Repairable
    );
}

#[test]
fn deep_markup_is_read_or_refused() {
    let divs = filled("<div>", FULL_SIZE);
    assert_eq!(status(page(&format!("{divs}<script>a b</script>"))), Repairable);
    assert_eq!(status(page(&format!("<math></math>{divs}"))), Incomplete);
}

#[test]
fn flat_code_that_would_fill_a_gigabyte_is_refused() {
    for (start, unit, bytes) in [("let ", "a,", 2_400_000), ("'use strict';", "01,", 6_000_000)] {
        assert_eq!(status(file("a.js", &format!("{start}{}a", filled(unit, bytes)))), Incomplete);
    }
}
