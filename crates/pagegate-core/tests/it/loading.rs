//! What the level `load` does besides its verdicts, which are in `fixtures/edge-cases.jsonl`.

use pagegate_contract::CheckStatus;

use crate::{Project, file, page};

fn warned(project: &Project) -> Vec<String> {
    let report = project.check();
    assert_eq!(report.diagnostics(), []);
    report.warnings().iter().map(|it| it.code.clone()).collect()
}

#[test]
fn a_name_that_nothing_declares_is_a_warning_where_it_may_run() {
    for (code, count) in [
        ("onclick = () => { first(); first(); second(); };", 2),
        ("function unused() { gone(); }", 0),
        ("onclick = () => { try { gone(); } catch {} };", 0),
        ("onclick = () => { if (typeof gone === 'function') gone(); };", 0),
        ("onclick = () => { if (window.gone) gone(); };", 0),
        ("onclick = () => new (AudioContext || webkitAudioContext)();", 0),
        ("onclick = () => { n = 1; }; onkeyup = () => n + 1;", 0),
    ] {
        assert_eq!(
            warned(&file("index.html", code)),
            vec!["LOAD_UNDECLARED_NAME"; count],
            "{code}"
        );
    }
    let unknown =
        "<script src=//cdn.example/a.js></script><script>onclick = () => gone();</script>";
    assert_eq!(warned(&page(unknown)), [""; 0]);
}

#[test]
fn a_dead_address_alone_and_a_file_that_was_not_given_are_warnings() {
    let dead = "<script src=https://unpkg.com/three@0.170.0/build/three.min.js></script>";
    assert_eq!(warned(&page(dead)), ["LOAD_DEAD_ADDRESS"]);
    assert_eq!(warned(&page("<script src=/app.js></script>")), ["LOAD_UNSEEN_FILE"]);
}

#[test]
fn a_hosts_global_counts_as_declared() {
    let project = file("index.html", "hostApi.ready();");
    assert_eq!(project.status(), CheckStatus::Repairable);
    assert_eq!(warned(&project.with_globals(&["hostApi"])), [""; 0]);
}

#[test]
fn a_finding_has_the_calls_that_lead_to_it() {
    let report =
        file("index.html", "function a() { b(); }\nfunction b() { gone(); }\na();").check();
    let [fault] = report.diagnostics() else { panic!("{report:?}") };
    assert_eq!(fault.hints[0], "This runs from the top level, by `a()`, then `b()`.");
    assert_eq!((fault.line, fault.labels.iter().map(|it| it.line).collect()), (3, vec![2, 4]));
}

#[test]
fn separate_faults_are_all_reported_and_an_echo_is_not() {
    let lines = |code| {
        file("index.html", code).check().diagnostics().iter().map(|it| it.line).collect::<Vec<_>>()
    };
    assert_eq!(lines("first();\nfirst();\nsecond();"), [2, 4]);
    assert_eq!(lines("let state;\nloadState();\nstate.ready = true;"), [3]);
}

#[test]
fn a_repair_is_not_made_if_the_page_would_still_be_dead() {
    let report = file("index.html", "const state = 'ready\";\ngone();").preview();
    assert!(report.repair().is_none());
    assert!(report.diagnostics().iter().any(|it| it.code == "LOAD_NOT_DEFINED"), "{report:?}");
}

/// A missing bound shows as a crash, or as a test that never finishes.
#[test]
fn the_walk_claims_nothing_past_its_bounds() {
    let doubling: String =
        (0..60).map(|n| format!("function f{n}() {{ f{0}(); f{0}(); }}\n", n + 1)).collect();
    for code in [
        format!("{doubling}function f60() {{}}\nf0();"),
        "function again() { if (Math.random() > 1) again(); }\nagain();".to_owned(),
        format!("{}gone();{}", "{\n".repeat(500), "}\n".repeat(500)),
        format!("let a = {{}};\n{}setTimeout(a);", "a = { a };\n".repeat(20_000)),
    ] {
        assert_eq!(file("index.html", &code).status(), CheckStatus::Pass, "{code:.40}");
    }
}

/// Each doubtful use takes a look over the page, so their number is bounded too.
#[test]
fn many_doubtful_uses_cost_no_more_than_a_few() {
    let ids: String = (0..20_000).map(|n| format!("<p id=e{n} onclick=h{n}()>")).collect();
    let uses: String =
        (0..8000).map(|n| format!("document.querySelector('#z{n}').hidden = 1;\n")).collect();
    let project =
        page(&format!("{ids}<script>onclick = null; document.body.id = name;\n{uses}</script>"));
    assert!(project.check().diagnostics().iter().all(|it| it.code == "LOAD_HANDLER_NOT_DEFINED"));
}
