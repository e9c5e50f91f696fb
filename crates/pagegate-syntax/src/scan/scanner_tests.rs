use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Scanner, imbalance};

fn check(code: &str, jsx: bool, expected: &[&str]) {
    let texts: Vec<&str> = Scanner::new(code, jsx).map(|token| token.text(code)).collect();
    assert_eq!(texts, expected);
}

#[test]
fn tells_a_regular_expression_from_a_division() {
    check("a / b / c", false, &["a", "/", "b", "/", "c"]);
    check("f(a) / 2", false, &["f", "(", "a", ")", "/", "2"]);
    check(
        "if (a) /[/)]/g.test(b)",
        false,
        &["if", "(", "a", ")", "/[/)]/g", ".", "test", "(", "b", ")"],
    );
    check("a.in / 2", false, &["a", ".", "in", "/", "2"]);
}

#[test]
fn an_open_string_ends_with_its_line() {
    check("a = 'x\";\r\nb", false, &["a", "=", "'x\";", "b"]);
    check("'a\\\r\nb'", false, &["'a\\\r\nb'"]);
}

#[test]
fn templates_nest() {
    check(
        "`a${{b: `c`}}\\``",
        false,
        &["`", "a", "${", "{", "b", ":", "`", "c", "`", "}", "}", "\\`", "`"],
    );
}

#[test]
fn jsx_text_holds_no_strings_or_brackets() {
    let expected =
        ["<", "b", "c", "=", "\"(\"", ">", "it's :)", "{", "a", "}", "</", "b", ">", ";"];
    check("<b c=\"(\">it's :){a}</b>;", true, &expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn tokens_advance_on_character_boundaries(code in r#"[a1é“ \n\r'"`\\/*<>{}()\[\]$.=-]{0,40}"#, jsx: bool) {
        let mut end = 0;
        for token in Scanner::new(&code, jsx) {
            prop_assert!(token.start >= end && token.end > token.start);
            prop_assert!(code.get(token.range()).is_some());
            end = token.end;
        }
        imbalance(&code, jsx);
    }
}

#[test]
fn an_operator_is_the_longest_that_javascript_has() {
    const LONG: &str = ">>>= ... === !== **= <<= >>= >>> &&= ||= ??= => == != <= >= && || ?? ?. ++ -- += -= \
        *= /= %= &= |= ^= << >> **";
    let signs = || ".<-=>!?+*%&|^ ".chars();
    for (a, b) in signs().chain(['/']).flat_map(|a| signs().map(move |b| (a, b))) {
        for (c, d) in signs().flat_map(|c| signs().map(move |d| (c, d))) {
            let text = String::from_iter([a, b, c, d]);
            if a != ' ' && !text.starts_with("/*") && text != "<!--" {
                let longest = LONG.split(' ').find(|it| text.starts_with(it)).map_or(1, str::len);
                let token = super::tokens(&format!("x{text}"), false)[1];
                assert_eq!(token.range().len(), longest, "{text}");
            }
        }
    }
}
