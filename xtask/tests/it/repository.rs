//! The linters of what is not Rust.

use crate::support::repository;

fn lint(command: &str) {
    duct::cmd!("sh", "-c", command).dir(repository()).run().unwrap();
}

#[test]
#[ignore = "needs shellcheck"]
fn the_ci_scripts_pass_shellcheck() {
    lint("shellcheck .ci/run .ci/install");
}

#[test]
#[ignore = "needs actionlint"]
fn the_workflows_pass_actionlint() {
    lint("actionlint .github/workflows/*.yml");
}

#[test]
#[ignore = "needs statix and deadnix"]
fn the_flake_passes_its_linters() {
    lint("statix check flake.nix && deadnix --fail flake.nix");
}

#[test]
#[ignore = "needs nix"]
fn the_flake_lock_matches_the_flake() {
    // A copy, because Nix would put the whole folder, build output included, in its store.
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().display();
    lint(&format!(
        "cp flake.nix flake.lock '{folder}' && nix --extra-experimental-features 'nix-command flakes' \
         flake metadata --offline --no-update-lock-file 'path:{folder}'"
    ));
}
