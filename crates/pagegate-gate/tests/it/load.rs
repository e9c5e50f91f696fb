use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use pagegate_contract::{CheckReason, CheckResult, CheckStatus, Diagnostic, Refusal};
use pagegate_gate::{Candidate, Gate, Limits, Outcome, Settings};
use sha2::{Digest, Sha256};

use crate::*;

fn check(candidate: &Candidate) -> CheckResult {
    gate().check(candidate).validation.result
}

#[test]
fn the_hash_covers_each_path_and_its_bytes_in_path_order() {
    let result = check(&in_memory("é").with_file("z/b.js", "b").with_file("a.js", ""));
    let hashed = "web-syntax@1\0file\0a.js\0bytes\x000\0\0file\0index.html\0bytes\x002\0é\0\
                  file\0z/b.js\0bytes\x001\0b\0";
    assert_eq!(result.candidate_hash, format!("sha256:{}", hex::encode(Sha256::digest(hashed))));
    assert_eq!(result.checked_files, ["a.js", "index.html", "z/b.js"]);
}

#[test]
fn a_large_candidate_is_hashed_in_the_same_way() {
    let page = "x".repeat(600_000);
    let hashed = format!("web-syntax@1\0file\0index.html\0bytes\0{}\0{page}\0", page.len());
    let expected = format!("sha256:{}", hex::encode(Sha256::digest(hashed)));
    assert_eq!(check(&in_memory(&page)).candidate_hash, expected);
}

#[test]
fn each_limit_is_inclusive_and_names_its_setting() {
    let project = Project::with(&[("index.html", "<p>page</p>"), ("a.js", "a()"), ("b.js", "b()")]);
    let exact = Limits { max_files: 3, max_file_bytes: 11, max_total_bytes: 17 };
    let check = |limits| {
        let gate = Gate::new(Settings { limits, ..Settings::default() });
        gate.check(&project.index().with_related(["a.js", "b.js"])).validation.result
    };
    assert_eq!(check(exact).status, CheckStatus::Pass);
    for (limits, setting) in [
        (Limits { max_files: 2, ..exact }, "limits.max_files"),
        (Limits { max_file_bytes: 10, ..exact }, "limits.max_file_bytes"),
        (Limits { max_total_bytes: 16, ..exact }, "limits.max_total_bytes"),
    ] {
        let result = check(limits);
        assert_eq!(result.reason, Some(CheckReason::LimitExceeded));
        assert!(result.diagnostics[0].message.contains(setting), "{result:?}");
    }
}

#[test]
fn a_huge_file_is_refused_unread_and_many_files_with_one_diagnostic() {
    let project = Project::with(&[]);
    fs::File::create(project.path("index.html")).unwrap().set_len(1 << 40).unwrap();
    assert_eq!(check(&project.index()).diagnostics[0].code, "FILE_TOO_LARGE");

    let add = |candidate: Candidate, n| candidate.with_file(format!("{n}.js"), "");
    let result = check(&(0..2000).fold(in_memory(REPAIRED), add));
    assert_eq!((result.checked_files.len(), result.diagnostics.len()), (1000, 1));
}

#[test]
fn loaded_scripts_are_found_as_a_server_would_find_them() {
    let page = "<script src='../lib/a%20b.js?v=1'></script><script src=/top.js></script>\
                <script src=gone.js></script><script src=../../out.js></script>\
                <script src=https://example.test/x.js></script>";
    let project = Project::with(&[("site/page.html", page), ("lib/a b.js", ""), ("top.js", "")]);
    let result = check(&project.page("site/page.html"));
    assert_eq!(result.status, CheckStatus::Pass);
    assert_eq!(result.checked_files, ["lib/a b.js", "site/page.html", "top.js"]);
    let noted: Vec<_> = result.not_inspected.iter().map(|it| (&*it.src, it.reason)).collect();
    let outside = ("../../out.js", CheckReason::PathOutsideProject);
    assert_eq!(noted, [("gone.js", CheckReason::FileUnreadable), outside]);
}

#[test]
fn a_related_file_has_the_grammar_of_its_tag_and_is_checked_once() {
    let page = "<script src=app.js></script>";
    let files = [("index.html", page), ("app.js", "export let a;"), ("old.js", "(")];
    let project = Project::with(&files);
    let related = [project.path("app.js"), "./app.js".into(), "style.css".into()];
    let result = check(&project.index().with_related(related));
    assert_eq!(result.checked_files, ["app.js", "index.html"]);
    assert_eq!((result.status, result.diagnostics.len()), (CheckStatus::Repairable, 1));
}

