//! What the tasks that build say of the source and the binary. The workspace is a tiny one.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const ONCE: [&str; 2] = ["--repeat", "1"];

#[test]
#[ignore = "needs git"]
fn a_receipt_names_the_commit_and_the_binary_that_was_built() {
    let bench = Bench::new().with_program("");
    let commit = bench.commit();
    let outcome = bench.accept(&ONCE);
    let receipt = outcome.passed();

    let (source, build) = (&receipt["sourceBefore"], &receipt["build"]);
    assert_eq!([&source["commit"], &source["branch"]], [&commit, "trunk"]);
    assert_eq!(source["dirty"], false);
    assert_eq!(source["cargoLockSha256"], sha256(bench.read("source/Cargo.lock")));
    assert_eq!([&build["origin"], &build["profile"]], ["built", "release"]);
    assert_eq!(
        build["sha256"],
        sha256(fs::read(bench.path("elsewhere/release/pagegate")).unwrap())
    );
    let toolchain = duct::cmd!("rustc", "-vV").read().unwrap();
    assert!(toolchain.starts_with(build["rustc"].as_str().unwrap()));
    assert!(toolchain.contains(&format!("host: {}", build["target"].as_str().unwrap())));
    assert_eq!(
        receipt["harness"]["sha256"],
        sha256(fs::read(env!("CARGO_BIN_EXE_xtask")).unwrap())
    );
    assert_eq!(
        receipt["manifest"]["sha256"],
        sha256(bench.read("source/fixtures/replay.manifest.json"))
    );
    assert_eq!(bench.json("out/statement.json")["subject"][1]["digest"]["gitCommit"], commit);
}

#[test]
#[ignore = "needs git"]
fn a_supplied_binary_is_tied_to_no_source() {
    let bench = Bench::new();
    bench.commit();
    let hash = sha256(fs::read(&*PRODUCT).unwrap());
    assert_eq!(
        bench.replay(&PRODUCT).passed()["build"],
        json!({ "sha256": hash, "origin": "supplied" })
    );
    assert_eq!(bench.json("out/statement.json")["subject"].as_array().unwrap().len(), 1);
    bench.xtask(&["verify", "../out"]).assert(1, "NOT this source: the binary was supplied");
}

#[test]
#[ignore = "needs git"]
fn identity_follows_edits_and_untracked_files_but_not_ignored_ones() {
    let bench = Bench::new();
    let identity = || bench.accept(&["--repeat", "0"]).receipt["sourceBefore"].take();
    let differing = |left: &Value, right: &Value| -> Vec<String> {
        let fields = left.as_object().unwrap().keys();
        fields.filter(|field| left[field] != right[field]).cloned().collect()
    };
    let archive = identity();
    bench.commit();
    let clean = identity();
    assert_eq!(archive["commit"], Value::Null);
    assert_eq!(archive["treeSha256"], clean["treeSha256"]);

    bench.write("source/target/junk", "");
    assert_eq!(identity(), clean);
    bench.write("source/src/main.rs", "fn main() { }\n");
    let edited = identity();
    assert_eq!(differing(&clean, &edited), ["treeSha256", "dirty", "diffSha256"]);
    bench.write("source/src/new.rs", "");
    assert_eq!(differing(&edited, &identity()), ["treeSha256", "fileCount", "untrackedSha256"]);
}

fn assert_that_an_edit_blocks(bench: &Bench) {
    let binary = bench.product_after(&format!("echo >> '{}'", bench.path("source/src/main.rs")));
    let outcome = bench.replay(&binary);
    let receipt = outcome.blocked("the source changed");
    assert_eq!(receipt["sourceStable"], false);
    assert_eq!(receipt["cases"][0]["passed"], true);
}

#[test]
fn an_archive_that_changes_meanwhile_blocks() {
    assert_that_an_edit_blocks(&Bench::new());
}

#[test]
#[ignore = "needs git"]
fn a_checkout_that_changes_meanwhile_blocks() {
    let bench = Bench::new();
    bench.commit();
    assert_that_an_edit_blocks(&bench);
}

#[test]
fn a_source_that_cannot_be_read_blocks() {
    let bench = Bench::new();
    let binary = bench.product_after(&format!("rm '{}'", bench.path("source/Cargo.lock")));
    assert_eq!(bench.replay(&binary).blocked("cannot read")["sourceAfter"], Value::Null);
}

#[test]
fn a_build_that_fails_blocks() {
    let bench = Bench::new();
    bench.write("source/src/main.rs", "fn main() {");
    assert_eq!(bench.accept(&ONCE).blocked("the build failed")["build"], Value::Null);
    assert!(bench.read("out/evidence/logs/build.log").contains("unclosed delimiter"));
}

#[test]
fn verify_knows_the_source_of_an_archives_receipt() {
    let bench = Bench::new().with_program("");
    bench.xtask(&["accept", "--repeat", "1", "--out", "receipt"]).assert(0, "no git");
    bench.xtask(&["verify", "receipt/report.json"]).assert(0, "this source");
    bench.write("source/src/new.rs", "");
    bench.xtask(&["verify", "receipt"]).assert(1, "NOT this source: the receipt is for");
}

#[test]
fn reproduce_notices_a_path_in_the_binary() {
    let bench = Bench::new();
    bench.xtask(&["reproduce"]).assert(0, "PASS");
    bench.write("source/src/main.rs", r#"fn main() { println!(env!("CARGO_MANIFEST_DIR")); }"#);
    bench.run(&bench.command(&["reproduce"]).env("TMPDIR", bench.path(""))).assert(1, "FAIL");
}

#[test]
#[ignore = "needs git"]
fn try_install_notices_a_file_that_the_package_lacks() {
    let bench = Bench::new().with_program(r#"let _ = include_str!("../fixtures/broken.html");"#);
    let pages = ["--page", "fixtures/broken.html", "--reference", "fixtures/repaired.html"];
    let install = bench.command(&[&["try-install", "--no-pip"], &pages[..]].concat());
    // Cargo would keep a clone of the scratch repository in the user's own folder.
    let install = install.env("CARGO_HOME", bench.path("cargo-home"));
    bench.run(&install).assert(2, "needs a checkout");
    bench.commit();
    bench.run(&install).assert(0, "PASS: installed from packages");

    bench.write("source/Cargo.toml", bench.read("source/Cargo.toml") + "exclude = ['fixtures']\n");
    bench.run(&install).assert(2, "commit first");
    bench.commit();
    bench.run(&install).assert(1, "PASS: installed from git").assert(1, "FAIL: from packages");

    bench.write("source/src/main.rs", "fn main() {}");
    bench.commit();
    bench.run(&install).assert(1, "differs from its reference");
}
