use pagegate_syntax::{Checker, check, check_code};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{file, page};

#[rustfmt::skip]
const CODE: &[&str] = &[
    "let a;", "var a;", "function a() {}", "let b", "const top = 1;", "f()", "=", "(a=", "(", ")", "{", "}", "[", "]",
    "'", "\"", "`", "${", "/", "/*", "//", "\\", "\n", "\r", " ", "é", "😀", "\u{200b}", "<", ">", "<b>", "</b>", "{{",
    "}}", "<%", "```", "&lt;", "&amp", "#", "@flow", "let", ":", "import ", "await ", "</script>", "<!--",
];

#[rustfmt::skip]
const HOSTS: &[(&str, &str)] = &[
    ("<script>", "</script>"), ("<script type=module>", "</script>"), ("<script type=text/babel>", "</script>"),
    ("<script type=importmap>", "</script>"), ("<svg><script>", "</script></svg>"), ("<a onclick=\"", "\">"),
    ("<a onclick=", ">"),
];

fn code(pieces: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(CODE), 0..pieces).prop_map(|pieces| pieces.concat())
}

fn script(code: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (prop::sample::select(HOSTS), code)
        .prop_map(|((start, end), code)| format!("{start}{code}{end}"))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_fault_has_the_parsers_error_and_spans_in_the_file(html in script(code(10)), code in code(10)) {
        let files = [page(&html), file("a.js", &code), file("a.tsx", &code)];
        let verdict = check(&files);
        prop_assert_eq!(verdict.limits, []);
        for fault in verdict.faults {
            if let Some((error, script)) = fault.error.zip(fault.script.as_ref()) {
                let code = script.code(files[fault.file].text().as_str());
                prop_assert_eq!(check_code(code.as_str(), script.grammar), Err(error));
            }
            for span in fault.labels.iter().map(|label| &label.span).chain([&fault.span]) {
                prop_assert!(files[fault.file].text().as_str().get(span.clone()).is_some());
            }
        }
    }

    #[test]
    fn a_checker_that_remembers_gives_the_verdict_of_a_fresh_one(
        mut scripts in prop::collection::vec(script(code(3)), 4),
        changes in prop::collection::vec((0..4usize, script(code(3))), 4),
    ) {
        let mut checker = Checker::default();
        for (index, script) in changes {
            scripts[index] = script;
            let files = [page(&scripts.concat())];
            prop_assert_eq!(checker.check(&files), check(&files));
        }
    }
}