#[test]
fn nothing_outside_the_root_is_read() {
    let project = Project::with(&[("secret.html", BROKEN), ("root/index.html", BROKEN)]);
    let root = project.path("root");
    symlink("../secret.html", root.join("link.html")).unwrap();
    symlink("..", root.join("up")).unwrap();
    let absolute = project.path("secret.html");
    for entry in ["../secret.html", "link.html", "up/secret.html", absolute.to_str().unwrap()] {
        let result = gate().fix(&Candidate::on_disk(&root, entry)).validation.result;
        assert_eq!(result.reason, Some(CheckReason::PathOutsideProject), "{entry}");
        assert!(result.checked_files.is_empty());
    }
    let report = gate().fix(&Candidate::on_disk(&root, "index.html").with_related(["../a.js"]));
    assert_eq!(report.validation.result.status, CheckStatus::Repairable);
    assert_eq!(summary(&report).refusal, Some(Refusal::PathOutsideProject));
    assert_eq!([project.read("secret.html"), project.read("root/index.html")], [BROKEN; 2]);
}

#[test]
fn what_is_not_a_regular_file_is_never_opened() {
    let project =
        Project::with(&[("folder.html/x", ""), ("page.html", "<script src=pipe.html></script>")]);
    let made = std::process::Command::new("mkfifo").arg(project.path("pipe.html")).status();
    assert!(made.unwrap().success());
    symlink("loop.html", project.path("loop.html")).unwrap();
    for entry in ["pipe.html", "folder.html", "loop.html", "missing.html"] {
        assert_eq!(
            check(&project.page(entry)).reason,
            Some(CheckReason::FileUnreadable),
            "{entry}"
        );
    }
    assert_eq!(check(&project.page("page.html")).not_inspected.len(), 1);
}

#[test]
fn the_root_is_the_given_one_else_the_current_folder_else_the_pages_own() {
    let project = Project::with(&[("here/sub/a.html", ""), ("there/b.html", "")]);
    symlink("../there", project.path("here/link")).unwrap();
    let name = |page, root: Option<&str>| {
        Candidate::at(page, root.map(AsRef::as_ref), project.path("here")).page_name()
    };
    assert_eq!(name("sub/a.html", Some("..")), "here/sub/a.html");
    assert_eq!(name("./sub/../sub/a.html", None), "sub/a.html");
    assert_eq!(name("../there/b.html", None), "b.html");
    assert_eq!(name("link/b.html", None), "b.html");
}

#[test]
fn an_entry_that_is_no_page_is_skipped() {
    let report = gate().fix(&Candidate::in_memory("notes.md", BROKEN));
    assert_eq!(report.validation.result.reason, Some(CheckReason::NonWebDeliverable));
    assert_eq!(summary(&report).initial_status, CheckStatus::Skipped);
    assert!(report.is_deliverable());
}

#[test]
fn a_verdict_does_not_depend_on_the_folder_that_it_is_asked_from() {
    let page = "<script src=../../lib/a.js></script><script src=/b.js></script>";
    for marker in [".git/HEAD", "package.json", "pagegate.toml"] {
        let files =
            [(marker, ""), ("site/blog/a.html", page), ("lib/a.js", "("), ("site/b.js", "(")];
        let project = Project::with(&files);
        for from in ["", "site", "site/blog", "lib", ".."] {
            let candidate =
                Candidate::at(project.path("site/blog/a.html"), None, project.path(from));
            let real =
                |it: &Diagnostic| candidate.root().unwrap().join(&it.file).canonicalize().unwrap();
            let broken: BTreeSet<_> = check(&candidate).diagnostics.iter().map(real).collect();
            let expected =
                ["lib/a.js", "site/b.js"].map(|it| project.path(it).canonicalize().unwrap());
            assert_eq!(broken, expected.into(), "{marker} from {from:?}");
        }
    }
}

#[test]
fn a_given_root_and_the_top_of_a_repository_both_confine() {
    let page = "<script src=../../a.js></script><script src=../a.js></script>";
    let files = [("a.js", "("), ("repo/.git", ""), ("repo/a.js", ""), ("repo/site/a.html", page)];
    let project = Project::with(&files);
    let read = |root: Option<&str>| {
        check(&Candidate::at("a.html", root.map(AsRef::as_ref), project.path("repo/site")))
            .checked_files
    };
    assert_eq!(read(None), ["../a.js", "a.html"]);
    assert_eq!(read(Some(".")), ["a.html"]);
}

#[test]
fn a_cache_serves_a_file_only_for_as_long_as_it_is_unchanged() {
    let page = "<script src=app.js></script>";
    let project =
        Project::with(&[("a.html", page), ("b.html", page), ("app.js", "let a = 'b\";\n")]);
    let gate = gate().with_cache(Default::default());
    assert!(gate.fix(&project.page("a.html")).repair().is_some());
    assert_eq!(gate.fix(&project.page("b.html")).outcome(), &Outcome::Clean);
    fs::write(project.path("app.js"), "(").unwrap();
    assert!(!gate.is_spotless(&project.page("b.html")));
}
