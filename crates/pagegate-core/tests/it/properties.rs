use pagegate_contract::Level;
use pagegate_core::{Cache, Goal, Obstacle};
use pagegate_syntax::{FileScript, Grammar, Host, Script, SourceFile, check_code, judge_script};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::page;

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
        let page = SourceFile::page("index.html", html.into());
        let files = [Grammar::AnyJavaScript, Grammar::Tsx].map(|it| Script::new(0..code.len(), it, Host::File));
        let files = files.iter().map(|script| FileScript { file: 0, text: &code, script });
        for script in page.inline_scripts(0).chain(files) {
            let Err(fault) = judge_script(script, Level::Syntax).result else { continue };
            prop_assert_eq!(fault.code.gap(), None);
            prop_assert_eq!(check_code(script.code(), script.script.grammar).err(), fault.error);
            for span in fault.labels.iter().map(|label| &label.span).chain([&fault.span]) {
                prop_assert!(script.text.get(span.clone()).is_some());
            }
        }
    }

    #[test]
    fn a_diagnosis_never_fails_and_gives_feedback_for_each_blocked_page(html in script(code(14))) {
        let report = page(&html).check();
        prop_assert_ne!(report.obstacle(), Some(Obstacle::InternalError));
        prop_assert_eq!(report.feedback().is_none(), report.is_deliverable());
    }

    #[test]
    fn a_cache_changes_no_result(
        pages in prop::collection::vec((script(code(3)), prop::sample::select(vec!["", "type=module"])), 3),
        shared in code(4),
    ) {
        let cache = Cache::default();
        for (inline, kind) in pages {
            let project = page(&format!("<script {kind} src=z.js></script>{inline}")).with("z.js", &*shared);
            let (cached, fresh) = (project.run(&cache, Goal::Preview), project.preview());
            prop_assert_eq!((cached.outcome(), &cached.validation), (fresh.outcome(), &fresh.validation));
        }
    }
}
